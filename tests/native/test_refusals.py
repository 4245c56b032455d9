"""A mistake in a problem is refused with its file, line and mend."""

import os

import pytest

from judge.base.errors import UserError
from judge.formats import find_problems, load_problem, resolve
from judge.formats.native.directory import MAX_FILE_BYTES
from judge.formats.native.testfiles import MAX_TESTS
from tests.support import write_tree

LIMITS = "time_limit: 1 s\nmemory_limit: 64 MB\n"
PAIR = {"tests/1.in": "1\n", "tests/1.ans": "1\n"}
GROUPED = {f"tests/{group}/1.{suffix}": group for group in "ab" for suffix in ("in", "ans")}
MAKERS = {"generator.py": "pass\n", "solutions/reference.py": "pass\n"}


@pytest.fixture
def refusal(tmp_path, store, languages):
    def refusal(files):
        write_tree(tmp_path / "p", {"problem.yaml": LIMITS} | files)
        with pytest.raises(UserError) as error:
            load_problem(tmp_path / "p", store, languages)
        return str(error.value).replace(f"{tmp_path}/p/", "")

    return refusal


@pytest.mark.parametrize(
    ("text", "where", "mend"),
    [
        ("", "problem.yaml:", "Add a line 'time_limit"),
        ("time_limt: 1\nmemory_limit: 64\n", "problem.yaml:1:", "Did you mean 'time_limit'"),
        ("time_limit: 1,5 s\nmemory_limit: 64\n", "problem.yaml:1:", "decimal point"),
        ("time_limit: 1000\nmemory_limit: 64\n", "problem.yaml:1:", "'1000 ms'"),
        ("time_limit: 0\nmemory_limit: 64\n", "problem.yaml:1:", "from 1 ms"),
        ("time_limit: 1\nmemory_limit: 65536\n", "problem.yaml:2:", "Add the unit"),
        ("time_limit: 1\nmemory_limit:\n", "problem.yaml:2:", "64 MB"),
        (f"```yaml\n{LIMITS}```\n", "problem.yaml:1:", "backquotes"),
        ("title:\u00a0A\n" + LIMITS, "problem.yaml:2:", "no-break space"),
        (LIMITS + "time_limit: 2\n", "problem.yaml:3:", "already set on line 1"),
        (LIMITS + "groups:\n\ta: 1\n", "problem.yaml:4:", "not tabs"),
        (LIMITS + "checker: token\n", "problem.yaml:3:", "Did you mean 'tokens'"),
        (LIMITS + "checker: {type: float, tolerence: 1}\n", "problem.yaml:3:", "Did you mean 'tolerance'"),
        (LIMITS + "checker: {type: tokens, tolerance: 1}\n", "problem.yaml:3:", "Use 'type: float'"),
        (LIMITS + "checker: {type: lines, protocol: cms}\n", "problem.yaml:3:", "either a type or a file"),
        (LIMITS + "checker: {type: cms, tolerance: 1}\n", "problem.yaml:3:", "Use 'type: float'"),
        (LIMITS + "checker: {type: dmoj-sorted, ignore_case: true}\n", "problem.yaml:3:", "cannot ignore"),
        (LIMITS + "checker: float\ntests:\n  1: {checker_args: 1e-3}\n", "problem.yaml:5:", "no arguments"),
        (LIMITS + "checker: ../x.py\n", "problem.yaml:3:", "inside the problem"),
        (LIMITS + "kind: interactive\n", "problem.yaml:3:", "Add 'interactor"),
        (LIMITS + "kind: output-only\npasses: 2\n", "problem.yaml:4:", "no meaning"),
        (LIMITS + "kind: output-only\ninput_file: a\n", "problem.yaml:4:", "no meaning"),
        (LIMITS + "passes: 2\n", "problem.yaml:3:", "need a checker"),
        (LIMITS + "input_file: ../x\n", "problem.yaml:3:", "no folder"),
        (LIMITS + "language_limits:\n  pyton: {time_limit: 2}\n", "problem.yaml:4:", "Did you mean 'python'"),
        (LIMITS + "solutions:\n  gone.c: AC\n", "problem.yaml:4:", "does not exist"),
        (LIMITS + "solutions:\n  a.c: OK\n", "problem.yaml:4:", "Choose from: AC"),
        (LIMITS + "tests:\n  2: {weight: 1}\n", "problem.yaml:4:", "there is no test '2'"),
        (LIMITS + "tests:\n  1: {weight: 0}\n", "problem.yaml", "Give one a weight"),
        (LIMITS + "stress:\n  - random {8..1}\n", "problem.yaml:4:", "{1..8}"),
    ],
)
def test_bad_settings(refusal, text, where, mend):
    message = refusal(PAIR | {"problem.yaml": text})
    assert message.startswith(where)
    assert mend in message


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        ("a: {points: 1, requires: b}\n  b: {points: 1, requires: a}", "requires b requires"),
        ("a: {points: 1, requires: a}\n  b: {points: 1}", ":4: these groups require each other"),
        ("a: {points: 1}\n  b: {points: 1, requires: aa}", ":5: 'aa' is not a group. Did you mean 'a'"),
        ("a: {points: 1}\n  b: {points: 1, checker_args: 1e-3}", ":5: a built-in comparison takes no"),
        ("a: {points: 1}\n  b:", ":5: group 'b' has no points"),
        ("a: {points: -1}\n  b: {points: 1}", ":4: groups.a.points: '-1' is not a number"),
        ("a: {points: 1}", "tests/b/1.in: 'b' is not a group"),
        ("a: {points: 1}\n  b: {points: 1}\n  c: {points: 1}", ":6: group 'c' has no tests"),
        ("a: {points: 1}\n  b: {points: 1, include: a/2}", ":5: 'a/2' is not another group's"),
        (
            "a: {points: 1}\n  b: {points: 1}\nscoring: min",
            ":6: this problem has groups, so 'scoring' must be set in a group",
        ),
    ],
)
def test_bad_groups(refusal, groups, expected):
    assert expected in refusal(GROUPED | {"problem.yaml": f"{LIMITS}groups:\n  {groups}\n"})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "tests: holds no scored test"),
        ({"tests/sample/1.in": "1", "tests/sample/1.ans": "1"}, "tests: holds no scored test"),
        (PAIR | {"tests/2.ans": "1"}, "tests/2.ans: an answer without its input. Add 2.in"),
        (PAIR | {"tests/2.in": "1"}, "tests/2.in: has no answer. Add 2.ans"),
        (PAIR | {"tests/1.out": "2"}, "tests/1.ans and tests/1.out are both the answer"),
        (PAIR | {"tests/input2.txt": "1"}, "tests/input2.txt: is not named like a test"),
        (PAIR | {"tests/2.in.txt": "1"}, "tests/2.in.txt: is not named like a test"),
        (PAIR | {"tests/samples/1.in": "1", "tests/samples/1.ans": "1"}, "Did you mean 'sample'"),
        (PAIR | {"tests/sample/deep/1.in": "1"}, "tests/sample/deep: a group cannot hold folders"),
        (
            PAIR | GROUPED | {"problem.yaml": LIMITS + "groups: {a: {points: 1}, b: {points: 1}}"},
            "in no group",
        ),
        (PAIR | {"tests/1.in": "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
        (PAIR | {"tests/generated.txt": "2: x"}, "generated.txt:1: there is no generator"),
        (PAIR | MAKERS | {"tests/generated.txt": "\n1: x"}, "generated.txt:2: '1' is already defined"),
        (PAIR | MAKERS | {"tests/generated.txt": "random 5"}, "generated.txt:1: write a test as"),
        (PAIR | MAKERS | {"tests/generated.txt": "2: x @ 12"}, "generated.txt:1: '@ 12' is not a pin"),
        (PAIR | MAKERS | {"tests/generated.txt": "2: 'x"}, "generated.txt:1: no closing quotation"),
        (PAIR | MAKERS | {"tests/generated.txt": "big/2: x"}, "generated.txt:1: 'big' is not a group"),
        (PAIR | {"checker.cpp": "int main() {}"}, "protocol: testlib"),
        (PAIR | {"checker.py": "pass", "interactor.py": "pass"}, "checker.py would never run"),
        (PAIR | MAKERS | {"tests/generated.txt": "2: x\u00a05"}, "generated.txt:1: holds a no-break space"),
        (PAIR | {"checker.py.txt": "pass"}, "Rename it to checker.py"),
        (PAIR | MAKERS | {"solutions/reference.c": "int main() {}"}, "could both be the reference"),
    ],
)
def test_no_file_is_left_out_in_silence(refusal, files, expected):
    assert expected in refusal(files)


