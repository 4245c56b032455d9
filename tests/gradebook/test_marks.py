"""Marks and comments from sheets, and Moodle's teams."""

import datetime
import json
import shutil
import zipfile

import openpyxl
import pytest

from tests.gradebook.samples import stored, table
from tests.gradebook.week import BOTH, HEADER, PROBLEM, SMALL, questions, rows, totals
from tests.support import write_tree

pytestmark = pytest.mark.slow

COURSE = "manual: {style: 20}\n"
TOP = "author,item,points,comment\n"
WORKSHEET = HEADER + "".join(
    f"Participant {key},{name},Submitted for grading,,120,Yes,-,-,\n"
    for key, name in ((1, "Flawless"), (2, "Halfway"), (3, "Absentee"))
)


@pytest.fixture
def mark(judge, tmp_path):
    """Grades once. After that only the report is left, so nothing can be run again."""
    files = {
        "lab/Flawless_1_assignsubmission_file/double.py": BOTH,
        "lab/Halfway_2_assignsubmission_file/double.py": SMALL,
    }
    write_tree(tmp_path, PROBLEM | files | {"course.yaml": COURSE, "w.csv": WORKSHEET})
    assert (
        "missing for 2 students" in judge("grade", "lab", "--out", "r", "--roster", "w.csv", status=0).stdout
    )
    shutil.rmtree(tmp_path / "lab")
    shutil.rmtree(tmp_path / "problems")

    def apply(sheets):
        write_tree(tmp_path, {name: text for name, text in sheets.items() if text})
        write_tree(tmp_path, {"course.yaml": f"{COURSE}marks: [{', '.join(sheets)}]\n"})
        judge("report", "r", status=0)
        found = totals(tmp_path / "r")
        return found["1"], found["2"]

    return apply


def test_from_the_blank_sheet_to_the_exports(judge, mark, tmp_path):
    assert totals(tmp_path / "r") == {"3": "0", "1": "", "2": ""}
    blank = (tmp_path / "r/marks-blank.csv").read_text("utf-8-sig")
    first = blank.replace("1,style,,", '1,style,15.5,"<b>Tidy</b>.\r\n- Two lines"')
    assert mark({"a.csv": first}) == ("115.5", "")
    judge("export", "moodle", "w.csv", "--report", "r", status=1)
    second = "Marks, week 3\nAuthor;Item;Points;Comment\nhalfway;Style;7,5;\n2;double;;Same as Flawless's\n"
    assert mark({"a.csv": None, "b.csv": second.encode("utf-16")}) == ("115.5", "47.5")
    assert (rows(tmp_path / "r")["2"]["style"], rows(tmp_path / "r")["2"]["out of"]) == ("7.5", "120")
    assert stored(tmp_path / "r")["changes"][0]["causes"] == ["style: no mark -> 7.5"]
    assert "&lt;b&gt;Tidy&lt;/b&gt;.\n- Two lines" in (tmp_path / "r/students/Flawless.html").read_text()
    assert "Flawless" not in (tmp_path / "r/students/Halfway.html").read_text()
    assert "Same as Flawless" in (tmp_path / "r/pages/review.html").read_text()
    judge("export", "moodle", "w.csv", "--report", "r", "--comments", status=0)
    _, one, two, _ = table(tmp_path / "w-graded.csv")
    assert one[3] == "115.5"
    assert one[-1].endswith("style: 15.5/20<br>style: &lt;b&gt;Tidy&lt;/b&gt;.<br>- Two lines")
    assert "Flawless" not in two[-1]
    judge("export", "gradescope", "--report", "r", "--author", "1", "--out", "g.json", status=0)
    sent = json.loads((tmp_path / "g.json").read_text())
    assert sum(test["score"] for test in sent["tests"]) == sent["score"] == 115.5
    assert "Tidy</b>.\n- Two lines" in sent["output"]
    write_tree(tmp_path, {"b.csv": TOP + "2,style,8,\n"})
    assert "or its marks" in judge("export", "moodle", "w.csv", "--report", "r", status=1).stdout


def test_each_row_in_doubt_is_named_and_holds_its_total(mark, tmp_path):
    doubts = {
        "2,style,11,": "Halfway (2) gets 11 for style here, but 10 in a.csv:3",
        "2,style,21,": "21 is outside the 0 to 20 points",
        "2,style,-1,": "-1 is outside",
        "2,style,good,": "'good' is not a number",
        "2,style,n/a,": "'n/a' is not a number",
        "2,style,5/10,": "wrong maximum: style is out of 20",
        "2,style,10,5": "decimal comma",
        "2,style,10,fine, mostly": "more cells than the header",
        "2,stile,10,": "Did you mean 'style'",
        "Halfwy,style,10,": "matches no student. Did you mean Halfway",
    }
    for row, words in doubts.items():
        found = mark({"a.csv": TOP + "1,style,20/20,\n2,style,50%,\n", "b.csv": TOP + row})
        assert found == ("120", "50" if "no student" in words else ""), row
        (question,) = questions(tmp_path / "r")
        assert question.startswith("b.csv:2: ") and words in question
    assert mark({"a.csv": "author,item,points,name\n1,style,3,Halfway\n"}) == ("", "")


