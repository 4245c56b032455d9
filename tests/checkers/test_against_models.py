"""Each streaming comparison against the plainest statement of its rule."""

import io
import re
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.checkers import compare, streams
from judge.model.job import Comparison


def without_last_blanks(lines):
    while lines and not lines[-1]:
        lines.pop()
    return lines


def dmoj_lines(data):
    return re.split(rb"[\r\n]", data)


MODELS = {
    "tokens": bytes.split,
    "kattis": bytes.split,
    "exact": bytes,
    "kattis-spaces": bytes,
    "lines": lambda data: without_last_blanks([line.rstrip() for line in data.split(b"\n")]),
    "cms": lambda data: without_last_blanks([line.split() for line in data.split(b"\n")]),
    "dmoj": lambda data: [line.split() for line in dmoj_lines(data) if line.split()],
    "dmoj-rstripped": lambda data: [line.rstrip() for line in dmoj_lines(data)],
    "dmoj-rstripped-filtered": lambda data: [line.rstrip() for line in dmoj_lines(data) if line],
    "dmoj-sorted": lambda data: sorted(line.split() for line in dmoj_lines(data) if line),
    "dmoj-unordered": lambda data: sorted(data.split()),
    "dmoj-easy": lambda data: sorted(b"".join(data.lower().split())),
}
PIECES = st.sampled_from([b"", b" ", b" ", b"\n", b"\n", b"\r", b"\t", b"\f", b"a", b"A", b"b", b"\xce\xb1"])
CHUNKS = st.sampled_from([1, 2, 3, 7, 1 << 16])


@st.composite
def near_pairs(draw):
    answer = draw(st.lists(PIECES, max_size=14))
    output = list(answer)
    for place, removed, piece in draw(
        st.lists(st.tuples(st.integers(0, 14), st.booleans(), PIECES), max_size=3)
    ):
        output[place : place + removed] = [piece]
    return b"".join(output), b"".join(answer)


def judged(comparison, output, answer, chunk):
    with patch.object(streams, "CHUNK", chunk):
        return compare(comparison, io.BytesIO(output), io.BytesIO(answer))


@settings(max_examples=400)
@given(near_pairs(), CHUNKS)
def test_verdicts_follow_the_models_and_nothing_depends_on_the_chunk_size(pair, chunk):
    output, answer = pair
    for kind, model in MODELS.items():
        result = judged(Comparison(kind), output, answer, chunk)
        assert (result.verdict == "AC") == (model(output) == model(answer)), kind
        assert result == judged(Comparison(kind), output, answer, 1 << 16), kind
        if result.difference:
            assert result.difference.actual[1] != result.difference.expected[1] or "dmoj-" in kind, kind


@pytest.mark.parametrize("kind", ["tokens", "float"])
@given(pair=near_pairs(), chunk=CHUNKS)
def test_the_token_shown_is_the_first_that_differs(kind, pair, chunk):
    output, answer = pair
    pairs = zip([*output.decode().split(), ""], [*answer.decode().split(), ""], strict=False)
    first = next((tokens for tokens in pairs if tokens[0] != tokens[1]), None)
    difference = judged(Comparison(kind), output, answer, chunk).difference
    assert first == (difference and (difference.actual[1], difference.expected[1]))


@settings(max_examples=300)
@given(st.integers(-(10**25), 10**25), st.integers(-30, 5), st.integers(-2, 2), st.booleans(), CHUNKS)
def test_the_edge_of_the_tolerance_is_exact(digits, exponent, nudge, relative, chunk):
    wanted = digits * Fraction(10) ** exponent
    bound = Fraction(1, 10**6) * (abs(wanted) if relative else 1)
    found = wanted + bound + Fraction(nudge, 10**40)
    comparison = Comparison("float", *((None, 1e-6) if relative else (1e-6, None)))
    result = judged(comparison, f"{found * 10**40}e-40".encode(), f"{digits}e{exponent}".encode(), chunk)
    assert (result.verdict == "AC") == (abs(found - wanted) <= bound)
