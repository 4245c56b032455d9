"""Lateness from dated uploads and from Moodle's worksheet."""

import json

import pytest

from judge.base.dates import iso_date
from tests.gradebook.week import BOTH, HEADER, LARGE, PROBLEM, SMALL, questions, rows, totals
from tests.support import write_tree

DAILY = "late_penalty: 10% per day\n"
DEADLINE = "deadline: 2026-03-02 23:59\n"


@pytest.fixture
def grade(judge, tmp_path):
    def run(files, course, *options):
        write_tree(tmp_path, PROBLEM | files | {"course.yaml": course})
        judge("grade", "lab", "--out", "r", *options, status=0)
        return totals(tmp_path / "r")

    return run


def uploads(*entries):
    return {f"lab/{key}-77 - Number {key} - {date}/double.py": source for key, date, source in entries}


def worksheet(*cells):
    files = {f"lab/Row {key}_{key}_assignsubmission_file/double.py": BOTH for key in range(1, len(cells) + 1)}
    lines = (
        f'Participant {n},Row {n},"{status}",,10,Yes,"{date}",-,\n'
        for n, (status, date) in enumerate(cells, 1)
    )
    return files | {"w.csv": HEADER + "".join(lines)}


@pytest.mark.parametrize(
    "text",
    [
        "Mar 2, 2026 926 PM",
        "March 2, 2026 9_26\u202fp.m.",
        "2 March 2026 2126",
        "Monday, 2 March 2026, 9:26 PM",
        "Montag, 2. März 2026, 21:26",
        "lunes, 2 de marzo de 2026, 21:26",
        "Δευτέρα, 2 Μαρτίου 2026, 9:26 μμ",
        "2026-03-02 21:26",
    ],
)
def test_dates(text):
    assert iso_date(text) == "2026-03-02T21:26:00"


@pytest.mark.parametrize("text", ["03/02/2026 21:26", "Feb 30, 2026 926 PM", "2. marraskuuta 2026, 21:26"])
def test_a_date_in_doubt_is_left_as_it_is(text):
    assert iso_date(text) == text


def test_days_begun_after_the_deadline(grade, tmp_path):
    dates = ["Mar 2, 2026 1159 PM", "Mar 3, 2026 1200 AM", "Mar 4, 2026 1201 AM", "Apr 1, 2026 100 PM"]
    files = uploads(*((key, date, BOTH) for key, date in enumerate([*dates, "3 Foo 2026 1200"], 1)))
    assert grade(files, DEADLINE + DAILY) == {"1": "100", "2": "90", "3": "80", "4": "0", "5": ""}
    assert rows(tmp_path / "r")["3"]["notes"] == "double: late: 2 days, 20% off"
    (question,) = questions(tmp_path / "r")
    assert "Number 5" in question and "'3 Foo 2026 1200' cannot be read" in question
    answer = (
        "overrides:\n- {author: 5, late: 3 days, reason: by the log}\n- {author: 4, late: no, reason: ill}\n"
    )
    assert grade({}, DEADLINE + DAILY + answer) == {"1": "100", "2": "90", "3": "80", "4": "100", "5": "70"}
    assert not questions(tmp_path / "r")


@pytest.mark.parametrize(
    ("rule", "penalty", "total"),
    [
        ("", "50%", "30"),
        ("attempts: best", "50%", "40"),
        ("attempts: best", "10%", "54"),
        ("attempts: best-per-group", "50%", "70"),
        ("attempts: best-per-group", "5 points per day", "90"),
        ("attempts: best-per-group", "35 points per day", "40"),
    ],
)
def test_a_late_attempt_competes_after_its_penalty(grade, rule, penalty, total):
    files = uploads((1, "Mar 1, 2026 900 AM", SMALL), (1, "Mar 4, 2026 900 AM", LARGE))
    assert grade(files, f"{DEADLINE}late_penalty: {penalty}\n{rule}\n") == {"1": total}


def test_the_reason_names_the_late_one_of_several_attempts(grade, tmp_path):
    files = uploads((1, "Mar 1, 2026 900 AM", SMALL), (1, "Mar 3, 2026 900 AM", LARGE))
    assert grade(files, f"{DEADLINE}{DAILY}attempts: best-per-group\n") == {"1": "94"}
    assert rows(tmp_path / "r")["1"]["notes"] == "double: late: 1 day, 10% off attempt 2"


def test_moodles_status(grade, tmp_path):
    statuses = [
        "Submitted for grading -  - ",
        "Submitted for grading - 2 days 3 hours late",
        "Zur Bewertung abgegeben - 5 Minuten 2 Sekunden zu spät",
        "Submitted for grading - 2 päivää myöhässä",
        "No submission",
        "",
    ]
    files = worksheet(*((status, "-") for status in statuses))
    assert [*grade(files, DAILY, "--roster", "w.csv").values()] == ["100", "70", "90", "", "", ""]
    assert len(questions(tmp_path / "r")) == 3
    assert [*grade({}, "late_penalty: 20%\n").values()] == ["100", "80", "80", "80", "", ""]
    assert set(grade({}, "title: No penalty\n").values()) == {"100"}


def test_a_deadline_goes_by_the_worksheets_dates_but_keeps_an_extension(grade):
    late, done = "Wednesday, 4 March 2026, 9:00 AM", "Submitted for grading"
    extended = f"{done} - Extension granted until: Friday, 6 March 2026, 9:00 AM"
    files = worksheet((done, late), (extended, late), (done, "04/03/26"))
    assert [*grade(files, DEADLINE + DAILY, "--roster", "w.csv").values()] == ["80", "100", ""]


def test_canvas_does_not_say_how_late(grade):
    files = {"lab/ontime_1_11_double.py": BOTH, "lab/overdue_LATE_2_12_double.py": BOTH}
    assert grade(files, DAILY) == {"1": "100", "2": ""}


@pytest.mark.parametrize(("offset", "total"), [("", "100"), (" +02:00", "90"), (" -8", "100")])
def test_gradescopes_date_has_an_offset(judge, tmp_path, offset, total):
    metadata = json.dumps({"created_at": "2026-03-02T20:00:00.5-08:00"})
    files = {"submission/double.py": BOTH, "submission_metadata.json": metadata}
    write_tree(tmp_path, PROBLEM | files | {"course.yaml": f"{DAILY}{DEADLINE.strip()}{offset}\n"})
    judge("grade", "submission", "--out", "r", status=0)
    assert totals(tmp_path / "r") == {"submission": total}


@pytest.mark.parametrize(
    "line", ["deadline: 03/02/2026", "deadline: 2026-02-30", "late_penalty: 10 per day", "attempts: first"]
)
def test_a_bad_value_is_refused_with_its_line(judge, tmp_path, line):
    write_tree(tmp_path, PROBLEM | {"lab/one/double.py": BOTH, "course.yaml": f"title: x\n{line}\n"})
    assert "course.yaml:2:" in judge("grade", "lab", status=2).stderr
