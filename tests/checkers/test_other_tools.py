"""Each expected result is what VPL's evaluator, or Node.js for GitHub Classroom, gives."""

import io

import pytest

from judge.checkers import compare, patterns, vpl
from judge.model.job import Comparison


def passes(kind, expected, output):
    return (
        compare(Comparison(kind), io.BytesIO(output.encode()), io.BytesIO(expected.encode())).verdict == "AC"
    )


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("7", "The sum is 7\n", "Enter 2 numbers: 7"),
        ("7", "+07", "7.0"),
        ("7", "sum: 7", "sum - 7"),
        ("7.0", "7", "7.001"),
        ("3.1416", "3.14159", "3.14"),
        ("0.0", "0.00009", "1"),
        ("* 2 3", "1 2 3", "2 3 4"),
        ("Hello world", "Well: HELLO,\nWorld!", "hello world again"),
        ("año", "AñO", "AÑO"),
        ('"a  b"', "a  b\r\n", "a b"),
        ('"a\n"', "a\n", "a"),
        ('*"done"', "not done\n", "done."),
        ('""', "", "\n"),
        ("/^a.b$/", "a\nb", "a-b\n"),
        ("/^a.b$/m", "x\na-b\n", "a\nb"),
        ("/[[:digit:]]+ apples/i", "12 APPLES", "no apples"),
        (r"/\d/", "d", "1"),
        (r"/[\n]/", "\\", "\n"),
        ("/a[^x]b/m", "a b", "a\nb"),
        (vpl.joined(["3", "three"]), "Three.", "4"),
    ],
)
def test_vpl(expected, right, wrong):
    assert passes("vpl", expected, right)
    assert not passes("vpl", expected, wrong)


@pytest.mark.parametrize(
    ("kind", "expected", "right", "wrong"),
    [
        ("github-exact", "a\nb", "\n a\r\nb \n\n", "a \nb"),
        ("github_regex", "^a$", " a\n", "b\na"),
        ("github_regex", r"\Aa{,2}", "Aa{,2}", "aa"),
        ("github_regex", r"a[^]b\d", "a\nb1", "a\nb\u0661"),
        ("github_regex", r"(?<x>.)\k<x>", "aa", "a\n\nb"),
        ("github_regex", "[[:digit:]]", "d]", "1"),
    ],
)
def test_github_classroom(kind, expected, right, wrong):
    assert passes(kind, expected, right)
    assert not passes(kind, expected, wrong)


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [
        ("vpl", "/a/x"),
        ("vpl", "/(?:a)/"),
        ("vpl", "/[a/"),
        ("github_regex", "(?i)a"),
        ("github_regex", "a++"),
    ],
)
def test_a_pattern_that_the_tool_refuses_is_refused(kind, pattern):
    with pytest.raises(ValueError, match="reg"):
        patterns.check(kind, pattern)
