"""The setter's commands on tasks that are not plain batch ones."""

import pytest

from tests.authoring.problem import snapshot
from tests.support import write_tree

pytestmark = pytest.mark.slow

PATIENT = ("--time", "60", "--shrink-time", "120", "--seed", "1")
LIMITS = "time_limit: 5 s\nmemory_limit: 64 MB\n"

# In each task, a number from 1 to 99 must come back unchanged.
COMMON = {
    "generator.py": "import sys\nprint(sys.argv[1])\n",
    "validator.py": "from judge.kit import Input\nwith Input() as data:\n    data.integer(1, 99)\n",
    "tests/1.in": "1\n",
}
INTERACTOR = "def interact(test, answer):\n    print(int(test))\n    return input() == test.strip()\n"
TWO_PASSES = """\
import os, sys
said, kept = sys.stdin.read(), sys.argv[3] + "first"
if os.path.exists(kept):
    sys.exit(42 if said == open(kept).read() else 43)
open(kept, "w").write(open(sys.argv[1]).read())
open(sys.argv[3] + "nextpass.in", "w").write(said)
sys.exit(42)
"""
ON_STREAMS = "print(min(int(input()), LARGEST))\n"
ON_FILES = "print(min(int(open('n.in').read()), LARGEST), file=open('n.out', 'w'))\n"
KINDS = {
    "interactive": ("", {"interactor.py": INTERACTOR}, ON_STREAMS),
    "multi-pass": (
        "passes: 2\nchecker: {file: two.py, protocol: kattis}\n",
        {"two.py": TWO_PASSES},
        ON_STREAMS,
    ),
    "named files": ("input_file: n.in\noutput_file: n.out\n", {}, ON_FILES),
    "grader": (
        "graders: {python: {files: main.py, entry: main.py, submission_name: same.py}}\n",
        {"main.py": "from same import same\nprint(same(int(input())))\n"},
        "def same(n):\n    return min(n, LARGEST)\n",
    ),
    "output-only": ("kind: output-only\n", {}, ON_STREAMS),
}


@pytest.fixture
def task(tmp_path):
    """Writes problems/same, and same.py, which is wrong from 8 up."""

    def write(kind, changes=None):
        settings, files, program = KINDS[kind]
        write_tree(tmp_path, {"same.py": program.replace("LARGEST", "7")})
        own = {
            "problem.yaml": f"{LIMITS}stress: ['{{1..20}}']\n{settings}",
            "solutions/reference.py": program.replace("LARGEST", "99"),
        }
        return write_tree(tmp_path / "problems/same", COMMON | own | files | (changes or {}))

    return write


@pytest.mark.parametrize("kind", ["interactive", "multi-pass", "named files", "grader"])
def test_stress_finds_shrinks_and_adds(judge, task, kind):
    folder = task(kind)
    judge("stress", "same", "same.py", "--add", *PATIENT, status=1)
    assert (folder / "tests/stress.in").read_text() == "8\n"
    assert "same: WA 50/100" in judge("run", "same.py", status=0).stdout
    assert "same: AC" in judge("run", folder / "solutions/reference.py", status=0).stdout


def test_stress_refuses_an_output_only_task(judge, task):
    folder = task("output-only", {"tests/1.ans": "1\n"})
    (folder / "solutions/reference.py").unlink()
    assert "no programs to stress" in judge("stress", "same", "same.py", status=2).stderr


@pytest.mark.parametrize("kind", ["interactive", "multi-pass"])
def test_an_answer_that_no_program_can_make_is_not_left_empty(judge, task, kind):
    folder = task(kind, {"tests/1.ans": "a budget\n", "tests/3.in": "3\n"})
    before = snapshot(folder)
    for words in (("stress", "same", "same.py"), ("add-test", "same"), ("run", "same.py", "--input", "-")):
        assert "test 1 has an answer file" in judge(*words, stdin="2\n", status=2).stderr
    assert snapshot(folder) == before
    assert "3.in has no answer file" in judge("verify", "--only", "duplicates", status=0).stdout


def test_interactive_tests_may_differ_in_their_answers_alone(judge, task, tmp_path):
    task("interactive", {"tests/1.ans": "a budget\n"})
    write_tree(tmp_path, {"2.in": "1\n", "2.ans": "another\n"})
    judge("add-test", "same", "2.in", status=0)
    assert "a duplicate" in judge("add-test", "same", "2.in", status=2).stderr


def test_an_interactive_test_is_not_said_to_have_an_answer(judge, task):
    task("interactive")
    assert judge("add-test", "same", stdin="2\n", status=0).stdout == "added 2 from standard input\n"


def test_a_program_that_makes_the_outputs_is_run(judge, task):
    settings = f"{LIMITS}kind: output-only\nsolutions: {{half: {{score: 50}}}}\n"
    files = {"problem.yaml": settings, "tests/2.in": "2\n", "solutions/half/1.out": "1\n"}
    folder = task("output-only", files)
    assert "2 of 2 solutions get their declared result" in judge("verify", status=0).stdout
    write_tree(folder, {"tests/2.ans": "3\n"})
    assert "same: WA 50/100" in judge("run", folder / "solutions/reference.py", status=0).stdout


def test_a_new_test_leaves_the_names_of_outputs_as_they_were(judge, task, tmp_path):
    settings = f"{LIMITS}kind: output-only\ngroups: {{all: {{points: 100}}}}\n"
    folder = task("output-only", {"problem.yaml": settings, "tests/all/1.in": "1\n"})
    (folder / "tests/1.in").unlink()
    write_tree(tmp_path, {"outputs/same/1.out": "1\n"})
    assert "added sample/2" in judge("add-test", "same", "--sample", stdin="5\n", status=0).stdout
    assert "(all 100/100)" in judge("run", "outputs/same", status=0).stdout


def test_a_grader_that_no_solution_proves(judge, task):
    settings = LIMITS + KINDS["grader"][0]
    task("grader", {"problem.yaml": settings.replace("{python", "{c: main.c, python"), "main.c": "oops"})
    said = judge("verify", "--only", "solutions", status=0).stdout
    assert "no solution earns points with the c grader" in said
    assert "'languages: [c, python]'" in said
    task("grader", {"problem.yaml": settings + "languages: python\n"})
    assert "warning" not in judge("verify", "--only", "solutions", status=0).stdout
