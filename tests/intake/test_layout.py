"""Whose is what, in plain folders and archives."""

import os

import pytest

from judge.base.errors import UserError
from tests.intake.downloads import PROBLEMS, graded, noted, offered, tarred, zipped

CLASS = {"first/totem.py": "print(1)", "first/ranking.c": "int main(){}", "second/totem.py": "print(2)"}
EXPECTED = {("first", "totem"), ("first", "ranking"), ("second", "totem")}


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def test_a_tidy_class_needs_no_notice(take):
    intake = take(under("class", CLASS))
    assert graded(intake) == {(name.split("/")[0], name.split("/")[1].split(".")[0]): name for name in CLASS}
    assert intake.notices == ()


@pytest.mark.parametrize(
    "files",
    [
        {"class.zip": zipped(CLASS)},
        {"class.tar.gz": tarred(under("term", CLASS))},
        {"class.zip": zipped({**under("term", CLASS), "__MACOSX/term/._first": "x", ".DS_Store": "x"})},
        {"class.ZIP": zipped({name.replace("/", "\\"): text for name, text in CLASS.items()})},
        {"class.zip": zipped({"inner.zip": zipped(CLASS)})},
        {"class/download.zip": zipped(CLASS), "class/course.yaml": ""},
        under("class/unpacked", CLASS),
        {"class/first.zip": zipped({"totem.py": "1", "ranking.py": "1"}), "class/second/totem.py": "2"},
    ],
)
def test_wrappers_are_seen_through(take, files):
    assert set(graded(take(files, next(iter(files)).split("/")[0]))) == EXPECTED


@pytest.mark.parametrize("only", [None, "totem"])
@pytest.mark.parametrize("path", ["class/first", "class/first/totem.py", "class/second/../first"])
def test_one_author_or_one_file(take, path, only):
    intake = take(under("class", CLASS), path, only=only)
    assert [author.id for author in intake.authors] == ["first"]
    assert ("first", "totem") in graded(intake)
    assert (("first", "ranking") in graded(intake)) == (only is None and not path.endswith(".py"))


@pytest.mark.parametrize("name", ["totem.py", "src/totem.py", "totem/main.py", "week 1/totem.py"])
@pytest.mark.parametrize("only", [None, "totem"])
def test_a_class_of_one(take, name, only):
    assert set(graded(take({f"class/lone/{name}": "1"}, only=only))) == {("lone", "totem")}


def test_an_author_with_a_folder_for_each_problem(take):
    intake = take({"lone/totem/main.py": "1", "lone/ranking/a.py": "2"}, "lone")
    assert set(graded(intake)) == {("lone", "totem"), ("lone", "ranking")}


def test_a_flat_folder(take):
    files = {
        "first.last.py": "1",
        "totem_second.CPP": "int main(){}",
        "third.py.txt": "3",
        "folder/anything.py": "4",
        "packed.zip": zipped({"main.py": "5"}),
        "twice.py": "6",
        "twice.c": "int main(){}",
        "README.md": "",
    }
    intake = take(under("class", files), only="totem")
    assert {author for author, _ in graded(intake)} == {
        "first.last",
        "totem_second",
        "third",
        "folder",
        "packed",
    }
    assert {notice.author_id for notice in noted(intake, "unsettled").values()} == {"twice"}
    assert noted(intake, "ignored")["README.md"].author_id == ""


def test_a_flat_folder_in_which_one_file_kept_its_name(take):
    intake = take({"class/first.py": "1", "class/second.py": "2", "class/main.py": "3"}, only="totem")
    assert {author for author, _ in graded(intake)} == {"first", "second", "main"}


def test_only_one_problem_of_a_class(take):
    files = {**under("class", CLASS), "class/other/ranking.py": "1", "class/other/notes.pdf": ""}
    intake = take(files, only="totem", problems={"totem": PROBLEMS["totem"]}, others=["ranking"])
    assert set(graded(intake)) == {("first", "totem"), ("second", "totem")}
    assert "not being graded" in noted(intake, "ignored")["other/ranking.py"].message
    assert not noted(intake, "unsettled")


