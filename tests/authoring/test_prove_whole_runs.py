"""verify, stress and doctor on tests that are more than an input and an answer."""

import re

import pytest

from tests.authoring.whole_runs import LEAKS, LIMITS, PROBLEMS, require_tools
from tests.support import write_tree

VALIDATOR = {"validator.py": "import sys\nassert sys.stdin.read() == 'ab\\n'\n"}
EVERY = [pytest.param(name, marks=[pytest.mark.slow] * (name in ("counter", "tidy"))) for name in PROBLEMS]


@pytest.mark.parametrize("problem", EVERY)
def test_a_right_problem_has_no_false_finding(judge, assignment, engine, problem):
    require_tools(engine, problem)
    assignment(problem)
    checks = (f"--only={check}" for check in ("inputs", "duplicates", "solutions", "checker", "generator"))
    said = judge("verify", problem, *checks, status=0).stdout
    warnings = re.findall(r"(?m)^  warning +\w+ +(.*)", said)
    has_inputs = problem not in ("copy", "maths", "units", "counter")
    assert warnings == ["there is no validator, so the inputs are not checked."] * has_inputs


def test_stated_answers_need_no_reference(judge, assignment):
    assignment("repeat", changes={"solutions/reference.py": None})
    assert "no reference solution" in judge("verify", "repeat", status=0).stdout


def test_the_validator_gets_only_inputs_that_must_be_valid(judge, assignment):
    assignment("repeat", "  bad: {input: junk, exit: 1}\n", VALIDATOR)
    said = judge("verify", "repeat", "--only", "inputs", status=0).stdout
    assert "usage, names-it, bad" in said
    assert "accepts all 2 inputs" in said
    assignment("repeat", "  bad: {args: [1], input: junk}\n", VALIDATOR)
    assert "bad (" in judge("verify", "repeat", "--only", "inputs", status=1).stdout


@pytest.mark.parametrize(
    ("problem", "entry", "same"),
    [
        ("repeat", '{args: "2", input: "ab\\n"}', "input and arguments as twice"),
        ("repeat", "{output: {contains: Usage}, exit: any}", "input as usage"),
        ("maths", "{call: 'add(2, 3)', raises: TypeError}", "call as adds"),
    ],
)
def test_duplicates_are_given_the_same(judge, assignment, problem, entry, same):
    assignment(problem, f"  again: {entry}\n")
    assert f"has the same {same}" in judge("verify", problem, "--only", "duplicates", status=1).stdout


def test_duplicates_on_one_line_are_found(judge, assignment):
    assignment("double", changes={"problem.yaml": LIMITS + "tests: {a: {input: 1}, b: {input: 1}}\n"})
    judge("verify", "double", "--only", "duplicates", status=1)


def test_a_pattern_that_accepts_nothing_at_all_is_a_warning(judge, assignment):
    assignment("copy", "  loose: {output: {regex: 'a*'}, output_files: {b: {regex: 'x|'}}}\n")
    said = judge("verify", "copy", "--only", "checker", status=0).stdout
    assert "also matches an empty output (loose)" in said
    assert "also matches an empty file b (loose)" in said


@pytest.mark.slow
def test_solutions_are_built_and_checked_as_submissions_are(judge, assignment, engine):
    require_tools(engine, "tidy")
    solutions = {"solutions/leaks.c": LEAKS.replace("LIMIT", "0"), "solutions/clash.c": "int LARGE;" + LEAKS}
    assignment("tidy", "solutions: {leaks.c: RE, clash.c: CE}\n", solutions)
    assert (
        "3 of 3 solutions get their declared result"
        in judge("verify", "tidy", "--only", "solutions", status=0).stdout
    )


@pytest.mark.parametrize(
    ("problem", "name", "source", "shown"),
    [
        ("lookup", "a.py", "print(open('lists/words.txt').read().split()[int(input()) % 2])", "    cat\n"),
        ("sign", "a.py", "print('negative' if int(input('Go> ')) < 0 else 'positive')", "answer\n    zero\n"),
        pytest.param(
            "tidy", "a.c", LEAKS.replace("< LIMIT", "< LIMIT / 200"), "a leak", marks=pytest.mark.slow
        ),
    ],
    ids=["files", "ignore_prompts", "memcheck"],
)
def test_stress_follows_the_problems_keys(judge, assignment, engine, tmp_path, problem, name, source, shown):
    require_tools(engine, problem)
    assignment(problem)
    write_tree(tmp_path, {name: source})
    assert shown in judge("stress", problem, name, "--seed", "1", "--time", "60", "--add", status=1).stdout
    assert shown.split()[-1] in judge("run", name, "--test", "stress", status=0).stdout


def test_other_prompts_are_no_counterexample(judge, assignment, tmp_path):
    assignment("sign")
    write_tree(tmp_path, {"a.py": PROBLEMS["sign"]["solutions/reference.py"].replace("Number:", "Well?")})
    judge("stress", "sign", "a.py", "--time", "0", status=0)


@pytest.mark.parametrize(
    ("problem", "more", "key"),
    [
        ("repeat", "", "args"),
        ("repeat", "", "contains"),
        ("copy", "", "files"),
        ("maths", "", "call"),
        ("units", "", "unit_tests"),
        ("lookup", "  writes: {input: 1, output_files: {a: b}}\n", "output_files"),
    ],
)
def test_stress_refuses_by_name(judge, assignment, problem, more, key):
    assignment(problem, more)
    assert f"'{key}'" in judge("stress", problem, status=2).stderr


def test_stress_says_what_it_does_not_vary(judge, assignment):
    folder = assignment("lookup", "  flag: {args: [-v], input: 1}\n")
    said = judge("stress", "lookup", folder / "solutions/reference.py", "--time", "0", status=0).stdout
    assert "It makes no tests with 'args'" in said


@pytest.mark.slow
def test_doctor_tries_the_optional_tools(judge, engine, tmp_path):
    for problem in ("counter", "tidy"):
        require_tools(engine, problem)
    write_tree(tmp_path, {"problems/languages.yaml": "java: {jars: {junit4: [/nowhere/junit4.jar]}}\n"})
    said = judge("doctor", status=0).stdout
    assert re.search(r"(?m)^junit4 +missing .*package junit4", said)
    assert re.search(r"(?m)^pytest +ok\nmemcheck +ok$", said)
