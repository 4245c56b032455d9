"""A report of the first release has sentences where later ones have codes."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from judge import report
from tests.gradebook.samples import table

BEFORE_CODES = Path(__file__).with_name("before-codes.json")  # by the first release: never regenerate it
COURSE = "weights: {a: 10, later: 10}\noverrides: [{author: nobody, add: 1, reason: typo}]\n"


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/results.json").write_bytes(BEFORE_CODES.read_bytes())
    (tmp_path / "policy.yaml").write_text(COURSE)
    return tmp_path / "old"


def test_the_codes_that_decide_something_are_added(old):
    assert b'"code"' not in BEFORE_CODES.read_bytes()
    results = report.load(old)
    assert [notice.code for notice in results.notices] == ["ignored-by-teacher", "", *["course-policy"] * 2]
    assert {grade.author_id: (grade.code, grade.problems[0].code) for grade in results.grades} == {
        "solved": ("", ""),
        "ignored": ("no-program", "nothing-handed-in"),
        "absent": ("", "nothing-handed-in"),
        "asked": ("waiting", ""),
    }
    assert results.not_graded == ("later",)


def test_the_same_policy_gives_the_same_grades_and_repeats_no_notice(old, judge):
    before = report.load(old)
    assert "0 grades moved" in judge("report", "old", "--course", "policy.yaml", status=0).stdout
    after = report.load(old)
    # The course file's notices are written again, in today's words.
    old_words = "this grading is only a part of the total"
    new_words = "it is for the total, and this grading covers only some of the problems"
    notices = [replace(each, message=each.message.replace(old_words, new_words)) for each in before.notices]
    assert (after.grades, after.notices) == (before.grades, tuple(notices))


def test_a_new_policy_drops_the_questions_of_the_old(old, judge, tmp_path):
    (tmp_path / "policy.yaml").write_text("weights: {a: 20}\n")
    judge("report", "old", "--course", "policy.yaml", status=0)
    assert [row[4] for row in table(old / "scores.csv")[1:]] == ["20"] * 4
    assert [notice.path for notice in report.load(old).notices] == ["ignored/a.pdf", "asked/a.rar"]


def test_an_export_tells_an_ignored_upload_from_none(old, judge, tmp_path):
    said = judge("export", "gradescope", "--report", "old", status=1).stdout
    assert "have changed since" not in said
    with zipfile.ZipFile(tmp_path / "old-gradescope.zip") as written:
        scores = {name: json.loads(written.read(name))["score"] for name in written.namelist()}
    assert scores == {"solved/results.json": 5, "ignored/results.json": 0}