def test_several_paths(take):
    files = {
        "a/first/totem.py": "1",
        "a/second/totem.py": "2",
        "b/first/ranking.py": "3",
        "b/third/totem.py": "4",
    }
    intake = take(files, "a", "b", "a")
    assert graded(intake)["first", "ranking"] == "b/first/ranking.py"
    assert [author.id for author in intake.authors] == ["first", "second", "third"]
    assert "also in another folder" in noted(intake, "guess")["b/first"].message


def test_files_as_paths(take):
    intake = take({"x/first.py": "1", "y/second.py": "2"}, "x/first.py", "y/second.py", only="totem")
    assert set(graded(intake)) == {("first", "totem"), ("second", "totem")}


def test_a_source_among_the_authors_folders(take):
    files = {**under("class", CLASS), "class/emailed.py": "1"}
    choice = offered(noted(take(files), "unsettled")["emailed.py"])[0]
    assert choice == {"emailed.py": "PROBLEM"}
    assert ("emailed", "totem") in graded(take(files, choices={"emailed.py": "totem"}))


def test_an_empty_folder_is_an_author_who_handed_in_nothing(take, tmp_path):
    (tmp_path / "class/absent").mkdir(parents=True)
    intake = take(under("class", CLASS))
    assert "absent" in [author.id for author in intake.authors]
    assert not noted(intake, "unsettled")


def test_names_on_disk_in_a_code_page_or_with_controls(take):
    names = [os.fsdecode("Ελληνικό Όνομα".encode("cp1253")), "two\nlines\x1b[2J", "dots..inside"]
    intake = take({f"class/{name}/totem.py": "1" for name in names})
    assert {author.name for author in intake.authors} == {
        "Ελληνικό Όνομα",
        "two\\nlines\\x1b[2J",
        "dots..inside",
    }


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, "missing", "missing: No such file or directory. Give a folder"),
        ({"class.zip": zipped({})}, "class.zip", "it is empty. Put the submissions"),
        ({"class.zip": zipped(CLASS)[:-30]}, "class.zip", "damaged.*Download it again"),
        ({"class/first.py": "1", "class/second.py": "2"}, "class", "nothing to grade.*add --problem ID"),
        ({"class.rar": "Rar!"}, "class.rar", "(?s)nothing to grade.*cannot be opened"),
    ],
)
def test_refusals(take, files, path, message):
    with pytest.raises(UserError, match=message):
        take(files, path)


def test_an_unknown_problem_is_refused(take):
    with pytest.raises(UserError, match="Did you mean 'totem'"):
        take(under("class", CLASS), only="totme")
    with pytest.raises(UserError, match=r"course\.yaml.*first/x\.py.*Did you mean 'totem'"):
        take({}, choices={"first/x.py": "totme"})


STUDENTS = {
    "named_1/totem.py": "print(1)",
    "misnamed_2/solution.py": "print(2)",
    "main_3/src/Main.c": "main(){}",
}
FIRST_TWO = dict(list(STUDENTS.items())[:2])
NAMES = {"named_1", "misnamed_2", "main_3"}


def authors(intake):
    return {author.id for author in intake.authors}


def codes(intake):
    return {notice.code for notice in intake.notices}


@pytest.mark.parametrize("only", [None, "totem"])
@pytest.mark.parametrize(
    "around", ["Abgaben", "Blatt 1/Abgaben", "Totem/Submissions", "a/b/c/d", "lab 2", "totem"]
)
@pytest.mark.parametrize("students", [STUDENTS, FIRST_TWO], ids=["three", "two"])
def test_a_class_deep_in_folders_is_never_one_author(take, students, around, only):
    files = under(around, students) | {"list.xlsx": ""}
    for path, tree in (("class", under("class", files)), ("class.zip", {"class.zip": zipped(files)})):
        intake = take(tree, path, only=only)
        assert authors(intake) == {name.partition("/")[0] for name in students}
        assert graded(intake)["named_1", "totem"] == f"{around}/named_1/totem.py"
        assert (("misnamed_2", "totem") in graded(intake)) == bool(only or "otem" in around)


