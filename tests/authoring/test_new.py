import pytest

from tests.authoring.problem import snapshot

# That the new problem verifies as it is, is the tutorial's first step.


def test_it_is_seven_short_files_and_never_overwrites(judge, tmp_path):
    judge("new", "two-words", status=0)
    made = snapshot(tmp_path / "problems")
    files = [text for text in made.values() if text]
    assert len(files) <= 7
    assert max(text.count(b"\n") for text in files) < 15
    assert b"title: Two words\n" in made["two-words/problem.yaml"]
    assert "already exists" in judge("new", "Two-Words", status=2).stderr
    assert snapshot(tmp_path / "problems") == made


@pytest.mark.parametrize("name", ["../up", "a b", ".hidden", ""])
def test_a_bad_id_makes_nothing(judge, tmp_path, name):
    assert "cannot be a problem's id" in judge("new", name, status=2).stderr
    assert snapshot(tmp_path) == {}
