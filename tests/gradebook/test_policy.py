import re
import subprocess
import sys
from fractions import Fraction

import pytest

from judge.base.errors import UserError
from judge.gradebook import load_course, scores_csv
from judge.gradebook.course import Amount
from judge.model.submission import Author, Notice
from tests.gradebook.samples import DATA, graded

NAMESAKES = [Author("7", "Name Sake (7)", "moodle"), Author("8", "Name Sake (8)", "moodle")]


@pytest.fixture
def course(tmp_path):
    def load(text):
        (tmp_path / "course.yaml").write_text(text)
        return load_course(tmp_path / "course.yaml")

    return load


def totals(results):
    return {grade.author_id: grade.exact_total for grade in results.grades}


def test_a_course_file_with_every_key_still_loads():
    loaded = load_course(DATA / "course-every-key.yaml")
    assert (loaded.title, loaded.roster, loaded.problems) == (
        "Εργασία 1",
        DATA / "roster.csv",
        ("double", "square"),
    )
    assert loaded.weights == {"double": Fraction(15, 2), "square": Fraction(5, 2)}
    assert loaded.late_penalty == Amount(Fraction(20), percent=True)
    assert [(each.author, each.problem, each.score, each.add, each.late) for each in loaded.overrides] == [
        ("101", "double", Amount(Fraction(90)), None, None),
        ("Ελληνικό Όνομα", "square", None, Amount(Fraction(-10), percent=True), None),
        ("103", "", None, None, False),
        ("104", "", Amount(Fraction(6)), None, None),
    ]
    assert loaded.open_tests == ("double/small/*",)
    assert loaded.choices == {"*/notes.py": "ignore", "*/first.py": "double"}


