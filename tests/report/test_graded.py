"""A report that `judge grade` made, of programs that try to carry a hidden test to their own page."""

import json

import pytest

from judge import report
from judge.report.pictures import figure
from tests.report.test_stored import validate
from tests.support import run_judge, write_tree

HIDDEN_INPUT, HIDDEN_ANSWER = "918273645", "1836547290"
FILES = {
    "problems/double/problem.yaml": "time_limit: 2 s\nmemory_limit: 128 MB\n",
    "problems/double/tests/sample/1.in": "1234321\n",
    "problems/double/tests/sample/1.ans": "2468642\n",
    "problems/double/tests/1.in": f"{HIDDEN_INPUT}\n",
    "problems/double/tests/1.ans": f"{HIDDEN_ANSWER}\n",
    "problems/double/visualizer.py": (
        "def draw(input, output, answer):\n"
        "    return f'<svg><title>drawn {input}</title><script>alert(1)</script></svg>'\n"
    ),
    "class/correct/double.py": "print(2 * int(input()))\n",
    "class/echoes/double.py": "print(input())\n",
    "class/raises/double.py": "raise ValueError(input())\n",
    "class/unparsable/double.c": "int main( {\n",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = write_tree(tmp_path_factory.mktemp("graded"), FILES)
    run_judge("grade", "class", cwd=root, status=0)
    return root / "reports/class"


def test_real_results_follow_the_schema(out):
    document = json.loads((out / "results.json").read_bytes())
    validate(document)
    assert [each["verdict"] for each in document["submissions"]] == ["AC", "WA", "RE", "CE"]


@pytest.mark.parametrize("author", ["echoes", "raises"])
def test_the_teacher_sees_the_hidden_test_and_the_student_does_not(out, author):
    work = next(each for each in report.load(out).submissions if each.author == author)
    secrets = [HIDDEN_INPUT, HIDDEN_ANSWER]
    if author == "echoes":
        secrets.append(figure(work.tests[-1].figure).url)
    teachers = (out / f"pages/author-{author}.html").read_text("utf-8")
    students = (out / f"students/{author}.html").read_text("utf-8")
    assert [(secret in teachers, secret in students) for secret in secrets] == [(True, False)] * len(secrets)
    assert all(sample in students for sample in ("1234321", "2468642"))


def test_a_student_sees_why_it_did_not_compile(out, visit):
    assert "error" in visit(out / "students/unparsable.html").inner_text(".log")


def test_grading_again_unchanged_rewrites_nothing(out):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in out.rglob("*.*") if path.is_file()}

    before = stamps()
    run_judge("grade", "class", cwd=out.parent.parent, status=0, new_python=True)
    assert stamps() == before
