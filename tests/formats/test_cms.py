import pytest

from judge.authoring.convert import convert
from judge.base.errors import UserError
from judge.formats import load_problem
from judge.grading import evaluate
from judge.model.job import Comparison, File, Program
from tests.formats.packages import CALLS_SAME, ECHO, cms, failing, points

STREAMS = 'infile: ""\noutfile: ""\n'
GEN = {"gen/GEN": "# a comment\n#ST: 30\n1 2\n#COPY: x.txt\n\n# ST: 70\n3 # small\n4\n"}
MANAGER = """import sys
number = input()
says = open(sys.argv[{says}], "w")
hears = open(sys.argv[{hears}])
print(number, file=says, flush=True)
print(float(hears.readline().strip() == number))
"""


def test_without_subtasks_the_tests_share_the_total(load):
    problem = load(cms("n_input: 4\ntotal_value: 200\n"))
    assert (points(problem, "+~-+"), problem.checker) == (125, Comparison("cms"))
    assert (problem.task.input_file, problem.task.output_file) == ("input.txt", "output.txt")


def test_subtasks_come_from_gen_and_take_their_worst_test(load, grade):
    checker = """#!/usr/bin/env python3
import sys
wanted, given = (int(open(path).read()) for path in sys.argv[2:])
print(1.0 if given == wanted else 0.5 if given == -wanted else 0.0)
"""
    assert grade(load(cms(STREAMS) | GEN | {"check/checker": checker}), failing(1, halves=[4])) == ("WA", 35)


@pytest.mark.parametrize(
    ("kind", "parameters", "expected"),
    [
        ("Sum", "5", 15),
        ("GroupMin", "[[40, 1], [60, 3]]", 70),
        ("GroupMul", "[[40, 1], [60, 3]]", 55),
        ("GroupMin", "[[40, '00[01]'], [60, '.*']]", 70),
        ("GroupMin", "[{max_score: 10, testcases: ['001', '000']}]", 10),
    ],
)
def test_a_declared_score_type(load, kind, parameters, expected):
    problem = load(cms(f"n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}\n") | GEN)
    assert (
        points(problem, "".join("+" if test.name[-1] in "01" else "~" for test in problem.tests)) == expected
    )


def test_a_grader_finds_the_submission_under_the_tasks_name(load, grade):
    problem = load(cms(STREAMS) | GEN | {"sol/grader.py": "import echo\nprint(echo.same(input()))"})
    assert grade(problem, "def same(text):\n    return text\n", "mine.py") == ("AC", 100)
    assert grade(problem, "int main(void) {}", "echo.c") == ("CE", 0)


def test_programs_see_the_macro_eval(load, grade, engine, tmp_path):
    opens = '#ifdef EVAL\nfreopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);\n#endif\n'
    main = CALLS_SAME.replace("int n;", f"\n{opens}int n;")
    same = "int same(int n) { return n; }\n"
    linked = load(cms("") | GEN | {"sol/grader.c": main})
    assert (grade(linked, same, "echo.c"), linked.notes) == (("AC", 100), ())
    with pytest.raises(UserError, match="needs the macro EVAL"):
        convert(engine, load(cms(STREAMS) | GEN | {"sol/grader.c": main}), tmp_path / "kattis", "kattis")
    alone = load(cms("") | GEN)
    convert(engine, alone, tmp_path / "ours", "judge")
    for problem in (alone, load_problem(tmp_path / "ours", engine.store, engine.languages)):
        assert grade(problem, main + same, "echo.c") == ("AC", 100)


def test_output_only(load, engine):
    problem = load(cms("output_only: True\n") | GEN)
    files = tuple(File(f"output_00{n}.txt", engine.store.put(b"%d\n" % (n + 1))) for n in (0, 2, 3))
    assert evaluate(engine, [(problem, Program("", files, ""))])[0].score.points == 70


@pytest.mark.parametrize(("says", "hears"), [(2, 1), (1, 2)])
def test_communication_through_fifos_in_either_order(load, grade, says, hears):
    stub = f"""import sys, echo
number = open(sys.argv[{hears}]).readline()
open(sys.argv[{says}], "w").write(echo.same(number))
"""
    files = {"check/manager.py": MANAGER.format(says=says, hears=hears), "sol/stub.py": stub}
    assert grade(load(cms("") | GEN | files), "def same(n):\n    return n.replace('1', '0')\n") == ("WA", 70)


def test_the_tasks_own_solution_is_expected_to_pass(load):
    problem = load(
        cms(STREAMS) | GEN | {"sol/solution.py": ECHO, "sol/slow.py": ECHO, "sol/solution.php": "<?php"}
    )
    assert [(each.name, each.verdicts) for each in problem.solutions] == [("sol/solution.py", ("AC",))]
    assert problem.left_out == ("sol/solution.php: judge knows no language for .php",)


@pytest.mark.parametrize(
    ("settings", "change", "message"),
    [
        ("n_input: 5", {}, "task.yaml:5: gen/GEN lists 4 tests"),
        ("", {"gen/GEN": "1\n#ST: 100\n2\n"}, "GEN:2: the tests above are in no subtask"),
        ("", {"gen/GEN": "#ST: many\n1\n"}, "GEN:1: a subtask needs its points"),
        ("", {"gen/GEN": None}, "'n_input' is missing"),
        ("", {"output/output3.txt": None}, "output3.txt: is missing"),
        ("", {"check/checker": b"\x7fELF\0"}, "checker: not supported: a built program without its source"),
        ("", {"check/checker.hs": "main = print 1"}, "checker.hs: not supported: a checker under this name"),
        ("", {"cor/Correttore.exe": b"MZ\0"}, "Correttore.exe: not supported: a checker"),
        ("", {"check/manager.hs": "main = print 1"}, "manager.hs: not supported: a manager"),
        ("num_processes: 2", {"check/manager.py": ECHO}, "not supported: a submission that runs as several"),
        ("output_only_testcases: '1'", {}, "not supported: a task that takes both"),
        ("score_type: GroupMin", {}, "needs all of score_type"),
        (
            "n_input: 4\nscore_type: GroupThreshold\nscore_type_parameters: [[1, 4, 1]]",
            {},
            "type GroupThreshold",
        ),
        ("infile: ../x", {}, "infile must be a plain file name"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(refusal, settings, change, message):
    assert message in refusal(cms(settings) | GEN | change)
