"""Files as streams of small chunks, rewritten so that equivalent outputs become the same bytes.

Every step is a C-speed `bytes` method on one chunk, so memory does not grow with the file.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO, Literal, NamedTuple

CHUNK = 1 << 16
WHITE = b" \t\n\r\v\f"
BLANK = b" \t\r\v\f"
LONGEST_WORD = 1 << 17  # longer tokens are known by their digest, and so are never numbers

# Which white space counts: none of it; whether a gap holds a line break; how many it holds.
Spacing = Literal["none", "break", "breaks"]

_SPACES = {
    "none": bytes.maketrans(WHITE, b"      "),
    "break": bytes.maketrans(WHITE, b"  \n\n  "),
    "breaks": bytes.maketrans(WHITE, b"  \n   "),
}
_SHORTER = {
    "none": ((b"  ", b" "),),
    "break": ((b"  ", b" "), (b" \n", b"\n"), (b"\n ", b"\n"), (b"\n\n", b"\n")),
    "breaks": ((b"  ", b" "), (b" \n", b"\n"), (b"\n ", b"\n")),
}
_SHAPE = bytes(byte if byte in WHITE else ord("x") for byte in range(256))
_MASK = _SHAPE.translate(_SPACES["none"])


class Mismatch(NamedTuple):
    offset: int
    actual: bytes  # one byte, or none at the end
    expected: bytes


def chunks(file: BinaryIO, start: int = 0) -> Iterator[bytes]:
    file.seek(start)
    while chunk := file.read(CHUNK):
        yield chunk


def take(stream: Iterable[bytes], size: int) -> Iterator[bytes]:
    for chunk in stream:
        if size <= 0:
            return
        yield chunk[:size]
        size -= len(chunk)


def identical(output: BinaryIO, answer: BinaryIO) -> bool:
    output.seek(0)
    answer.seek(0)
    while (chunk := output.read(CHUNK)) == answer.read(CHUNK):
        if not chunk:
            return True
    return False


def _shrink(data: bytes, long: bytes, short: bytes) -> bytes:
    while (shorter := data.replace(long, short)) != data:
        data = shorter
    return data


def squeezed(file: BinaryIO, spacing: Spacing) -> Iterator[bytes]:
    """The tokens, with each gap between them cut down to what counts."""
    leading = b" " if spacing == "breaks" else b" \n"
    held = b""  # the end of a gap that the next chunk may continue
    for chunk in chunks(file):
        data = held + chunk.translate(_SPACES[spacing])
        for long, short in _SHORTER[spacing]:
            data = _shrink(data, long, short)
        data = data.lstrip(leading)
        held = data[-1:] if data[-1:].isspace() else b""
        if data := data.removesuffix(held):
            leading = b""
            yield data


def trimmed(file: BinaryIO) -> Iterator[bytes]:
    """The lines without the white space at their ends."""
    position = kept_until = 0
    while chunk := next(chunks(file, position), b""):
        position += len(chunk)
        if chunk[-1:] in BLANK and position > kept_until:
            # Look ahead rather than hold the run: it may be as long as the file.
            end, following = end_of_blanks(file, position)
            if following in (b"", b"\n"):
                chunk, position = chunk.rstrip(BLANK), end
            else:
                kept_until = end
        if b" \n" in chunk.translate(_SPACES["breaks"]):
            *lines, last = chunk.split(b"\n")
            chunk = b"\n".join([*map(bytes.rstrip, lines), last])
        yield chunk


def end_of_blanks(file: BinaryIO, position: int) -> tuple[int, bytes]:
    for chunk in chunks(file, position):
        rest = chunk.lstrip(BLANK)
        position += len(chunk) - len(rest)
        if rest:
            return position, rest[:1]
    return position, b""


def shape(file: BinaryIO) -> Iterator[bytes]:
    """The white space as it is, with an `x` for each token."""
    last = b""
    for chunk in chunks(file):
        data = _shrink(last + chunk.translate(_SHAPE), b"xx", b"x")
        yield data[len(last) :]
        last = data[-1:]


def words(stream: Iterable[bytes]) -> Iterator[list[bytes]]:
    """The tokens of a stream, a list at a time."""
    unfinished = _Word()
    for chunk in filter(None, stream):
        found = chunk.split()
        if not chunk[:1].isspace():
            unfinished.add(found.pop(0))
            if not found and not chunk[-1:].isspace():
                continue
        finished = unfinished.finish()
        unfinished = _Word()
        if not chunk[-1:].isspace():
            unfinished.add(found.pop())
        yield finished + found
    yield unfinished.finish()


class _Word:
    def __init__(self) -> None:
        self._text = b""
        self._digest = hashlib.sha256()

    def add(self, part: bytes) -> None:
        self._digest.update(part)
        if len(self._text) <= LONGEST_WORD:
            self._text += part

    def finish(self) -> list[bytes]:
        if len(self._text) > LONGEST_WORD:
            return [b"digest " + self._digest.digest()]  # no real token holds a space
        return [self._text] if self._text else []


def common_length(first: bytes, second: bytes) -> int:
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def first_mismatch(actual: Iterable[bytes], expected: Iterable[bytes], spare: bytes = b"") -> Mismatch | None:
    """Where two streams part. One may run on past the other with `spare` bytes alone."""
    actual, expected = filter(None, actual), filter(None, expected)
    offset, left, right = 0, b"", b""
    while (left := left or next(actual, b"")) and (right := right or next(expected, b"")):
        size = min(len(left), len(right))
        if left[:size] != right[:size]:
            size = common_length(left, right)
            return Mismatch(offset + size, left[size : size + 1], right[size : size + 1])
        offset, left, right = offset + size, left[size:], right[size:]
    if not left:
        right = right or next(expected, b"")
    rest = actual if left else expected
    if (left + right).strip(spare) or any(chunk.strip(spare) for chunk in rest):
        return Mismatch(offset, left[:1], right[:1])
    return None


def masks(stream: Iterable[bytes]) -> Iterator[bytes]:
    """Each chunk as `x` and spaces, after the byte before it: a token starts at each ` x`."""
    last = b" "
    for chunk in stream:
        mask = last + chunk.translate(_MASK)
        yield mask
        last = mask[-1:]
