"""New inputs from a few small changes to the tests. Many are invalid, so each must be checked."""

import itertools
import random
import string
from collections.abc import Callable, Iterator, Sequence

from judge.authoring.stress.shape import Lines, number_in

_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_EDGE_PLACES = 6  # the numbers of a test that are set to a boundary one by one


def _split(data: bytes) -> Lines:
    return [line.split(" ") for line in data.decode(errors="surrogateescape").removesuffix("\n").split("\n")]


def _joined(lines: Lines, like: bytes) -> bytes:
    text = "\n".join(" ".join(line) for line in lines) + "\n" * like.endswith(b"\n")
    return text.encode(errors="surrogateescape")


class Mutator:
    def __init__(self, inputs: Sequence[bytes], source: random.Random) -> None:
        self._inputs, self._random = inputs, source
        self._tests = [_split(data) for data in inputs]
        self._tokens = [token for lines in self._tests for line in lines for token in line]
        self._changes: list[Callable[[Lines, int, int], None]] = [
            *[self._change_token] * 4,
            self._tie,
            self._swap,
            self._reorder_line,
            self._resize_line,
            self._resize_input,
            self._splice_line,
        ]

    def make(self) -> bytes:
        data = self._random.choice(self._inputs)
        lines = _split(data)
        for _ in range(self._random.choice((1, 1, 2, 3, 5))):
            self._random.choice(self._changes)(lines, *self._place(lines))
        return _joined(lines, data)

    def edges(self) -> Iterator[bytes]:
        """What chance is slow to find: the two shortest tests, with numbers set to zero or a boundary."""
        numbers = {value: token for token in self._tokens if (value := number_in(token)) is not None}
        ends = [numbers[end(numbers)] for end in (min, max) if numbers]
        for data, token in itertools.product(sorted(self._inputs, key=len)[:2], ("0", *ends, "1", "-1")):
            lines = _split(data)
            places = [
                (r, c)
                for r, line in enumerate(lines)
                for c, old in enumerate(line)
                if number_in(old) is not None
            ]
            singles = ([place] for place in places[:_EDGE_PLACES])
            for chosen in (places, places[1:], *singles):  # the first may be a count
                lines = _split(data)
                for row, column in chosen:
                    lines[row][column] = token
                yield _joined(lines, data)

    def _place(self, lines: Lines) -> tuple[int, int]:
        row = self._random.randrange(len(lines))
        return row, self._random.randrange(len(lines[row]))

    def _change_token(self, lines: Lines, row: int, column: int) -> None:
        token, other = lines[row][column], self._random.choice(self._tokens)
        value, bound = number_in(token), number_in(other)
        if value is None or self._random.random() < 0.1:
            lines[row][column] = self._random.choice((other, self._edited(token), self._edited(token)))
            return
        between = self._random.uniform(value, bound or 0)
        power = 10 ** self._random.randrange(len(token))
        near = (
            -value,
            value - 1,
            value + 1,
            value // power * power,
            self._random.choice((power, -power, power - 1)),
        )
        new = self._random.choice((0, 1, -1, *near, bound or 0, between, between, between / power))
        lines[row][column] = f"{new:.{len(token.partition('.')[2])}f}" if "." in token else str(round(new))

    def _edited(self, word: str) -> str:
        at = self._random.randrange(len(word) + 1)
        start, letter, rest = word[:at], word[at : at + 1], word[at + 1 :]
        alike = next((alphabet for alphabet in _ALPHABETS if letter in alphabet), letter)
        seen = self._random.choice(self._random.choice(self._tokens) or letter or "a")
        middle = self._random.choice(("", letter * 2, self._random.choice(alike), seen))
        return self._random.choice(
            (start + middle + rest,) * 4 + (start or word, word[::-1], start + start[::-1])
        )

    def _tie(self, lines: Lines, row: int, column: int) -> None:
        other_row, other_column = self._place(lines)
        lines[row][column] = lines[other_row][other_column]

    def _swap(self, lines: Lines, row: int, column: int) -> None:
        r, c = self._place(lines)
        lines[row][column], lines[r][c] = lines[r][c], lines[row][column]

    def _reorder_line(self, lines: Lines, row: int, column: int) -> None:
        start = min(column, 1)  # the first token may be a count
        items = sorted(lines[row][start:], key=lambda token: (number_in(token) or 0, token))
        lines[row][start:] = self._random.choice((items, items[::-1], items[:1] * len(items)))

    def _resize_line(self, lines: Lines, row: int, column: int) -> None:
        line, size = lines[row], self._random.choice((1, 1, 2))
        before = len(line)
        if self._random.random() < 0.5 and before > size:
            del line[max(column - size + 1, 0) : column + 1]
        else:
            line[column:column] = line[column : column + size]
        self._recount(lines, row, before, len(line) - before)

    def _resize_input(self, lines: Lines, row: int, column: int) -> None:
        before = len(lines)
        if self._random.random() < 0.5 and before > 1:
            del lines[row]
        else:
            lines.insert(row, list(lines[row]))
        self._recount(lines, 0, before, len(lines) - before)

    def _recount(self, lines: Lines, row: int, size: int, change: int) -> None:
        """Mostly moves a number that may be the count of what has changed."""
        places = [
            (r, c)
            for r in dict.fromkeys((0, max(row - 1, 0), row))
            for c, token in enumerate(lines[r][:3])
            if isinstance(value := number_in(token), int) and 0 <= size - value <= 3
        ]
        if places and self._random.random() < 0.8:
            r, c = self._random.choice(places)
            lines[r][c] = str(int(lines[r][c]) + change)

    def _splice_line(self, lines: Lines, row: int, column: int) -> None:
        other = self._random.choice(self._tests)
        line = other[min(row, len(other) - 1)]
        lines[row] = lines[row][:column] + line[column:] if self._random.random() < 0.5 else list(line)
