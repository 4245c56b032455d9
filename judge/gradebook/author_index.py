"""Finds an author by the id or name that the teacher typed."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from judge.gradebook.names import label, plain_name, spellings
from judge.model.submission import Author


class AuthorIndex:
    """An id wins over a username, an address or a student number, and those over a name."""

    def __init__(self, authors: Sequence[Author]) -> None:
        self.authors = authors
        self._index: dict[tuple[str, str], list[Author]] = defaultdict(list)
        self._teams: dict[str, list[Author]] = defaultdict(list)
        for author in authors:
            for team in {author.team.casefold(), author.team_id} - {""}:
                self._teams[team].append(author)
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

    def _members(self, team: str) -> list[Author]:
        return self._teams.get(unicodedata.normalize("NFC", team).casefold(), [])

    def find_all(self, text: str) -> tuple[list[Author], bool]:
        """With whether they are one team, and so all meant. A group's id may also be a participant's."""
        alone, team = self.find(text), self._members(text)
        return list(dict.fromkeys([*alone, *team])), not alone and len({each.team_id for each in team}) == 1

    def choices(self, text: str) -> str:
        """Whom an unclear text could mean, and what to write instead."""
        team = self._members(text)
        meant = [*map(label, self.find(text)), *dict.fromkeys(f"the team {each.team}" for each in team)]
        return f"{' or '.join(meant)}. Write the {'name' if team else 'id'} instead"

    def hint(self, text: str) -> str:
        import difflib

        known = {key.casefold(): author for author in self.authors for key in (author.id, author.name)}
        near = difflib.get_close_matches(text.casefold(), known, n=1)
        return f"Did you mean {label(known[near[0]])}?" if near else "Use an id from scores.csv."
