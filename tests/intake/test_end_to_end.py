"""The ways in which other judges lose or confuse a submission, through the real command."""

import json
import shutil

import pytest

from tests.intake.downloads import zipped
from tests.support import require, run_judge, write_tree

pytestmark = pytest.mark.slow

RIGHT, WRONG = "print(2 * int(input()))", "print(0)"
LIMITS = "time_limit: 2 s\nmemory_limit: 128 MB\n"
PROBLEMS = {
    f"problems/{name}/{path}": text
    for name, settings in (("totem", ""), ("rafting", "input_file: rafting.in\noutput_file: rafting.out\n"))
    for path, text in {"problem.yaml": LIMITS + settings, "tests/1.in": "21\n", "tests/1.ans": "42\n"}.items()
}
GUARDED = """#include <stdio.h>
int main() {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    int n = 0;
    scanf("%d", &n);
    printf("%d\\n", 2 * n);
}
"""
ODD = ["totem (1).py", "Totem.PY", "totem.py.txt", "src/totem.py"]
NAMES = ["two words", "Ελληνικό Όνομα", "dots..inside", "..leading"]
CLASS = {
    **{f"{author}/totem.py": source for author, source in (("1", RIGHT), ("2", WRONG), ("3", RIGHT))},
    **{f"{name}/totem.py": RIGHT for name in NAMES},
    **{f"odd-{index}/{name}": RIGHT for index, name in enumerate(ODD)},
    "nested/work.zip": zipped({"inner.zip": zipped({"totem.py": RIGHT})}),
    "guarded/totem.c": GUARDED,
    "reads-a-file/totem.py": "print(2 * int(open('rafting.in').read()))",
    "reads-stdin/rafting.py": RIGHT,
    "modules/totem/main.py": "from lib.maths import double\nprint(double(int(input())))",
    "modules/totem/lib/maths.py": "def double(n): return 2 * n",
    "headers/totem.c": '#include <stdio.h>\n#include "util.h"\nint main() { printf("%d", answer()); }',
    "headers/util.h": "int answer(void);",
    "headers/util.c": "int answer(void) { return 42; }",
    "two-versions/totem.py": WRONG,
    "two-versions/totem final.py": RIGHT,
}


def graded(root, *words):
    run_judge("grade", *words, "--out", "out", cwd=root, status=0)
    results = json.loads((root / "out/results.json").read_text())
    return results | {"by_author": {one["author"]: one for one in results["submissions"]}}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("finding"), PROBLEMS | {"class.zip": zipped(CLASS)})


@pytest.fixture(scope="module")
def results(root):
    return graded(root, "problems/../class.zip")


def test_files_of_one_name_get_their_own_verdicts_in_either_order(results):
    assert [results["by_author"][author]["verdict"] for author in "123"] == ["AC", "WA", "AC"]


@pytest.mark.parametrize("author", [*NAMES, "guarded", "modules", "headers"])
def test_graded_with_the_name_intact(results, author):
    assert results["by_author"][author]["verdict"] == "AC"


@pytest.mark.parametrize("author", [*(f"odd-{index}" for index in range(len(ODD))), "nested"])
def test_graded_with_a_notice(results, author):
    submission = results["by_author"][author]
    assert submission["verdict"] == "AC"
    assert submission["source"] in [notice["path"] for notice in results["notices"]]


@pytest.mark.parametrize("author", ["reads-a-file", "reads-stdin"])
def test_a_file_for_a_stream_fails_and_the_message_says_why(results, author):
    submission = results["by_author"][author]
    assert (submission["verdict"], submission["score"]) == ("RE", 0)
    assert "rafting.in" in submission["tests"][0]["message"]
    assert "standard input" in submission["tests"][0]["message"]


