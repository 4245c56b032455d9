"""Make an input smaller while it stays valid and still breaks a program.

Nothing is known about the input's format. Most formats say first how many things follow, so a
removal is also tried with each earlier number that could be its count lowered to match.
"""

import re
import string
from collections.abc import Callable, Iterator

Lines = list[list[bytes]]
Place = tuple[int, int]

_INTEGER = re.compile(rb"-?[0-9]{1,30}")
_LINE_NUMBER = re.compile(r"\bline (\d{1,9})")
_HEADER_LINES = 2
_MAX_COUNTS = 4
_MAX_CUTS_TRIED = 40
_MAX_ZEROS_REFUSED = 6  # in a row; then the format is taken to count from 1
_MAX_LETTERS_TRIED = 30
_FIRST_LETTERS = bytes.maketrans(f"{string.ascii_letters}23456789".encode(), b"a" * 26 + b"A" * 26 + b"1" * 8)


class OutOfTime(Exception):
    """Raised by a callback to end the search; `Shrinker.best` stands."""


def size_of(data: bytes) -> tuple[int, int, bytes]:
    return len(data.split()), len(data), data


def _parse(data: bytes) -> Lines:
    return [line.split(b" ") for line in data.removesuffix(b"\n").split(b"\n")]


def _render(lines: Lines) -> bytes:
    return b"".join(b" ".join(line) + b"\n" for line in lines)


def _integer(token: bytes) -> int | None:
    return int(token) if _INTEGER.fullmatch(token) else None


def _with(lines: Lines, place: Place, value: int | bytes) -> Lines:
    row, column = place
    token = value if isinstance(value, bytes) else b"%d" % value
    return [*lines[:row], [*lines[row][:column], token, *lines[row][column + 1 :]], *lines[row + 1 :]]


def _chunks(length: int) -> Iterator[int]:
    """Lengths to remove: halving, in whole records of two or three lines; then each short one."""
    halves = (length >> shift for shift in range(1, length.bit_length()))
    yield from dict.fromkeys(
        [*(half - half % (6 if half >= 12 else 2) for half in halves if half > 3), 2, 1, 3]
    )


def _counts(lines: Lines, row: int, column: int, fits: Callable[[int], bool]) -> list[tuple[Place, int]]:
    """Numbers before a place that may count what is there: in the header, or just before it."""
    rows = dict.fromkeys([*range(min(row, _HEADER_LINES)), *range(row - 1, max(-1, row - 40), -1)])
    places = [(row, 0)] if column else []
    places += [(r, c) for r in rows if len(lines[r]) <= _MAX_COUNTS for c in range(len(lines[r]))]
    numbers = [(place, _integer(lines[place[0]][place[1]])) for place in places]
    return [(place, value) for place, value in numbers if value is not None and fits(value)][:_MAX_COUNTS]


