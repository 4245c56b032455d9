"""Finds files in no author's folder that are named after a student on the class list."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from posixpath import basename, splitext

from judge.gradebook.class_list import ClassList, Person
from judge.gradebook.matching import match
from judge.model.submission import IGNORED_BY_TEACHER, Author, Notice


def unowned_files(
    absent: Sequence[Person], class_list: ClassList, notices: Iterable[Notice]
) -> dict[Person, Notice]:
    """In a flat folder, only the list tells `<student>.pdf` from the teacher's own `statement.pdf`."""
    by_stem = {
        splitext(basename(notice.path))[0]: notice
        for notice in notices
        if notice.kind == "ignored" and not notice.author_id and notice.code != IGNORED_BY_TEACHER
    }
    authors = [Author(stem, stem) for stem in by_stem]
    found = match(replace(class_list, people=tuple(absent)), authors, trust_ids=False)
    owners = found.ambiguous | {stem: [person] for stem, person in found.people.items()}
    return {person: by_stem[stem] for stem, people in owners.items() for person in people}
