"""Finds the problem that a file or folder is named after."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from judge.model.problem import Problem

_WORD = re.compile(r"[0-9]+|[^\W\d_]+")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# What browsers, file managers and Canvas add to the name of a second copy.
_COPY = re.compile(r"(?:\s*\(\d{1,3}\)|(?:\s+-)?\s+copy(?:\s+\d+)?|-\d{1,2})$", re.IGNORECASE)
_MAX_WORDS = 12
_ATTEMPT_WORDS = ("v", "ver", "version", "rev", "try", "attempt", "sub", "submission")
_PROGRAM_WORDS = ("main", "sol", "solution")
# Greek and Cyrillic letters that look Latin: a name is often begun before the keyboard is switched.
_LOOK_ALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсух", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyx")


@dataclass(frozen=True, slots=True)
class NameMatch:
    problems: tuple[str, ...] = ()  # several if the name is ambiguous
    exact: bool = False  # the name holds nothing but the problem's name


def _in_latin_letters(word: re.Match[str]) -> str:
    latin = word[0].translate(_LOOK_ALIKES)
    return latin if latin.isascii() and any(map(str.isascii, word[0])) else word[0]


def words(name: str) -> list[str]:
    bare = "".join(char for char in unicodedata.normalize("NFD", name) if not unicodedata.combining(char))
    bare = _WORD.sub(_in_latin_letters, bare)
    return _WORD.findall(_CASE_CHANGE.sub(" ", bare).casefold())


def without_copy_mark(stem: str) -> str:
    return _COPY.sub("", stem) or stem


def _comparable(parts: list[str]) -> str:
    """Separators do not count, but for those between numbers: `task 1 2` is not `task12`."""
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(part.lstrip("0") or "0" for part in parts))


class ProblemNames:
    def __init__(self, problems: Mapping[str, Problem], others: Iterable[str] = ()) -> None:
        self.ids = dict.fromkeys([*problems, *others])
        self._known: dict[str, list[str]] = {}
        self._memo: dict[str, NameMatch] = {}
        # If two problems share a name, an id wins over an alias, and an alias over a title.
        for names in (
            [(name, name) for name in self.ids],
            [(alias, name) for name, problem in problems.items() for alias in problem.aliases],
            [(problem.title, name) for name, problem in problems.items()],
        ):
            taken = {"", *self._known}
            for text, problem in names:
                if (key := _comparable(words(text))) not in taken:
                    self._known.setdefault(key, []).append(problem)

    def find(self, stem: str) -> NameMatch:
        if stem not in self._memo:
            self._memo[stem] = NameMatch((stem,), True) if stem in self.ids else self._search(stem)
        return self._memo[stem]

    def attempt_in(self, name: str) -> int | None:
        """The 2 of `2`, `try2`, `sum_2` and `sum (2)`, unless that is a problem's name."""
        *head, last = words(name) or [""]
        if not (last.isascii() and last.isdecimal()) or _comparable([*head, last]) in self._known:
            return None
        before = _comparable(head)
        is_marked = (
            not head or head[-1] in _ATTEMPT_WORDS or before in self._known or before in _PROGRAM_WORDS
        )
        return int(last) if is_marked else None

    def _search(self, stem: str) -> NameMatch:
        for text in (stem, without_copy_mark(stem)):
            if found := self._known.get(_comparable(words(text))):
                return NameMatch(tuple(dict.fromkeys(found)), True)
        parts = words(re.sub(r"\(\d+\)", "", stem))[: 4 * _MAX_WORDS]
        problems: list[str] = []
        reach = 0
        for start in range(len(parts)):
            for end in range(min(len(parts), start + _MAX_WORDS), max(start, reach), -1):
                if found := self._known.get(_comparable(parts[start:end])):
                    problems += found
                    reach = end  # `sum` inside `sum 2` is no second match
                    break
        return NameMatch(tuple(dict.fromkeys(problems)))
