"""What a student who fails one of Totem's samples is shown."""

import shutil

import pytest

from judge import report
from tests.problems.shipped import PROBLEMS, sample
from tests.support import run_judge, write_tree

pytestmark = pytest.mark.slow


def program(**by_size):
    """Right on the samples, but for what it does on the floors of the given sizes."""
    right = {f"n{sample('totem', n)[0].split()[0]}": f"print({sample('totem', n)[1]!r})" for n in (1, 2, 3)}
    return f"exec({right | by_size!r}['n' + input().strip()])\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("totem")
    for name in ("checker.py", "visualizer.py"):
        write_tree(root / "problems/totem", {name: (PROBLEMS / "totem" / name).read_bytes()})
    shutil.copytree(PROBLEMS / "totem/tests/sample", root / "problems/totem/tests/sample")
    input, answer = sample("totem", 2)
    hidden = {
        "problem.yaml": "time_limit: 5 s\nmemory_limit: 128 MB\n",
        "tests/1.in": input,
        "tests/1.ans": answer,
    }
    write_tree(root / "problems/totem", hidden)
    work = {
        "illegal-step/totem.py": program(n3="print('4\\n1 4 8 9')"),
        "no-length/totem.py": program(n3="print('1 4 8 9')"),
        "crashes/totem.py": program(n4="1 / 0"),
        "two-wrong/totem.py": program(n5="print(1, 1)", n3="print(1, 1)"),
    }
    write_tree(root / "class", work)
    run_judge("grade", "class", cwd=root, status=0)
    return root


def samples(root, author):
    work = next(each for each in report.load(root / "reports/class").submissions if each.author == author)
    return {test.name: test for test in work.tests if test.group == "sample"}


def test_the_message_and_the_drawing_blame_one_step_and_nothing_is_underlined(root):
    test = samples(root, "illegal-step")["sample/2"]
    assert (test.fraction, test.message) == (
        0.5,
        "the length is right, but step 2: tiles 4 and 8 do not touch",
    )
    assert ">Step 2: tiles 4 and 8 do not touch.<" in test.figure
    assert (test.difference.actual[1], test.difference.is_fault) == ("4", False)
    for page in ("students/illegal-step", "pages/author-illegal-step", "pages/problem-totem"):
        assert "<mark>" not in (root / f"reports/class/{page}.html").read_text("utf-8")
    said = run_judge("run", "class/illegal-step/totem.py", cwd=root).stdout
    assert "tiles 4 and 8 do not touch" in said
    assert "first difference" not in said


def test_both_name_a_wrong_length_first(root):
    test = samples(root, "no-length")["sample/2"]
    assert (
        test.message
        == "the shortest path has length 4, not 1; also, the path starts on tile 4, not on tile 1"
    )
    assert "The shortest path has length 4, not 1. The path starts on tile 4, not on tile 1." in test.figure


@pytest.mark.parametrize(("author", "drawn"), [("crashes", "sample/3"), ("two-wrong", "sample/1")])
def test_the_first_failed_sample_is_drawn(root, author, drawn):
    assert [name for name, test in samples(root, author).items() if test.figure] == [drawn]


def test_a_visualizer_that_cannot_draw_a_crash_still_draws_the_others(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "copy")
    strict = "def draw(input, output, answer):\n    return f'<svg><title>{output[0]}</title></svg>'\n"
    write_tree(copy, {"problems/totem/visualizer.py": strict})
    assert "No figure" not in run_judge("grade", "class", cwd=copy, status=0).stdout
    assert not samples(copy, "crashes")["sample/3"].figure
    assert samples(copy, "two-wrong")["sample/1"].figure
