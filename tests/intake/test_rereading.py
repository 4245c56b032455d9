"""Which files are built in the end, with real compilers."""

import json
from posixpath import commonpath, dirname, relpath

import pytest

from judge.model.submission import Notice
from tests.intake.downloads import offered
from tests.intake.projects import C_ADD, C_BARE, C_TEST, C_WRONG, IN_DOUBT, PROJECTS, c_project
from tests.support import SUM_PROBLEM, require_language, run_judge, write_tree

pytestmark = pytest.mark.slow

PROBLEMS = {f"problems/{id}/{name}": text for id in ("sum", "ranking") for name, text in SUM_PROBLEM.items()}
PROBLEMS["problems/sum/problem.yaml"] = "time_limit: 5 s\nmemory_limit: 256 MB\n"


class Report:
    def __init__(self, root, authors, choices=None):
        files = {
            f"class/{author}/{name}": text for author in authors for name, text in authors[author].items()
        }
        course = json.dumps({"weights": {"sum": 1, "ranking": 1}, "files": choices or {}})
        write_tree(root, PROBLEMS | files | {"course.yaml": course})
        run_judge("grade", "class", cwd=root)
        self.results = json.loads((root / "reports/class/results.json").read_text())

    def work(self, author):
        return next(
            one for one in self.results["submissions"] if (one["author"], one["problem"]) == (author, "sum")
        )

    def result(self, author):
        (grade,) = [grade for grade in self.results["grades"] if grade["author_id"] == author]
        final = next(line["final"] for line in grade["problems"] if line["problem"] == "sum")
        return "pending" if final is None else self.work(author)["verdict"]

    def built(self, author):
        return [file["name"] for file in self.work(author)["files"]]

    def notices(self, author):
        return [Notice(**notice) for notice in self.results["notices"] if notice["author_id"] == author]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    authors = {name: project.files for name, project in PROJECTS.items()}
    return Report(tmp_path_factory.mktemp("projects"), authors)


@pytest.mark.parametrize("name", PROJECTS)
def test_the_result_and_the_files_that_are_built(report, engine, name):
    project, notices = PROJECTS[name], report.notices(name)
    require_language(engine, project.language)
    assert report.result(name) == project.result, (report.work(name)["compiler_output"], notices)
    codes = [notice.code for notice in notices]
    assert ("files-in-doubt" in codes) == (project.result == "pending")
    assert ("files-changed" in codes) == project.is_reread
    if project.result != "pending":
        top = commonpath([*map(dirname, project.files)])
        everything = sorted(relpath(name, top) for name in project.files)
        expected = project.built.split() or everything
        assert sorted(map(str.lower, report.built(name))) == sorted(map(str.lower, expected))


def test_the_notices_tell_what_was_really_built(report):
    (notice,) = report.notices("unit-test")
    assert "without sum/test_add.c. Its files are now add.c, add.h, main.c." in notice.message
    # maths.c matches no problem, which intake had said.
    assert [notice.code for notice in report.notices("prototype-only")] == ["files-changed"]


def test_each_line_that_is_offered_settles_the_doubt(report, engine, tmp_path):
    authors, choices = {}, {}
    for name, project in IN_DOUBT.items():
        require_language(engine, project.language)
        (question,) = [notice for notice in report.notices(name) if notice.code == "files-in-doubt"]
        for index, line in enumerate(offered(question)):
            authors[f"{name}-{index}"] = project.files
            choices |= {path.replace(name, f"{name}-{index}", 1): value for path, value in line.items()}
    settled = Report(tmp_path, authors, choices)
    results = {author: settled.result(author) for author in authors}
    assert len(results) > len(IN_DOUBT)
    assert "pending" not in results.values(), results
    assert {results["two-helpers-0"], results["two-helpers-1"]} == {"AC", "WA"}
    assert {results["misspelt-main-0"], results["misspelt-main-1"]} == {"AC", "CE"}


def test_the_teachers_choice_stands(tmp_path):
    authors = {
        "ignored": {"sum.c": C_BARE, "maths.c": C_ADD},
        "for-another-problem": {"sum.c": C_BARE, "maths.c": C_ADD},
        "chosen-test": c_project(test_add=C_TEST),
        "chosen-helper": c_project(add_new=C_WRONG),
        "no-choice": {"sum.c": C_BARE, "maths.c": C_ADD},
    }
    choices = {
        "ignored/maths.c": "ignore",
        "for-another-problem/maths.c": "ranking",
        "chosen-test/sum/test_add.c": "sum",
        "chosen-helper/sum/add_new.c": "sum",
    }
    report = Report(tmp_path, authors, choices)
    assert [report.result(author) for author in authors] == ["CE", "CE", "CE", "WA", "AC"]
    # A helper that matches no problem was a question while its author lacked Ranking.
    assert [notice.code for notice in report.notices("no-choice")] == ["files-changed"]


@pytest.mark.parametrize("options", [[], ["--test", "2"], ["--input", "problems/sum/tests/1.in"]])
def test_run_reads_a_folder_as_grade_does(judge, tmp_path, options):
    write_tree(tmp_path, PROBLEMS | c_project(test_add=C_TEST, draft=C_ADD + C_BARE))
    said = judge("run", "sum", "--problem", "sum", *options, status=0).stdout
    assert "Its files are now add.c, add.h, main.c." in said
    assert "CE" not in said


def test_run_refuses_a_folder_that_is_in_doubt(judge, tmp_path):
    write_tree(tmp_path, PROBLEMS | c_project(add_new=C_WRONG))
    assert "See add.c and add_new.c" in judge("run", "sum", "--problem", "sum", status=2).stderr