@pytest.mark.parametrize("only", [None, "totem"])
@pytest.mark.parametrize("other", ["x.py", "ranking.py", "test.py", "essay.pdf", "work.rar"])
@pytest.mark.parametrize("beside", ["Blatt 1/list.xlsx", "Blatt 1/template.py", "Blatt 1/Feedback/a.pdf"])
def test_ilias_names_tell_the_authors_whatever_they_handed_in(take, beside, other, only):
    work = {"Named_Well_nw_101/totem.py": "1", f"Other_Work_ow_102/{other}": "2"}
    intake = take(under("class/Blatt 1/Abgaben", work) | {f"class/{beside}": "3"}, only=only)
    assert authors(intake) - {"Feedback"} == {"Named_Well_nw_101", "Other_Work_ow_102"}


def test_ilias_downloads_side_by_side_have_the_same_students(take):
    work = {(f"In_Both_b{id}_{id}", problem) for id in (101, 102) for problem in PROBLEMS}
    files = {f"class/Blatt {len(problem)}/Abgaben/{author}/{problem}.py": author for author, problem in work}
    assert set(graded(take(files))) == work


def test_an_ilias_team_is_one_author(take):
    files = {f"class/Abgaben/Team {id // 100}/A_B_c_{id}/totem.py": "1" for id in (101, 102, 201, 202, 301)}
    assert set(graded(take(files))) == {(f"Team {number}", "totem") for number in "123"}


def test_a_deep_class_of_archives_or_of_files(take):
    packed = {f"one/upload/{name}.zip": zipped({f"{name}.py": name}) for name in ("first", "second")}
    assert authors(take(packed, "one", only="totem")) == {"first", "second"}
    names = {"first", "second", "third", "fourth", "fifth", "sixth", "totem"}
    assert authors(take({f"two/upload/{name}.py": name for name in names}, "two", only="totem")) == names


@pytest.mark.parametrize("only", [None, "totem"])
def test_groups_side_by_side(take, only):
    second = {"named_1/totem.py": "4", "other_4/x.py": "5", "other_5/x.py": "5"}
    files = under("class/Monday", STUDENTS) | {
        "class/Friday/lone_6/totem.py": "6",
        "class/late_7/totem.py": "7",
    }
    files |= {"class/Tuesday.zip": zipped(second)} | under("class/Thursday", {"a/x.py": "1", "b/x.py": "1"})
    assert authors(take(files, only=only)) == {
        *("named_1 (Monday)", "named_1 (Tuesday.zip)", "misnamed_2", "main_3"),
        *("other_4", "other_5", "lone_6", "late_7", "a", "b"),
    }


@pytest.mark.parametrize("name", ["{}/main.py", "{}.py"])
def test_a_folder_for_each_problem_with_the_students_inside(take, name):
    work = {(author, problem) for problem in PROBLEMS for author in "abcdef"}
    files = {f"class/{problem}/{name.format(author)}": author for author, problem in work}
    assert set(graded(take(files))) == work


@pytest.mark.parametrize(
    "own",
    [
        {"v1/totem.py": "1", "final/totem.py": "2"},
        {"app/main.py": "import shapes.circle", "shapes/circle.py": "", "checks/test_circle.py": "1"},
        {"Game/model/A.java": "class A {}", "Game/view/B.java": "class B { void main() {} }"},
        {"First/totem.py": "1", "Second/ranking.py": "2"},
        {"my_own_totem_2026/totem.py": "1", "my_own_ranking_2026/ranking.py": "2"},
        {"Solver/totem.py": "1", "tools/plot.py": "2"},
        under("totem", {"main.py": "import a, b, c, d, e, f"} | {f"{name}.py": name for name in "abcdef"}),
        under("totem", {"totem.py": "1", "brute.py": "2", "notes.py": "3", "slow.py": "4"}),
        under("totem", {"greedy.py": "1", "table.py": "2", "table.c": "main(){}"}),
    ],
)
def test_one_students_folders_are_no_class(take, own):
    files = under("class/lone", own) | {"extra/other/totem.py": "0"}
    assert authors(take(files, "class", "extra")) == {"lone", "other"}