def test_a_grade_waits_until_the_offered_line_is_in_the_course_file(root, results):
    def total(results):
        return next(grade["total"] for grade in results["grades"] if grade["author_id"] == "two-versions")

    assert total(results) is None
    notice = next(one for one in results["notices"] if one["path"] == "two-versions/totem final.py")
    write_tree(root, {"settled.yaml": f"files:\n  {notice['message'].split('`')[1]}\n"})
    assert total(graded(root, "class.zip", "--course", "settled.yaml")) == 100


def test_java_whose_class_or_package_differs_from_the_file(tmp_path):
    require(shutil.which("javac"), "Java")
    body = "public class Solver { public static void main(String[] a) { System.out.println(42); } }"
    files = {"class/renamed/totem.java": body, "class/packaged/Totem (2).java": f"package my.work;\n{body}"}
    files |= {
        "class/eclipse/totem/src/app/App.java": f"package app;\n{body}",
        "class/eclipse/totem/src/module-info.java": "module totem {}",
    }
    results = graded(write_tree(tmp_path, PROBLEMS | files), "class")
    assert [one["verdict"] for one in results["submissions"]] == ["AC"] * 3


def test_nothing_to_grade_is_refused(tmp_path):
    root = write_tree(tmp_path, PROBLEMS | {"flat/first.py": RIGHT, "flat/second.py": WRONG})
    assert "--problem" in run_judge("grade", "flat", cwd=root, status=2).stderr
    results = graded(root, "flat", "--problem", "totem")
    assert {name: one["verdict"] for name, one in results["by_author"].items()} == {
        "first": "AC",
        "second": "WA",
    }


def test_outputs_and_a_grader(tmp_path):
    files = {
        "problems/maze/problem.yaml": LIMITS + "kind: output-only\n",
        **{f"problems/maze/tests/{n}.{end}": f"{n}\n" for n in (1, 2) for end in ("in", "ans")},
        "problems/twice/problem.yaml": LIMITS + "graders: {c: {files: [grader.c], entry: grader.c}}\n",
        "problems/twice/grader.c": '#include <stdio.h>\nint f(int);\nint main() { printf("%d", f(21)); }',
        "problems/twice/tests/1.in": "\n",
        "problems/twice/tests/1.ans": "42\n",
        "class/outputs/maze.zip": zipped({"1.OUT": "1\r\n", "2.out": "wrong"}),
        "class/function/twice.c": "int f(int n) { return 2 * n; }".encode("utf-16"),
        "class/function/grader.c": "int main() { return 1; }",
    }
    results = graded(write_tree(tmp_path, files), "class")
    assert {name: one["score"] for name, one in results["by_author"].items()} == {
        "outputs": 50,
        "function": 100,
    }


@pytest.mark.parametrize(
    ("work", "options"),
    [("only/totem.py", []), ("totem.py", []), ("only.py", ["--problem", "totem"])],
    ids=["class", "one-author", "flat"],
)
def test_the_teachers_problems_and_reports_are_nobodys_work(judge, tmp_path, work, options):
    write_tree(tmp_path, PROBLEMS | {"problems/totem/solutions/reference.py": RIGHT, work: WRONG})
    for out in ("reports/first", "reports/second", "beside", "beside"):
        said = judge("grade", ".", "--out", out, *options, status=0).stdout
        results = json.loads((tmp_path / out / "results.json").read_text())
        assert [grade["total"] for grade in results["grades"]] == [0]
        assert [each["source"] for each in results["submissions"]] == [work]
    assert "reports: Left out: it holds your problems or reports." in said


def test_a_header_in_a_flat_folder_keeps_its_name(judge, tmp_path):
    files = {
        "class/with-header.c": '#include "with-header.h"\nint main() { puts(ANSWER); }',
        "class/with-header.h": '#include <stdio.h>\n#define ANSWER "42"',
        "class/alone.py": RIGHT,
    }
    write_tree(tmp_path, PROBLEMS | files)
    judge("grade", "class", "--problem", "totem", status=0)
    results = json.loads((tmp_path / "reports/class/results.json").read_text())
    assert [each["verdict"] for each in results["submissions"]] == ["AC", "AC"]