class Shrinker:
    def __init__(self, data: bytes, refusal: Callable[[bytes], str], breaks: Callable[[bytes], bool]) -> None:
        """`refusal` says why an input is invalid, or nothing; `breaks` is asked only of valid ones."""
        self.best = data
        self._lines = _parse(data)
        self._refusal, self._breaks = refusal, breaks
        self._tried: set[int] = set()
        self._zeros_refused = 0

    def run(self) -> bytes:
        passes = (
            self._lower_counts,
            self._drop_lines,
            self._drop_tokens,
            self._drop_letters,
            self._lower_numbers,
            self._lower_letters,
        )
        before = None
        while before != self.best:
            before = self.best
            for shrink in passes:
                shrink()
        return self.best

    def _attempt(self, lines: Lines) -> bool:
        data = _render(lines)
        if size_of(data) >= size_of(self.best) or hash(data) in self._tried:
            return False
        self._tried.add(hash(data))
        if self._refusal(data) or not self._breaks(data):
            return False
        self.best, self._lines = data, lines
        return True

    def _sweep(self, length: Callable[[], int], candidates: Callable[[int, int], Iterator[Lines]]) -> None:
        """Tries to remove runs of items, long ones first, from the end so that positions stay put."""
        for chunk in _chunks(length()):
            end = length()
            while end >= chunk:
                removed = any(map(self._attempt, candidates(end - chunk, end)))
                end = min(length(), end - (chunk if removed or chunk > 3 else 1))

    def _drop_lines(self) -> None:
        def candidates(start: int, end: int) -> Iterator[Lines]:
            lines, gone = self._lines, end - start
            rest = lines[:start] + lines[end:]
            if not self._refusal(_render(rest)):  # so nothing counts these lines
                yield rest
                return
            for place, value in _counts(lines, start, 0, lambda value: 0 < value <= len(lines)):
                for drop in dict.fromkeys(
                    (gone, gone // 2 if gone % 2 == 0 else gone, 1 if gone <= 3 else gone)
                ):
                    if drop <= value:
                        yield _with(rest, place, value - drop)

        self._sweep(lambda: len(self._lines), candidates)

    def _drop_tokens(self) -> None:
        for row in range(len(self._lines)):
            width = len(self._lines[row])
            # In a table only whole columns can go, and its first row has tried that.
            is_in_table = row > 0 and len(self._lines[row - 1]) == width
            if width > 1 and not (is_in_table and len(self._lines) > 8):
                self._drop_tokens_of(row)

    def _drop_tokens_of(self, row: int) -> None:
        def candidates(start: int, end: int) -> Iterator[Lines]:
            lines, width, gone = self._lines, len(self._lines[row]), end - start
            alone = [*lines[:row], lines[row][:start] + lines[row][end:], *lines[row + 1 :]]
            columns = [
                *alone[: row + 1],
                *(r[:start] + r[end:] if len(r) == width else r for r in lines[row + 1 :]),
            ]
            for place, value in _counts(
                lines, row, start, lambda value: value in (width, width - 1, width + 1)
            ):
                if value >= gone:
                    yield _with(alone, place, value - gone)
                    yield _with(columns, place, value - gone)
                    yield _with(_renumbered(alone, row, start, lines[row][start:end]), place, value - gone)
            yield alone

        self._sweep(lambda: len(self._lines[row]), candidates)

    def _drop_letters(self) -> None:
        for row, line in enumerate(self._lines):
            for column, token in enumerate(line):
                if len(token) > 1 and (len(token) > 3 or _integer(token) is None):
                    self._drop_letters_of(row, column)

    def _drop_letters_of(self, row: int, column: int) -> None:
        def candidates(start: int, end: int) -> Iterator[Lines]:
            lines, word = self._lines, self._lines[row][column]
            if end - start == len(word):
                return
            alone = _with(lines, (row, column), word[:start] + word[end:])
            grid = [
                [r[0][:start] + r[0][end:]] if index > row and len(r) == 1 and len(r[0]) == len(word) else r
                for index, r in enumerate(alone)
            ]
            for place, value in _counts(lines, row, column, lambda value: value == len(word)):
                yield _with(alone, place, value - (end - start))
                yield _with(grid, place, value - (end - start))
            if _integer(word) is None or len(word) > 18:
                yield alone

        self._sweep(lambda: len(self._lines[row][column]), candidates)

    def _lower_counts(self) -> None:
        """For a count that is not the number of lines (a square's side, say): lower it, then cut to fit."""
        for column in range(min(_MAX_COUNTS, len(self._lines[0]))):
            while self._lower_count(column):
                pass

    def _lower_count(self, column: int) -> bool:
        lines = self._lines
        value = _integer(lines[0][column])
        if value is None or not 1 < value <= len(lines):
            return False
        for lower in dict.fromkeys((value // 2, value - 1)):
            header = _with(lines, (0, column), lower)
            kept = self._fitting_length(header)
            if kept is None:
                continue
            gone = len(lines) - kept
            for start in dict.fromkeys((kept, 1, *range(kept - 1, 1, -max(1, kept // 8)))):
                if self._attempt(header[:start] + header[start + gone :]):
                    return True
            for start in range(2, gone + 1, max(1, gone // 8)):
                if self._attempt(header[:1] + header[start : start + kept - 1]):
                    return True
        return False

    def _fitting_length(self, lines: Lines) -> int | None:
        """How many of the lines make a valid input. A validator that names a line saves the search."""
        reason = self._refusal(_render(lines))
        if not reason:
            return None
        if named := _LINE_NUMBER.search(reason):
            lengths = [int(named[1]) - 1]
        else:
            lengths = list(range(len(lines) - 1, 0, -1))[:_MAX_CUTS_TRIED]
        return next(
            (n for n in lengths if 0 < n < len(lines) and not self._refusal(_render(lines[:n]))), None
        )

    def _lower_letters(self) -> None:
        """What is left of a word then shows which of its letters matter, and little of where it came from."""
        for row, line in enumerate(self._lines):
            for column, word in enumerate(line):
                if _integer(word) is not None and len(word) <= 18:
                    continue
                singles = range(len(word)) if len(word) <= _MAX_LETTERS_TRIED else ()
                for start, end in [(0, len(word)), *((at, at + 1) for at in singles)]:
                    now = self._lines[row][column]
                    plain = now[:start] + now[start:end].translate(_FIRST_LETTERS) + now[end:]
                    self._attempt(_with(self._lines, (row, column), plain))

    def _lower_numbers(self) -> None:
        for row, line in enumerate(self._lines):
            for column in range(len(line)):
                while self._lower_number(row, column):
                    pass

    def _lower_number(self, row: int, column: int) -> bool:
        value = _integer(self._lines[row][column])
        if not value:
            return False
        sign = 1 if value > 0 else -1
        # Stepping a large number down by one would take for ever, and shows nothing.
        steps = (value - sign,) if abs(value) <= 10 else ()
        for new in dict.fromkeys((0, 1, abs(value), sign, sign * (abs(value) // 2), *steps)):
            is_body_zero = new == 0 and row > 0
            if is_body_zero and self._zeros_refused >= _MAX_ZEROS_REFUSED:
                continue
            lines = _with(self._lines, (row, column), new)
            if self._attempt(lines):
                if is_body_zero:
                    self._zeros_refused = 0
                return True
            self._zeros_refused += is_body_zero and bool(self._refusal(_render(lines)))
        return False


def shrink(data: bytes, refusal: Callable[[bytes], str], breaks: Callable[[bytes], bool]) -> None:
    """Keeps a missing final newline missing, since that may be what breaks the program."""
    cut = b"" if data.endswith(b"\n") else b"\n"
    Shrinker(
        data + cut, lambda new: refusal(new.removesuffix(cut)), lambda new: breaks(new.removesuffix(cut))
    ).run()


def _renumbered(lines: Lines, row: int, start: int, removed: list[bytes]) -> Lines:
    """Where numbers are ranks or positions, those above a removed one must fall with it."""
    gone = [value for value in map(_integer, removed) if value is not None]
    if len(gone) > 3:
        return lines
    line = lines[row]
    is_permutation = len({*line, *removed}) == len(line) + len(removed)
    renumbered = [
        token
        if (value := _integer(token)) is None or (index < start and not is_permutation)
        else b"%d" % (value - sum(value > other for other in gone))
        for index, token in enumerate(line)
    ]
    return [*lines[:row], renumbered, *lines[row + 1 :]]
