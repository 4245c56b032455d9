import io
import tracemalloc
from fractions import Fraction

import pytest

from judge.base.encoding import normalise
from judge.base.errors import JudgeError
from judge.checkers import COMPARISONS, compare
from judge.model.job import Comparison, Difference

LENIENT = ["tokens", "lines", "float", "kattis", "cms", "dmoj"]


def judged(kind, output, answer, **options):
    return compare(Comparison(kind, **options), io.BytesIO(output), io.BytesIO(answer))


@pytest.mark.parametrize("kind", COMPARISONS)
def test_an_answer_saved_on_windows_judges_as_the_clean_one(kind):
    answer = normalise(b"\xef\xbb\xbf1 2\r\n3\r\n")
    assert judged(kind, b"1 2\n3\n", answer).fraction == 1
    assert judged(kind, b"1 2\n4\n", answer).fraction < 1


@pytest.mark.parametrize("kind", LENIENT)
@pytest.mark.parametrize("output", [b"1 2  \n3 \t\n", b"1 2\n3", b"1 2\r\n3\r\n", b"1 2\n3\n\n \n"])
def test_white_space_at_the_ends_of_lines_is_forgiven(kind, output):
    assert judged(kind, output, b"1 2\n3\n").verdict == "AC"


@pytest.mark.parametrize("kind", LENIENT)
@pytest.mark.parametrize(
    ("output", "message"),
    [
        (b"1 2\n3\n\nmore\n", "line 4: extra output 'more' after the answer"),
        (b"1 2\n3\n\0\0", "line 3: extra output '\\x00\\x00' after the answer"),
        (b"1 2\n\xff\n", "line 2: expected '3', found '\\xff'"),
        (b"1 2\n", "line 1: the output ends early; expected '3'"),
        (b"1 7\n3\n", "line 1: expected '2', found '7'"),
    ],
)
def test_the_first_difference_is_named(kind, output, message):
    result = judged(kind, output, b"1 2\n3\n")
    assert (result.verdict, result.fraction, result.message) == ("WA", 0, message)


@pytest.mark.parametrize("kind", COMPARISONS)
def test_nul_bytes_joined_to_the_answer_are_wrong(kind):
    assert judged(kind, b"3\0\0\n", b"3\n").verdict == "WA"


@pytest.mark.parametrize(
    ("kind", "output", "answer", "message"),
    [
        ("tokens", b" \n", b"5\n", "line 1: the output is empty; expected '5'"),
        ("exact", b"5", b"5\n", "line 1: expected '\\n', found the end of the output"),
        ("exact", b"5\r\n", b"5\n", "line 1: expected '\\n', found '\\x0d'"),
        ("lines", b"a  b\n", b"a b\n", "line 1: expected 'b', found ' '"),
        ("lines", "ναί\n".encode(), "ναι\n".encode(), "line 1: expected 'ναι', found 'ναί'"),
        ("dmoj", b"1 2\n", b"1\n2\n", "line 1: expected '\\n' before '2', found ' '"),
        ("cms", b"1\n\n2\n", b"1\n2\n", "line 1: expected '\\n' before '2', found '\\n\\n'"),
        ("kattis-spaces", b"1", b"1\n", "line 1: expected '\\n' at the end, found no white space"),
        ("dmoj-sorted", b"2\n2\n", b"1\n2\n", "line 2: '2' comes too often"),
    ],
)
def test_messages(kind, output, answer, message):
    assert judged(kind, output, answer).message == message


def test_the_difference_holds_the_lines_around_it():
    result = judged("tokens", b"a\nb\nc\nd  X f\ng\nh\ni\n", b"a b c d e f g h i\n")
    assert result.difference == Difference(4, ("a b c d ", "e", " f g h i\n"), ("b\nc\nd  ", "X", " f\ng\nh"))


def test_long_tokens_are_shown_where_they_part():
    result = judged("tokens", b"1" * 200_000 + b"23", b"1" * 200_000 + b"45")
    assert result.message == f"line 1: expected '…{'1' * 20}45', found '…{'1' * 20}23'"
    assert result.difference.actual[0] == "…" + "1" * 160


@pytest.mark.parametrize("kind", ["float", "kattis", "dmoj-floats"])
@pytest.mark.parametrize(
    ("output", "answer"), [(b"nan", b"1.5"), (b"0", b"inf"), (b"inf", b"1e308"), (b"1.5", b"nan")]
)
def test_nan_and_infinity_are_close_to_nothing(kind, output, answer):
    assert judged(kind, output, answer, absolute_tolerance=1e-6, relative_tolerance=1e-6).verdict == "WA"


