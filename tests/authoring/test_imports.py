import gzip
import json
import shutil

import pytest

from judge.authoring import imports
from tests.authoring.problem import SETTINGS, snapshot
from tests.support import SUM_C, write_tree


def pairs(pattern, names):
    """A sum for each name. In the pattern, {0} is the name and {1} is `in` or `out`."""
    files = {pattern.format(name, "in"): f"{at} 1\n" for at, name in enumerate(names)}
    return files | {pattern.format(name, "out"): f"{at + 1}\n" for at, name in enumerate(names)}


def score_of(judge, tmp_path, problem, source, name="program.py"):
    write_tree(tmp_path, {name: source})
    return judge("run", name, "--problem", problem, status=0).stdout.splitlines()[-1].partition(": ")[2]


COCI = pairs("sum/sum.{1}.{0}", ["1a", "1b", "2a", "3"]) | {
    "sum/sum.dummy.in.1": "0 1\n",
    "sum/sum.dummy.out.1": "1",
}
ADDS = "print('The sum is', sum(map(int, input().split())))\n"


@pytest.mark.parametrize(
    ("files", "places"),
    [
        (COCI, [0, 1, 1, 2, 3]),
        (pairs("task2.{1}.{0}", ["1", "2"]), [None, None]),
        (pairs("{0}.{1}", ["0-01", "1-01", "2-01", "2-02"]), [0, 1, 2, 2]),
        (pairs("abc{0}.{1}", ["0", "1a", "1ocen", "2"]), [0, 1, 0, 2]),
        (pairs("{0}.{1}", ["examples/1", "subtask1/1", "subtask2/1"]), [0, 1, 2]),
        (pairs("{0}.{1}", ["1/a", "1/b", "2/a"]), [1, 1, 2]),
        (pairs("{0}/{1}put.txt", ["1", "2"]), [None, None]),
        (pairs("{0}.{1}", ["10k", "3d"]), [None, None]),
        (pairs("ex02_{0}.{1}", ["0", "1"]), [None, None]),
        (pairs("{0}.{1}", ["1-1", "2-1", "counterexample"]), [None, None, None]),
        (pairs("s1.{0}.{1}", ["1-01", "2-02", "sample-01"]), [1, 2, 0]),
        (pairs("j1.{0}.{1}", ["01", "sample.01"]), [None, 0]),
        (pairs("{0}/{1}put.txt", ["samples/1", "tests/1"]), [0, None]),
        (pairs("{0}.{1}", ["examples/sum/1", "examples/sum/2"]), [None, None]),
        ({"I.1": "1", "O.1": "1", "I.10": "2", "O.10": "2"}, [None, None]),
    ],
)
def test_samples_and_subtasks_are_told_by_name(tmp_path, files, places):
    tests = imports.from_collection(write_tree(tmp_path / "data", files), "other").tests
    assert [0 if test.is_sample else test.subtask for test in tests] == places
    assert all(test.answer for test in tests)


@pytest.mark.parametrize("pattern", ["all/{0}/1.{1}", "{0}.{1}.1"])
def test_of_several_tasks_the_one_named_like_the_problem_is_taken(tmp_path, pattern):
    imported = imports.from_collection(write_tree(tmp_path / "data", pairs(pattern, ["max", "sum"])), "Sum")
    assert [test.input for test in imported.tests] == [b"1 1\n"]
    assert imported.left_out == ["the files of max: they belong to other tasks"]


@pytest.mark.slow
def test_what_may_change_a_score_is_said_by_every_command(judge, tmp_path):
    files = pairs("{0}.{1}.1", ["a", "b"]) | pairs("{0}.{1}", ["sample_small"]) | {"checker.cpp": ""}
    write_tree(tmp_path / "data", files)
    write_tree(tmp_path, {"sum.c": SUM_C, "big_sample.in": "5 5", "big_sample.out": "10"})
    made = judge("new", "sum", "--from", "data", status=0).stdout
    for said in (made, judge("run", "sum.c", "--tests", "data", status=0).stderr):
        assert "sample_small.in: named like a sample, but imported as a scored test" in said
        assert "The tests named a, b may be for different tasks, but all were imported" in said
        assert "checker.cpp may be a checker" in said
    assert "named like a sample" in judge("add-test", "sum", "big_sample.in", status=0).stdout


@pytest.mark.slow
def test_a_whole_set_gets_no_final_newlines(judge, tmp_path):
    write_tree(tmp_path, {"data/1.in": "abc", "data/1.out": "3"})
    judge("new", "size", "--from", "data", status=0)
    assert (tmp_path / "problems/size/tests/1.ans").read_text() == "3"
    assert score_of(judge, tmp_path, "size", "print(len(open(0).read()), end='')").startswith("AC")
    assert "AC 100" in judge("run", "program.py", "--tests", "data", "--checker", "exact", status=0).stdout


