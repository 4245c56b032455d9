"""judge grade --counterexamples"""

import json
import random
import shutil
import subprocess
import sys

import pytest

from judge.authoring.stress.mutations import Mutator
from judge.authoring.stress.shape import Shape
from tests.support import ROOT, write_tree

READ = "n = int(input())\nv = list(map(int, input().split()))\nassert len(v) == n\n"
RIGHT = READ + "print(max(v))"
LISTS = [[5], [-3, -9, -4, -8, -7, -6], [9, 1, 7, 3, 4, 2, 2, 0], [1, 8]]
PROBLEM = {"problem.yaml": "time_limit: 0.5 s\nmemory_limit: 64 MB\n", "solutions/reference.py": RIGHT}
for number, items in enumerate(LISTS):
    PROBLEM[f"tests/{number}.in"] = f"{len(items)}\n{' '.join(map(str, items))}\n"
    PROBLEM[f"tests/{number}.ans"] = f"{max(items)}\n"
WRONG = {
    "starts-at-0/max.py": READ + "print(max(0, *v))",
    "also-from-0/max.py": READ + "print(max(*v, 0))",
    "takes-last/max.py": READ + "print(v[-1])",
    "hangs/max.py": READ + "if n > 1:\n    for _ in range(10**9): pass\nprint(max(v))",
}
pytestmark = pytest.mark.slow


@pytest.fixture
def search(judge, tmp_path):
    def run(problem, sources, *options, id="max"):
        write_tree(tmp_path / "problems" / id, problem)
        write_tree(tmp_path / "class", sources)
        printed = judge(
            "grade", "class", "--out", "report", *options or ["--counterexamples"], status=0
        ).stdout
        results = json.loads((tmp_path / "report/results.json").read_text())
        return {each["author"]: each["counterexample"] for each in results["submissions"]}, printed

    return run


def output_of(source, text):
    return subprocess.run([sys.executable, "-c", source], input=text, capture_output=True, text=True).stdout


def test_each_wrong_program_gets_a_small_valid_input_that_is_no_hidden_test(search, tmp_path):
    others = {
        "right/max.py": RIGHT,
        "unbuilt/max.py": "print(",
        "knows-one/max.py": RIGHT + " if v != [5] else print(0)",
    }
    found, _ = search(PROBLEM, WRONG | others)
    assert [found.pop(author) for author in ("right", "unbuilt", "knows-one")] == [None] * 3
    for author, example in found.items():
        assert example["input"] not in PROBLEM.values()
        assert len(example["input"].split()) <= 3
        assert example["answer"] == output_of(RIGHT, example["input"]) != ""
        if author != "hangs":
            assert (
                example["output"]
                == output_of(WRONG[f"{author}/max.py"], example["input"])
                != example["answer"]
            )
        assert example["input"] in (tmp_path / f"report/students/{author}.html").read_text()
    assert found["hangs"]["verdict"] == "TLE"
    assert "the limit is 0.5 s" in found["hangs"]["message"]
    again, _ = search(PROBLEM, {}, "--counterexample-time", "0")
    assert {author: again[author] for author in found} == found


def test_an_input_that_was_found_for_one_program_is_tried_on_the_next(search):
    sources = {"a/max.py": READ + "print(max(v) if n < 4 else 99)", "b/max.py": "print(99)"}
    found, _ = search(PROBLEM, sources, "--counterexamples", "-j1")
    assert found["a"]["input"] == found["b"]["input"]
    assert found["b"]["input"].startswith("4\n")


def test_a_validator_decides(search):
    validator = READ + "assert n >= 3 or v in ([5], [1, 8])\nassert 0 not in v[:-1] and 1 not in v[2:]"
    found, _ = search(PROBLEM | {"validator.py": validator}, {"a/max.py": "print(99)"})
    assert output_of(validator + "\nprint('valid')", found["a"]["input"]) == "valid\n"


def test_an_input_on_which_the_reference_is_unsound_is_not_used(search):
    reference = """#include <stdio.h>
        int main() { int n, v[1] = {0}; scanf("%d", &n); volatile int *p = v; int x = p[n > 1 && n < 9];
        printf("%d\\n", n + x * 0); }"""
    problem = {"problem.yaml": PROBLEM["problem.yaml"] + "tests: {a: {input: '1'}, b: {input: '20'}}"}
    found, _ = search(problem | {"solutions/reference.c": reference}, {"a/max.py": "print(0)"})
    assert 9 <= int(found["a"]["input"]) < 20


def test_an_input_that_most_accepted_programs_fail_is_not_used(search):
    picky = {
        f"picky-{n}/max.py": f"{READ}print(max(v) if n > 4 or v in ([5], [1, 8]) else {n})" for n in (97, 98)
    }
    found, _ = search(PROBLEM, picky | {"a/max.py": "print(99)"})
    assert int(found["a"]["input"].split()[0]) > 4


