"""From a platform's download to the file that goes back, through the real commands and sandbox."""

import json
import shutil
import zipfile

import openpyxl
import pytest

from tests.gradebook.samples import DATA, FULL, HALF, PROBLEMS, SECRET, SQUARE, stored, table, zipped
from tests.support import run_judge, write_tree

pytestmark = pytest.mark.slow

NAMES = {101: "Full Marks", 102: "Ελληνικό Όνομα", 103: "Name Sake", 104: "Name Sake", 105: "Handed Nothing"}
WORKSHEET = (
    '\ufeffΑναγνωριστικό,Ονοματεπώνυμο,Κατάσταση,Βαθμός,"Μέγιστος βαθμός","Ο βαθμός μπορεί να αλλάξει",'
    '"Τροποποίηση (υποβολή)","Τροποποίηση (βαθμός)",Σχόλια\n'
) + "".join(f'Συμμετέχων{key},"{name}",,{{}},"20,00",Ναι,-,-,\n' for key, name in NAMES.items())


def moodle_folder(key):
    return f"{NAMES[key]}_{key}_assignsubmission_file"


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    """One grading that serves several exports. 104's upload cannot be opened."""
    root = tmp_path_factory.mktemp("moodle")
    download = {
        f"{moodle_folder(101)}/double.py": FULL,
        f"{moodle_folder(102)}/double.py": HALF,
        f"{moodle_folder(103)}/double.py": "print(",
        f"{moodle_folder(104)}/double.zip": zipped({"double.py": FULL})[:40],
    }
    course = "overrides:\n- {author: 103, add: 10, reason: 'a <b>good</b> plan'}\n"
    files = {"lab.zip": zipped(download), "sheet.csv": WORKSHEET.format(*[""] * 5), "course.yaml": course}
    write_tree(root, PROBLEMS | files)
    run_judge("grade", "lab.zip", "--roster", "sheet.csv", cwd=root)
    return root


def test_the_report_shows_who_handed_in_nothing_and_who_is_pending(moodle):
    rows = {row[1]: row for row in table(moodle / "reports/lab/scores.csv")[1:]}
    assert {key: row[3] for key, row in rows.items()} == {
        "101": "100", "102": "66.67", "103": "10", "104": "", "105": "0",
    }  # fmt: skip
    assert rows["105"][-1] == "nothing handed in"
    assert rows["103"][0] == "Name Sake (103)"
    assert "Handed Nothing" in (moodle / "reports/lab/index.html").read_text()


def test_the_moodle_worksheet_changes_in_the_grade_cells_alone(moodle):
    said = run_judge("export", "moodle", "sheet.csv", cwd=moodle, status=1).stdout
    assert (moodle / "sheet-graded.csv").read_bytes() == WORKSHEET.format(
        "20", '"13,33"', "2", "", ""
    ).encode()
    assert "MISSING: Name Sake (104): left blank; pending" in said
    assert "Handed Nothing (105)" in said


def test_comments_hold_no_markup_and_no_hidden_data(moodle):
    run_judge("export", "moodle", "sheet.csv", "--comments", "--out", "commented.csv", cwd=moodle, status=1)
    comments = [row[-1] for row in table(moodle / "commented.csv")[1:]]
    assert comments[1] == "Graded by tests: double: 66.67/100"
    assert comments[2].endswith("a &lt;b&gt;good&lt;/b&gt; plan")
    assert comments[3:] == ["", ""]


