from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.checkers.marks import simple_fraction
from judge.checkers.protocols import Reply, arguments, interpret
from judge.model.job import Case, Program, Tool

PROGRAM = Program("c", (), "check.c")
TRACEBACK = b'Traceback (most recent call last):\n  File "check.py", line 1\nKeyError: 1\n'


def read(protocol, reply, scale="fraction", full=None):
    return interpret(Tool(PROGRAM, protocol, scale=scale), Case("", "", full_score=full), reply)


@pytest.mark.parametrize(
    ("code", "stderr", "scale", "verdict", "fraction", "message"),
    [
        (0, b"ok 3 numbers\n", "fraction", "AC", 1, "3 numbers"),
        (1, b"wrong answer 1st differs\n", "fraction", "WA", 0, "1st differs"),
        (2, b"wrong output format Extra\n", "fraction", "WA", 0, "wrong output format: Extra"),
        (3, b"FAIL jury is worse\n", "fraction", "JE", 0, "FAIL"),
        (5, b"", "fraction", "JE", 0, "status 5"),
        (7, b"points 0.5 half\n", "fraction", "PA", F(1, 2), "half"),
        (7, b"points 0.5\n", "percent", "PA", F(1, 200), ""),
        (7, b"points 0.5\n", "points", "PA", F(3, 200), ""),
        (7, b"points 33.3333333333\n", "points", "AC", 1, ""),
        (7, b"points 50\n", "fraction", "JE", 0, "outside 0..1"),
        (7, b"points nan\n", "fraction", "JE", 0, "not a number"),
        (7, b"", "fraction", "JE", 0, "points X"),
        (0, b"partially correct (0) none\n", "percent", "WA", 0, "none"),
        (3, b"partially correct (3) some\n", "percent", "PA", F(3, 100), "some"),
        (1, b"wrong answer found\npartially correct (100) \n", "percent", "WA", 0, "found"),
        (1, TRACEBACK, "fraction", "JE", 0, "uncaught"),
        (1, b"wrong answer found\n" + TRACEBACK, "fraction", "WA", 0, "found"),
    ],
)
def test_testlib(code, stderr, scale, verdict, fraction, message):
    result = read("testlib", Reply(code, stderr=stderr), scale, F(100, 3))
    assert (result.verdict, result.fraction) == (verdict, fraction)
    assert message in result.message


@pytest.mark.parametrize(
    ("code", "files", "full", "verdict", "fraction"),
    [
        (42, {}, 10, "AC", 1),
        (43, {}, 10, "WA", 0),
        (0, {}, 10, "JE", 0),
        (42, {"score.txt": b"2.5\n"}, 10, "PA", F(1, 4)),
        (42, {"score.txt": b"0"}, 10, "PA", 0),
        (42, {"score.txt": b"11"}, 10, "JE", 0),
        (42, {"score.txt": b"-1"}, 10, "JE", 0),
        (42, {"score.txt": b""}, 10, "JE", 0),
        (42, {"score.txt": b"11"}, None, "AC", 1),
        (42, {"score_multiplier.txt": b"0.5"}, 10, "PA", F(1, 2)),
        (42, {"score_multiplier.txt": b"2"}, 10, "JE", 0),
        (42, {"score.txt": b"1", "score_multiplier.txt": b"1"}, 10, "JE", 0),
        (43, {"score.txt": b"0"}, 10, "JE", 0),
        (43, {"score_multiplier.txt": b"0"}, 10, "JE", 0),
        (43, {"nextpass.in": b""}, 10, "JE", 0),
    ],
)
def test_kattis(code, files, full, verdict, fraction):
    result = read("kattis", Reply(code, feedback=files), "points", full and F(full))
    assert (result.verdict, result.fraction) == (verdict, fraction)


@pytest.mark.parametrize(
    ("protocol", "reply"),
    [
        ("kattis", Reply(43, feedback={"teammessage.txt": b"no\n", "judgemessage.txt": b"it is 7\n"})),
        ("cms", Reply(0, b"0.0\n", b"no\nADMIN_MESSAGE: it is 7\n")),
        ("dmoj-default", Reply(1, b"no\n", b"it is 7\n")),
    ],
)
def test_private_messages_stay_apart(protocol, reply):
    result = read(protocol, reply)
    assert (result.verdict, result.message, result.private_message) == ("WA", "no", "it is 7")


@pytest.mark.parametrize(
    ("protocol", "reply", "verdict", "fraction", "message"),
    [
        ("cms", Reply(0, b"1.0\n", b"translate:success\n"), "AC", 1, "Output is correct"),
        ("cms", Reply(0, b"0.25\n", b"\x1b[1m\xff"), "PA", F(1, 4), "\\x1b[1m\\xff"),
        ("cms", Reply(1, b"1.0\n"), "JE", 0, "the checker check.c exited with status 1"),
        ("cms", Reply(0, b"1.5\n"), "JE", 0, "outside"),
        ("cms", Reply(0, b""), "JE", 0, "not a number"),
        ("judge", Reply(0, b"1/3 a third\n"), "PA", F(1, 3), "a third"),
        ("judge", Reply(0, b"", b"ok 1 number"), "JE", 0, "set `protocol`"),
        ("judge", Reply(0, stderr=b"debug\n1 well done\n", interactive=True), "AC", 1, "well done"),
        ("dmoj-default", Reply(1, stderr=TRACEBACK), "JE", 0, "uncaught"),
        ("dmoj-default", Reply(2), "JE", 0, "status 2"),
        ("dmoj-coci", Reply(7, stderr=b"partial 2/3\n"), "PA", F(2, 3), ""),
        ("dmoj-coci", Reply(7, stderr=b"partial 2/0\n"), "JE", 0, "not a number"),
        ("dmoj-peg", Reply(1, b"note\n3\n4\n"), "PA", F(3, 4), ""),
        ("dmoj-peg", Reply(0, b"fine\n"), "AC", 1, "fine"),
    ],
)
def test_other_protocols(protocol, reply, verdict, fraction, message):
    result = read(protocol, reply)
    assert (result.verdict, result.fraction) == (verdict, fraction)
    assert message in result.message


@pytest.mark.parametrize("full", [None, F(0)])
def test_points_on_a_test_that_is_worth_nothing_only_pass_or_fail(full):
    replies = Reply(7, stderr=b"points 25\n"), Reply(7, stderr=b"points 0\n")
    assert [read("testlib", reply, "points", full).verdict for reply in replies] == ["AC", "WA"]


def test_arguments_follow_the_protocols_own_unless_they_place_the_files():
    case = Case("", "", checker_args=("late",))
    added = arguments(Tool(PROGRAM, "kattis", ("early",)), case)
    assert added == ["input.txt", "answer.txt", "feedback/", "early", "late"]
    placed = arguments(Tool(PROGRAM, "dmoj-default", ("--in={input}", "{output}")), case)
    assert placed == ["--in=input.txt", "output.txt", "late"]


@given(st.fractions(0, 1, max_denominator=100_000))
def test_a_quotient_of_doubles_becomes_the_fraction_that_was_meant(fraction):
    assert simple_fraction(fraction.numerator / fraction.denominator) == fraction


def test_rounding_error_is_forgiven_but_a_near_miss_is_not_full_marks():
    assert simple_fraction(sum([1 / 49] * 49)) == 1
    assert simple_fraction(0.9999999999) < 1
