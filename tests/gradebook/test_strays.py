"""Uploads that earn nothing, from the download to what the students get back."""

import pytest

from tests.gradebook.samples import PROBLEMS, table
from tests.gradebook.test_filling import worksheet
from tests.support import run_judge, write_tree

RIGHT = "print(2 * int(input()))"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    problem = {"problem.yaml": "time_limit: 2 s\nmemory_limit: 128 MB", "tests/1.in": "1", "tests/1.ans": "2"}
    files = {
        **{f"problems/{id}/{name}": text for id in ("double", "unasked") for name, text in problem.items()},
        "class/Right_1_assignsubmission_file/double.py": RIGHT,
        "class/Stray_2_assignsubmission_file/unasked.py": RIGHT,
        "class/Document_3_assignsubmission_file/work.pdf": "%PDF-",
        "course.yaml": 'weights: {double: 10}\nfiles: {"*.pdf": ignore}',
        "sheet.csv": worksheet((1, "Right"), (2, "Stray"), (3, "Document"), (4, "Absent")),
    }
    root = write_tree(tmp_path_factory.mktemp("strays"), files)
    run_judge("grade", "class", cwd=root, status=0)
    run_judge("export", "moodle", "sheet.csv", "--comments", cwd=root)
    return root


def test_an_ignored_upload_is_a_zero_and_not_an_absence(root):
    rows = table(root / "sheet-graded.csv")[1:]
    assert [row[3] for row in rows] == ["10", "0", "0", ""]
    assert "no program among the files" in rows[2][-1]


def test_only_its_author_hears_of_a_problem_that_does_not_count(root):
    rows = table(root / "sheet-graded.csv")[1:3]
    assert ["unasked" in row[-1] for row in rows] == [False, True]
    pages = [(root / f"reports/class/students/{name}.html").read_text() for name in ("Right", "Stray")]
    assert ["unasked" in page.lower() for page in pages] == [False, True]


def test_the_scoreboard_warns_of_it(root):
    assert "the total leaves out unasked" in (root / "reports/class/index.html").read_text()


def test_a_document_named_for_a_student_in_a_flat_folder_is_no_absence(judge, tmp_path):
    files = {
        "class/Right.py": RIGHT,
        "class/Plain Text.txt": RIGHT,
        "class/statement.pdf": "%PDF-",
        "sheet.csv": worksheet((1, "Right"), (2, "Plain Text"), (3, "Absent")),
    }
    write_tree(tmp_path, PROBLEMS | files)

    def exported(*options, status):
        judge("grade", "class", "--problem", "double", *options, status=0)
        judge("export", "moodle", "sheet.csv", "--absent-zero", status=status)
        return [row[3] for row in table(tmp_path / "sheet-graded.csv")[1:]]

    assert exported(status=1) == ["10", "", "0"]
    assert exported("--roster", "sheet.csv", status=1) == ["10", "", "0"]
    assert "pending" in table(tmp_path / "reports/class/scores.csv")[2][-1]
    write_tree(tmp_path, {"course.yaml": "files: {Plain Text.txt: double.py}"})
    assert exported(status=0) == ["10", "10", "0"]


def test_a_zero_for_an_upload_that_was_left_out_is_named(judge, tmp_path):
    files = {
        "class/Right_1_assignsubmission_file/double.py": RIGHT,
        "class/Misnamed_2_assignsubmission_file/square.py": RIGHT,
        "sheet.csv": worksheet((1, "Right"), (2, "Misnamed"), (3, "Absent")),
    }
    write_tree(tmp_path, PROBLEMS | files)
    judge("grade", "class", "--problem", "double", status=0)
    said = judge("export", "moodle", "sheet.csv", "--absent-zero", status=0).stdout
    assert "Misnamed (2): gets 0, but uploaded Misnamed_2_assignsubmission_file/square.py" in said
    assert said.count("gets 0") == 1


def test_an_ignored_upload_is_no_zero_while_its_replacement_has_no_row(judge, tmp_path):
    files = {
        "class/Right_1_assignsubmission_file/double.py": RIGHT,
        "class/Packed Work_2_assignsubmission_file/double.rar": "Rar!",
        "extra/Work Packed/double.py": RIGHT,
        "course.yaml": 'files: {"*.rar": ignore}',
        "sheet.csv": worksheet((1, "Right"), (2, "Packed Work")),
    }
    write_tree(tmp_path, PROBLEMS | files)
    judge("grade", "class", "extra", status=0)
    said = judge("export", "moodle", "sheet.csv", status=1).stdout
    assert [row[3] for row in table(tmp_path / "sheet-graded.csv")[1:]] == ["10", ""]
    assert "MISSING: Packed Work (2): left blank; you ignored this student's upload" in said
