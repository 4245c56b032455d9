"""Generator calls with fields to fill in: `random {1..8} {seed}`."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from judge.formats.native.values import STRESS_FIELD

Values = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class GeneratorCall:
    words: tuple[str, ...]
    ranges: tuple[tuple[int, int], ...]

    @classmethod
    def parse(cls, words: tuple[str, ...]) -> Self:
        found = (pair for word in words for pair in STRESS_FIELD.findall(word))
        return cls(words, tuple((int(low), int(high)) for low, high in found if low))

    def draw(self, source: random.Random) -> Values:
        return tuple(source.randint(low, high) for low, high in self.ranges)

    def extremes(self) -> tuple[Values, Values]:
        return tuple(low for low, _ in self.ranges), tuple(high for _, high in self.ranges)

    def arguments(self, values: Values, seed: int) -> tuple[str, ...]:
        remaining = iter(values)
        return tuple(
            STRESS_FIELD.sub(lambda m: str(next(remaining) if m[1] else seed), w) for w in self.words
        )

    def loosened(self, values: Values) -> tuple["GeneratorCall", Values]:
        """The same call with each number, fixed or drawn, turned into a range from 1 up to it."""
        remaining = iter(zip(self.ranges, values, strict=True))

        def loosen(match: re.Match[str]) -> str:
            if not match[1]:
                return match[0]
            (low, _), value = next(remaining)
            return f"{{{min(low, 1)}..{value}}}"

        call = GeneratorCall.parse(
            tuple(
                f"{{1..{word}}}" if re.fullmatch("[1-9][0-9]{0,17}", word) else STRESS_FIELD.sub(loosen, word)
                for word in self.words
            )
        )
        return call, call.extremes()[1]

    def lower(self, values: Values, index: int) -> Iterator[Values]:
        """Values with one of them lowered: the least first, in steps that double."""
        low, now = self.ranges[index][0], values[index]
        steps = {0, now - low - 1, *(1 << power for power in range((now - low).bit_length()))}
        for step in sorted(step for step in steps if 0 <= step < now - low):
            yield (*values[:index], low + step, *values[index + 1 :])
