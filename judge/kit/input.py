"""Reading a test's input strictly in a validator."""

from __future__ import annotations

import io
import sys

from judge.kit._numbers import parse_integer, parse_integers, parse_real, shown

TYPE_CHECKING = False  # importing `typing` would double the cost of importing the kit
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import NoReturn, TypeVar

    Value = TypeVar("Value")
    Setting = TypeVar("Setting", bool, int, float, str)

_BLOCK_LINES = 1 << 14
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Input:
    """A test's input: values one space apart, and every line ended by a line feed.

    A fault exits with status 1 and "line L, column C: ..." on standard error. Leaving a `with`
    block calls `end`. The text defaults to standard input, and `args` to the command line.
    """

    def __init__(self, text: str | bytes | None = None, args: Sequence[str] | None = None) -> None:
        if text is None:
            text = sys.stdin.buffer.read()
            args = sys.argv[1:] if args is None else args
        self._data = text.encode() if isinstance(text, str) else text
        self._lines = io.BytesIO(self._data)
        self._at = 0  # the first unread byte
        self._last = 0  # where the last value, or the last run of values, starts
        self._constraints = {name: value for name, _, value in (arg.partition("=") for arg in args or ())}
        self._asked: set[str] = set()

    def __enter__(self) -> Input:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if kind is None:
            self.end()

    def constraint(self, name: str, default: Setting) -> Setting:
        """The group's constraint `name`, with the type of `default`, or else `default`."""
        self._asked.add(name)
        if name not in self._constraints:
            return default
        text = self._constraints[name]
        try:
            if isinstance(default, bool):
                return _TRUTH[text.lower()]
            if isinstance(default, int):
                return _whole(text)
            return type(default)(text)
        except (KeyError, ValueError, ArithmeticError):
            raise SystemExit(f"the constraint {name}={text} needs a value like {default!r}") from None

    def integer(self, low: int | None = None, high: int | None = None, name: str = "the number") -> int:
        return self._parse(parse_integer, self._take(name), low, high, name)

    def real(
        self,
        low: float | None = None,
        high: float | None = None,
        name: str = "the number",
        *,
        decimals: int | None = None,
    ) -> float:
        """A number such as `-3` or `0.25`, with at most `decimals` digits after the point."""
        token = self._take(name)
        whole, point, fraction = token.removeprefix(b"-").partition(b".")
        plain = whole.isdigit() and (whole == b"0" or not whole.startswith(b"0"))
        if not plain or (point and not fraction.isdigit()):
            self.fail(f"{name} must be a plain decimal number, not {shown(token)}")
        if decimals is not None and len(fraction) > decimals:
            self.fail(f"{name} must have at most {decimals} decimals, not {len(fraction)}")
        return self._parse(parse_real, token, low, high, name)

    def integers(
        self, count: int, low: int | None = None, high: int | None = None, name: str = "number"
    ) -> list[int]:
        """`count` integers on the current line. Messages call the third of ten "NAME 3 of 10"."""
        if count <= 0:
            return []
        before = self._at
        self._take(f"{name} 1 of {count}")
        start = self._last
        tokens = self._data[start : self._line_end()].split(b" ", count)[:count]
        values = parse_integers(tokens, low, high) if len(tokens) == count else None
        if values is None:  # one at a time, to name the first fault
            self._at = before
            values = [self.integer(low, high, f"{name} {i + 1} of {count}") for i in range(count)]
        self._last, self._at = start, start + sum(map(len, tokens)) + count - 1
        return values

    def rows(
        self, count: int, width: int, low: int | None = None, high: int | None = None, name: str = "number"
    ) -> list[tuple[int, ...]]:
        """`count` whole lines of `width` integers each."""
        start = self._at
        rows: list[tuple[int, ...]] = []
        while len(rows) < count:
            size = min(_BLOCK_LINES, count - len(rows))
            self._lines.seek(self._at)
            joined = b"".join([self._lines.readline() for _ in range(size)])
            values = None
            if joined.translate(None, b"0123456789-") == (b" " * (width - 1) + b"\n") * size:
                values = parse_integers(joined.split(), low, high)
            if values and len(values) == size * width and self._at_line_start():
                rows += zip(*[iter(values)] * width)  # noqa: B905 (`strict` is missing from older PyPy)
                self._at += len(joined)
                continue
            for _ in range(size):
                rows.append(tuple(self.integers(width, low, high, name)))
                self.end_line()
        self._last = start
        return rows

    def word(
        self, low: int = 1, high: int | None = None, name: str = "the word", *, alphabet: str | None = None
    ) -> str:
        """Text up to the next space, of `low` to `high` characters."""
        return self._text(self._take(name), low, high, name, alphabet)

    def line(
        self, low: int = 0, high: int | None = None, name: str = "the line", *, alphabet: str | None = None
    ) -> str:
        """The rest of the line, spaces included, and its end."""
        if not self._at_line_start() and self._data.startswith(b" ", self._at):
            self._at += 1
        self._last, self._at = self._at, self._line_end()
        text = self._text(self._data[self._last : self._at], low, high, name, alphabet)
        self.end_line()
        return text

    def end_line(self) -> None:
        if not self._data.startswith(b"\n", self._at):
            self._fail_at(self._at, f"expected the end of the line, found {self._found()}")
        self._at += 1

    def at_end_of_line(self) -> bool:
        return self._at == self._line_end()

    def at_end(self) -> bool:
        return self._at == len(self._data)

    def end(self) -> None:
        """Ends the last line, if it is still open, and fails if anything follows it."""
        if not self._at_line_start():
            self.end_line()
        if not self.at_end():
            self._fail_at(self._at, f"expected the end of the input, found {self._found()}")
        for name in self._constraints:
            if name not in self._asked:  # or a misspelt constraint would admit every input
                known = ", ".join(sorted(self._asked)) or "none"
                raise SystemExit(f"the validator never reads the constraint {name!r} (it reads: {known})")

    def require(self, condition: object, message: str, *, index: int = 0) -> None:
        if not condition:
            self.fail(message, index=index)

    def fail(self, message: str, *, index: int = 0) -> NoReturn:
        """Refuses the input at the last value read, or at item `index` of the last `integers` or `rows`."""
        read = self._data[self._last : self._at]
        separator = b"\n" if b"\n" in read[:-1] else b" "
        self._fail_at(self._last + len(read) - len(read.split(separator, index)[-1]), message)

    def _fail_at(self, at: int, message: str) -> NoReturn:
        line = self._data.count(b"\n", 0, at) + 1
        column = len(self._data[self._data.rfind(b"\n", 0, at) + 1 : at].decode(errors="replace")) + 1
        raise SystemExit(f"line {line}, column {column}: {message}")

    def _at_line_start(self) -> bool:
        return self._at == 0 or self._data.startswith(b"\n", self._at - 1)

    def _line_end(self) -> int:
        end = self._data.find(b"\n", self._at)
        return len(self._data) if end < 0 else end

    def _token_end(self) -> int:
        # In windows, so that a file with no spaces, or no line ends, is not scanned once for each value.
        for start in range(self._at, len(self._data), 64):
            length = self._data[start : start + 64].replace(b"\n", b" ").find(b" ")
            if length >= 0:
                return start + length
        return len(self._data)

    def _found(self) -> str:
        rest = self._data[self._at : self._line_end()]
        if self.at_end():
            return "the end of the input"
        if not rest:
            return "an empty line" if self._at_line_start() else "the end of the line"
        return "a space" if rest == b" " else shown(rest)

    def _take(self, name: str) -> bytes:
        if not self._at_line_start() and self._data.startswith(b" ", self._at):
            self._at += 1
        end = self._token_end()
        if end == self._at:
            found = "a space" if self._data.startswith(b" ", end) else self._found()
            self._fail_at(end, f"expected {name}, found {found}")
        self._last, self._at = self._at, end
        return self._data[self._last : end]

    def _parse(
        self,
        parse: Callable[[bytes, float | None, float | None], Value],
        token: bytes,
        low: float | None,
        high: float | None,
        name: str,
    ) -> Value:
        try:
            return parse(token, low, high)
        except ValueError as error:
            self.fail(f"{name} {error}")

    def _text(self, token: bytes, low: int, high: int | None, name: str, alphabet: str | None) -> str:
        try:
            text = token.decode()
        except UnicodeDecodeError as error:
            self._fail_at(self._last + error.start, f"{name} is not UTF-8")
        refused = {c for c in set(text) if not (c.isprintable() if alphabet is None else c in alphabet)}
        if refused:
            first = min(map(text.index, refused))
            self._fail_at(self._last + len(text[:first].encode()), f"{name} may not contain {text[first]!r}")
        if len(text) < low or (high is not None and len(text) > high):
            allowed = f"at least {low}" if len(text) < low else f"at most {high}"
            self.fail(f"{name} must have {allowed} characters, not {len(text)}")
        return text


def _whole(text: str) -> int:
    """Also takes `2e5` and `200000.0`, as a bound may be written in YAML."""
    try:
        return int(text)
    except ValueError:
        from decimal import Decimal

        value = Decimal(text)
        if value != int(value):
            raise
        return int(value)