def test_without_a_course_file_no_heavy_library_loads(tmp_path):
    code = (
        "import sys; from judge.gradebook import load_course; load_course(None); "
        "print(sorted({'pydantic', 'yaml', 'openpyxl'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "[]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wieghts: {a: 1}", ":1: unknown key 'wieghts'. Did you mean 'weights'?"),
        ("title: x\nlate_penalty: 10", ":2: late_penalty: '10' needs a unit"),
        ("late_penalty: 120%", "The most is 100%"),
        ("weights:\n  a: 1,500", ":2: weights.a: the comma in '1,500'"),
        ("weights:\n  a: -1", "is negative"),
        ("weights: {a: 0}", "every weight is 0"),
        ("weights: {a: 30%, b: 7}", "mix points and percentages"),
        ("files:\n  */notes.py: ignore", "starts with * in quotes"),
        ("roster: nowhere.csv", ":1: there is no file"),
        ("overrides:\n  - author: a\n    score: 5", ":2: 'overrides.0.reason' is missing"),
        ("overrides:\n  - {author: a, score: 5, reason: ' '}", "reason: is empty"),
        ("overrides:\n  - {author: a, reason: r}", "exactly one of"),
        ("overrides:\n  - {author: a, reason: r, score: 8/10}", "a division or a mark out of 10"),
        ("overrides:\n  - author: a\n    reason: r\n    score:\n", ":4: overrides.0.score: nothing is not"),
    ],
)
def test_a_mistake_names_its_line_and_mend(course, text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        course(text)


def test_thirds_add_up_exactly(course):
    thirds = {"thirds": {"a": "100/3", "b": "200/3", "c": "100/3"}}
    results = graded(thirds, course("weights: {a: 0.3, b: 0.6, c: 1.5}"))
    assert totals(results) == {"thirds": "1"}
    assert results.grades[0].max_total == 2.4


def test_a_problem_that_the_weights_do_not_name_does_not_count_and_says_so(course):
    results = graded({"one": {"a": 50, "b": None}}, course("weights: {a: 10}"))
    assert totals(results) == {"one": "5"}
    assert "the total leaves out b" in results.notices[0].message


@pytest.mark.parametrize(("penalty", "late", "low"), [("25%", "60", "3"), ("5 points", "75", "0")])
def test_late_penalties_and_their_waivers(course, penalty, late, low):
    policy = course(
        f"late_penalty: {penalty}\noverrides:\n"
        "- {author: excused, late: no, reason: ill}\n- {author: by-email, late: yes, reason: a day late}"
    )
    scores = {name: {"a": 80} for name in ("on-time", "late", "excused", "by-email")} | {"low": {"a": 4}}
    results = graded(scores, policy, late={"late", "excused", "low"})
    assert totals(results) == {"on-time": "80", "late": late, "excused": "80", "by-email": late, "low": low}
    assert results.grades[1].problems[0].raw == results.submissions[1].score == 80


def test_one_stray_file_that_lowers_every_total_is_a_notice(course):
    scores = {name: {"a": 100} for name in "xyz"} | {"stray": {"a": 100, "b": 0}}
    assert "b counts in every total, but only 1 of 4 handed it in" in graded(scores).notices[0].message
    assert not graded(scores, course("weights: {a: 1, b: 1}")).notices
    assert "1 of 2 handed it in" in graded({"x": {"a": 100}, "stray": scores["stray"]}).notices[0].message


def test_a_totals_override_is_not_applied_to_a_part_of_it(course):
    policy = course("weights: {a: 10, b: 10}\noverrides:\n- {author: one, score: 8, reason: r}")
    results = graded({"one": {"a": 50}}, policy)
    assert totals(results) == {"one": "5"}
    assert "covers only some of the problems" in results.notices[0].message


def test_a_penalty_that_the_download_cannot_trigger_is_a_notice(course):
    assert (
        "does not say who was late"
        in graded({"one": {"a": 1}}, course("late_penalty: 5%")).notices[0].message
    )


def test_a_set_score_escapes_the_penalty_and_additions_stay_in_range(course):
    policy = course(
        "late_penalty: 50%\noverrides:\n"
        "- {author: set, problem: a, add: 5, reason: style}\n"
        "- {author: set, problem: a, score: 70%, reason: regraded}\n"
        "- {author: over, problem: a, add: 30, reason: bonus}\n"
        "- {author: under, add: -30, reason: copied}"
    )
    results = graded({"set": {"a": 10}, "over": {"a": 90}, "under": {"a": 20}}, policy, late={"set"})
    assert totals(results) == {"set": "75", "over": "100", "under": "0"}
    assert results.grades[0].problems[0].reasons == ("set to 70: regraded", "5 points added: style")


def test_what_is_open_is_pending_until_an_override_settles_it(course):
    scores = {"error": {"a": None, "b": 100}, "known": {"a": 10, "b": 100}, "unknown": {"b": 100}}
    notices = [Notice("x", "which?", "unsettled", "known", "a"), Notice("y", "what?", "unsettled", "unknown")]
    results = graded(scores, notices=notices)
    assert set(totals(results).values()) == {None}
    assert {tuple(line.final for line in grade.problems) for grade in results.grades} == {(None, 100)}
    assert scores_csv(results).decode("utf-8-sig").splitlines()[1].startswith("error,error,,100,,200,,100,")

    settled = course(
        "overrides:\n- {author: error, add: 5, problem: a, reason: settles nothing}\n"
        "- {author: known, problem: a, score: 50, reason: r}\n- {author: unknown, score: 120, reason: r}"
    )
    assert totals(graded(scores, settled, notices=notices)) == {
        "error": None,
        "known": "150",
        "unknown": "120",
    }


def test_an_override_for_nobody_is_an_open_question(course):
    results = graded(
        {"full-marks": {"a": 1}}, course("\noverrides:\n- {author: ful-marks, score: 5, reason: r}")
    )
    [notice] = results.notices
    assert (notice.kind, notice.path[-2:]) == ("unsettled", ":3")
    assert "Did you mean full-marks?" in notice.message


@pytest.mark.parametrize(
    ("author", "expected"),
    [("sake name", [None, None]), ("8", ["1", "5"]), ("Name Sake (7)", ["5", "2"])],
)
def test_an_override_for_a_namesake_needs_the_id(course, author, expected):
    policy = course(f"overrides:\n- {{author: {author}, score: 5, reason: r}}")
    assert (
        list(totals(graded({"7": {"a": 1}, "8": {"a": 2}}, policy, authors=NAMESAKES)).values()) == expected
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("- {author: one, problem: a, score: 101, reason: r}", ":2: 101 points is more than the 100"),
        (
            "- {author: one, score: 0, reason: r}\n- {author: ONE, score: 2, reason: r}",
            ":3: .*:2 already sets",
        ),
    ],
)
def test_impossible_overrides_are_refused(course, overrides, message):
    with pytest.raises(UserError, match=message):
        graded({"one": {"a": 1}}, course(f"overrides:\n{overrides}"))


def test_scores_csv_opens_in_excel_and_holds_no_formula():
    data = scores_csv(graded({"=1+1": {"a": "99999/1000"}, "Ελληνικό Όνομα": {"a": "200/3"}}))
    assert data.decode() == (
        "\ufeffauthor,id,a,total,out of,a raw,notes\r\n"
        "'=1+1,'=1+1,99.99,99.99,100,99.99,\r\n"
        "Ελληνικό Όνομα,Ελληνικό Όνομα,66.67,66.67,100,66.67,\r\n"
    )
