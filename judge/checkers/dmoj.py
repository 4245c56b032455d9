"""DMOJ's built-in checkers other than `standard`. They hold the two files in memory, as DMOJ does."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from typing import BinaryIO, NamedTuple

from judge.base.text import excerpt
from judge.checkers import streams
from judge.checkers.difference import Span, between
from judge.checkers.numbers import DEFAULT_TOLERANCE
from judge.model.job import Comparison, Judgement, Verdict

# To DMOJ a carriage return ends a line of its own.
_FILLED_LINE = re.compile(rb"[^\r\n]+")
_ANY_LINE = re.compile(rb"(?<![^\r\n])[^\r\n]*[\r\n]?")
_TOKEN = re.compile(rb"\S+")


class _Part(NamedTuple):
    text: bytes
    span: Span


def _parts(pattern: re.Pattern[bytes], file: BinaryIO) -> Iterator[_Part]:
    file.seek(0)
    return (_Part(match[0], Span(file, *match.span())) for match in pattern.finditer(file.read()))


def _in_step(
    pattern: re.Pattern[bytes], output: BinaryIO, answer: BinaryIO, same: Callable[[bytes, bytes], bool]
) -> Judgement | None:
    for actual, expected in zip_longest(_parts(pattern, output), _parts(pattern, answer)):
        if not (actual and expected and same(actual.text, expected.text)):
            ends = [Span(file, size := file.seek(0, 2), size) for file in (output, answer)]
            found, wanted = actual.span if actual else ends[0], expected.span if expected else ends[1]
            if found.empty and wanted.empty:
                more = "more" if actual else "fewer"
                return Judgement(Verdict.WA, message=f"the output has {more} line breaks than the answer")
            return between(found, wanted)
    return None


def _absolute(found: float, wanted: float, epsilon: float) -> bool:
    return abs(found - wanted) <= epsilon


def _relative(found: float, wanted: float, epsilon: float) -> bool:
    low, high = sorted((wanted * (1 - epsilon), wanted * (1 + epsilon)))
    return low <= found <= high


def _either(found: float, wanted: float, epsilon: float) -> bool:
    return _absolute(found, wanted, epsilon) or (abs(wanted) >= epsilon >= abs(1 - found / wanted))


def _floats(
    within: Callable[[float, float, float], bool], comparison: Comparison, output: BinaryIO, answer: BinaryIO
) -> Judgement | None:
    epsilon = comparison.absolute_tolerance or comparison.relative_tolerance or DEFAULT_TOLERANCE

    def close(found: bytes, wanted: bytes) -> bool:
        try:
            return found == wanted or within(float(found), float(wanted), epsilon)
        except ValueError:
            return False

    def same(actual: bytes, expected: bytes) -> bool:
        wanted = expected.split()
        found = actual.split(None, len(wanted))
        return len(found) == len(wanted) and all(map(close, found, wanted))

    return _in_step(_FILLED_LINE, output, answer, same)


def _rstripped(
    pattern: re.Pattern[bytes], _: Comparison, output: BinaryIO, answer: BinaryIO
) -> Judgement | None:
    return _in_step(pattern, output, answer, lambda actual, expected: actual.rstrip() == expected.rstrip())


def _in_any_order(
    pattern: re.Pattern[bytes], _: Comparison, output: BinaryIO, answer: BinaryIO
) -> Judgement | None:
    wanted = Counter(b" ".join(part.text.split()) for part in _parts(pattern, answer))
    longest = max(map(len, wanted), default=0)
    for text, span in _parts(pattern, output):
        key = b" ".join(text.split(None, longest))
        if not wanted[key]:
            why = "comes too often" if key in wanted else "is not in the answer"
            return Judgement(Verdict.WA, message=f"line {span.line}: {span.quoted()} {why}")
        wanted[key] -= 1
    missing = next(wanted.elements(), None)
    return None if missing is None else Judgement(Verdict.WA, message=f"'{excerpt(missing, 40)}' is missing")


def _easy(_: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    found, wanted = Counter[int](), Counter[int]()
    for counter, file in ((found, output), (wanted, answer)):
        for chunk in streams.chunks(file):
            counter.update(chunk.translate(None, streams.WHITE).lower())
    byte = min((found - wanted) | (wanted - found), default=None)
    if byte is None:
        return None
    shown = excerpt(bytes([byte]), 1)
    return Judgement(Verdict.WA, message=f"expected {wanted[byte]} of '{shown}', found {found[byte]}")


def _linecount(_: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    right = total = 0
    for actual, expected in zip_longest(_parts(_FILLED_LINE, output), _parts(_FILLED_LINE, answer)):
        if not expected:
            return Judgement(Verdict.WA, message="the output has more lines than the answer")
        total += 1
        right += bool(actual) and actual.text.strip() == expected.text.strip()
    if right == total:
        return None
    message = f"{right} of {total} lines are right"
    return Judgement(Verdict.PA if right else Verdict.WA, Fraction(right, total), message)


COMPARERS: dict[str, Callable[[Comparison, BinaryIO, BinaryIO], Judgement | None]] = {
    "dmoj-floats": partial(_floats, _either),
    "dmoj-floatsabs": partial(_floats, _absolute),
    "dmoj-floatsrel": partial(_floats, _relative),
    "dmoj-rstripped": partial(_rstripped, _ANY_LINE),
    "dmoj-rstripped-filtered": partial(_rstripped, _FILLED_LINE),
    "dmoj-sorted": partial(_in_any_order, _FILLED_LINE),
    "dmoj-unordered": partial(_in_any_order, _TOKEN),
    "dmoj-easy": _easy,
    "dmoj-linecount": _linecount,
}
