"""Which programs share runs of tokens that the rest of the class does not have. Time grows with the class."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from judge.model.results import Passage
from judge.review.copies.tokens import Tokeniser

RUN = 10  # tokens, without their names
_NAMED_RUN = 3  # tokens, as they were written
_NAMES_WORTH = 0.5  # of what the structure leaves unexplained, which equal names can make up
_SMALL_CLASS = 3  # so many authors are never "most of the class"
_RARE = 12  # programs; a run that more of them have leads to the first of those alone
_CANDIDATES = 6
_KEPT = 5  # pairs for each program
_PLACES = 8  # tried for a run that a program has several times

MIN_OWN = 30  # the weight of its own runs, below which a program is too short to tell
MIN_SHARED = 30  # the weight that a flagged pair shares
FLAGGED = 0.6  # of the smaller program's own runs


def _runs(tokens: Sequence[str], length: int) -> list[int]:
    return [*map(hash, zip(*(tokens[start:] for start in range(length)), strict=False))]


class Text:
    """One program. `files` are by name."""

    def __init__(self, owner: Hashable, files: dict[str, str], tokeniser: Tokeniser) -> None:
        self.owner, self.files, self.tokeniser = owner, files, tokeniser
        self.in_order: dict[str, list[int]] = {}
        self.named: set[int] = set()
        for name, text in files.items():
            tokens = tokeniser.tokens(text)
            self.in_order[name] = _runs([*map(tokeniser.shape, tokens)], RUN)
            self.named.update(_runs(tokens, _NAMED_RUN))
        self.runs = set(chain.from_iterable(self.in_order.values()))


@dataclass(frozen=True)
class Pair:
    first: int  # places among the texts
    second: int
    similarity: float
    is_flagged: bool


class _Weights:
    """A run weighs 1 if two authors have it, less if more do, and nothing if most do or it was given."""

    def __init__(self, owned: Sequence[tuple[Hashable, set[int]]], given: Iterable[set[int]]) -> None:
        by_owner: dict[Hashable, set[int]] = defaultdict(set)
        for owner, runs in owned:
            by_owner[owner] |= runs
        users, most = Counter(chain.from_iterable(by_owner.values())), max(_SMALL_CLASS, len(by_owner) / 2)
        self.given = set[int]().union(*given)
        self.of = {
            run: max(1, n - 1) ** -0.5 for run, n in users.items() if n <= most and run not in self.given
        }
        self.own = [runs & self.of.keys() for _, runs in owned]
        self.totals = [sum(map(self.of.__getitem__, runs)) for runs in self.own]

    def shared(self, a: int, b: int) -> float:
        return float(sum(map(self.of.__getitem__, self.own[a] & self.own[b])))

    def share(self, a: int, b: int) -> float:
        """Of the smaller one, so that padding hides nothing."""
        return min(1.0, self.shared(a, b) / (min(self.totals[a], self.totals[b]) or 1))


class Comparison:
    """Of one problem's programs in one language."""

    def __init__(self, texts: Sequence[Text], starter: Sequence[Text]) -> None:
        self.texts = texts
        self._runs = _Weights([(one.owner, one.runs) for one in texts], (one.runs for one in starter))
        self._named = _Weights([(one.owner, one.named) for one in texts], (one.named for one in starter))

    def is_too_short(self, at: int) -> bool:
        return self._runs.totals[at] < MIN_OWN

    def is_all_given(self, at: int) -> bool:
        return bool(self._runs.given) and self.texts[at].runs <= self._runs.given

    def pair(self, a: int, b: int) -> Pair:
        share = self._runs.share(a, b)
        similarity = share + (1 - share) * _NAMES_WORTH * self._named.share(a, b)
        is_flagged = share >= FLAGGED and self._runs.shared(a, b) >= MIN_SHARED
        return Pair(min(a, b), max(a, b), round(similarity, 4), is_flagged)

    def closest(self, among: Iterable[int]) -> list[Pair]:
        """For each of these programs, the few that are most like it. The most alike first."""
        holders: dict[int, list[int]] = defaultdict(list)
        for at, runs in enumerate(self._runs.own):
            for run in () if self.is_too_short(at) else runs:
                holders[run].append(at)
        found: set[Pair] = set()
        for at in (each for each in among if not self.is_too_short(each)):
            lists = [holders[run] for run in self._runs.own[at]]
            rare = Counter(chain.from_iterable(each for each in lists if len(each) <= _RARE))
            spread = Counter(chain.from_iterable(each[:_CANDIDATES] for each in lists if len(each) > _RARE))
            pairs = [self.pair(at, other) for other in {*self._others(at, rare), *self._others(at, spread)}]
            found.update(sorted(pairs, key=_order)[:_KEPT])
        return sorted(found, key=_order)

    def _others(self, at: int, counts: Counter[int]) -> list[int]:
        others = (other for other in counts if self.texts[other].owner != self.texts[at].owner)
        return sorted(others, key=lambda other: (-counts[other], other))[:_CANDIDATES]

    def passages(self, pair: Pair) -> tuple[tuple[Passage, ...], tuple[Passage, ...]]:
        one, other = self.texts[pair.first], self.texts[pair.second]
        lines = [
            {name: [*text.tokeniser.lines(body)] for name, body in text.files.items()}
            for text in (one, other)
        ]
        sides: tuple[list[Passage], list[Passage]] = [], []
        for number, (places, length) in enumerate(self._matches(one, other), 1):
            for side, line_of, (name, start) in zip(sides, lines, places, strict=True):
                side.append(Passage(number, name, line_of[name][start], line_of[name][start + length - 1]))
        return tuple(sides[0]), tuple(sides[1])

    def _matches(self, one: Text, other: Text) -> Iterator[tuple[tuple[tuple[str, int], ...], int]]:
        """Where each longest match starts in both, and its length. It must hold a run that counts."""
        places: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for name, runs in other.in_order.items():
            for at, run in enumerate(runs):
                places[run].append((name, at))
        taken: set[tuple[str, int]] = set()

        def reach(runs: list[int], start: int, place: tuple[str, int]) -> int:
            (name, at), length = place, 0
            while (
                start + length < len(runs)
                and other.in_order[name][at + length : at + length + 1] == [runs[start + length]]
                and runs[start + length] not in self._runs.given
                and (name, at + length) not in taken
            ):
                length += 1
            return length

        for name, runs in one.in_order.items():
            start = 0
            while start < len(runs):
                tried = places.get(runs[start], [])[:_PLACES]
                length, place = max(
                    ((reach(runs, start, each), each) for each in tried), default=(0, ("", 0))
                )
                if any(run in self._runs.of for run in runs[start : start + length]):
                    taken.update((place[0], place[1] + step) for step in range(length))
                    yield ((name, start), place), length + RUN - 1
                start += length or 1


def _order(pair: Pair) -> tuple[bool, float, int, int]:
    return not pair.is_flagged, -pair.similarity, pair.first, pair.second