@pytest.mark.slow
def test_a_contests_archive_becomes_a_problem(judge, tmp_path):
    files = {f"{name}.gz": gzip.compress(text.encode()) for name, text in COCI.items()}
    write_tree(tmp_path / "data", files | {"other/other.out.1": "1", "sum/checker.cpp": ""})
    shutil.make_archive(tmp_path / "contest", "zip", tmp_path / "data")
    assert "several tasks (other, sum)" in judge("new", "x", "--from", "contest.zip", status=2).stderr
    assert "3 subtasks" in judge("new", "sum", "--from", "contest.zip", "--points", "1,2", status=2).stderr
    assert not list((tmp_path / "problems").iterdir())
    options = "--points", "7,42,51", "--time", "1.5", "--memory", "64"
    said = judge("new", "sum", "--from", "contest.zip", *options, status=0).stdout
    assert "time limit 1.5 s, memory limit 64 MB" in said
    assert "checker.cpp may be a checker" in said
    assert score_of(judge, tmp_path, "sum", SUM_C, "sum.c").startswith("AC 100")
    assert score_of(judge, tmp_path, "sum", "print(1)").startswith("WA 0")
    assert "subtask2 42/42" in score_of(judge, tmp_path, "sum", "print(3)")


@pytest.mark.slow
def test_a_damaged_gzip_is_named(judge, tmp_path):
    write_tree(tmp_path / "data", {"1.in.gz": gzip.compress(b"1 2\n")[:-6], "1.out": "3\n"})
    assert "1.in.gz: it is damaged" in judge("new", "sum", "--from", "data", status=2).stderr


@pytest.mark.slow
def test_added_tests_go_to_their_subtasks_groups(judge, problem, tmp_path):
    folder = problem()
    before = snapshot(folder)
    inputs = {"dummy.in.1": "1\n4\n", "in.1a": "1\n5\n", "in.2a": "1\n5\n", "in.2b": "3\n5 9 -1\n"}
    write_tree(tmp_path / "data", {f"most.{name}": text for name, text in inputs.items()})
    assert "subtask 2 went to large" in judge("add-test", "most", "data", status=0).stdout
    added = [name for name in snapshot(folder).keys() - before.keys() if name.endswith(".in")]
    assert sorted(added) == [f"tests/{name}.in" for name in ("large/2a", "large/2b", "sample/2", "small/1a")]
    assert "duplicate" in judge("add-test", "most", "data", status=2).stderr
    write_tree(tmp_path, {"most.in.2c": "1\n6\n", "most.in.3a": "1\n7\n"})
    assert "added large/2c" in judge("add-test", "most", "most.in.2c", status=0).stdout
    problem({"problem.yaml": SETTINGS.replace(", constraints: {max_n: 3}", "")})
    assert "named for subtask 3" in judge("add-test", "most", "most.in.3a", status=2).stderr
    assert (
        "the groups have the same constraints" in judge("add-test", "most", stdin="1\n8\n", status=0).stdout
    )


VPL = """\
Case = numbers
Grade reduction = 50%
Input = 1 2
Output = 3

case=either
grade reduction=30
input=2 2
output="4"
output=/sum is 4/

case=words
gradereduction=20%
program arguments=-v "a b"
input=5
6
output=Sum is: 5
"""


@pytest.mark.slow
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_vpl_cases_keep_their_comparisons_and_reductions(judge, tmp_path, save):
    write_tree(tmp_path, {"vpl_evaluate.cases": save(VPL)})
    judge("new", "sum", "--from", "vpl_evaluate.cases", status=0)
    assert 'args: [-v, "a b"]' in (tmp_path / "problems/sum/problem.yaml").read_text()
    assert score_of(judge, tmp_path, "sum", ADDS + "exit(3)").startswith("AC 100")
    assert score_of(judge, tmp_path, "sum", ADDS.replace("'The sum is', ", "")).startswith("WA 80")
    assert score_of(judge, tmp_path, "sum", "print(4)").startswith("WA 30")