def test_with_no_reference_the_accepted_programs_vote(search):
    problem = {name: text for name, text in PROBLEM.items() if "reference" not in name}
    found, printed = search(problem, {"a/max.py": WRONG["takes-last/max.py"], "right/max.py": RIGHT})
    assert found["a"] is None
    assert "no reference solution, and fewer than 3 different programs are accepted" in printed
    found, printed = search({}, {f"right-{n}/max.py": f"{RIGHT} # {n}" for n in range(2)})
    assert found["a"]["answer"] == output_of(RIGHT, found["a"]["input"])
    assert "the output that most accepted programs give" in printed


def test_tests_with_arguments_and_a_search_with_no_time_are_named(search):
    write = {"problem.yaml": PROBLEM["problem.yaml"] + "tests: {a: {args: [1], output: 1}}"}
    _, printed = search(write, {"a/echo.py": "print(2)"}, id="echo")
    assert "every scored test has 'args'" in printed
    found, printed = search(PROBLEM, {"b/max.py": "print('never searched')"}, "--counterexample-time=0")
    assert found["b"] is None
    assert "ran out before the search for 1 program had ended" in printed


def test_a_shipped_problem_uses_its_generator_and_checker(search, tmp_path):
    shutil.copytree(ROOT / "problems/totem", tmp_path / "problems/totem")
    found, _ = search({}, {"a/totem.py": "print(1)\nprint(1)"}, id="totem")
    assert 0 < len(found["a"]["input"]) < 60
    assert found["a"]["verdict"] in ("WA", "PA")


@pytest.mark.parametrize(
    ("tests", "kept", "refused"),
    [
        (
            ["3\n4 9 2\n", "1\n7\n", "4\n1 1 8 3\n"],
            "2\n9 9\n",
            ["3\n4 9\n", "2\n4 10\n", "2\n0 1\n", "2\n4 9", "2 4 9\n"],
        ),
        (["2 1.5 2.25", "4 6.8 2 1 0"], "3 0 3.5 1", ["3 1 2", "2 1.125 2", "2 1 x", "2 1  2"]),
        (["1 5\n", "3 9\n", "4 4\n"], "2 8\n", ["4 3\n", "2\n", "2 8 8\n"]),
        (["3\n1 4 9\n", "4\n2 2 5 7\n"], "3\n5 5 9\n", ["3\n5 4 9\n"]),
        (["4\n2 4 1 3\n", "6\n6 1 5 2 3 4\n"], "5\n5 3 1 2 4\n", ["4\n1 1 2 3\n", "4\n1 2 3 5\n"]),
        (["8 5 0\n", "7 3 9 2 0\n"], "3 9 2 0\n", ["3 9 2\n", "3 0 2 0\n"]),
        (
            ["3 2\n1 2\n3 1\n", "5 3\n5 4\n1 2\n2 5\n", "5 1\n2 1\n"],
            "4 2\n4 1\n2 3\n",
            ["4 2\n5 1\n2 3\n", "4 2\n2 2\n1 3\n", "4 3\n4 1\n2 3\n"],
        ),
        (
            ["2 3\n#.#\n..#\n", "3 2\n##\n.#\n#.\n"],
            "2 2\n.#\n#.\n",
            ["2 2\n.#.\n#.\n", "2 2\n.#\n#.#\n", "3 2\n.#\n#\n#.\n", "2 2\n.x\n#.\n"],
        ),
        (["8 + 1\n", "9 - 3 + 2 - 5\n", "1 + 9 + 7\n"], "3 - 2 + 4\n", ["3 - 2 +\n", "3 * 2\n", "3 2 4\n"]),
        (['"ab" "c"', '"a b c d"'], '"b a"', ['"b" a"', '"B"']),
        (
            ["2\n2\n1 2\n1\n5\n", "3\n1\n4\n3\n1 2 3\n1\n2\n", "1\n3\n5 5 1\n"],
            "2\n1\n3\n2\n4 1\n",
            ["2\n1\n3 3\n2\n4 1\n", "3\n1\n3\n2\n4 1\n"],
        ),
    ],
)
def test_what_all_tests_have_in_common_is_kept(tests, kept, refused):
    shape = Shape([text.encode() for text in tests])
    assert [shape.refusal(text.encode()) for text in (*tests, kept)] == [""] * (len(tests) + 1)
    assert [text for text in refused if not shape.refusal(text.encode())] == []


def test_a_count_that_no_rule_explains_allows_no_new_input():
    assert Shape([b"1\n2 a b\n", b"2\n1 c\n3 d e\nf\n", b"2\n1 c\n1 d\n"]).is_unknown


@pytest.mark.parametrize("tests", [[b""], [b"\n\n", b"\xff 1.5 -0\n"], [b"9" * 400, b"1 \t2\r\n3"]])
def test_odd_tests_can_be_changed_and_compared(tests):
    mutator, shape = Mutator(tests, random.Random(1)), Shape(tests)
    assert len({shape.refusal(mutator.make()) for _ in range(500)}) > 1