@pytest.mark.parametrize(
    ("output", "answer", "absolute", "relative", "verdict"),
    [
        ("0.400001", "0.4", 1e-6, None, "AC"),
        ("1.1", "1", 0.1, None, "AC"),  # in doubles the difference is above 0.1
        ("0.40000100000000000000000001", "0.4", 1e-6, None, "WA"),
        ("9007199254740993", "9007199254740992", 1e-6, None, "WA"),  # one double
        ("2" + "0" * 5000, "1" + "0" * 5000, 1e-6, 1e-6, "WA"),
        ("1.0000001e5000", "1" + "0" * 5000, 1e-6, 1e-6, "AC"),
        ("2e-400", "1e-400", None, 1e-6, "WA"),
        ("1e999999999999", "1", 1e-6, 1e-6, "WA"),
        ("1e" + "9" * 30, "1", 1e-6, 1e-6, "WA"),
        ("1_0", "10", 1e-6, None, "WA"),
        ("10", "1_0", 1e-6, None, "WA"),
        ("0x10", "16", 1e-6, None, "WA"),
        ("1,5", "1.5", 1e-6, None, "WA"),
        ("١", "1", 1e-6, None, "WA"),
        ("-0.0 +.5 5. 1E2", "0 0.5 5 100", 0.0, None, "AC"),
        ("inf 1.0000001", "inf 1", None, None, "AC"),
        ("1.00001", "1", None, None, "WA"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_floats_are_exact_decimals(output, answer, absolute, relative, verdict):
    options = {"absolute_tolerance": absolute, "relative_tolerance": relative}
    assert judged("float", output.encode(), answer.encode(), **options).verdict == verdict


def test_kattis_reads_numbers_as_scanf_does_and_only_with_a_tolerance():
    assert judged("kattis", b"0x10", b"16", absolute_tolerance=0.0).verdict == "AC"
    assert judged("kattis", b"1_6", b"16", absolute_tolerance=0.0).verdict == "WA"
    assert judged("kattis", b"1.1", b"1", absolute_tolerance=0.1).verdict == "WA"
    assert judged("kattis", b"16.0", b"16").verdict == "WA"


@pytest.mark.parametrize("kind", [*LENIENT, "exact", "kattis-spaces"])
def test_case_counts_unless_ignored(kind):
    assert judged(kind, b"yes\n", b"YES\n").verdict == "WA"
    assert judged(kind, b"yes\n", b"YES\n", ignore_case=True).verdict == "AC"


@pytest.mark.parametrize(
    ("kind", "output", "answer", "fraction"),
    [
        ("dmoj-floats", b"x 1000.0005\n\n", b"x 1000\n", 1),
        ("dmoj-floats", b"1\n2\n", b"1 2\n", 0),
        ("dmoj-floatsabs", b"1000.0005\n", b"1000\n", 0),
        ("dmoj-floatsrel", b"0.0000001\n", b"0\n", 0),
        ("dmoj-floatsrel", b"-1000.0005\n", b"-1000\n", 1),
        ("dmoj-linecount", b" 1\n5\n", b"1\n2\n3\n", Fraction(1, 3)),
        ("dmoj-linecount", b"1\n2\n", b"1\n", 0),
    ],
)
def test_dmoj_checkers(kind, output, answer, fraction):
    assert judged(kind, output, answer).fraction == fraction


def test_an_unknown_kind_is_a_judge_error():
    with pytest.raises(JudgeError, match="nearly"):
        judged("nearly", b"", b"")


@pytest.mark.parametrize("kind", [*LENIENT, "exact", "kattis-spaces"])
@pytest.mark.parametrize("unit", [b"7", b" ", b"\n", b"7 "])
@pytest.mark.slow
def test_memory_does_not_grow_with_the_output(kind, unit):
    body = unit * ((1 << 20) if unit == b"7 " else (4 << 20))
    output, answer = io.BytesIO(body + b"1\n"), io.BytesIO(body + b"x\n")
    tracemalloc.start()
    try:
        result = compare(Comparison(kind), output, answer)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.verdict == "WA"
    assert peak < 2 << 20
    assert len(repr(result)) < 1500