@pytest.mark.slow
def test_a_vpl_case_that_costs_the_whole_grade(judge, tmp_path):
    cases = "case=a\ninput=1 2\noutput=3\ngrade reduction=10\ncase=b\ninput=2 2\noutput=4\n"
    write_tree(tmp_path, {"a.cases": cases})
    assert "take 60 from a full grade of 100" in judge("new", "sum", "--from", "a.cases", status=2).stderr
    judge("new", "sum", "--from", "a.cases", "--points", "10", status=0)
    scores = [
        score_of(judge, tmp_path, "sum", source).split()[1] for source in (ADDS, "print(3)", "print(4)")
    ]
    assert scores == ["10/10", "5/10", "0/10"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("program to run=/bin/ls\noutput=1", "'program to run'"),
        ("variation=a\noutput=1", "'variation'"),
        ("expected exit code=1\noutput=1", "'expected exit code' beside 'output'"),
        ("input=1", "no 'output'"),
        ("output=/a/x", "not a flag"),
        ("time limit=1\noutput=1", "a.cases:2: 'timelimit'"),
        ("output=1\nfail message=no", "a.cases:3: VPL's default evaluator reads this line"),
    ],
)
def test_what_vpl_can_do_and_we_cannot_is_refused_by_name(judge, tmp_path, lines, named):
    write_tree(tmp_path, {"a.cases": f"case=a\n{lines}\n"})
    assert named in judge("new", "sum", "--from", "a.cases", status=2).stderr
    assert not (tmp_path / "problems/sum").exists()


def classroom(*tests):
    return json.dumps(
        {"tests": [{"run": "python3 sum.py", "setup": "", "timeout": 1} | test for test in tests]}
    )


CLASSROOM = classroom(
    {"name": "builds", "run": "gcc sum.c -o sum", "points": None},
    {"name": "exact", "input": "1 2", "output": "The sum is 3\r\n", "comparison": "exact", "points": 4},
    {"name": "included", "input": "1 2", "output": " 3 ", "comparison": "included", "points": 2},
    {"name": "regex", "input": "2 2", "output": "^\\D*4$", "comparison": "regex", "points": 1},
    {"name": "another exercise", "run": "python3 other.py", "output": "x", "points": 9},
)
WORKFLOW = """\
jobs:
  run-autograding-tests:
    steps:
    - uses: actions/checkout@v4
    - uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: a, command: ./sum, input: 1 2, max-score: 3,
             expected-output: 3, comparison-method: contains}
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: ends well, command: gcc sum.c -o sum && ./sum 1, max-score: 1}
"""


@pytest.mark.slow
def test_github_classroom_tests_keep_their_comparisons_and_points(judge, tmp_path):
    write_tree(tmp_path, {"repo/.github/classroom/autograding.json": CLASSROOM, "repo/output.txt": ""})
    assert "different programs" in judge("new", "x", "--from", "repo", status=2).stderr
    assert "left out the tests of other.py" in judge("new", "sum", "--from", "repo", status=0).stdout
    assert score_of(judge, tmp_path, "sum", ADDS).startswith("AC 7/7")
    assert score_of(judge, tmp_path, "sum", SUM_C, "sum.c").startswith("WA 3/7")
    write_tree(tmp_path, {"classroom.yml": WORKFLOW})
    judge("new", "flow", "--from", "classroom.yml", status=0)
    assert score_of(judge, tmp_path, "flow", "print(0)").startswith("WA 1/4")


@pytest.mark.slow
@pytest.mark.parametrize(
    "run", ["pytest", "python3 sum.py < 1.txt", "./test.sh", "python3 test_sum.py", "make test", "./a $(ls)"]
)
def test_a_command_that_does_more_than_start_the_program_is_refused(judge, tmp_path, run):
    write_tree(tmp_path, {"autograding.json": classroom({"name": "a", "run": run, "output": "1"})})
    assert f"'{run}' cannot be imported" in judge("new", "sum", "--from", "autograding.json", status=2).stderr


@pytest.mark.slow
def test_another_tools_tests_are_added_if_the_reference_passes_them(judge, problem, tmp_path):
    folder = problem()
    before = snapshot(folder)
    test = {"name": "seven", "input": "1\n7\n", "comparison": "exact"}
    write_tree(tmp_path, {"autograding.json": classroom(test | {"output": "8"})})
    assert "the reference gets WA" in judge("add-test", "most", "autograding.json", status=2).stderr
    assert snapshot(folder) == before
    tests = classroom(test | {"output": "7"})
    write_tree(tmp_path, {"autograding.json": tests, "a.cases": "case=nine\ninput=1\n9\noutput=9\n"})
    judge("add-test", "most", "autograding.json", "a.cases", status=0)
    written = (folder / "problem.yaml").read_text()
    assert 'small/seven: {input: "1\\n7\\n", output: "7", checker: github-exact}' in written
    assert 'small/nine: {input: "1\\n9\\n", output: {vpl: "9"}, exit: any}' in written
    judge("verify", "most", status=0)


def test_new_warns_of_a_shared_prompt_and_of_inputs_with_no_newline(judge, tmp_path):
    files = {f"data/{n}.in": str(n) for n in (1, 2)} | {
        f"data/{n}.out": f"Your number: {n}\n" for n in (1, 2)
    }
    write_tree(tmp_path, files)
    said = judge("new", "echo", "--from", "data", status=0).stdout
    assert "Every answer starts with 'Your number:'" in said
    assert "no newline at the end of 2 inputs, such as data/1.in" in said
