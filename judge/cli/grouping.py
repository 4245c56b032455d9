"""Shortens a list for the terminal by grouping like lines. The report always has them all."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from judge.base.text import short_list

_MOST = 5  # like lines that are shown in full
_EXAMPLES = 3  # of more than that
_NAMES = 2


@dataclass(frozen=True, slots=True)
class Line:
    full: str
    who: str  # the file or the student, in a few words
    what: str  # the rest; lines that agree in it become one
    topic: str  # lines that agree in it are alike


def _merged(same: list[Line]) -> list[tuple[str, int]]:
    """The lines to print, each with the number that it stands for."""
    if len(same) <= _NAMES + 1:
        return [(line.full, 1) for line in same]
    return [(f"{short_list((line.who for line in same), _NAMES)}: {same[0].what}", len(same))]


def grouped(lines: Iterable[Line], where: str) -> list[str]:
    """`where` is the page of the report that lists them all."""
    topics: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    total = 0
    for line in lines:
        topics[line.topic][line.what].append(line)
        total += 1
    shown = []
    for topic in topics.values():
        alike = [each for same in topic.values() for each in _merged(same)]
        if len(alike) > _MOST:
            alike.sort(key=lambda each: -each[1])
            rest = sum(number for _, number in alike[_EXAMPLES:])
            alike[_EXAMPLES:] = [(f"… and {rest:,} more like these", rest)]
        shown += [text for text, _ in alike]
    return shown + [f"All {total:,} are listed in {where}"] * (len(shown) < total)
