"""Moodle's teams. The download has a folder for each group, and the worksheet a row for each member."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge.base.text import one_line
from judge.gradebook.class_list import ClassList, Person
from judge.gradebook.names import phrases, plain_name, spellings, squashed, words
from judge.model.submission import Author, Intake

_WORDS = phrases("group, team, ομάδα, gruppe, groupe, équipe, grupo, equipo, gruppo, groep")


def _as_in_download(name: str) -> str:
    """Moodle escapes a name for HTML, and then drops what a file's name may not hold."""
    bare = re.sub(r"""amp;|[&<>"`|':\\/]""", "", name.replace("_", " "))
    return unicodedata.normalize("NFC", " ".join(bare.split()))


def _uploaders(authors: Sequence[Author]) -> list[Author]:
    return [author for author in authors if author.platform == "moodle" and author.folder and not author.team]


def members(class_list: ClassList, authors: Sequence[Author]) -> dict[str, list[Person]]:
    """By the id of each author that is a group. The list is empty if its rows cannot be told."""
    if class_list.header is None or class_list.status_column is None:
        return {}
    column = class_list.status_column + 1
    rows = defaultdict(list)
    for person in class_list.people:
        rows[_as_in_download(person.row[column])].append(person)
    names = {author.id: _as_in_download(plain_name(author)) for author in _uploaders(authors)}
    students = {spelling for person in class_list.people for spelling in spellings(person.name)}
    others = {id: name for id, name in names.items() if students.isdisjoint(spellings(name))}
    # In other worksheets this column holds the marker's name, or the grade.
    is_headed = squashed(class_list.header[column]) in _WORDS
    if not is_headed and not any(name in rows and not name.isdecimal() for name in others.values()):
        return {}
    uses = Counter(names.values())
    return {
        id: rows[name] if uses[name] == 1 == len({each.row[column] for each in rows[name]}) else []
        for id, name in names.items()
        if id in others or rows[name]
    }


def seem_to_be_groups(authors: Sequence[Author]) -> bool:
    """With no worksheet, only the names can tell. The default group has no id."""
    found = _uploaders(authors)
    named_so = sum(not _WORDS.isdisjoint(words(author.name)) for author in found)
    return 2 * named_so > len(found) or any(author.id == author.name for author in found)


def with_members(intake: Intake, teams: Mapping[str, list[Person]]) -> Intake:
    """Each member becomes an author, with all of the group's submissions and notices."""

    def people(group: Author) -> list[Author]:
        if group.id not in teams:
            return [group]
        return [
            Author(
                person.id,
                one_line(person.name or person.pseudonym),
                "moodle",
                folder=group.folder,
                team=plain_name(group),
                team_id=group.id,
            )
            for person in teams[group.id]
        ] or [replace(group, id=f"group-{group.id}", name=plain_name(group), other_ids=())]

    found = {author.id: people(author) for author in intake.authors}
    notices = (
        replace(notice, author_id=id)
        for notice in intake.notices
        for id in [author.id for author in found.get(notice.author_id, ())] or [notice.author_id]
    )
    return Intake(
        tuple(author for authors in found.values() for author in authors),
        tuple(replace(one, author=author) for one in intake.submissions for author in found[one.author.id]),
        tuple(notices),
    )