def test_a_workbook_with_a_page_for_each_assistant(mark, tmp_path):
    book = openpyxl.Workbook()
    wide, long = book.active, book.create_sheet("Tuesday")
    for row in (["Student", "Style", "Comments"], ["Flawless", 0.75, "One\nTwo"]):
        wide.append(row)
    wide["B2"].number_format = "0%"
    for row in (TOP.strip().split(","), [2.0, "style", 5], [2, "double", 90, "A slip"]):
        long.append(row)
    book.save(tmp_path / "m.xlsx")
    assert mark({"m.xlsx": None}) == ("115", "95")
    assert {"item": "", "text": "One\nTwo"} in [
        c for g in stored(tmp_path / "r")["grades"] for c in g["comments"]
    ]
    assert ">Overall<" in (tmp_path / "r/students/Flawless.html").read_text()
    long["C2"] = datetime.date(2026, 5, 7)
    book.save(tmp_path / "m.xlsx")
    assert mark({"m.xlsx": None}) == ("115", "")
    assert questions(tmp_path / "r")[0].startswith("m.xlsx [Tuesday]:2: the spreadsheet has turned")


def test_the_reports_own_blank_sheet_is_refused(judge, mark, tmp_path):
    write_tree(tmp_path, {"course.yaml": f"{COURSE}marks: r/marks-blank.csv\n"})
    assert "Move the file out" in judge("report", "r", status=2).stderr


# Each group's id is also that of a participant in another group.
TEAMS = {
    "lab/Team R amp; D_3_assignsubmission_file/double.py": BOTH,
    "lab/Team B 2_1_assignsubmission_file/double.py": SMALL,
    "lab/Team Gone_4_assignsubmission_file/double.py": BOTH + "#",
    "w.csv": HEADER.replace("Status,", "Status,Group,")
    + "".join(
        f"Participant {key},{name},Submitted for grading,{team},,100,Yes,-,-,\n"
        for key, name, team in (
            (1, "Uploader", "Team R & D"),
            (2, "Partner", "Team R & D"),
            (3, "Solo", "Team B_2"),
            (4, "Absentee", "Team Idle"),
        )
    ),
}


@pytest.mark.parametrize("roster", [(), ("--roster", "w.csv")])
def test_each_member_gets_the_teams_grade(judge, tmp_path, roster):
    write_tree(tmp_path, PROBLEM | TEAMS)
    judge("grade", "lab", *roster, status=0)
    assert not stored(tmp_path / "reports/lab")["flags"]
    said = judge("export", "moodle", "w.csv", "--comments", status=1).stdout
    assert "MISSING: Team Gone" in said
    filled = table(tmp_path / "w-graded.csv")[1:]
    assert [(row[4], bool(row[-1])) for row in filled] == [
        ("100", True),
        ("100", True),
        ("40", True),
        ("", False),
    ]
    done = judge("export", "moodle-feedback", status=1 if roster else 2)
    if roster:
        with zipfile.ZipFile(tmp_path / "lab-moodle-feedback.zip") as archive:
            pages = {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}
        assert sorted(pages) == ["1", "2", "3"]
        assert "Solo" in pages["3"] and "Team B 2" in pages["3"]
    else:
        assert "seems to be by groups" in done.stderr


def test_marks_and_overrides_name_a_team_or_a_member(judge, tmp_path):
    course = (
        f"{COURSE}roster: w.csv\nmarks: m.csv\noverrides:\n- {{author: Partner, add: -30, reason: away}}\n"
    )
    marks = TOP + "Team R amp; D,style,10,Uploader did most\nSolo,style,5,\n"
    write_tree(tmp_path, PROBLEM | TEAMS | {"course.yaml": course, "m.csv": marks})
    judge("grade", "lab", "--out", "r", status=0)
    assert totals(tmp_path / "r") == {"1": "110", "2": "80", "3": "45", "4": "0", "group-4": ""}
    assert "Uploader did most" in (tmp_path / "r/students/Partner.html").read_text()
    write_tree(tmp_path, {"m.csv": TOP + "3,style,1,\n"})
    said = judge("report", "r", status=0).stdout.partition("Needs your decision:")[2]
    assert "'3' could be Solo (3) or the team Team R amp; D. Write the name instead" in said
    write_tree(tmp_path, {"m.csv": "author,points,name\n3,1,Solo\n"})
    judge("report", "r", status=0)
    assert totals(tmp_path / "r")["3"] == "41" and not questions(tmp_path / "r")


def test_a_comment_that_names_another_team_is_withheld(judge, tmp_path):
    marks = TOP + "Partner,,,Same as team B-2\nSolo,,,Bravo Team B 2\n"
    placed = {path: text for path, text in TEAMS.items() if "Gone" not in path}
    write_tree(tmp_path, PROBLEM | placed | {"course.yaml": "roster: w.csv\nmarks: m.csv\n", "m.csv": marks})
    judge("grade", "lab", "--out", "r", status=0)
    assert "Same as" not in (tmp_path / "r/students/Partner.html").read_text()
    assert "Bravo" in (tmp_path / "r/students/Solo.html").read_text()


def test_no_column_of_marks_is_dropped_in_silence(judge, mark, tmp_path):
    assert mark({"a.csv": "author,exercise,points\n2,double,15\n2,style,0\n"}) == ("", "15")
    assert mark({"a.csv": "author,style,double,out of\n2,5,90,20\n"}) == ("", "45")
    assert "the numbers under 'double' were not read" in judge("report", "r", status=0).stdout
    for header in ("author,style,Style", "author,grade,points"):
        write_tree(tmp_path, {"a.csv": header + "\n2,5,9\n"})
        assert "a.csv:1: only one of the columns" in judge("report", "r", status=2).stderr
