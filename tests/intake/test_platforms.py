import unicodedata

import pytest

from tests.intake.downloads import graded, noted, offered, zipped


def download(take, files, name="download.zip", **options):
    return take({name: zipped(files)}, name, **options)


@pytest.mark.parametrize("joint", ["_/", "/", "_"], ids=["3.1", "4.1", "flat"])
def test_moodle(take, joint):
    files = {
        f"namesake_11_assignsubmission_file{joint}totem.py": "1",
        f"namesake_12_assignsubmission_file{joint}totem.py": "2",
        f"Ελληνικό Όνομα_13_assignsubmission_onlinetext{joint}onlinetext.html": "<p>Done</p>",
        f"Ελληνικό Όνομα_13_assignsubmission_file{joint}my_work.zip": zipped(
            {"totem.py": "3", "ranking.py": "4"}
        ),
        f"typed only_14_assignsubmission_onlinetext{joint}onlinetext.html": "<p>print(1)</p>",
        f"Default team_assignsubmission_file{joint}totem.py": "5",
    }
    intake = download(take, {unicodedata.normalize("NFD", name): text for name, text in files.items()})
    authors = {author.id: author for author in intake.authors}
    assert [authors[id].name for id in ("11", "12", "13")] == [
        "namesake (11)",
        "namesake (12)",
        "Ελληνικό Όνομα",
    ]
    assert authors["13"].folder == "Ελληνικό Όνομα_13_assignsubmission_file" + "_" * (joint == "_/")
    assert set(graded(intake)) == {(id, "totem") for id in ("11", "12", "13", "Default team")} | {
        ("13", "ranking")
    }
    assert [notice.author_id for notice in noted(intake, "unsettled").values()] == ["14"]
    assert "Moodle, with 5 students" in noted(intake, "guess")["download.zip"].message


@pytest.mark.parametrize("encoding", ["cp737", "cp1253"])
def test_a_download_zipped_again_on_greek_windows(take, encoding):
    files = {"Εργασία/Ελληνικό Όνομα_13_assignsubmission_file/totem.py": "1"}
    intake = take({"again.zip": zipped(files, encoding)}, "again.zip")
    assert intake.authors[0].name == "Ελληνικό Όνομα"
    assert any(encoding in notice.message for notice in intake.notices)


@pytest.mark.parametrize("path", ["one_7_assignsubmission_file", "one_7_assignsubmission_file/totem.py"])
def test_one_author_out_of_a_download(take, path):
    assert set(graded(take({"one_7_assignsubmission_file/totem.py": "1"}, path))) == {("7", "totem")}


def moodle(*people):
    return zipped({f"{name}_{id}_assignsubmission_file/main.py": f"print({id})" for name, id in people})


def test_a_moodle_download_for_each_problem(take):
    files = {
        "CS1-Totem-70.zip": moodle(("unique", 1), ("namesake", 2), ("namesake", 3)),
        "CS1-Ranking-71.zip": moodle(("unique", 4), ("namesake", 5)),
    }
    intake = take(files, *files)
    assert set(graded(intake)) == {
        ("1", "totem"),
        ("1", "ranking"),
        ("2", "totem"),
        ("3", "totem"),
        ("5", "ranking"),
    }
    assert intake.authors[-1].other_ids == ("4",)
    assert {notice.author_id for notice in noted(intake, "warning").values()} == {"2", "3", "5"}


def test_namesakes_in_two_groups_of_one_assignment_stay_apart(take):
    files = {"CS1-Totem-A-70.zip": moodle(("namesake", 1)), "CS1-Totem-B-70.zip": moodle(("namesake", 2))}
    assert set(graded(take(files, *files))) == {("1", "totem"), ("2", "totem")}


def test_the_teacher_adds_what_she_unpacked_herself(take):
    files = {
        "download.zip": zipped({"packer_7_assignsubmission_file/totem.rar": "Rar!"}),
        "extra/packer/totem.py": "1",
    }
    (notice,) = noted(take(files, "download.zip", "extra"), "unsettled").values()
    intake = take({}, "download.zip", "extra", choices=offered(notice)[0])
    assert graded(intake) == {("7", "totem"): "extra/packer/totem.py"}
    assert not noted(intake, "unsettled")


