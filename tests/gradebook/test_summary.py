"""What the terminal says of a graded class."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from judge.cli import summary
from judge.gradebook import changes, load_course
from judge.grading.cache import RunCounts
from judge.model.submission import MATCHED_BY_NAME, Notice
from tests.gradebook.samples import graded


@pytest.fixture
def said(capsys):
    def show(results):
        summary.show(results, RunCounts(), 1.0, Path("out"))
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return show


def test_a_row_adds_up_to_its_total(said, tmp_path):
    (tmp_path / "course.yaml").write_text(
        "weights: {a: 4, b: 6}\nlate_penalty: 20%\n"
        "overrides: [{author: on-paper, problem: b, score: 50, reason: seen}]"
    )
    scores = {"late": {"a": 100, "b": 100}, "on-paper": {"a": 100}}
    lines = said(graded(scores, load_course(tmp_path / "course.yaml"), late={"late"}))
    assert "late 80, raw 100 PA 80, raw 100 PA 8 late: 20% off" in lines
    assert "on-paper 100 PA 50 7 set to 50: seen" in lines
    assert "The total is out of 10: a 4 + b 6." in lines


def test_a_terminal_folds_routine_notices_but_no_warning(said, monkeypatch):
    results = graded({"one": {"a": 100}})
    routine = [Notice(f"one/{number}.txt", "Left out.", "ignored", "one") for number in range(20)]
    warnings = [Notice(f"line {number}", "Look.") for number in range(20)]
    matches = [
        Notice(f"list:{line}", f"{line} is taken to be X, by name alone", "guess", code=MATCHED_BY_NAME)
        for line in "123"
    ]
    results = replace(results, notices=(*warnings, *routine, *matches))
    assert "one/19.txt: Left out." in said(results)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    lines = said(results)
    assert "0.txt of one, 1.txt of one and 18 more: Left out." in lines
    assert "one/19.txt: Left out." not in lines
    assert "list:1, list:2 and 1 more: Matched to the roster by name alone." in lines
    assert lines.index("line 19: Look.") > lines.index("author a total")


def test_new_weights_are_one_line_among_the_grades_that_moved(said, tmp_path):
    (tmp_path / "course.yaml").write_text("weights: {a: 10}")
    scores = {f"author-{number}": {"a": 100} for number in range(20)}
    after = graded(scores | {"author-0": {"a": 50}}, load_course(tmp_path / "course.yaml"))
    lines = said(replace(after, changes=changes(graded(scores), after)))
    moved = lines[lines.index("Grades that moved:") + 1 :]
    assert moved[0] == "20 totals (weight of a: 100 -> 10)"
    assert moved[1].startswith("author-0, a: 100 -> 50")
    assert moved[2] == ""
