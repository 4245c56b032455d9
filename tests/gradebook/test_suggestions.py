"""A flag's lines are pasted and its command is run, as a teacher would do it from the page."""

import html
import json
import re
import shlex
import shutil
from dataclasses import replace

import pytest

from judge import report
from judge.gradebook import apply, open_course
from judge.model.results import Flag
from tests.gradebook.samples import graded
from tests.support import SUM_PROBLEM, run_judge, write_tree

pytestmark = pytest.mark.slow

AWKWARD = 'prompt: "it\'s" #1 [ή]'
PROMPTS = 'print("Enter two numbers:")\nprint(sum(map(int, input().split())))\n'
OUT = "reports/my class"
EARLIER = "{author: correct, problem: sum, add: -5, reason: style}"
COURSE_FILES = {
    "none": None,
    "empty": "# nothing yet\n",
    "no overrides": "title: Lab",
    "indented": "  title: Lab\n",
    "no entries": "overrides:\ntitle: Lab\n",
    "null": "overrides: null\ntitle: Lab\n",
    "at the margin": f"overrides:\n- {EARLIER}\ntitle: Lab\n",
    "deep": f"overrides:  # appeals\n      - {EARLIER}\ntitle: Lab\n",
    "brackets": f"overrides: [{EARLIER}]\n",
    "empty brackets": "overrides: []\n",
}


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    root = tmp_path_factory.mktemp("flagged")
    write_tree(root / "problems/sum", SUM_PROBLEM)
    work = {
        "correct/sum.py": "print(sum(map(int, input().split())))\n",
        f"{AWKWARD}/sum.py": PROMPTS,
        "no-library/sum.py": "import no_such_library\n",
    }
    write_tree(root / "my class", work)
    run_judge("grade", "my class", cwd=root, status=0)
    return root


@pytest.fixture
def root(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "copy")


def page(root, author):
    pages = (path.read_text("utf-8") for path in (root / OUT).glob("pages/author-*.html"))
    return next(text for text in pages if f"<h1>{author}</h1>" in html.unescape(text))


def paste(path, where, lines):
    text = path.read_text("utf-8") if path.exists() else ""
    if "below the line overrides:" in where:
        text = re.sub("overrides:.*\n", lambda line: line[0] + lines, text)
    elif "in place of the line overrides:" in where:
        text = re.sub("overrides:.*\n", lambda _: lines, text)
    elif "after the [" in where:
        text = text.replace("[", f"[{lines}", 1)
    else:
        assert ("a new file" if not path.exists() else "at the end") in where
        text += f"\n{lines}"
    path.write_text(text, "utf-8")


def follow(root, author, course="course.yaml"):
    """Does what the author's page says, and gives the words of its offer."""
    offer, where, lines, command = map(
        html.unescape,
        re.search(
            r'(?s)class="paste"><summary>(.*?)<.*?<p>(.*?)</p>.*?"lines">\n(.*?)</pre>.*?"command">(.*?)</pre>',
            page(root, author),
        ).groups(),
    )
    assert course in where
    paste(root / course, where, lines)
    program, *words = shlex.split(command)
    assert program == "judge"
    run_judge(*words, cwd=root, status=0)
    return offer


def totals(root):
    return {grade.author_id: grade.total for grade in report.load(root / OUT).grades}


@pytest.mark.parametrize("state", COURSE_FILES)
def test_the_lines_and_the_command_give_the_promised_grade(root, state):
    if (text := COURSE_FILES[state]) is not None:
        (root / "course.yaml").write_text(text)
        run_judge("report", OUT, "--course", "course.yaml", cwd=root, status=0)
    before = totals(root)
    assert before[AWKWARD] == 0
    assert follow(root, AWKWARD) == "Give 100"
    assert totals(root) == before | {AWKWARD: 100}


def test_a_late_author_keeps_the_penalty_and_the_course_file_may_be_elsewhere(root):
    course = "the policy/lab.yaml"
    late = f"late_penalty: 20%\noverrides:\n- {{author: {json.dumps(AWKWARD)}, late: true, reason: Monday}}\n"
    write_tree(root, {course: late})
    run_judge("grade", "my class", "--course", course, cwd=root, status=0)
    assert follow(root, AWKWARD, course) == "Give 80, after the late penalty"
    assert totals(root)[AWKWARD] == 80


def test_an_overridden_flag_is_settled_everywhere(root):
    def text(name):
        return (root / OUT / name).read_text("utf-8")

    def tallies():
        patterns = 'Review <span class="tally">(\\d+)', 'Check these zeros <span class="tally">(\\d+)'
        return [re.findall(pattern, text("index.html")) for pattern in patterns]

    assert tallies() == [["2"], ["2"]]
    follow(root, AWKWARD)
    assert tallies() == [["1"], ["1"]]
    table, _, key = text("index.html").partition('id="key"')
    assert [table.count(tag) for tag in (">⚑ check<", ">✓ dealt with<", " flagged")] == [1, 1, 1]
    assert re.findall("<dt>(.*?)</dt>", key)[:4] == ["Mean", "Solved", "raw", "was"]
    assert "<dt>⚑ check</dt>" in key
    assert "<dt>✓ dealt with</dt>" in key
    assert "pending" not in key
    assert [text("pages/review.html").count(part) for part in ("✓ Dealt with", 'class="paste"')] == [1, 1]
    assert "✓ Dealt with" in page(root, AWKWARD)
    assert 'class="paste"' not in page(root, AWKWARD)
    said = run_judge("grade", "my class", cwd=root, status=0).stdout
    assert f"sum: {AWKWARD}: dealt with by an override (extra-output)" in said
    assert "would score" not in said
    assert f"copy its lines from {OUT}/pages/review.html" in said

    # With no score measured, the lines keep the grade and only settle the flag.
    assert follow(root, "no-library") == "Give another grade, or keep this one"
    assert totals(root) == {"correct": 100, AWKWARD: 100, "no-library": 0}
    assert tallies() == [[], []]


@pytest.mark.parametrize(
    "name", ["null", "~", "007", "a\\n", "- x", "*x", "x #y", "a\u2028b", "a\u00a0😀", "a\tb"]
)
@pytest.mark.parametrize("would_score", [100 / 3, 100])
def test_any_name_stays_that_name(tmp_path, monkeypatch, name, would_score):
    monkeypatch.chdir(tmp_path)
    flags = (Flag("a-later-kind", "a", (name,), "", would_score=would_score),)
    results = replace(graded({name: {"a": 0}, "other": {"a": 0}}), flags=flags)
    suggestions = apply(results, open_course(None, None, tmp_path / "out", None)).suggestions
    (tmp_path / "course.yaml").write_text(suggestions.heading + suggestions.overrides[0].lines, "utf-8")
    after = apply(results, open_course(None, None, tmp_path / "out", None))
    assert {each.author_id: each.total for each in after.grades} == {name: round(would_score, 2), "other": 0}
    assert after.suggestions is None
