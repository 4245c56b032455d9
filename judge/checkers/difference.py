"""Finds a difference again in the files as they are, and puts it into words."""

import os
import re
from typing import BinaryIO, NamedTuple

from judge.base.text import one_line, visible
from judge.checkers import streams
from judge.model.job import Difference, Judgement, Verdict

_SHOWN = 40  # bytes of the part that differs
_CONTEXT = 160  # bytes on each side of it
_CONTEXT_LINES = 2
_TOKEN = re.compile(rb"\S*")
_TOKEN_OR_GAP = re.compile(rb"\S+|[^\S\n]+|\n|")


class Span(NamedTuple):
    file: BinaryIO
    start: int
    end: int

    def read(self, start: int, end: int) -> bytes:
        start = max(start, 0)
        self.file.seek(start)
        return self.file.read(end - start)

    @property
    def empty(self) -> bool:
        return self.start == self.end

    @property
    def line(self) -> int:
        before = streams.take(streams.chunks(self.file), self.start)
        return 1 + sum(chunk.count(b"\n") for chunk in before)

    def whole_characters(self) -> "Span":
        """At most _SHOWN bytes or so, not cut inside a UTF-8 character."""
        start, end = self.start, min(self.end, self.start + _SHOWN)
        return Span(self.file, self._boundary(start, -1), self._boundary(end, 1)) if end > start else self

    def _boundary(self, offset: int, step: int) -> int:
        for moved in range(offset, max(offset + 4 * step, -1), step):
            if not b"\x80" <= self.read(moved, moved + 1) <= b"\xbf":
                return moved
        return offset

    def quoted(self, cut_before: bool = False) -> str:
        shown = self.whole_characters()
        text = one_line(self.read(shown.start, shown.end))
        return f"'{'…' * cut_before}{text}{'…' * (shown.end < self.end)}'"

    def in_context(self) -> tuple[str, str, str]:
        _, start, end = self.whole_characters()
        first, last = self._boundary(max(start - _CONTEXT, 0), -1), self._boundary(end + _CONTEXT, 1)
        before = self.read(first, start).split(b"\n")
        after = self.read(end, last + 1).split(b"\n")
        cut_before = first > 0 and len(before) <= _CONTEXT_LINES + 1
        cut_after = bool(self.read(last, last + 1)) and len(after) <= _CONTEXT_LINES + 1
        return (
            "…" * cut_before + visible(b"\n".join(before[-_CONTEXT_LINES - 1 :])),
            visible(self.read(start, end)),
            visible(b"\n".join(after[: _CONTEXT_LINES + 1])[: last - end]) + "…" * cut_after,
        )


def _wrong(message: str, actual: Span, expected: Span) -> Judgement:
    line = actual.line
    difference = Difference(line, expected.in_context(), actual.in_context())
    return Judgement(Verdict.WA, message=f"line {line}: {message}", difference=difference)


def _edge(file: BinaryIO, edge: bytes, index: int) -> int:
    """The offset of token `index`'s start (` x`) or end (`x `), or else of the file's end."""
    offset = 0
    for mask in streams.masks(streams.chunks(file)):
        here = mask.count(edge)
        if index < here:
            return offset + mask.replace(edge, b"..", index).find(edge)
        index, offset = index - here, offset + len(mask) - 1
    return offset


def _token_at(file: BinaryIO, start: int) -> Span:
    end = start
    for mask in streams.masks(streams.chunks(file, start)):
        if (size := mask.find(b" ", 1)) > 0:
            return Span(file, start, end + size - 1)
        end += len(mask) - 1
    return Span(file, start, end)


def _gap(file: BinaryIO, index: int) -> Span:
    return Span(file, _edge(file, b"x ", index - 1) if index else 0, _edge(file, b" x", index))


def at_token(output: BinaryIO, answer: BinaryIO, index: int, fold: bool = False) -> Judgement:
    """Token `index` differs, or one file has none left."""
    actual, expected = (_token_at(file, _edge(file, b" x", index)) for file in (output, answer))
    if actual.empty:
        end = _gap(output, index).start
        what = "ends early" if index else "is empty"
        return _wrong(f"the output {what}; expected {expected.quoted()}", Span(output, end, end), expected)
    if expected.empty:
        end = _gap(answer, index).start
        return _wrong(f"extra output {actual.quoted()} after the answer", actual, Span(answer, end, end))
    # Long tokens are shown from a little before the byte at which they part.
    texts = [streams.take(streams.chunks(s.file, s.start), s.end - s.start) for s in (actual, expected)]
    found, wanted = (map(bytes.lower, text) if fold else text for text in texts)
    parting = streams.first_mismatch(found, wanted)
    skip = parting.offset - _SHOWN // 2 if parting and parting.offset >= _SHOWN else 0
    actual, expected = (span._replace(start=span.start + skip) for span in (actual, expected))
    return _wrong(f"expected {expected.quoted(skip > 0)}, found {actual.quoted(skip > 0)}", actual, expected)


def at_gap(output: BinaryIO, answer: BinaryIO, index: int) -> Judgement:
    """The white space before token `index` differs."""
    actual, expected = _gap(output, index), _gap(answer, index)
    following = _token_at(output, actual.end)
    if following.empty != _token_at(answer, expected.end).empty:
        return at_token(output, answer, index)
    place = "at the end" if following.empty else f"before {following.quoted()}"
    found, wanted = ("no white space" if span.empty else span.quoted() for span in (actual, expected))
    return _wrong(f"expected {wanted} {place}, found {found}", actual, expected)


def _line_start(file: BinaryIO, index: int) -> int:
    offset = 0
    for chunk in streams.chunks(file):
        here = chunk.count(b"\n")
        if index <= here:
            return offset + len(chunk) - len(chunk.split(b"\n", index)[-1])
        index, offset = index - here, offset + len(chunk)
    return offset


def at_column(
    output: BinaryIO, answer: BinaryIO, line: int, column: int, mismatch: streams.Mismatch
) -> Judgement:
    """The files part at this line and column, both counted from 0."""
    spans = []
    for file, byte in ((output, mismatch.actual), (answer, mismatch.expected)):
        offset = min(_line_start(file, line) + column, file.seek(0, os.SEEK_END))
        if byte in (b"", b"\n"):
            offset, _ = streams.end_of_blanks(file, offset)
        file.seek(offset)
        match = _TOKEN_OR_GAP.match(file.read(2 * _SHOWN))
        spans.append(Span(file, offset, offset + (match.end() if match else 0)))
    if all(span.read(span.start, span.end).strip() for span in spans):
        # Inside a token: show it from its start, if that is near.
        match = _TOKEN.match(spans[0].read(spans[0].start - _SHOWN // 2, spans[0].start)[::-1])
        spans = [span._replace(start=span.start - (match.end() if match else 0)) for span in spans]
    return between(*spans)


def between(actual: Span, expected: Span) -> Judgement:
    """Two parts that should match and do not. An empty one is the end of its file."""
    found, wanted = ("the end of the output" if s.empty else s.quoted() for s in (actual, expected))
    return _wrong(f"expected {wanted}, found {found}", actual, expected)
