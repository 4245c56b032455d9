"""The built-in comparisons: ours, and the defaults of Kattis, CMS and DMOJ."""

import io
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import chain
from typing import BinaryIO

from judge.base.errors import JudgeError
from judge.checkers import difference, dmoj, github, numbers, patterns, streams
from judge.model.job import PATTERNS, UNCHECKED, Comparison, Judgement, Verdict

ACCEPTED = Judgement(Verdict.AC, Fraction(1))

# A comparer gets two files that are not identical, and returns None if they count as equal.
Comparer = Callable[[Comparison, BinaryIO, BinaryIO], Judgement | None]


def compare(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement:
    """Judges an output by the answer. Both files must be seekable, and are read from their start."""
    if comparison.kind == UNCHECKED:
        return ACCEPTED
    if comparison.kind in PATTERNS:
        return patterns.search(comparison, output, answer) or ACCEPTED
    comparer = _COMPARERS.get(comparison.kind)
    if comparer is None:
        raise JudgeError(f"there is no comparison named '{comparison.kind}'")
    if streams.identical(output, answer):
        return ACCEPTED
    return comparer(comparison, output, answer) or ACCEPTED


def _folded(comparison: Comparison, stream: Iterable[bytes]) -> Iterable[bytes]:
    return map(bytes.lower, stream) if comparison.ignore_case else stream


def _by_tokens(spacing: streams.Spacing) -> Comparer:
    def comparer(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
        actual, expected = (_folded(comparison, streams.squeezed(f, spacing)) for f in (output, answer))
        mismatch = streams.first_mismatch(actual, expected, spare=b"\n")
        if mismatch is None:
            return None
        started, inside = 0, False
        for mask in streams.masks(streams.take(streams.squeezed(answer, spacing), mismatch.offset)):
            started, inside = started + mask.count(b" x"), mask.endswith(b"x")
        sides = (mismatch.actual, mismatch.expected)
        if inside and any(side.strip() for side in sides):
            return difference.at_token(output, answer, started - 1, comparison.ignore_case)
        if any(side.isspace() for side in sides):
            return difference.at_gap(output, answer, started)
        return difference.at_token(output, answer, started, comparison.ignore_case)

    return comparer


_tokens = _by_tokens("none")


def _by_columns(view: Callable[[BinaryIO], Iterable[bytes]], spare: bytes) -> Comparer:
    def comparer(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
        actual, expected = (_folded(comparison, view(file)) for file in (output, answer))
        mismatch = streams.first_mismatch(actual, expected, spare)
        if mismatch is None:
            return None
        line = column = 0
        for chunk in streams.take(view(answer), mismatch.offset):
            line += chunk.count(b"\n")
            column = len(chunk) - chunk.rfind(b"\n") - 1 + (0 if b"\n" in chunk else column)
        both = mismatch.actual + mismatch.expected
        if spare and len(both) == 1 and (both.isspace() or not column):
            # One file has ended between tokens; white space alone would have been forgiven.
            before = streams.take(view(answer), mismatch.offset)
            tokens = sum(mask.count(b" x") for mask in streams.masks(before))
            return difference.at_token(output, answer, tokens)
        return difference.at_column(output, answer, line, column, mismatch)

    return comparer


def _by_numbers(
    comparison: Comparison, output: BinaryIO, answer: BinaryIO, close: numbers.IsClose
) -> Judgement | None:
    actual, expected = (
        chain.from_iterable(streams.words(_folded(comparison, streams.chunks(file))))
        for file in (output, answer)
    )
    # An empty token marks the end, and is close to nothing.
    pairs = zip(chain(actual, [b""]), chain(expected, [b""]), strict=False)
    for index, (found, wanted) in enumerate(pairs):
        if found != wanted and not close(found, wanted):
            return difference.at_token(output, answer, index, comparison.ignore_case)
    return None


def _float(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    return _by_numbers(comparison, output, answer, numbers.decimal_closeness(comparison))


def _kattis(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    close = numbers.kattis_closeness(comparison)
    return _by_numbers(comparison, output, answer, close) if close else _tokens(comparison, output, answer)


def _kattis_spaces(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    if wrong := _kattis(comparison, output, answer):
        return wrong
    mismatch = streams.first_mismatch(streams.shape(output), streams.shape(answer))
    if mismatch is None:
        return None
    before = streams.take(streams.shape(answer), mismatch.offset)
    return difference.at_gap(output, answer, sum(chunk.count(b"x") for chunk in before))


def _github_exact(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    actual, expected = (io.BytesIO(github.trimmed(patterns.text_of(f)).encode()) for f in (output, answer))
    return _exact(comparison, actual, expected)


_exact = _by_columns(streams.chunks, spare=b"")

_COMPARERS: dict[str, Comparer] = {
    "tokens": _tokens,
    "lines": _by_columns(streams.trimmed, spare=b"\n"),
    "exact": _exact,
    "float": _float,
    "kattis": _kattis,
    "kattis-spaces": _kattis_spaces,
    "cms": _by_tokens("breaks"),
    "dmoj": _by_tokens("break"),
    "github-exact": _github_exact,
    **dmoj.COMPARERS,
}

COMPARISONS = tuple(_COMPARERS)
OWN_COMPARISONS = COMPARISONS[:4]  # the rest are other judges', which converted packages keep