@pytest.mark.parametrize("words", [("Ask", "Ask", "Ask"), ("Ask", "askisi_", "ConsoleApplication")])
def test_students_whose_folders_are_named_after_exercises_are_no_groups(take, words):
    files = {
        f"class/{author}/{word}{number}/{name}": "1"
        for author, word in zip(sorted(NAMES), words, strict=True)
        for number, name in enumerate(("totem.py", "x.py"))
    }
    intake = take(files, only="totem")
    assert authors(intake) == NAMES
    assert bool(noted(intake, "warning")) == (len(set(words)) > 1)  # names that nobody shares may be people's


@pytest.mark.parametrize(
    ("files", "only"),
    [
        ({"part1/totem.py": "1", "part2/ranking.py": "2"}, None),
        (
            {"Main.java": "class Main { void main() { new Adder(); } }", "Adder.java": "class Adder {}"},
            "totem",
        ),
        ({"main.py": "import util", "util.py": ""}, "totem"),
        ({"index.js": "require('./a')", "a.js": "", "a.spec.js": "1", "jest.config.js": "2"}, "totem"),
    ],
)
def test_one_students_parts_are_not_several_authors(take, files, only):
    assert authors(take(under("lone", files), "lone", only=only)) == {"lone"}


def test_folders_that_are_taken_for_parts_get_a_notice(take):
    intake = take({"class/project1/totem.py": "1", "class/project2/ranking.py": "2"}, "class")
    (notice,) = (one for one in intake.notices if one.code == "author-guessed")
    assert "project1 and project2" in notice.message
    assert authors(take({}, "class/project1", "class/project2")) == {"project1", "project2"}


@pytest.mark.parametrize(
    ("files", "merged"),
    [
        (CLASS | under("late", FIRST_TWO), "late"),
        (CLASS | under("late/upload", FIRST_TWO) | {"late/template.py": "0"}, "late"),
        (FIRST_TWO | {"totem.py": "0", "ranking.py": "0"}, "class"),
        ({"totem.py": "1", "totem (1).py": "1", "totem (2).py": "1"}, "class"),
    ],
)
def test_an_author_who_may_be_several_students_gets_a_warning(take, files, merged):
    intake = take(under("class", files) | {"extra/other/totem.py": "0"}, "class", "extra")
    assert [(one.code, one.author_id) for one in noted(intake, "warning").values()] == [
        ("several-students", merged)
    ]
    assert "several-students" not in codes(take({}, "class", author="told"))


@pytest.mark.parametrize("other", ["ranking.py", "test.py", "no_main.c", "essay.pdf"])
@pytest.mark.parametrize("groups", [["upload"], ["Monday", "Friday"]])
def test_a_class_with_no_rival_programs_is_not_merged_in_silence(take, groups, other):
    names = ("class/{0}/{0}_right/totem.py", "class/{0}/{0}_other/" + other)
    intake = take({name.format(group): "1" for group in groups for name in names})
    assert {one.author_id for one in intake.notices if one.code == "several-students"} == set(groups)


def test_one_students_packages_get_no_warning(take):
    files = {"main.py": "import model.a, view.b", "model/a.py": "", "view/b.py": "", "docs/a.pdf": ""}
    assert "several-students" not in codes(take(under("class/lone/totem", files)))


@pytest.mark.parametrize("around", ["class", "class/upload"])
@pytest.mark.parametrize("word", ["hw1", "totem"])
def test_a_student_number_makes_a_folder_a_students(take, around, word):
    other = "ranking.py" if around == "class" else "x.py"
    intake = take(under(around, {f"{word}_1001/totem.py": "1", f"{word}_1002/{other}": "2"}))
    assert authors(intake) == {f"{word}_1001", f"{word}_1002"}


def test_two_authors_who_may_be_one_student_get_a_warning(take):
    names = ["first", "First", "second", "second (1)", "student-1", "student-2"]
    intake = take({f"class/{name}/totem.py": name for name in names})
    assert len(intake.authors) == len(names)
    assert {path.lower() for path in noted(intake, "warning")} == {"first", "second (1)"}


def test_gradles_own_jar_is_no_question(take):
    files = {"totem/src/main/java/Main.java": "class Main {}", "totem/gradle/wrapper/gradle-wrapper.jar": "x"}
    intake = take({f"class/one/{name}": text for name, text in files.items()})
    assert set(graded(intake)) == {("one", "totem")}
    assert not noted(intake, "unsettled")
