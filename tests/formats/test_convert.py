import random
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from judge.authoring.convert import convert
from judge.base.errors import UserError
from judge.formats import load_problem
from judge.grading import evaluate
from judge.tasks.tools.checking import check_bytes
from tests.formats import test_cms, test_dmoj, test_kattis_2025, test_kattis_legacy, test_polygon
from tests.formats.packages import (
    CALLS_SAME,
    ECHO,
    KATTIS_HALVES,
    LIMITS,
    cms,
    dmoj,
    failing,
    pairs,
    peer,
    points,
    polygon,
)
from tests.problems.shipped import SHARES_GENERATED_TESTS
from tests.support import ROOT, require, write_tree

pytestmark = pytest.mark.slow

HALVES = """from judge.kit import Tokens
def check(input, output, answer):
    given = Tokens(output).integer()
    return 1 if given == int(answer) else 0.5 if given == -int(answer) else 0
"""
OURS = {
    "problem.yaml": LIMITS
    + """groups:
  a: {points: 100/3, gates: [c]}
  b: {points: 20, scoring: all, include: [a/2], constraints: {max_n: 4}}
  c: {points: 40, scoring: min, requires: [b]}
tests: {a/3: {weight: 3}}
solutions: {half.py: PA}
""",
    "checker.py": HALVES,
    "validator.py": "import sys\nsys.exit(int(input()) > (4 if sys.argv[1:] else 9))",
    "solutions/reference.py": ECHO,
    "solutions/half.py": failing(halves=[3, 6]),
    **pairs("tests/sample", 1),
    **pairs("tests/a", 2, 3),
    **pairs("tests/b", 4),
    **pairs("tests/c", 5, 6),
}
SCORED_BY_VALIDATOR = test_kattis_legacy.SCORING | {
    "problem.yaml": "type: scoring\nvalidation: custom score\n",
    "output_validators/v.py": KATTIS_HALVES.format(file="score.txt", full="(30 if wanted < 4 else 70)"),
}
PACKAGES = {
    "ours": OURS,
    "ours, ungrouped": {"problem.yaml": LIMITS + "checker: lines", **pairs("tests", 1, 2, 3)},
    "kattis pass-fail": test_kattis_legacy.PLAIN,
    "kattis scoring": test_kattis_legacy.SCORING,
    "kattis scored by its validator": SCORED_BY_VALIDATOR,
    "kattis 2025": test_kattis_2025.SCORING,
    "polygon": test_polygon.GROUPED,
    "polygon pass-fail": polygon(['sample="true"', "", ""]),
    "dmoj": dmoj(test_dmoj.BATCHES),
    "cms": cms(test_cms.STREAMS) | test_cms.GEN,
}


@pytest.fixture
def converted(engine, tmp_path):
    def converted(problem, *targets):
        for target in targets:
            folder = tmp_path / f"{problem.id}{target}"
            convert(engine, problem, folder, target)
            problem = load_problem(folder, engine.store, engine.languages)
        return problem

    return converted


@pytest.mark.parametrize("name", PACKAGES)
def test_our_format_keeps_the_tests_their_order_and_every_score(load, converted, name):
    before = load(PACKAGES[name])
    after = converted(before, "judge")
    assert [test.case.input for test in after.tests] == [test.case.input for test in before.tests]
    assert [group.sample for group in after.groups] == [group.sample for group in before.groups]
    assert (after.format, after.limits, after.title) == ("judge", before.limits, before.title)
    seeded = random.Random(1)
    for marks in ("".join(seeded.choices("+++~-", k=len(before.tests))) for _ in range(100)):
        assert points(after, marks) == points(before, marks)


@pytest.mark.parametrize("name", PACKAGES)
def test_a_round_trip_through_kattis_keeps_real_scores(load, converted, grade, name):
    before = load(PACKAGES[name])
    after = converted(before, "kattis", "judge")
    assert after.limits == before.limits
    for source in (ECHO, failing(3), failing(1, halves=[5]), failing(halves=[2])):
        assert grade(after, source)[1] == grade(before, source)[1], source


def test_other_kinds_of_task_become_ours(load, converted, grade):
    signature = {"h.c": CALLS_SAME, "e.h": "int same(int);", "1.txt": b"1\r\n"}
    init = f"binary_data: true\nsignature_grader: {{entry: h.c, header: e.h}}\n{test_dmoj.ONE}"
    problem = converted(load(dmoj(init) | signature), "judge")
    assert grade(problem, "int same(int n) { return n; }\nint main(void) {}", "echo.c") == ("AC", 1)
    assert (problem.languages, problem.tests[0].case.input) == (
        ("c", "cpp"),
        load(dmoj(init) | signature).tests[0].case.input,
    )


def test_a_dmoj_interactor_stays_unbuffered(load, converted, grade):
    files = dmoj(f"interactive: {{files: i.py}}\n{test_dmoj.ONE}") | {
        "i.py": "import sys\nprint(7)\nsys.exit(sys.stdin.readline() != '7\\n')"
    }
    assert grade(converted(load(files), "judge"), ECHO) == ("AC", 1)


def test_an_output_only_task_keeps_its_file_names(load, converted):
    outputs = converted(load(cms("output_only: True\n") | test_cms.GEN), "judge")
    assert (outputs.task.kind, outputs.tests[1].case.output_names) == ("output-only", ("output_001.txt",))


def test_an_interactor_goes_to_kattis_and_back(load, converted, grade):
    interactor = "def interact(test, answer):\n    print(test.strip())\n    return input() == test.strip()\n"
    problem = converted(
        load({"problem.yaml": LIMITS, "interactor.py": interactor, **pairs("tests", 1, 2)}), "kattis", "judge"
    )
    assert (problem.task.interactor.protocol, grade(problem, failing(2))) == ("kattis", ("WA", 50))


