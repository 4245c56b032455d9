import os
import sys
from dataclasses import replace

import pytest

from judge import gradebook, report
from judge.model.results import Results
from tests.report.samples import problem, results_of, submission
from tests.support import write_tree

SUM = problem("sum")
CLASS = gradebook.apply(
    results_of([submission("correct", SUM), submission("off-by-one", SUM, "WA")], [SUM]), gradebook.Course()
)
HEADLESS = {"BROWSER": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
COURSE = """\
open_tests: [sum/main/4]
overrides:
  - {author: off-by-one, problem: sum, score: 90, reason: a typing slip}
  - {author: nobody, problem: sum, score: 1, reason: misspelt}
"""


@pytest.fixture
def out(tmp_path):
    report.write(CLASS, tmp_path / "reports/week", {"scores.csv": gradebook.scores_csv(CLASS)})
    return tmp_path / "reports/week"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a browser")
def test_view_names_the_newest_report_when_there_is_no_browser(out, judge):
    other = out.with_name("other")
    report.write(CLASS, other, {})
    assert str(other / "index.html") in judge("view", env=HEADLESS, status=0).stdout
    assert str(out / "index.html") in judge("view", "reports/week/index.html", env=HEADLESS, status=0).stdout
    report.write(replace(CLASS, created="later"), out, {"scores.csv": gradebook.scores_csv(CLASS)})
    assert str(out / "index.html") in judge("view", env=HEADLESS, status=0).stdout


def test_view_hands_the_page_to_the_browser(out, judge, tmp_path):
    write_tree(tmp_path, {"browser": '#!/bin/sh\nprintf %s "$1" > opened\n'})
    os.chmod(tmp_path / "browser", 0o755)
    judge("view", out, env={"BROWSER": str(tmp_path / "browser")}, status=0)
    assert (tmp_path / "opened").read_text() == (out / "index.html").as_uri()


def test_view_without_a_report_says_what_to_do(judge):
    assert "Run `judge grade` first" in judge("view", env=HEADLESS, status=2).stderr


def test_report_restores_lost_pages(out, judge):
    report.write(CLASS, out, gradebook.report_sheets(CLASS))
    files = {
        name: (out / name).read_bytes() for name in ("index.html", "scores.csv", "students/correct.html")
    }
    for name in files:
        (out / name).unlink()
    assert "judge report" in judge("view", env=HEADLESS, status=2).stderr
    judge("report", out, status=0)
    assert {name: (out / name).read_bytes() for name in files} == files


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("gone", "no such folder"),
        ("reports", "Did you mean reports/week?"),
        ("reports/week/scores.csv", "file"),
    ],
)
def test_report_refuses_what_is_no_report(out, judge, path, message):
    assert message in judge("report", path, status=2).stderr


def test_a_changed_policy_is_applied_without_grading(out, judge, tmp_path):
    write_tree(tmp_path, {"course.yaml": COURSE})
    assert "off-by-one, sum: 75 -> 90" in judge("report", out, "--course", "course.yaml", status=0).stdout
    results = report.load(out)
    assert [each.score for each in results.submissions] == [100, 75]
    assert [grade.total for grade in results.grades] == [100, 90]
    assert (out / "scores.csv").read_bytes() == gradebook.scores_csv(results)
    page = (out / "students/off-by-one.html").read_text("utf-8")
    assert "a typing slip" in page
    assert "ended as WA" in page
    assert [report.load(kept) for kept in out.glob("history/*")] == [CLASS]

    judge("report", out, "--course", tmp_path / "course.yaml", status=0)
    assert ["nobody" in notice.message for notice in report.load(out).notices] == [True]
    write_tree(tmp_path, {"course.yaml": "title: Mended\n"})
    judge("report", out, "--course", "course.yaml", status=0)
    assert report.load(out).notices == ()
    assert [grade.total for grade in report.load(out).grades] == [100, 75]


def test_a_bad_policy_changes_nothing(out, judge, tmp_path):
    write_tree(tmp_path, {"course.yaml": "wieghts: {sum: 2}\n"})
    assert "course.yaml:1" in judge("report", out, "--course", "course.yaml", status=2).stderr
    assert report.load(out) == CLASS


def test_a_judge_error_with_no_cause_renders(tmp_path):
    report.write(results_of([submission("unlucky", SUM, "JE", tests=())], [SUM]), tmp_path, {})
    assert "unlucky" in (tmp_path / "pages/review.html").read_text("utf-8")


def test_results_with_nobody_in_them_render(tmp_path):
    report.write(Results(1, (), ()), tmp_path, {})
    assert "0 students" in (tmp_path / "index.html").read_text("utf-8")