def test_the_feedback_zip_uses_the_downloads_folders(moodle):
    run_judge("export", "moodle-feedback", cwd=moodle, status=1)
    with zipfile.ZipFile(moodle / "lab-moodle-feedback.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    assert set(pages) == {f"{moodle_folder(key)}/feedback.html" for key in (101, 102, 103)}
    own = pages[f"{moodle_folder(102)}/feedback.html"]
    assert NAMES[102] in own
    assert NAMES[101] not in own
    assert SECRET not in own


def test_gradescope_explains_samples_but_not_hidden_tests(moodle):
    assert SECRET in str([each["tests"] for each in stored(moodle / "reports/lab")["submissions"]])
    run_judge(
        "export", "gradescope", "--author", "102", "--max", "30", "--out", "r.json", cwd=moodle, status=0
    )
    text = (moodle / "r.json").read_text()
    results = json.loads(text)
    assert SECRET not in text
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 20
    assert sum(test["max_score"] for test in results["tests"]) == 30
    assert "200" in results["tests"][0]["output"]  # the sample's answer
    hidden = results["tests"][1]["output"].splitlines()
    assert [line.partition(",")[0] for line in hidden] == ["#2: AC", "#3: AC", "#4: WA"]


def test_no_export_tells_a_student_a_classmates_name(judge, tmp_path):
    course = """
weights: {double: 1, square: 1}
overrides:
- {author: 102, problem: double, score: 0, reason: copied from Full Marks}
- {author: 102, problem: square, score: 0, reason: sent to Full Marks}
- {author: 102, add: -1, reason: with Full Marks}
"""
    work = {f"lab/{moodle_folder(key)}/double.py": FULL for key in (101, 102)}
    write_tree(tmp_path, PROBLEMS | work | {"course.yaml": course, "sheet.csv": WORKSHEET.format(*[""] * 5)})
    judge("grade", "lab", status=0)
    judge("export", "moodle", "sheet.csv", "--comments", status=0)
    judge("export", "gradescope", "--author", "102", status=0)
    for text in (table(tmp_path / "sheet-graded.csv")[2][-1], (tmp_path / "lab-gradescope.json").read_text()):
        assert "Ask your teacher" in text
        assert "Full Marks" not in text


def test_gradescope_gets_no_file_for_a_pending_grade(moodle):
    run_judge("export", "gradescope", "--author", "104", "--out", "pending.json", cwd=moodle, status=1)
    assert not (moodle / "pending.json").exists()
    run_judge("export", "gradescope", cwd=moodle, status=1)
    with zipfile.ZipFile(moodle / "lab-gradescope.zip") as archive:
        scores = {name: json.loads(archive.read(name))["score"] for name in archive.namelist()}
    assert scores == {"101/results.json": 100, "102/results.json": 66.67, "103/results.json": 10}


def test_canvas_with_a_late_penalty(judge, tmp_path):
    sheet = (
        "Student,ID,SIS Login ID,Section,Lab (52),Current Score\r\n"
        "    Points Possible,,,,10.00,(read only)\r\n"
        '"Time, On",11,on,A,{},\r\n"Day, Next",12,next,A,{},\r\n"Nothing, Handed",13,absent,A,{},\r\n'
    )
    files = {
        "submissions.zip": zipped({"timeon_11_900_double.py": FULL, "daynext_LATE_12_901_double-1.py": FULL}),
        "grades.csv": sheet.format("", "", ""),
        "course.yaml": "roster: grades.csv\nlate_penalty: 25%\n",
    }
    write_tree(tmp_path, PROBLEMS | files)
    judge("grade", "submissions.zip", status=0)
    judge("export", "canvas", "grades.csv", "--absent-zero", status=0)
    assert (tmp_path / "grades-graded.csv").read_bytes() == sheet.format(10, 7.5, 0).encode()
    late = ["Day, Next", "12", "75", "75", "100", "100", "double: late: 25% off"]
    assert late in table(tmp_path / "reports/submissions/scores.csv")


def test_a_broken_checker_is_nobodys_zero(judge, tmp_path):
    sheet = "Student,ID,SIS Login ID,Section,Lab (52)\nPoints Possible,,,,10\nUnlucky,11,unlucky,A,\n"
    checker = "def check(input, output, answer):\n    raise ValueError(input)\n"
    files = {"class/unlucky/square.py": SQUARE, "problems/square/checker.py": checker, "grades.csv": sheet}
    write_tree(tmp_path, PROBLEMS | files)
    judge("grade", "class", status=1)
    said = judge("export", "canvas", "grades.csv", "--absent-zero", status=1).stdout
    assert "MISSING: unlucky: left blank; pending: the judge could not grade it (square)" in said
    assert (tmp_path / "grades-graded.csv").read_text() == sheet


def test_blackboard(judge, tmp_path):
    sheet = (
        '"Last Name"\t"First Name"\t"Username"\t'
        '"Lab 1 [Total Pts: 6 Score] |5"\t"Lab 2 [Total Pts: 6 Score] |6"\r\n'
        '"Όνομα"\t"Ελληνικό"\t"el_on"\t"1.00"\t"{}"\r\n'
    )
    attempt = "Lab 2_el_on_attempt_2026-01-05-09-00-00"
    download = zipped({f"{attempt}_double.py": HALF, f"{attempt}.txt": "Name: Ελληνικό Όνομα (el_on)\n"})
    write_tree(
        tmp_path, PROBLEMS | {"lab.zip": download, "gc.xls": sheet.format("Needs Grading").encode("utf-16")}
    )
    judge("grade", "lab.zip", status=0)
    judge("export", "blackboard", "gc.xls", status=0)
    assert (tmp_path / "gc-graded.xls").read_bytes() == sheet.format(4).encode("utf-16")


def test_eclass_gets_real_usernames_and_only_those_who_uploaded(judge, tmp_path):
    download = {"work_7/Marks Full 0012 (full_marks).py": FULL, "work_7/Onoma Elliniko (=greek).py": HALF}
    write_tree(tmp_path, PROBLEMS | {"work_7.zip": zipped(download)})
    judge("grade", "work_7.zip", "--problem", "double", status=0)
    assert "may be 'full.marks'" in judge("export", "eclass", status=0).stdout
    judge("grade", "work_7.zip", "--problem", "double", "--roster", DATA / "roster.csv", status=0)
    judge("export", "eclass", "--max", "10", status=0)
    page = openpyxl.load_workbook(tmp_path / "work_7-eclass.xlsx").active
    assert sorted(page.values) == [
        ("=greek", 6.67, "double: 66.67/100"),
        ("full.marks", 10, "double: 100/100"),
    ]
    assert {"".join(cell.data_type for cell in row) for row in page.rows} == {"sns"}


def test_a_course_file_with_every_key_grades_a_class(judge, tmp_path):
    work = {
        "class/101/first.py": HALF,
        "class/101/notes.py": "# to do\n",
        "class/Ελληνικό Όνομα/square.py": SQUARE,
        "class/103/double.py": FULL,
        "class/104/double.py": FULL,
    }
    write_tree(tmp_path, PROBLEMS | work)
    shutil.copy(DATA / "roster.csv", tmp_path)
    shutil.copy(DATA / "course-every-key.yaml", tmp_path / "course.yaml")
    judge("grade", "class", status=0)
    results = stored(tmp_path / "reports/class")
    assert {grade["author_id"]: grade["total"] for grade in results["grades"]} == {
        "101": 6.75, "Ελληνικό Όνομα": 2.25, "103": 7.5, "104": 6, "full.marks": 0, "absent": 0,
    }  # fmt: skip
    assert (results["title"], results["open_tests"]) == ("Εργασία 1", ["double/small/*"])


def test_a_weight_counts_a_problem_that_nobody_solved_and_a_typo_is_refused(judge, tmp_path):
    write_tree(
        tmp_path, PROBLEMS | {"class/one/double.py": FULL, "course.yaml": "weights: {double: 3, square: 7}"}
    )
    judge("grade", "class", status=0)
    assert table(tmp_path / "reports/class/scores.csv")[1][2:6] == ["100", "0", "3", "10"]
    write_tree(tmp_path, {"course.yaml": "weights:\n  sqare: 7"})
    assert "course.yaml:2: there is no problem 'sqare'" in judge("grade", "class", status=2).stderr


def test_an_override_closes_a_question_until_it_is_taken_away(judge, tmp_path):
    files = {
        "class/two-files/double.py": FULL,
        "class/two-files/old/double.py": HALF,
        "class/two-files/square.py": SQUARE,
        "course.yaml": "overrides: [{author: two-files, problem: double, score: 70, reason: read}]",
        "plain.yaml": "title: Lab",
    }
    write_tree(tmp_path, PROBLEMS | files)
    report = tmp_path / "reports/class"
    said = judge("grade", "class", status=0).stdout
    assert "your override sets the grade." in said
    assert "your decision" not in said + (report / "index.html").read_text()
    assert "your override sets the grade." in (report / "pages/intake.html").read_text()
    assert "double: 70 -> no grade" in judge("report", report, "--course", "plain.yaml", status=0).stdout
    assert "need your decision" in (report / "index.html").read_text()
    assert "<code>files:</code> in course.yaml" in (report / "pages/intake.html").read_text()


def test_a_missing_toolchain_is_said_once(judge, tmp_path):
    languages = "absent: {extensions: [.absent], tool: [no-such-tool], package: its-package, run: '{tool}'}"
    write_tree(tmp_path, PROBLEMS | {"problems/languages.yaml": languages, "class/one/square.absent": "9"})
    assert judge("grade", "class", status=1).stdout.count("its-package") == 1
    assert "its-package" in (tmp_path / "reports/class/pages/intake.html").read_text()


@pytest.mark.parametrize("before", [{}, {"course.yaml": "title: Lab"}], ids=["new", "edited"])
def test_an_export_says_when_the_policy_has_changed_since_the_grading(judge, tmp_path, before):
    write_tree(tmp_path, PROBLEMS | before | {"class/one/double.py": HALF})
    judge("grade", "class", status=0)
    write_tree(tmp_path, {"course.yaml": "title: No grade depends on it"})
    judge("export", "eclass", status=0)
    write_tree(tmp_path, {"course.yaml": "overrides: [{author: one, score: 100, reason: appeal}]"})
    assert "MISSING: course.yaml or its marks have changed" in judge("export", "eclass", status=1).stdout
    for options in ([], ["--no-course"]):
        judge("grade", "class", *options, status=0)
        judge("export", "eclass", status=0)


@pytest.mark.parametrize("victim", ["lab.zip", "course.yaml", "reports/lab/pages/intake.html"])
def test_an_export_replaces_no_other_file(moodle, victim):
    before = (moodle / victim).read_bytes()
    said = run_judge("export", "moodle-feedback", "--out", victim, cwd=moodle, status=2).stderr
    assert "overwrites only its own earlier exports" in said
    assert (moodle / victim).read_bytes() == before


@pytest.mark.parametrize(("name", "options"), [("sheet-graded.csv", []), ("own.csv", ["--out", "own.csv"])])
def test_an_earlier_export_is_replaced_and_kept_only_if_edited(moodle, judge, tmp_path, name, options):
    shutil.copy(moodle / "sheet.csv", tmp_path)
    out = write_tree(tmp_path, {name: ""}) / name

    def export(maximum):
        words = ["--report", moodle / "reports/lab", "--max", maximum, *options]
        said = judge("export", "moodle", "sheet.csv", *words, status=1).stdout
        assert table(out)[1][3] == maximum
        return said

    assert "kept" not in export("5") + export("6")
    for number in (1, 2):
        out.write_text(f"edit {number}")
        assert f"is kept as {out.stem}-kept-{number}.csv" in export("7")
    assert [path.read_text() for path in sorted(tmp_path.glob("*-kept-*"))] == ["edit 1", "edit 2"]


def test_exporting_again_needs_no_cache(moodle, judge, tmp_path):
    for cache in ("one", "other"):
        env = {"JUDGE_CACHE_DIR": str(tmp_path / cache)}
        judge("export", "gradescope", "--author", "101", "--report", moodle / "reports", env=env, status=0)
    assert [path.name for path in tmp_path.glob("*.json")] == ["lab-gradescope.json"]


@pytest.mark.parametrize(
    ("header", "username"), [("Όνομα χρήστη (username)", "full.marks"), ("", "full_marks")]
)
def test_eclasss_own_list_restores_usernames_and_one_without_them_says_so(judge, tmp_path, header, username):
    files = {
        "work_7/Onoma Elliniko 12 (full_marks).py": FULL,
        "users.csv": f"Επώνυμο,Όνομα,e-mail,Αριθμός μητρώου,{header}\n"
        "Όνομα,Ελληνικό,a@b.example,12,full.marks\n",
    }
    write_tree(tmp_path, PROBLEMS | files)
    said = judge("grade", "work_7", "--problem", "double", "--roster", "users.csv", status=0).stdout
    assert ("cannot restore the dots" in said) == (not header)
    judge("export", "eclass", status=0)
    assert openpyxl.load_workbook(tmp_path / "work_7-eclass.xlsx").active["A1"].value == username


def test_an_export_says_when_the_weights_have_gained_a_problem(judge, tmp_path):
    write_tree(tmp_path, PROBLEMS | {"class/one/double.py": FULL, "course.yaml": "weights: {double: 1}"})
    judge("grade", "class", status=0)
    write_tree(tmp_path, {"course.yaml": "weights: {double: 1, square: 1}"})
    assert "MISSING: course.yaml or its marks have changed" in judge("export", "eclass", status=1).stdout
    judge("grade", "class", "--problem", "double", status=0)
    judge("export", "eclass", status=0)


def test_an_overridden_total_is_shown_beside_a_raw_total_on_its_own_scale(judge, tmp_path):
    course = "weights: {double: 6}\noverrides: [{author: one, add: -1, reason: no comments}]"
    write_tree(tmp_path, PROBLEMS | {"class/one/double.py": HALF, "course.yaml": course})
    judge("grade", "class", status=0)
    page = (tmp_path / "reports/class/pages/review.html").read_text()
    assert "<td>Total</td><td>4</td><td><b>3</b></td>" in page
