"""Reading a program's output in a checker."""

from __future__ import annotations

from judge.kit._numbers import parse_integer, parse_integers, parse_real, shown

TYPE_CHECKING = False  # importing `typing` would double the cost of importing the kit
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from fractions import Fraction
    from typing import NoReturn, TypeVar

    Value = TypeVar("Value")

_SPACES = " \t\n\r\v\f"
_BATCH_CHARACTERS = 1 << 16


class WrongAnswer(Exception):
    """Ends a check with this message and this fraction of the test's points."""

    def __init__(self, message: str = "", fraction: float | Fraction = 0) -> None:
        super().__init__(message)
        self.message = message
        self.fraction = fraction


class Tokens:
    """The words of a text, split at ASCII white space.

    Text that is not what a method asks for raises WrongAnswer. With `trusted`, for the input and
    the answer file, it raises ValueError instead, which is a judge error and nobody's zero.
    """

    def __init__(self, text: str, *, trusted: bool = False) -> None:
        self._trusted = trusted
        self._batches = _batches(text)
        self._batch: list[bytes] = []
        self._next = 0
        self._fraction: float | Fraction = 0
        self._prefix = ""

    def award(self, fraction: float | Fraction, reason: str = "") -> None:
        """From here on a failure still earns `fraction`, and says "REASON, but ..."."""
        self._fraction = fraction
        self._prefix = f"{reason}, but " if reason else ""

    def fail(self, message: str) -> NoReturn:
        if self._trusted:
            raise ValueError(f"in the test's own files: {message}")
        raise WrongAnswer(self._prefix + message, self._fraction)

    def require(self, condition: object, message: str) -> None:
        if not condition:
            self.fail(message)

    def at_end(self) -> bool:
        while self._next == len(self._batch):
            batch = next(self._batches, None)
            if batch is None:
                return True
            self._batch, self._next = batch, 0
        return False

    def peek(self) -> str | None:
        """The next token, which stays unread; None at the end."""
        return None if self.at_end() else _decoded(self._batch[self._next])

    def word(self, name: str = "a word") -> str:
        return _decoded(self._take(name))

    def expect(self, phrase: str) -> None:
        """Reads exactly the tokens of `phrase`."""
        for expected in _encoded(phrase).split():
            found = self._take(shown(expected))
            self.require(found == expected, f"expected {shown(expected)}, not {shown(found)}")

    def integer(self, low: int | None = None, high: int | None = None, name: str = "the number") -> int:
        return self._parse(parse_integer, low, high, name)

    def real(self, low: float | None = None, high: float | None = None, name: str = "the number") -> float:
        """A finite number in decimal or exponent notation."""
        return self._parse(parse_real, low, high, name)

    def integers(
        self, count: int, low: int | None = None, high: int | None = None, name: str = "number"
    ) -> list[int]:
        """`count` integers. Messages call the third of ten "NAME 3 of 10"."""
        values: list[int] = []
        while len(values) < count:
            if self.at_end():
                self.fail(f"{name} {len(values) + 1} of {count} is missing")
            tokens = self._batch[self._next : self._next + count - len(values)]
            parsed = parse_integers(tokens, low, high)
            if parsed is None:
                for _ in tokens:  # one at a time, to name the first fault
                    values.append(self.integer(low, high, f"{name} {len(values) + 1} of {count}"))
            else:
                values += parsed
                self._next += len(tokens)
        return values

    def end(self, name: str = "the answer") -> None:
        """Fails unless everything has been read."""
        if not self.at_end():
            self.fail(f"there is more after {name}: {shown(self._batch[self._next])}")

    def _take(self, name: str) -> bytes:
        if self.at_end():
            self.fail(f"{name} is missing")
        self._next += 1
        return self._batch[self._next - 1]

    def _parse(
        self,
        parse: Callable[[bytes, float | None, float | None], Value],
        low: float | None,
        high: float | None,
        name: str,
    ) -> Value:
        token = self._take(name)
        try:
            return parse(token, low, high)
        except ValueError as error:
            self.fail(f"{name} {error}")


def _batches(text: str) -> Iterator[list[bytes]]:
    """Splits a piece at a time: all the tokens of a 64 MB output at once would take a gigabyte."""
    start = 0
    while start < len(text):
        end = _next_space(text, start + _BATCH_CHARACTERS)
        yield _encoded(text[start:end]).split()  # str.split also splits at U+00A0 and the like
        start = end


def _next_space(text: str, start: int) -> int:
    for window in range(start, len(text), 4096):
        found = [at for space in _SPACES if (at := text.find(space, window, window + 4096)) >= 0]
        if found:
            return min(found)
    return len(text)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decoded(token: bytes) -> str:
    return token.decode(errors="surrogatepass")