def test_canvas(take):
    files = {
        "namesake_101_9001_totem.py": "1",
        "namesake_LATE_102_9002_totem-1.py": "2",
        "όνομαελληνικό_103_9003_2_3_ranking.py": "3",
        "LATE_anon_aB3x9_9004_totem.py": "4",
        "typed_105_text.html": "<p>print(1)</p>",
    }
    intake = download(take, files)
    assert {(one.author.id, one.problem, one.late) for one in intake.submissions} == {
        ("101", "totem", False),
        ("102", "totem", True),
        ("103", "ranking", False),
        ("anon_aB3x9", "totem", True),
    }
    assert [notice.author_id for notice in noted(intake, "unsettled").values()] == ["105"]


def test_dates_in_plain_names_are_not_canvas_ids(take):
    intake = download(take, {"first_2026_12_x.py": "1", "second_2026_12_x.py": "2"}, only="totem")
    assert [author.id for author in intake.authors] == ["first_2026_12_x", "second_2026_12_x"]


def test_blackboard(take):
    early, late = "attempt_2026-01-05-09-00-00", "attempt_2026-01-06-09-00-00"
    files = {
        f"Lab_1_s_one_{early}.txt": "Name: Ελληνικό Όνομα (s_one)\r\nAssignment: Lab_1\r\n",
        f"Lab_1_s_one_{early}_totem.py": "1",
        f"Lab_1_s_one_{early}_ranking.py": "2",
        f"Lab_1_s_one_{late}_totem.py": "3",
        f"Lab_1_s_two_{early}_totem.py": "4",
        f"Lab_1_s_two_{late}_work.rar": "Rar!",
        f"Lab_1_s_two_{early}_ranking.py": "5",
        f"Lab_1_typed_{early}.txt": "Name: typed only (typed)\nSubmission Field:\nprint(1)",
    }
    intake = download(take, files)
    assert {author.id: author.name for author in intake.authors} == {
        "s_one": "Ελληνικό Όνομα",
        "s_two": "s_two",
        "typed": "typed only",
    }
    assert late in graded(intake)["s_one", "totem"]
    assert early in graded(intake)["s_one", "ranking"]
    assert "later attempt" in noted(intake, "ignored")[f"Lab_1_s_one_{early}_totem.py"].message
    waiting = {(notice.author_id, notice.problem) for notice in intake.notices if notice.kind == "unsettled"}
    assert waiting == {("s_two", "totem"), ("s_two", "ranking"), ("typed", "")}


ECLASS = {
    "work_12/index.html": "",
    "work_12/Elliniko Onoma 1115202600001 (e_onoma).py": "1",
    "work_12/No Number (ranking).CPP": "int main(){}",
    "work_12/Two Files 77 (two)/1.py": "2",
    "work_12/Two Files 77 (two)/2.pdf": "",
    "work_12/Packed 78 (packed).tar.gz": zipped({"totem.py": "3"}),
}


def test_eclass(take):
    intake = download(take, ECLASS, only="totem")
    assert [(author.id, author.name, author.number) for author in intake.authors] == [
        ("e_onoma", "Elliniko Onoma", "1115202600001"),
        ("ranking", "No Number", ""),
        ("packed", "Packed", "78"),
        ("two", "Two Files", "77"),
    ]
    assert len(intake.submissions) == 4
    assert not noted(intake, "unsettled")


def test_eclass_drops_names_so_the_problem_must_be_told(take):
    intake = download(take, ECLASS)
    assert set(graded(intake)) == {("packed", "totem")}
    assert {notice.author_id for notice in noted(intake, "unsettled").values()} == {
        "e_onoma",
        "ranking",
        "two",
    }


def test_a_class_folder_with_a_date_in_its_name_is_not_a_canvas_author(take):
    files = {f"term_2026_1_lab/{author}/totem.py": "1" for author in ("first", "second")}
    assert set(graded(take(files, "term_2026_1_lab"))) == {("first", "totem"), ("second", "totem")}


def test_a_folder_of_downloads(take):
    files = {
        "class/CS1-Totem-70.zip": moodle(("first", 1), ("second", 2)),
        "class/CS1-Ranking-71.zip": moodle(("first", 3), ("second", 4)),
        "class/course.yaml": "",
    }
    intake = take(files)
    assert ([author.name for author in intake.authors], len(intake.submissions)) == (["first", "second"], 4)


@pytest.mark.parametrize("folder", ["12", "daynext", "Day, Next", "Day, Next (12)"])
def test_what_stands_in_for_a_late_upload_is_late(take, folder):
    files = {
        "download.zip": zipped({"timeon_11_1_totem.rar": "Rar!", "daynext_LATE_12_2_totem.rar": "Rar!"}),
        "extra/11/totem.py": "1",
        f"extra/{folder}/totem.py": "2",
    }
    intake = take(files, "download.zip", "extra", choices={"*.rar": "ignore"})
    assert {one.author.id: one.late for one in intake.submissions} == {"11": False, "12": True}
    assert "counts as late" in noted(intake, "guess")[f"extra/{folder}"].message


