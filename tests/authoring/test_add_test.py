import json
import re
import zipfile

import pytest

from judge.authoring.imports.pairs import pair_up
from tests.authoring.problem import SETTINGS, STARTS_AT_ZERO, snapshot, solution
from tests.support import write_tree

pytestmark = pytest.mark.slow


def added(folder, before):
    return {name: text for name, text in snapshot(folder).items() if text and before.get(name) != text}


def test_typed_inputs_are_cleaned_answered_and_grouped(judge, problem):
    folder = problem()
    before = snapshot(folder)
    judge("add-test", "most", stdin="\ufeff2\r\n7 8", status=0)
    judge("add-test", "most", "-", "--name", "four", stdin="4\n1 2 9 3\n", status=0)
    judge("add-test", "most", "--sample", stdin="1\n6\n", status=0)
    assert added(folder, before) == {
        "tests/small/2.in": b"2\n7 8\n",
        "tests/small/2.ans": b"8\n",
        "tests/large/four.in": b"4\n1 2 9 3\n",
        "tests/large/four.ans": b"9\n",
        "tests/sample/2.in": b"1\n6\n",
        "tests/sample/2.ans": b"6\n",
    }


@pytest.mark.parametrize(
    ("words", "stdin", "expected"),
    [
        ([], "2\n1\n", "the validator refuses the input: bad number"),
        (["--group", "small"], "4\n1 2 3 4\n", "N must be 1 to 3"),
        (["--group", "smal"], "1\n1\n", "Did you mean 'small'"),
        ([], "3\r\n5 9 -1", "the same input as small/1"),
        (["--name", "1"], "1\n1\n", "already a test small/1"),
        (["--name", "../x"], "1\n1\n", "cannot name a test"),
        (["--answer", "mixed/1.out"], "1\n1\n", "against the answer in mixed/1.out, the reference gets WA"),
        ([], "", "standard input is empty"),
        (["gone.in"], "", "gone.in: no such file"),
        (["mixed"], "", "mixed/2.in: the validator refuses the input"),
        (["mixed", "--name", "x"], "", "--name is for one test"),
        (["orphan"], "", "orphan/2.out: an answer without its input"),
        (["--generate", "5"], "", "usage: N SEED"),
    ],
)
def test_a_refused_test_leaves_the_directory_untouched(judge, problem, tmp_path, words, stdin, expected):
    folder = problem()
    write_tree(
        tmp_path, {"mixed/1.in": "1\n7\n", "mixed/1.out": "7\n", "mixed/2.in": "x\n", "orphan/2.out": "1\n"}
    )
    before = snapshot(folder)
    assert expected in judge("add-test", "most", *words, stdin=stdin, status=2).stderr
    assert snapshot(folder) == before


def test_like_lines_about_many_tests_become_one(judge, problem, tmp_path):
    problem()
    write_tree(tmp_path / "bad", {f"{n}.in": f"2\n{n}\n" for n in range(10, 22)})
    refusal, _ = judge("add-test", "most", "bad", status=2).stderr.splitlines()
    assert "bad/13.in and 8 more: the validator refuses the input" in refusal
    write_tree(tmp_path / "data", {f"{n}.in": f"1\n{n}\n" for n in range(10, 22)})
    write_tree(tmp_path / "data", {f"{n}.pdf": "x" for n in range(10, 22)})
    left_out, new = judge("add-test", "most", "data", status=0).stdout.splitlines()
    assert left_out.endswith("data/13.pdf and 8 more: not named like an input or an answer")
    assert new.startswith("added 12 tests, with answers from the reference: small/10, ")
    repeats, _ = judge("add-test", "most", "data", status=2).stderr.splitlines()
    assert "12 duplicates of other tests: data/10.in, " in repeats


def test_a_zip_is_imported_and_what_is_left_out_is_said(judge, problem, tmp_path):
    folder = problem()
    before = snapshot(folder)
    with zipfile.ZipFile(tmp_path / "official.zip", "w") as archive:
        for name, text in {
            "most/most.in.1": "1\r\n4\r\n",
            "most/most.out.1": "4\r\n",
            "most/most.in.2": "2\n1 2\n",
            "most/most.out.2": "2\n",
            "most/sample/most.in.7": "1\n8\n",
            "most/task.pdf": "x",
            "__MACOSX/most/._most.in.1": "x",
        }.items():
            archive.writestr(name, text)
    said = judge("add-test", "most", "official.zip", status=0).stdout
    assert "most.in.2: a duplicate, with the same input as sample/1" in said
    assert "left out official.zip/most/task.pdf" in said
    assert added(folder, before) == {
        "tests/small/2.in": b"1\n4\n",
        "tests/small/2.ans": b"4\n",
        "tests/sample/7.in": b"1\n8\n",
        "tests/sample/7.ans": b"8\n",
    }


