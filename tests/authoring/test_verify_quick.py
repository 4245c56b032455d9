import re

import pytest

from tests.authoring.problem import SETTINGS, solution
from tests.support import write_tree

pytestmark = pytest.mark.slow

LARGE = {f"tests/large/{n}.in": f"4\n1 2 3 {n + 10}\n" for n in range(2, 7)}
LARGE |= {f"tests/large/{n}.ans": f"{n + 10}\n" for n in range(2, 7)}
FAILS_LARGE = solution(after="if (n > 3) best++;")


def verify(judge, problem, declared, *words, source=FAILS_LARGE, status=0):
    problem({**LARGE, "problem.yaml": f"{SETTINGS}solutions:\n  a.c: {declared}\n", "solutions/a.c": source})
    return judge("verify", "--only", "solutions", *words, status=status).stdout


@pytest.mark.parametrize(
    ("declared", "ran"),
    [("WA", 3), ("{verdict: WA, score: 0..70}", 5), ("{groups: {small: AC, large: WA}}", 3)],
)
def test_a_solution_stops_once_its_declared_result_is_certain(judge, problem, declared, ran):
    said = verify(judge, problem, declared, "--quick", "-j", 1)  # a second worker may start one more test
    assert f"a.c: WA, as declared; stopped after {ran} of 8 tests" in said
    assert said.endswith("2 of 2 solutions get their declared result\n")


def test_an_exact_score_needs_every_test(judge, problem):
    assert "a.c: WA 40/100" in verify(judge, problem, "{verdict: WA, score: 40}", "--quick")


@pytest.mark.parametrize(
    ("declared", "source"),
    [
        ("TLE", FAILS_LARGE),
        ("{verdict: WA, score: 50..90}", FAILS_LARGE),
        ("{groups: {small: WA}}", FAILS_LARGE),
        ("WA", solution()),
        ("WA", solution(after="if (n == 2) best = 0;")),  # only the sample catches it
        ("WA", "oops"),
    ],
)
def test_a_false_declaration_is_the_same_fault_as_in_the_full_check(judge, problem, declared, source):
    quick, full = (
        verify(judge, problem, declared, *words, source=source, status=1) for words in (["--quick"], [])
    )
    assert re.findall(r"fault .*a\.c.*", quick) == re.findall(r"fault .*a\.c.*", full) != []


def test_the_reference_is_never_stopped(judge, problem):
    declared = "solutions:\n  reference.c: {verdict: WA, score: 0..90}\n"
    problem({**LARGE, "problem.yaml": SETTINGS + declared, "solutions/reference.c": FAILS_LARGE})
    quick, full = (judge("verify", "--only", "solutions", *words) for words in (["--quick"], []))
    assert (quick.returncode, quick.stdout) == (full.returncode, full.stdout)


def test_a_pass_fail_package_stops_at_the_first_failure(judge, tmp_path):
    files = {f"data/secret/{n}.{end}": f"{n}\n" for n in range(1, 6) for end in ("in", "ans")}
    files |= {
        "problem.yaml": "name: Echo\n",
        "judge.yaml": "time_limit: 5 s\n",
        "submissions/accepted/echo.py": "print(input())",
        "submissions/wrong_answer/one.py": "print(1)",
    }
    write_tree(tmp_path / "echo", files)
    said = judge("verify", "./echo", "--only", "solutions", "--quick", "-j", 1, status=0).stdout
    assert "one.py: WA, as declared so far; stopped after 2 of 5 tests" in said

    rules = "wrong_answer/one.py:\n  secret/5:\n    permitted: [AC]\n"
    version = "problem_format_version: 2025-09\nname: Echo\n"
    write_tree(tmp_path / "echo", {"submissions/submissions.yaml": rules, "problem.yaml": version})
    assert "secret/5 is WA" in judge("verify", "./echo", "--only", "solutions", "--quick", status=1).stdout
