"""Random numbers for a generator."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # importing `typing` would double the cost of importing the kit
if TYPE_CHECKING:
    from collections.abc import MutableSequence, Sequence
    from typing import TypeVar

    Item = TypeVar("Item")

# Up to here, scaling one 53-bit draw is uniform to within one part in two million.
_SMALL_SPAN = 1 << 32


class Random:
    """The same numbers from the same seed, on every Python. The seed defaults to the arguments.

    Python promises a stable sequence only for `random()`: `randrange`, `shuffle` and `sample` have
    changed between versions. So all of this is built on `random()`. Pinned tests depend on every
    method's exact results: never change one.
    """

    def __init__(self, seed: int | str | None = None) -> None:
        import random

        source = random.Random(0)
        source.seed(" ".join(sys.argv[1:]) if seed is None else str(seed), version=2)
        self._draw = source.random

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        span = high - low + 1
        if span <= 0:
            raise ValueError(f"there is no integer from {low} to {high}")
        if span <= _SMALL_SPAN:
            return low + int(self._draw() * span)
        bits = 0
        for _ in range(span.bit_length() // 53 + 2):
            bits = bits << 53 | int(self._draw() * (1 << 53))
        return low + bits % span

    def integers(self, count: int, low: int, high: int) -> list[int]:
        span, draw = high - low + 1, self._draw
        if 0 < span <= _SMALL_SPAN:
            return [low + int(draw() * span) for _ in range(count)]
        return [self.integer(low, high) for _ in range(count)]

    def real(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * self._draw()

    def chance(self, probability: float) -> bool:
        return self._draw() < probability

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.integer(0, len(items) - 1)]

    def word(self, length: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
        return "".join([alphabet[i] for i in self.integers(length, 0, len(alphabet) - 1)])

    def shuffle(self, items: MutableSequence[Item]) -> None:
        for i in range(len(items) - 1, 0, -1):
            j = int(self._draw() * (i + 1))
            items[i], items[j] = items[j], items[i]

    def permutation(self, n: int) -> list[int]:
        """The numbers from 1 to `n` in random order."""
        items = list(range(1, n + 1))
        self.shuffle(items)
        return items

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """`count` items from different positions, in random order. A huge `range` is not copied."""
        if not 0 <= count <= len(items):
            raise ValueError(f"cannot take {count} of {len(items)} items")
        moved: dict[int, int] = {}
        taken = []
        for i in range(count):
            j = self.integer(i, len(items) - 1)
            taken.append(items[moved.get(j, j)])
            moved[j] = moved.get(i, i)
        return taken
