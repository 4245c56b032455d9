import pytest

from tests.authoring.whole_runs import PROBLEMS
from tests.support import write_tree

TARGETS = ("judge", "kattis")


@pytest.mark.parametrize(
    ("problem", "target"), [("double", "judge"), ("double", "kattis"), ("sign", "judge")]
)
def test_what_the_target_can_hold_is_kept(judge, tmp_path, problem, target):
    write_tree(tmp_path / "old", PROBLEMS[problem])
    judge("convert", "./old", "new", "--to", target, status=0)
    said = judge("run", "old/solutions/reference.py", "--problem", "./new", status=0).stdout
    assert "new: AC 100/100" in said


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("problem", "more", "keys"),
    [
        ("repeat", "", "'args', 'contains', 'exit' or 'regex'"),
        ("copy", "", "'args', 'files' or 'output_files'"),
        ("lookup", "", "'files'"),
        ("maths", "", "'call'"),
        ("units", "", "'unit_tests'"),
        ("counter", "", "'unit_tests'"),
        ("tidy", "", "'build' or 'memcheck'"),
        ("double", "  ends: {input: 1, exit: 0}\n", "'exit'"),
        ("double", "submission_name: twice.py\n", "'submission_name'"),
    ],
)
def test_every_other_key_is_refused_by_name(judge, tmp_path, problem, more, keys, target):
    files = PROBLEMS[problem]
    write_tree(tmp_path / "old", files | {"problem.yaml": files["problem.yaml"] + more})
    assert f" {keys}." in judge("convert", "./old", "new", "--to", target, status=2).stderr
    assert not (tmp_path / "new").exists()


def test_kattis_cannot_ignore_prompts(judge, tmp_path):
    write_tree(tmp_path / "old", PROBLEMS["sign"])
    assert "'ignore_prompts'" in judge("convert", "./old", "new", "--to", "kattis", status=2).stderr
