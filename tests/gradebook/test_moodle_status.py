"""What Moodle's worksheet says beside the grades: the Status, locks and dates."""

import pytest

from judge.base import sheets
from judge.gradebook.class_list import list_people
from tests.gradebook.samples import FULL, PROBLEMS, stored
from tests.gradebook.test_filling import ENGLISH, UNKNOWN_LANGUAGE
from tests.support import write_tree

STATUSES = {
    "1": "Submitted for grading -  - ",
    "2": "Submitted for grading - 2 days 3 hours late - Graded -  - ",
    "3": "Draft (not submitted)",
    "4": "Draft (not submitted) - 5 mins late",
    "5": "Submitted for grading - Extension granted until: Monday, 5 January 2026, 3:04 PM",
    "6": "Reopened",
}


def test_late_work_and_drafts_are_named_at_grading_and_at_export(judge, tmp_path):
    header = ENGLISH.replace('"Full name",', "")
    listed = STATUSES | {"7": "No submission - Assignment is overdue by: 3 days 1 hour"}
    rows = "".join(f'Participant {key},"{status}",,10.00,Yes,-,-,\n' for key, status in listed.items())
    uploads = {f"lab/Participant_{key}_assignsubmission_file/double.py": FULL for key in STATUSES}
    write_tree(tmp_path, PROBLEMS | uploads | {"sheet.csv": header + rows})
    said = judge("grade", "lab", "--roster", "sheet.csv", "--out", "report", status=0).stdout
    results = stored(tmp_path / "report")
    assert [author["name"] for author in results["authors"]] == [f"Participant {key}" for key in listed]
    found = [each for each in results["notices"] if each["code"].startswith("status-")]
    assert [(each["code"], each["author_id"]) for each in found] == [
        *(("status-late", "2"), ("status-draft", "3"), ("status-late", "4"), ("status-draft", "4")),
        ("status-unknown", ""),
    ]
    assert "'Reopened' (Participant 6 (6))" in found[-1]["message"] and "2 days 3 hours late" in said
    said = judge("export", "moodle", "sheet.csv", "--report", "report", status=0).stdout
    assert all(f"note: {each['message']}" in said for each in found)


def finnish(*rows):
    """Each row is a status, the word for whether the grade can be changed, and the grade's date."""
    return UNKNOWN_LANGUAGE + "".join(
        f"Osallistuja {key};Nimi {'ABC'[key - 1]};{status};;10,00;{open_};-;{date};\n"
        for key, (status, open_, date) in enumerate(rows, 1)
    )


def test_a_status_in_an_unknown_language_is_quoted(export):
    sheet = finnish(
        ("Palautettu - 2 päivää myöhässä", "Kyllä", "-"), ("Luonnos (ei palautettu)", "Kyllä", "-")
    )
    said, _ = export("moodle", sheet, {"1": 50, "2": 50})
    assert "1 was late (Status: 'Palautettu - 2 päivää myöhässä')" in said
    assert "'Palautettu' (1); 'Luonnos (ei palautettu)' (2)" in said


@pytest.mark.parametrize(
    ("lines", "names", "column"),
    [
        (["Identifier;Status;Grade", "Participant 1;Reopened;"], [""], 1),
        (["A;Tila;C;D", "Osallistuja 1;Palautettu;;10", "Osallistuja 2;Luonnos;4;10"], ["", ""], 1),
        (["A;Tila;Ryhmä;D;E", "Osallistuja 1;Palautettu - 1 h -  - ;Alfa;;10"], [""], 1),
        (["A;Nimi;Tila;D;E", "Osallistuja 1;Nimi A;Palautettu;;10"], ["Nimi A"], 2),
        (
            [
                "A;Nimi;Posti;Laitos;Tila;Ryhmä;E;F",
                "Osallistuja 1;Nimi A;a@x.example;Fysiikka;Palautettu;Alfa;;10",
                "Osallistuja 2;Nimi B;b@x.example;Fysiikka;Luonnos;Alfa;;10",
            ],
            ["Nimi A", "Nimi B"],
            4,
        ),
    ],
)
def test_the_status_is_told_from_the_name_in_any_language(tmp_path, lines, names, column):
    class_list = list_people(sheets.load(write_tree(tmp_path, {"w.csv": "\n".join(lines)}) / "w.csv"))
    assert ([person.name for person in class_list.people], class_list.status_column) == (names, column)


@pytest.mark.parametrize(("yes", "no"), [("Bai", "Ez"), ("Yes", "Hapana"), ("Ndiyo", "No")])
@pytest.mark.parametrize("state", ["", "Julkaistu;"])
def test_a_locked_grade_is_kept_if_either_word_is_known(export, yes, no, state):
    sheet = finnish(("A", state + yes, "-"), ("A", state + no, "-"))
    sheet = sheet.replace("Maksimi;", "Maksimi;Vaihe;") if state else sheet
    said, out = export("moodle", sheet, {"1": 50, "2": 50}, status=1)
    assert "MISSING: 2: left blank; Moodle says" in said
    assert [line.split(";")[3] for line in out.read_text().splitlines()[1:]] == ["5", ""]


def test_two_unknown_words_for_a_lock_are_a_question(export):
    said, _ = export("moodle", finnish(("A", "Ndiyo", "-"), ("A", "Hapana", "-")), {"1": 5, "2": 5}, status=2)
    assert "which of 'Ndiyo' and 'Hapana' means yes" in said


@pytest.mark.parametrize(
    ("date", "is_skipped"),
    [
        ("Monday, 5 January 2026, 3:04 PM", False),
        ("Monday, January 5, 2026, 15:04", False),
        ("Montag, 5. Januar 2026, 15:04", True),
        ("maandag, 5 april 2026, 15:04", True),
        ("25/01/2026 15:04", True),
    ],
)
def test_a_date_that_moodle_cannot_read_back_is_named_though_the_row_has_no_grade(export, date, is_skipped):
    said, _ = export("moodle", finnish(("A", "Yes", "-"), ("A", "Yes", date)), {"1": 50, "2": 50})
    assert (
        "will skip 1 grade unless you tick Moodle's box to allow updating records modified more recently: 2\n"
        in said
    ) == is_skipped
    assert "to replace grades, tick Moodle's box to allow updating" in said
