"""Finding whom each override is for."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from judge.base.errors import UserError
from judge.base.text import one_line
from judge.gradebook.course import Override
from judge.gradebook.names import label, plain_name, spellings
from judge.model.results import Results
from judge.model.submission import Author, Notice


@dataclass
class Assigned:
    overrides: dict[str, list[Override]] = field(default_factory=lambda: defaultdict(list))  # by Author.id
    in_doubt: set[str] = field(default_factory=set)  # namesakes, one of whom an override is for
    notices: list[Notice] = field(default_factory=list)


class Directory:
    """Authors by whatever a teacher may call them."""

    def __init__(self, authors: Sequence[Author]) -> None:
        self.authors = authors
        self._index: dict[tuple[str, str], list[Author]] = defaultdict(list)
        for author in authors:
            other = (
                author.id,
                *author.other_ids,
                author.username,
                author.email,
                author.number,
                label(author),
            )
            keys = [("id", author.id), *(("other", key.casefold()) for key in other if key != author.name)]
            for key in {*keys, *(("name", spelling) for spelling in spellings(plain_name(author)))}:
                self._index[key].append(author)
            if plain_name(author) != author.name:
                self._index["id", author.name].append(author)

    def find(self, text: str) -> list[Author]:
        text = unicodedata.normalize("NFC", text)
        named = {
            author: None for key in sorted(spellings(text)) for author in self._index.get(("name", key), ())
        }
        return self._index.get(("id", text)) or self._index.get(("other", text.casefold())) or list(named)

    def hint(self, text: str) -> str:
        import difflib

        known = {key.casefold(): author for author in self.authors for key in (author.id, author.name)}
        near = difflib.get_close_matches(text.casefold(), known, n=1)
        return f"Did you mean {label(known[near[0]])}?" if near else "Use an id from scores.csv."


def _check_no_clash(new: Override, earlier: list[Override], author: Author) -> None:
    for old in earlier:
        both_set = (old.score and new.score) or (old.late is not None and new.late is not None)
        if both_set and old.problem == new.problem:
            raise UserError(f"{new.where}: {old.where} already sets this for {label(author)}. Keep one.")


def assign(overrides: Sequence[Override], results: Results) -> Assigned:
    assigned = Assigned()
    directory = Directory(results.authors if overrides else ())
    graded = {problem.id for problem in results.problems}
    for override in overrides:
        name, where = one_line(override.author), one_line(override.where)
        found = directory.find(override.author)
        if override.problem and override.problem not in graded:
            message = f"the override for '{name}' was not applied: {override.problem} is not in this grading"
            assigned.notices.append(Notice(where, message))
        elif not found:
            message = f"the override for '{name}' matches nobody and was not applied. {directory.hint(name)}"
            assigned.notices.append(Notice(where, message, "unsettled"))
        elif len(found) > 1:
            assigned.in_doubt.update(author.id for author in found)
            message = f"the override for '{name}' could be for {' or '.join(map(label, found))}. Give the id."
            assigned.notices.append(Notice(where, message, "unsettled"))
        else:
            _check_no_clash(override, assigned.overrides[found[0].id], found[0])
            assigned.overrides[found[0].id].append(override)
    return assigned