def test_a_generator_call_becomes_a_pinned_line(judge, problem):
    folder = problem()
    judge("add-test", "most", "--generate", "50 1", "--generate", "2 1", status=0)
    lines = (folder / "tests/generated.txt").read_text()
    assert re.fullmatch(r"large/50-1: 50 1 @ \w{16}/\w{16}\nsmall/2-1: 2 1 @ \w{16}/\w{16}\n", lines)
    assert "the same input as large/50-1" in judge("add-test", "most", "--generate", "50 1", status=2).stderr
    judge("verify", "--only", "generator", status=0)


def test_the_first_test_of_a_problem_with_no_programs(judge, tmp_path):
    files = {"problems/p/problem.yaml": "time_limit: 1\nmemory_limit: 64\n", "a.in": "1\n", "edge.in": "2\n"}
    write_tree(tmp_path, files | {"edge.out": "3\n"})
    assert "--answer FILE" in judge("add-test", "p", "a.in", status=2).stderr
    assert "no answer was checked" in judge("add-test", "p", "edge.in", status=0).stdout
    assert snapshot(tmp_path / "problems/p/tests") == {"edge.in": b"2\n", "edge.ans": b"3\n"}


def test_regrading_runs_only_the_new_test_and_says_who_moved(judge, problem, tmp_path):
    problem()
    write_tree(tmp_path / "class", {"right/most.c": solution(), "starts-at-zero/most.c": STARTS_AT_ZERO})

    def grade():
        said = judge("grade", "class", "--out", "out", status=0, new_python=True).stdout
        results = json.loads((tmp_path / "out/results.json").read_text())["submissions"]
        return said, {(each["author"], t["name"]): t["wall_s"] for each in results for t in each["tests"]}

    _, before = grade()
    judge("add-test", "most", "--name", "negative", stdin="1\n-3\n", status=0)
    said, after = grade()
    assert before.items() < after.items()
    assert any("starts-at-zero" in line and "small/negative" in line for line in said.splitlines()), said


@pytest.mark.parametrize(
    ("input", "answer", "name"),
    [
        ("1.in", "1.out", "1"),
        ("1.IN", "1.ans", "1"),
        ("input1.txt", "output1.txt", "1"),
        ("input/input0.txt", "output/output0.txt", "0"),
        ("in/03.txt", "out/03.txt", "03"),
        ("totem.in.1a", "totem.out.1a", "totem.1a"),
        ("totem.dummy.in.1", "totem.dummy.out.1", "totem.dummy.1"),
        ("tests/01", "tests/01.a", "01"),
        ("all-in-line.in", "all-in-line.ans", "all-in-line"),
        ("cut-out.in.txt", "cut-out.out.txt", "cut-out"),
        ("j4.1.in", "j4.1.out", "j4.1"),
        ("main.in", "main.sol", "main"),
    ],
)
def test_usual_namings(input, answer, name):
    (pair,), others = pair_up([answer, input, "input.cpp", "notes.txt", "1.in.bak", ".DS_Store"])
    assert (pair.input, pair.answer, pair.name) == (input, answer, name)
    assert others == ["1.in.bak", "input.cpp", "notes.txt"]


def test_a_groups_first_test_is_judged_by_the_groups_checker(judge, problem, tmp_path):
    settings = SETTINGS.replace("{points: 60}", "{points: 60, checker: float}")
    problem({"problem.yaml": settings, "tests/large/1.in": None, "tests/large/1.ans": None})
    write_tree(tmp_path, {"new.in": "4\n1 2 3 4\n", "new.ans": "4.0\n"})
    assert "added large/new" in judge("add-test", "most", "new.in", status=0).stdout


def test_the_first_test_of_a_group_that_another_includes(judge, problem):
    settings = SETTINGS.replace("{points: 60}", "{points: 60, include: small}")
    problem({"problem.yaml": settings, "tests/small/1.in": None, "tests/small/1.ans": None})
    assert "added small/1" in judge("add-test", "most", stdin="1\n5\n", status=0).stdout


def test_an_exact_answer_gains_no_newline(judge, problem, tmp_path):
    folder = problem({"problem.yaml": SETTINGS + "checker: exact\n", "solutions/reference.c": None})
    write_tree(tmp_path, {"new.in": "1\n4", "new.ans": "4"})
    before = snapshot(folder)
    judge("add-test", "most", "new.in", status=0)
    assert added(folder, before) == {"tests/small/new.in": b"1\n4\n", "tests/small/new.ans": b"4"}
