import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.kit import Input
from tests.support import ROOT


def validate(text, *args):
    with Input(text, args) as data:
        n = data.integer(1, data.constraint("max_n", 5), "N")
        data.end_line()
        values = data.integers(n, 0, 99, "value")
        data.require(13 not in values, "unlucky", index=values.index(13) if 13 in values else 0)
        data.end_line()
        pairs = data.rows(2, 2, 1, 6)
        data.require(pairs[0] != pairs[1], "a pair repeats", index=1)
    return values, pairs


def refusal(read):
    with pytest.raises(SystemExit) as caught:
        read()
    return caught.value.code


def test_returns_what_it_read():
    assert validate("3\n0 10 99\n1 2\n6 6\n") == ([0, 10, 99], [(1, 2), (6, 6)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: expected N, found the end of the input"),
        ("\n", "line 1, column 1: expected N, found an empty line"),
        (" 1\n", "line 1, column 1: expected N, found a space"),
        ("6\n", "line 1, column 1: N must be from 1 to 5, not 6"),
        ("1\r\n", "line 1, column 1: N must be an integer, not '1\\r'"),
        ("1 \n", "line 1, column 2: expected the end of the line, found a space"),
        ("2\n1\n2\n", "line 2, column 2: expected value 2 of 2, found the end of the line"),
        ("2\n1  2\n", "line 2, column 3: expected value 2 of 2, found a space"),
        ("2\n1 2 3\n", "line 2, column 4: expected the end of the line, found ' 3'"),
        ("2\n10 100\n", "line 2, column 4: value 2 of 2 must be from 0 to 99, not 100"),
        ("3\n10 20 13\n", "line 2, column 7: unlucky"),
        ("1\n1\n1 2\n3 7\n", "line 4, column 3: number 2 of 2 must be from 1 to 6, not 7"),
        ("1\n1\n1 2 3\n4\n", "line 3, column 4: expected the end of the line, found ' 3'"),
        ("1\n1\n1 2\n", "line 4, column 1: expected number 1 of 2, found the end of the input"),
        ("1\n1\n1 2\n1 2\n", "line 4, column 1: a pair repeats"),
        ("1\n1\n1 2\n3 4", "line 4, column 4: expected the end of the line, found the end of the input"),
        ("1\n1\n1 2\n3 4\n\n", "line 5, column 1: expected the end of the input, found an empty line"),
    ],
)
def test_faults_have_a_line_and_a_column(text, message):
    assert refusal(lambda: validate(text)) == message


def test_constraints_narrow_the_input_and_must_be_read():
    text = "2\n1 1\n1 2\n3 4\n"
    assert validate(text, "max_n=2")
    assert refusal(lambda: validate(text, "max_n=1")).endswith("N must be 1, not 2")
    assert "never reads the constraint 'maxn' (it reads: max_n)" in refusal(lambda: validate(text, "maxn=1"))
    for value in ("many", "1.5", "inf", ""):
        assert "needs a value like 5" in refusal(lambda value=value: validate(text, f"max_n={value}"))


def test_a_constraint_has_the_type_of_its_default():
    data = Input("", ["n=1e18", "tree=True", "sorted=false", "p=0.5", "shape=a=b"])
    defaults = {"n": 1, "tree": False, "sorted": True, "p": 1.0, "shape": "", "absent": 7}
    assert [data.constraint(*item) for item in defaults.items()] == [10**18, True, False, 0.5, "a=b", 7]


def test_words_reals_and_lines():
    with Input("αβ -0.25 two words\n\n1 2\n") as data:
        assert (data.word(2, 2), data.real(-1, 1, decimals=2)) == ("αβ", -0.25)
        assert (data.line(), data.line()) == ("two words", "")
        assert (data.integer(), data.at_end_of_line()) == (1, False)
        assert (data.integers(1), data.at_end_of_line(), data.at_end()) == ([2], True, False)
    assert (
        refusal(lambda: Input("ααx").word(alphabet="α")) == "line 1, column 3: the word may not contain 'x'"
    )
    assert "may not contain '\\t'" in refusal(Input("a\tb\n").line)
    assert "is not UTF-8" in refusal(Input(b"a\xff").word)
    assert "at most 2 characters, not 3" in refusal(lambda: Input("abc").word(1, 2))
    assert "at most 1 decimals" in refusal(lambda: Input("0.25").real(decimals=1))
    for token in ("1e3", ".5", "5.", "01.5", "nan", "+1"):
        assert "plain decimal" in refusal(Input(token).real)


def test_a_fault_late_in_many_rows_is_placed():
    assert refusal(lambda: Input("1 2\n" * 40_000 + "1 9\n").rows(40_001, 2, 1, 6)).startswith("line 40001,")


@given(st.integers(0, 12), st.integers(0, 2), st.text("01 -\n\t", max_size=2))
def test_rows_accept_exactly_the_grammar(at, removed, inserted):
    text = "10 -1\n0 11\n"
    text = text[:at] + inserted + text[at + removed :]

    def read():
        with Input(text) as data:
            return data.rows(2, 2)

    if re.fullmatch(r"((0|-?1[01]*) (0|-?1[01]*)\n){2}", text):
        assert read() == [tuple(map(int, line.split())) for line in text.splitlines()]
    else:
        assert refusal(read).startswith("line ")


def python(code, *args, stdin=""):
    command = [sys.executable, "-S", "-c", code, *args]
    return subprocess.run(command, cwd=ROOT, input=stdin, capture_output=True, text=True, check=False)


def test_a_validator_exits_with_one_line_and_no_traceback():
    code = "from judge.kit import Input\nwith Input() as data: data.integer(1, data.constraint('top', 9))"
    assert python(code, stdin="7\n").returncode == 0
    done = python(code, "top=5", stdin="7\n")
    assert (done.returncode, done.stderr) == (1, "line 1, column 1: the number must be from 1 to 5, not 7\n")


def test_importing_the_kit_loads_nothing_else():
    done = python("import io, sys; old = set(sys.modules); import judge.kit; print(*set(sys.modules) - old)")
    assert {name for name in done.stdout.split() if "judge.kit" not in name} == {"judge", "__future__"}
