"""Which files are attempts, and the platforms on which a student can upload again."""

import pytest

from tests.intake.downloads import graded, noted, offered, zipped


def sources(intake):
    return [one.source.partition("/")[2] for one in intake.submissions if one.author.id == "one"]


def of_one(*names):
    return {f"class/one/{name}": f"print({at})" for at, name in enumerate(names)} | {
        "class/two/totem.py": "0"
    }


@pytest.mark.parametrize(
    "names",
    [
        ["totem_1.py", "totem_2.py", "totem_10.py"],
        ["totem.py", "totem2.py", "Totem v3.py"],
        ["totem.py", "totem (1).py"],
        ["1/totem.py", "2/totem.py", "10/totem.py"],
        ["totem.py", "2/totem.py"],
        ["attempt 1/totem.py", "attempt 2/totem.py"],
        ["totem/1.py", "totem/2.py"],
        ["totem/main.py", "totem/main2.py"],
        ["totem/sub_001/a.py", "totem/sub_002/b.py"],
    ],
)
def test_attempts_come_in_order(take, names):
    intake = take(of_one(*names, "test_totem.py"), attempts="last")
    assert sources(intake) == names
    assert [one.attempt for one in intake.submissions] == [*range(1, len(names) + 1), 0]
    assert not noted(intake, "warning")


def test_going_back_to_an_earlier_program_is_an_attempt(take):
    files = of_one("totem_1.py", "totem_2.py") | {"class/one/totem_3.py": "print(0)"}
    assert sources(take(files, attempts="last"))[-1] == "totem_3.py"


@pytest.mark.parametrize(
    "names", [("totem.py", "totem_1.py"), ("totem final.py", "totem_2.py"), ("totem.py", "1/totem.py")]
)
def test_an_unnumbered_program_may_be_the_first_or_the_last(take, names):
    assert len(sources(take(of_one(*names), attempts="best"))) == 2
    intake = take({}, attempts="last")
    assert not sources(intake)
    (choice,) = offered(noted(intake, "unsettled")[f"one/{names[0]}"])
    assert sources(take({}, attempts="last", choices=choice))[-1] == names[0]


def test_each_folder_keeps_its_own_modules(take, store):
    files = {f"class/one/{n}/totem.py": "import util" for n in (1, 2)}
    intake = take(files | {f"class/one/{n}/util.py": f"x = {n}\n" for n in (1, 2)}, attempts="best")
    modules = [{store.read(file.digest) for file in one.program.files} for one in intake.submissions]
    assert [b"x = 1\n" in each for each in modules] == [True, False]


@pytest.mark.parametrize(("rule", "is_asked"), [("last", False), ("best", True)])
@pytest.mark.parametrize("earlier", [["1/totem.rar"], ["1/totem.py", "1/totem new.py"]])
def test_an_unclear_earlier_attempt_is_a_question_only_if_it_can_count(take, rule, is_asked, earlier):
    intake = take(of_one(*earlier, "2/totem.py"), attempts=rule)
    assert sources(intake) == ["2/totem.py"]
    assert bool(noted(intake, "unsettled")) == is_asked


@pytest.mark.parametrize("later", [{"2/test_totem.py": "assert True"}, {"2/totem.py": ""}])
def test_a_last_attempt_with_no_program_is_a_question(take, later):
    files = of_one("1/totem.py") | {f"class/one/{name}": text for name, text in later.items()}
    assert list(noted(take(files, attempts="last"), "unsettled")) == [f"one/{name}" for name in later]


@pytest.mark.parametrize(
    "pattern",
    [
        "{id}-900 - {first} Upload - {date}/totem.py",
        "{id}-900 - {first} Upload- {date} - totem.py",
        "{id}-900 - A00{id}_{first}_Upload_{date}_totem.py",
    ],
)
def test_brightspace(take, pattern):
    uploads = [
        (11, "Second", "Sep 24, 2024 926 PM"),
        (11, "Second", "Sep 24, 2024 1005 AM"),
        (12, "Only", "Oct 1, 2024 100 AM"),
    ]
    names = [pattern.format(id=id, first=first, date=date) for id, first, date in uploads]
    files = {"Lab Download Oct 2.zip": zipped({name: name for name in names} | {"index.html": ""})}
    intake = take(files, *files)
    assert [(one.id, one.name) for one in intake.authors] == [("12", "Only Upload"), ("11", "Second Upload")]
    assert graded(intake)["11", "totem"] == names[0]
    dates = [one.uploaded for one in take({}, *files, attempts="best").submissions]
    assert dates == ["2024-10-01T01:00:00", "2024-09-24T10:05:00", "2024-09-24T21:26:00"]


def test_uploads_whose_dates_cannot_be_read_have_no_order(take):
    files = {f"class/11-900 - Twice - {day} Foo 2024 1200/totem.py": str(day) for day in (9, 10)}
    assert len(noted(take(files | {"class/12-900 - Once - 1 Foo 2024 1200/totem.py": "1"}), "unsettled")) == 2


def test_ilias_names_resubmissions_and_late_files(take):
    files = {
        "class/Blatt/Abgaben/Upload_Second_su_101/totem.py": "1",
        "class/Blatt/Abgaben/Upload_Second_su_101/Verspaetete Abgabe - totem (2).py": "2",
        "class/Blatt/Abgaben/Upload_Only_ou_102/totem.py": "3",
    }
    found = [
        (one.author.name, one.author.username, one.late) for one in take(files, attempts="last").submissions
    ]
    assert found == [
        ("Only Upload", "ou", False),
        ("Second Upload", "su", False),
        ("Second Upload", "su", True),
    ]
    assert all("attempts: last" in one.message for one in noted(take({}), "unsettled").values())


def test_a_late_file_comes_after_those_on_time(take):
    names = ["totem (2).py", "totem (3).py", "Late Submission - totem.py"]
    files = {f"class/Submissions/Upload_Third_tu_101/{name}": name for name in names}
    intake = take(files | {"class/Submissions/Upload_Only_ou_102/totem.py": "3"}, attempts="last")
    assert [one.late for one in intake.submissions if one.author.username == "tu"] == [False, False, True]


@pytest.mark.parametrize("rule", ["last", "best"])
def test_a_misspelt_attempt_is_a_question(take, rule):
    intake = take(of_one("totem_1.py", "totme_2.py"), attempts=rule)
    asked = {(each.path, each.problem) for each in intake.notices if each.kind == "unsettled"}
    assert ("one/totme_2.py", "totem") in asked and ("one/totem_1.py", "totem") not in asked


@pytest.mark.parametrize("rule", ["last", "best"])
def test_a_misspelt_attempt_takes_its_place_once_it_is_named(take, rule):
    names = ["totem_1.py", "totme_2.py", "totem_3.py"]
    intake = take(of_one(*names), attempts=rule, choices={"one/totme_2.py": "totem"})
    assert sources(intake) == names
