"""What the terminal says of a graded class."""

from dataclasses import replace
from pathlib import Path

import pytest

from judge.cli import summary
from judge.gradebook import changes, load_course
from judge.grading.cache import RunCounts
from judge.model.results import Flag
from judge.model.submission import Notice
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


def section(lines, heading):
    rest = lines[lines.index(f"{heading}:") + 1 :]
    return rest[: rest.index("")]


def test_the_verdicts_in_the_table_are_spelled_out(said):
    assert "PA: partly right, JE: judge error." in said(graded({"one": {"a": 50}, "two": {"a": None}}))


def test_like_notices_are_grouped_and_a_rare_one_is_not_buried(said):
    same = [Notice(f"one/{n}.txt", "Left out.", "ignored", "one", code="not-used") for n in range(20)]
    alike = [Notice(f"one/{n}.c", f"{n}.c is not needed.", "ignored", code="not-used") for n in range(9)]
    rare = Notice("one/b.py", "Graded as a.", "guess", "one", code="problem-guessed")
    lines = said(replace(graded({"one": {"a": 100}}), notices=(*alike, *same, rare)))
    assert section(lines, "Guesses, and files left out") == [
        "0.txt of one, 1.txt of one and 18 more: Left out.",
        "one/0.c: 0.c is not needed.",
        "one/1.c: 1.c is not needed.",
        "… and 7 more like these",
        "one/b.py: Graded as a.",
        "All 30 are listed in out/pages/intake.html",
    ]


def test_a_rare_warning_about_the_course_file_is_not_buried(said):
    texts = [*(f"ex{n} counts in every total" for n in range(9)), "the late penalty reaches nobody"]
    notices = tuple(Notice("course.yaml", text, code="course-policy") for text in texts)
    warnings = section(said(replace(graded({"one": {"a": 100}}), notices=notices)), "Warnings")
    assert warnings[3:5] == ["… and 6 more like these", "course.yaml: the late penalty reaches nobody"]


@pytest.mark.parametrize(("would", "ending"), [(80.0, ""), (90.0, " (would score 90)")])
def test_an_override_that_differs_from_its_flag_shows_both(said, tmp_path, would, ending):
    (tmp_path / "course.yaml").write_text("overrides: [{author: one, problem: a, score: 80, reason: seen}]")
    results = graded({"one": {"a": 0}}, load_course(tmp_path / "course.yaml"))
    lines = said(replace(results, flags=(Flag("spacing", "a", ("one",), "Spaces.", would_score=would),)))
    assert f"a: one: dealt with by an override (spacing){ending}" in lines


def test_a_few_notices_are_shown_in_full(said):
    notices = [Notice(f"one/{n}.rar", "Unpack it.", "unsettled", code="cannot-grade") for n in range(3)]
    lines = said(replace(graded({"one": {"a": 100}}), notices=tuple(notices)))
    assert section(lines, "Needs your decision") == [f"one/{n}.rar: Unpack it." for n in range(3)]


def test_one_fault_of_the_judge_is_one_line(said):
    lines = said(graded({f"author-{number}": {"a": None} for number in range(22)}))
    faults = section(lines, "Not graded, through no fault of the student")
    assert faults[0].startswith("author-0, author-1 and 20 more: a:")
    assert faults[1:] == ["All 22 are listed in out/pages/review.html"]


def test_new_weights_do_not_bury_a_grade_that_moved_alone(said, tmp_path):
    (tmp_path / "course.yaml").write_text("weights: {a: 10}")
    scores = {f"author-{number}": {"a": 100} for number in range(20)}
    after = graded(scores | {"author-0": {"a": 50}}, load_course(tmp_path / "course.yaml"))
    moved = section(said(replace(after, changes=changes(graded(scores), after))), "Grades that moved")
    assert len(moved) == 4
    assert any(line.startswith("author-0, a: 100 -> 50") for line in moved)
    assert any(line.endswith("and 17 more: total: 100 -> 10 (weight of a: 100 -> 10)") for line in moved)
