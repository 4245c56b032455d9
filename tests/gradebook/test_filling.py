"""The platforms' own sheets, filled in by the real command from a stored report."""

from dataclasses import replace

import pytest

from judge import report
from judge.model.submission import Author, Notice
from tests.gradebook.samples import graded, table

ENGLISH = (
    'Identifier,"Full name",Status,Grade,"Maximum grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
)
UNKNOWN_LANGUAGE = (
    "Tunniste;Koko nimi;Tila;Arvosana;Maksimi;Muutettavissa;Muokattu (a);Muokattu (b);Palaute\n"
)


def worksheet(*rows, maximum="10.00"):
    return ENGLISH + "".join(
        f'"Participant {key}","{name}",Submitted,{grade},{maximum},{open_},-,-,{comment}\n'
        for key, name, grade, open_, comment in ((*row, *("", "Yes", "")[len(row) - 2 :]) for row in rows)
    )


def grades(out, column=3):
    return [row[column] for row in table(out)[1:]]


def test_pending_missing_locked_and_absent_students_are_named_and_never_zero(export):
    sheet = worksheet(
        (1, "Graded", "4.00"),
        (2, "Error"),
        (3, "Error Again", "6.00"),
        (4, "Locked", "", "No"),
        (5, "Absent"),
    )
    scores = {"1": "200/3", "2": None, "3": None, "4": 100, "6": 50}
    said, out = export("moodle", sheet, scores, "--absent-zero", status=1)
    assert grades(out) == ["6.67", "", "6.00", "", ""]
    for expected in (
        "scaled from 100 to 10",
        "1: 6.67 replaces the sheet's 4.00",
        "MISSING: 2: left blank; pending",
        "MISSING: 3: keeps the sheet's '6.00'; pending",
        "MISSING: 4: left blank; Moodle says",
        "MISSING: 6: not in the sheet; the grade is 5",
        "Absent (5)",
    ):
        assert expected in said


def test_absent_zero_spares_a_grade_given_by_hand(export):
    sheet = worksheet((1, "Graded"), (2, "Absent"), (3, "Oral Exam", "8.00"))
    assert grades(export("moodle", sheet, {"1": 0}, "--absent-zero")[1]) == ["0", "0", "8.00"]


def test_work_handed_in_after_the_download_gets_no_zero(export):
    sheet = worksheet((1, "Graded")) + 'Participant 2,Later,Submitted,,10.00,Yes,"5 January 2026",-,\n'
    said, out = export("moodle", sheet, {"1": 50}, "--absent-zero", status=1)
    assert grades(out) == ["5", ""]
    assert "MISSING: Later (2): left blank; the sheet shows a submission that is not in the download" in said


def test_a_worksheet_in_an_unknown_language_is_read_by_its_layout(export):
    rows = (
        "Osallistuja 1;Ελληνικό Όνομα;Palautettu;{};20,00;Kyll;-;-;{}\nOsallistuja 2;B;Ei;;20,00;Kyll;-;-;\n"
    )
    sheet = UNKNOWN_LANGUAGE + rows
    said, out = export("moodle", sheet.format("", "").encode("cp1253"), {"1": "25/2"}, "--comments")
    assert out.read_bytes() == sheet.format("2,5", "Graded by tests: a: 12.5/100").encode("cp1253")
    assert "separator semicolon and the encoding WINDOWS-1253" in said


def test_comments_replace_only_their_own_kind(export):
    sheet = worksheet((1, "A", "", "Yes", "Well done"), (2, "B", "", "Yes", "Graded by tests: old"))
    _, out = export("moodle", sheet, {"1": 1, "2": 2}, "--comments")
    assert grades(out, 8) == ["Well done", "Graded by tests: a: 2/100"]


def test_plain_folders_go_by_name_only_when_it_is_unambiguous(export):
    sheet = worksheet((1, "Full Marks"), (2, "Name Sake"), (3, "Name Sake"))
    said, out = export("moodle", sheet, {"marks_full": 100, "Name Sake": 50}, origin="", status=1)
    assert grades(out) == ["10", "", ""]
    assert "matched to Full Marks (1) in the sheet, by name only" in said
    assert "MISSING: Name Sake: not filled in" in said


def test_a_question_about_nobodys_file_is_repeated(export):
    stray = Notice("stray.py", "Whose is it?", "unsettled")
    said, _ = export("moodle", worksheet((1, "A")), {"1": 1}, notices=[stray], status=1)
    assert "stray.py: Whose is it?" in said


CANVAS = (
    "Student,ID,SIS Login ID,Section,Notes,Lab 1 (51),Lab 2 (52),Labs Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,25.00,(read only)\n"
    '"Marks, Full",1,full,A,,9.00,{},90.00\n'
    '"Excused, Student",2,ex,A,,,EX,\n'
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 30 Score] |5"\t'
    '"Lab 1 [Total Pts: 10 Score] |6"\t"Lab 2 [Total Pts: 20 Score] |7"\r\n'
    '"Όνομα"\t"Ελληνικό"\t"greek"\t"9.00"\t"9.00"\t"{}"\r\n'
)