def test_a_stand_in_for_uploads_of_which_some_are_late_is_a_warning(take):
    files = {
        "one.zip": zipped({"daynext_LATE_12_1_totem.rar": "Rar!"}),
        "two.zip": zipped({"daynext_12_2_ranking.py": "1"}),
        "extra/12/totem.py": "2",
    }
    intake = take(files, "one.zip", "two.zip", "extra", choices={"*.rar": "ignore"})
    assert "Counted as on time" in noted(intake, "warning")["extra/12"].message


def test_what_stands_in_for_the_last_attempt_beats_an_earlier_one(take):
    attempts = {
        "Lab_user_attempt_2026-01-05-09-00-00_totem.py": "1",
        "Lab_user_attempt_2026-01-06-09-00-00_totem.rar": "Rar!",
    }
    files = {"download.zip": zipped(attempts), "extra/user/totem.py": "2"}
    intake = take(files, "download.zip", "extra", choices={"*.rar": "ignore"})
    assert graded(intake) == {("user", "totem"): "extra/user/totem.py"}


@pytest.mark.parametrize("name", ["İsim".lower(), "नाम"])
def test_a_canvas_name_may_hold_combining_marks(take, name):
    assert set(graded(download(take, {f"{name}_7_1_totem.py": "1"}))) == {("7", "totem")}


@pytest.mark.parametrize(
    ("name", "waits"),
    [
        ("util.py", True),
        ("test_totem.py", True),
        ("totem.txt", True),
        ("final.py", False),
        ("totem.pdf", False),
    ],
)
def test_a_later_attempt_that_may_not_be_a_whole_solution_waits(take, name, waits):
    early, late = "Lab_user_attempt_2026-01-05-09-00-00", "Lab_user_attempt_2026-01-06-09-00-00"
    files = {
        f"{early}_main.py": "import util",
        f"{early}_util.py": "1",
        f"{late}_{name}": "2",
        "Lab_other_attempt_2026-01-05-09-00-00_totem.py": "3",
    }
    assert (f"{late}_{name}" in noted(download(take, files, only="totem"), "unsettled")) == waits
    settled = download(take, files, only="totem", choices={f"{early}_main.py": "totem"})
    assert graded(settled)["user", "totem"] == f"{early}_main.py"
    assert not noted(settled, "unsettled")


@pytest.mark.parametrize(
    ("main", "helper", "text"),
    [
        ("1.c", "util.h", '#include <stdio.h>\n#include "util.h"\nint main() {}'),
        ("1.py", "util.py", "import sys\nfrom util import solve"),
        ("1.js", "util.js", "const solve = require('./util')"),
        ("1.rs", "util.rs", "mod util;\nfn main() {}"),
        ("1.pas", "util.pas", "program p;\nuses crt, Util;\nbegin end."),
    ],
)
def test_eclass_holds_a_program_that_needs_a_name_it_dropped(take, main, helper, text):
    folder, end = "Two Files (two)", helper.partition(".")[2]
    module = "unit util; interface implementation end." if end == "pas" else "// no start"
    files = {f"{folder}/{main}": text, f"{folder}/2.{end}": module, "One File (one).py": "import own"}
    intake = take({f"work_1/{name}": content for name, content in files.items()}, "work_1", only="totem")
    assert set(graded(intake)) == {("one", "totem")}
    (question,) = noted(intake, "unsettled").values()
    assert (question.author_id, offered(question)) == ("two", [{folder: "ignore"}])
    named = {f"extra/two/main.{main[2:]}": text, f"extra/two/{helper}": module}
    intake = take(named, "work_1", "extra", only="totem", choices=offered(question)[0])
    assert [len(each.program.files) for each in intake.submissions] == [1, 2]
    assert not noted(intake, "unsettled")


def test_eclass_builds_nameless_files_that_ask_for_no_name(take):
    files = {"work_1/Two (two)/1.c": '#include "stdio.h"\nint main() {}', "work_1/Two (two)/2.c": "int f;"}
    intake = take(files, "work_1", only="totem")
    assert len(intake.submissions[0].program.files) == 2
    assert "Built together with 2.c" in noted(intake, "guess")["Two (two)/1.c"].message