@pytest.mark.parametrize(
    ("settings", "feature"),
    [
        ("input_file: e.in", "named input and output files"),
        ("kind: output-only", "the task kind output-only"),
        ("language_limits: {python: {time_limit: 9}}", "limits that differ by language"),
        ("checker: dmoj-easy", "the comparison dmoj-easy"),
        ("checker: c.py\nscoring: product", "the product of partial marks"),
    ],
)
def test_what_kattis_cannot_hold_is_refused_and_nothing_is_written(load, engine, tmp_path, settings, feature):
    problem = load({"problem.yaml": LIMITS + settings, "c.py": HALVES, **pairs("tests", 1, 2)})
    with pytest.raises(UserError, match=feature):
        convert(engine, problem, tmp_path / "new" / "echo", "kattis")
    assert not (tmp_path / "new").exists()


def test_the_command_never_overwrites_and_its_result_verifies(judge, tmp_path):
    submissions = {"submissions/accepted/a.py": ECHO, "submissions/partially_accepted/b.py": failing(4)}
    write_tree(tmp_path / "problems/echo", test_kattis_legacy.SCORING | submissions)
    assert "5 tests, 100 points" in judge("convert", "echo", "copy", status=0).stdout
    assert (
        "2 of 2 solutions get their declared result"
        in judge("verify", "copy", "--only", "solutions", status=0).stdout
    )
    assert "already exists" in judge("convert", "echo", "copy", "--to", "kattis", status=2).stderr
    assert "inside the problem" in judge("convert", "echo", "problems/echo/copy", status=2).stderr
    assert not (tmp_path / "copy/data").exists()


def scores_by_problemtools(package, *parts):
    command = [peer("verifyproblem"), package, "-t", "5", "-p", *parts, "submissions"]
    require(shutil.which("pypy3"), "pypy3")
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0 and "0 errors" in done.stdout, done.stdout + done.stderr
    return {
        name: float(score)
        for name, score in re.findall(r"accepted/(\S+) .* OK: AC \(([\d.]+)\)", done.stdout)
    }


@SHARES_GENERATED_TESTS
def test_problemtools_gives_the_exported_totem_100_and_50_and_so_does_a_round_trip(
    engine, converted, tmp_path
):
    totem = load_problem(ROOT / "problems/totem", engine.store, engine.languages)
    chosen = tuple(each for each in totem.solutions if each.name.endswith(("reference.cpp", "length-only.c")))
    back = converted(replace(totem, solutions=chosen), "kattis", "judge")
    assert scores_by_problemtools(tmp_path / "totemkattis", "config") == {
        "reference.cpp": 100,
        "length-only.c": 50,
    }
    evaluations = evaluate(engine, [(back, each.program) for each in back.solutions])
    assert [each.score.points for each in evaluations] == [100, 50]


def test_problemtools_agrees_on_dependencies_weights_and_validators(load, converted, grade, tmp_path):
    problem = load(OURS)
    converted(problem, "kattis")
    half = float(grade(problem, OURS["solutions/half.py"])[1])
    scores = scores_by_problemtools(tmp_path / "echokattis", "config", "data")
    assert scores == {"reference.py": 93, "half.py": round(half)}  # it prints whole numbers


# Says on both streams what the output's second line says, and exits as its first line says.
PARROT = r"""#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    int status, c;
    FILE *output = fopen(argv[IS_CMS ? 3 : 2], "r");
    if (fscanf(output, "%d\n", &status) != 1) return 3;
    while ((c = fgetc(output)) != EOF) putchar(c), fputc(c, stderr);
    return status;
}
"""
TESTLIB_REPLIES = [
    *("0\nok fine", "1\nwrong answer x\npoints 1", "3\nFAIL x\npartially correct (1) ", "7\npoints_info=x"),
    *("0\npartially correct (0) ", "1\npartially correct (1) ", "50\nokay so far\npartially correct (50) "),
    *("7\npoints 0", "7\npoints 1 x", "7\npoints 0.5", "7\npoints 1/4", "7\npoints 101", "7\npoints nan"),
]


@pytest.mark.parametrize(
    ("protocol", "scale"),
    [
        *(("testlib", scale) for scale in ("points", "fraction", "percent")),
        ("dmoj-testlib", "points"),
        ("cms", "fraction"),
    ],
)
def test_the_linked_adapter_reads_a_checker_as_we_do(load, converted, engine, protocol, scale):
    settings = f"{LIMITS}points: 1\nchecker: {{file: c.c, protocol: {protocol}, scale: {scale}}}\n"
    source = PARROT.replace("IS_CMS", str(int(protocol == "cms")))
    before = load({"problem.yaml": settings, "c.c": source, **pairs("tests", 1)})
    problems = before, converted(before, "kattis")
    for reply in ["0\n1", "0\n0", "0\n1/4", "0\n\n1", "1\n1"] if protocol == "cms" else TESTLIB_REPLIES:
        ours, theirs = (
            check_bytes(engine.worker, p.checker, p.tests[0].case, reply.encode()) for p in problems
        )
        assert (theirs.verdict, theirs.fraction) == (ours.verdict, ours.fraction), reply


def test_included_data_and_a_validators_limits_survive_conversion(load, converted, grade):
    files = test_kattis_2025.PLAIN | {"include/default/d/w": b"a\r\n", "output_validator/v.py": "exit(42)"}
    before = load(
        files | {"problem.yaml": test_kattis_2025.HEAD.replace("memory: 256", "validation_time: 99")}
    )
    after = converted(before, "judge", "kattis")
    assert after.checker.limits == before.checker.limits
    assert grade(after, "assert open('d/w', 'rb').read() == b'a\\r\\n'") == ("AC", 100)
