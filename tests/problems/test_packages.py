"""The shipped problems as wholes: their contents, `judge verify` and `judge stress`."""

import re

import pytest

from judge.formats import load_problem
from judge.model.job import MIB, Case, Verdict
from judge.tasks.tools.checking import check_bytes
from judge.tasks.tools.programs import run_tool
from tests.problems.shipped import IDS, PROBLEMS, SHARES_GENERATED_TESTS, sample

pytestmark = [pytest.mark.slow, SHARES_GENERATED_TESTS]

# The sources' own samples, with a comma for each line end.
OFFICIAL = {
    "teen": [
        ("6,2,5,4,0,0", "3 5 6 2 1 4 7"),
        ("7,2,4,5,0,0", "Cannot complete these tasks.  Going to bed."),
    ],
    "ranking": [
        ("10,1 2 3 4 5 6 7 8 9 10", "1 2 3 4 5 6 7 8 9 10"),
        ("10,1 1 1 1 1 1 1 1 1 1", "10 9 8 7 6 5 4 3 2 1"),
        ("7,1 1 3 2 3 1 5", "6 2 4 5 7 1 3"),
    ],
    "totem": [
        (
            "5,1 4,4 5,3 4,5 4,5 2,4 2,5 6,4 4,6 5,2 4,5 1,6 1,1 6,2 3,4 2,5 3,1 2,5 5,4 1,2 2,4 3,2 3,3 4",
            "7,1 2 7 12 17 22 23",
        ),
        ("3,1 2,2 3,6 6,2 4,3 5,6 6,4 5,5 6", "4,1 2 5 8"),
        ("4,1 5,5 3,5 5,5 6,5 3,6 4,4 5,2 5,2 4,4 3,2 4,5 2,1 4,1 6", "7,1 5 8 12 9 10 13"),
    ],
}
LIMITS = {"teen": (1, 64), "ranking": (1, 64), "totem": (2, 256)}
SECOND_SOLUTION = {"teen": "every-order.py", "ranking": "merge.c", "totem": "from-the-target.c"}
WRONG_ONLY_WHEN_LARGE = {"short-numbers.c", "short-lengths.c"}


@pytest.mark.parametrize("id", IDS)
def test_contents(id, store, languages):
    problem = load_problem(PROBLEMS / id, store, languages)
    assert (problem.limits.time_s, problem.limits.memory_bytes // MIB) == LIMITS[id]
    assert {statement.language for statement in problem.statements} == {"en", "el"}
    assert problem.credit and problem.max_score == 100 and not problem.notes
    assert sum(len(group.tests) for group in problem.groups if group.points) >= 20
    for number, texts in enumerate(OFFICIAL[id], 1):
        assert sample(id, number) == tuple(text.replace(",", "\n") + "\n" for text in texts)
    for solution in problem.solutions[1:]:
        assert solution.verdicts, f"{solution.name} has no declared verdict"
        assert (Verdict.AC in solution.verdicts) == solution.name.endswith(SECOND_SOLUTION[id])


@pytest.mark.parametrize("id", IDS)
def test_verify_passes(id, judge):
    done = judge("verify", PROBLEMS / id, status=0)
    solutions = len(list((PROBLEMS / id).glob("solutions/**/*.*")))
    assert f"{solutions} of {solutions} solutions get their declared result" in done.stdout


@pytest.mark.parametrize(
    ("id", "text", "args", "message"),
    [
        ("teen", "6 2\n0\n0\n", (), "line 1, column 2: expected the end of the line"),
        ("teen", "1\n2\n" * 11 + "0\n0\n", (), "line 21, column 1: there are more than 10 extra rules"),
        ("teen", "3\n0\n0\n0\n", (), "line 2, column 1: the later chore must be from 1 to 7, not 0"),
        ("teen", "0\n", (), "line 2, column 1: expected the number after the closing 0"),
        ("ranking", "3\n1 3 1\n", (), "line 2, column 3: student 2 cannot have place 3"),
        ("ranking", "10001\n", ("max_n=10000",), "line 1, column 1: N must be from 1 to 10000"),
        ("totem", "2\n1 1\n1 1\n", (), "line 4, column 1: expected half 1 of 2"),
        ("totem", "1\n1 7\n", (), "line 2, column 3: half 2 of 2 must be from 1 to 6, not 7"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_validators_refuse(id, text, args, message, engine):
    (validator,) = load_problem(PROBLEMS / id, engine.store, engine.languages).validators
    run = run_tool(engine.worker, validator.program, args, stdin=engine.store.put(text.encode()))
    assert run.failure and run.stderr.startswith(message)


@pytest.mark.parametrize(
    ("output", "answer", "verdict", "fraction"),
    [
        (b"4\r\n1 4 7 8", "4\n1 2 5 8\n", Verdict.AC, 1),
        (b"4\n1 2 \xff\x00 8\n", "4\n1 2 5 8\n", Verdict.PA, 0.5),
        (b"3\n1 2 5 8\n", "4\n1 2 5 8\n", Verdict.WA, 0),
        (b"4\n1 2 5 8\n", "6\n1 2 1 2 5 8\n", Verdict.JE, 0),
    ],
)
def test_totems_checker_in_the_sandbox(output, answer, verdict, fraction, engine):
    checker = load_problem(PROBLEMS / "totem", engine.store, engine.languages).checker
    case = Case(engine.store.put(sample("totem", 2)[0].encode()), engine.store.put(answer.encode()))
    judgement = check_bytes(engine.worker, checker, case, output)
    assert (judgement.verdict, judgement.fraction) == (verdict, fraction)


@pytest.mark.parametrize("id", IDS)
def test_stress_breaks_the_wrong_programs(id, judge):
    wrong = [
        p for p in sorted((PROBLEMS / id).glob("solutions/wrong/*.*")) if p.name not in WRONG_ONLY_WHEN_LARGE
    ]
    assert len(wrong) >= 5
    # The search ends as soon as all are broken; the time is only a bound.
    done = judge("stress", PROBLEMS / id, *wrong, "--seed", 1, "--time", 300, "--shrink-time", 0, status=1)
    assert f"{len(wrong)} of {len(wrong)} programs broken" in done.stdout


@pytest.mark.parametrize("id", IDS)
def test_stress_finds_nothing_against_a_right_program(id, judge):
    right = PROBLEMS / id / "solutions" / SECOND_SOLUTION[id]
    done = judge("stress", PROBLEMS / id, right, "--seed", 1, "--time", 2, status=0)
    assert re.search(r"0 of 1 program broken; [1-9]", done.stdout)
