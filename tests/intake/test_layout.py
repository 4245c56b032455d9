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
    assert "earlier PATH" in noted(intake, "guess")["b/first"].message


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
        ({"class.zip": zipped({})}, "class.zip", "it is empty. Put submissions"),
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