def test_odd_files(refusal, tmp_path):
    write_tree(tmp_path, {"canary": "secret", "p/tests/2.ans": ""})
    odd = tmp_path / "p/tests/2.in"
    makers = {
        "leads out of the problem's folder": lambda: odd.symlink_to(tmp_path / "canary"),
        "is a link to nothing": lambda: odd.symlink_to("gone"),
        "is not an ordinary file": lambda: os.mkfifo(odd),
        "is larger than 256 MB": lambda: (odd.touch(), os.truncate(odd, MAX_FILE_BYTES + 1)),
    }
    for expected, make in makers.items():
        make()
        assert refusal(PAIR).startswith(f"tests/2.in: {expected}")
        odd.unlink()


def test_too_many_tests(refusal):
    lines = "".join(f"t{number}: x\n" for number in range(MAX_TESTS))
    assert "over 10,000 tests" in refusal(PAIR | MAKERS | {"tests/generated.txt": lines})


def test_missing_things(tmp_path, store, languages):
    write_tree(tmp_path, {"totem/problem.yaml.txt": LIMITS, "totem/tests/1.in": ""})
    with pytest.raises(UserError, match=r"Rename problem\.yaml\.txt"):
        load_problem(tmp_path / "totem", store, languages)
    with pytest.raises(UserError, match="Did you mean 'totem'"):
        resolve("totme", tmp_path)
    with pytest.raises(UserError, match="--problems DIR"):
        find_problems(tmp_path / "gone")


@pytest.mark.parametrize("files", [{}, PAIR])
@pytest.mark.parametrize(
    "text", ["name: Sum\n", "problem_format_version: 2025-09\n", "limits: {memory: 64}\n"]
)
def test_a_kattis_package_without_its_data(refusal, text, files):
    assert "a Kattis package, but the folder data is missing" in refusal(files | {"problem.yaml": text})
    assert "unknown key" in refusal(PAIR | {"problem.yaml": LIMITS + text})


@pytest.mark.parametrize("role", ["checker", "interactor"])
def test_a_python_function_takes_no_scale(refusal, role):
    settings = f"{LIMITS}{role}: {{file: marks.py, scale: percent}}\n"
    assert "Remove 'scale'" in refusal(PAIR | {"problem.yaml": settings, "marks.py": "pass\n"})