@pytest.mark.parametrize("column", ["lab 2", "52", "Lab 2 (52)"])
def test_canvas_takes_the_named_column_and_keeps_excuses(export, column):
    said, out = export("canvas", CANVAS.format(""), {"1": 50, "2": 50}, "--column", column, status=1)
    assert out.read_text() == CANVAS.format("12.5")
    assert "2: keeps the sheet's 'EX'" in said


def test_blackboard_finds_the_column_by_the_downloads_name(export):
    _, out = export("blackboard", BLACKBOARD.format("Needs Grading").encode("utf-16"), {"greek": 50})
    assert out.read_bytes() == BLACKBOARD.format("10").encode("utf-16")


def test_a_blackboard_sheet_in_an_unknown_language_is_read_by_its_layout(export):
    sheet = "Sukunimi,Etunimi,Tunnus,Lab 2 [Pisteet yht.: 5 Tulos] |7\nMarks,Full,full,{}\n"
    assert export("blackboard", sheet.format(""), {"full": 50})[1].read_text() == sheet.format(2.5)


@pytest.mark.parametrize(
    ("platform", "sheet", "options", "message"),
    [
        ("moodle", worksheet((91, "Full Marks")), [], "for another assignment"),
        (
            "moodle",
            worksheet((1, "Other Person")),
            [],
            "it has Other Person (1) where the report has Full Marks",
        ),
        ("moodle", worksheet((1, "Full Marks"), maximum='"Bad\nGood"'), [], "a scale of words"),
        ("moodle", worksheet((1, "Full Marks")), ["--out", "sheet.csv"], "never overwritten"),
        (
            "moodle",
            worksheet((1, "Full Marks")),
            ["--column", "Full name", "--max", "5"],
            "holds 'Full Marks'",
        ),
        ("moodle", worksheet((1, "Full Marks")), ["--problem", "b"], "no problem 'b'"),
        ("moodle", CANVAS, [], "Did you mean `judge export canvas`?"),
        ("moodle", "Name,Grade\nFull Marks,\n", [], "not a Moodle grading worksheet"),
        ("canvas", CANVAS, [], "Give --column with one of these:\n  Lab 1  (id 51)\n  Lab 2  (id 52)\n"),
        ("canvas", CANVAS, ["--column", "Labs Current Score"], "no column of grades is called"),
        ("canvas", CANVAS.replace("25.00", ""), ["--column", "52"], "Give --max"),
        ("canvas", CANVAS, ["--comments"], "--comments does not apply to canvas"),
        ("blackboard", BLACKBOARD.replace("Lab 2", "Lab 3"), [], "the submissions are for 'Lab 2'"),
        ("blackboard", BLACKBOARD.replace("20 Score", "20 Percentage"), [], "shown as Percentage"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_sheet_that_would_get_wrong_grades_is_refused(export, platform, sheet, options, message):
    said, _ = export(platform, sheet, {"1": 100}, *options, names={"1": "Full Marks"}, status=2)
    assert message in said


def test_the_newest_report_is_the_default_and_one_problem_can_be_sent(judge, tmp_path):
    authors = [Author("1", "1", "moodle")]
    for name, score in (("older", 10), ("newer", 30)):
        results = graded({"1": {"a": score, "b": 100}}, authors=authors)
        report.write(replace(results, title=name), tmp_path / "reports" / name, {})
    (tmp_path / "sheet.csv").write_text(worksheet((1, "A")))
    judge("export", "moodle", "sheet.csv", status=0)
    assert grades(tmp_path / "sheet-graded.csv") == ["6.5"]
    judge(
        "export",
        "moodle",
        "sheet.csv",
        "--report",
        "reports/older",
        "--problem",
        "a",
        "--out",
        "a.csv",
        status=0,
    )
    assert grades(tmp_path / "a.csv") == ["1"]


def test_a_groups_id_is_no_participants_however_many_absent_students_agree(judge, tmp_path):
    absent = {key: f"Absent {key}" for key in "234"}
    authors = [
        Author("1", "Red Team", "moodle", folder="Red Team_1_assignsubmission_file"),
        *(Author(key, name, "moodle") for key, name in absent.items()),
    ]
    report.write(graded({"1": {"a": 100}}, authors=authors), tmp_path / "reports/lab", {})
    (tmp_path / "sheet.csv").write_text(worksheet((1, "Other Person"), *absent.items()))
    assert "For group work" in judge("export", "moodle", "sheet.csv", status=2).stderr
    assert not (tmp_path / "sheet-graded.csv").exists()


@pytest.mark.parametrize("old", ["B+", "85%", "complete", "-1"])
def test_a_grade_that_is_no_plain_number_is_still_a_grade(export, old):
    sheet = CANVAS.format(old) + f'"Exam, Oral",3,oral,A,,,{old},\n'
    said, out = export("canvas", sheet, {"1": 50}, "--column", "52", "--absent-zero")
    assert grades(out, 6)[2:] == ["12.5", "EX", old]
    assert f"12.5 replaces the sheet's {old}" in said


def test_everyone_who_gets_0_for_absence_is_named(export):
    sheet = worksheet((1, "Graded"), (2, "Absent"), (3, "Also Absent"))
    said, out = export("moodle", sheet, {"1": 0}, "--absent-zero")
    assert grades(out) == ["0", "0", "0"]
    assert "get 0, as the report has no work of theirs: Absent (2); Also Absent (3)\n" in said
