from fractions import Fraction

import pytest

from judge.gradebook import Course, changes
from tests.gradebook.samples import FULL, HALF, PROBLEMS, graded, stored
from tests.support import write_tree

pytestmark = pytest.mark.slow

TESTS = "problems/double/tests"
OVERRIDE = "overrides:\n- {author: half, problem: double, score: 90, reason: on appeal}\n"


@pytest.fixture
def regrade(judge, tmp_path):
    write_tree(tmp_path, PROBLEMS | {"class/full/double.py": FULL, "class/half/double.py": HALF})

    def run(files, *options):
        """What moved, by author and problem."""
        write_tree(tmp_path, files)
        judge("grade", "class", *options, status=0)
        changes = stored(tmp_path / "reports/class")["changes"]
        return {(each["author_id"], each["problem"]): (each["after"], each["causes"]) for each in changes}

    return run


def test_each_cause_of_a_moved_grade_is_named(regrade, tmp_path):
    half = ("half", "double")
    assert regrade({}) == {}
    assert regrade({f"{TESTS}/4.in": "50\n", f"{TESTS}/4.ans": "100\n"}) == {half: (50, ["new test 4: WA"])}
    assert regrade({f"{TESTS}/4.in": "5\n", f"{TESTS}/4.ans": "10\n"}) == {
        half: (75, ["changed test 4: WA -> AC"])
    }
    for end in ("in", "ans"):
        (tmp_path / f"{TESTS}/3.{end}").unlink()
    assert regrade({}) == {half: (100, ["removed test 3: was WA"])}
    assert regrade({"class/half/double.py": "print(4)\n"})[half][1][0] == "the source changed"
    assert regrade({"course.yaml": OVERRIDE}) == {half: (90, ["set to 90: on appeal"])}
    kept, causes = regrade({"class/half/double.py": FULL})[half]
    assert (kept, causes[0]) == (
        90,
        "raw score 33.33 -> 100, but your rules in course.yaml keep the grade the same",
    )
    assert regrade({"course.yaml": OVERRIDE + "weights: {double: 10}"}) == {
        ("full", ""): (10, ["weight of double: 100 -> 10"]),
        ("half", ""): (9, ["weight of double: 100 -> 10"]),
    }
    assert regrade({"class/newcomer/double.py": FULL}) == {
        ("newcomer", ""): (10, ["new among the submissions"])
    }


def test_limits_and_points_are_causes(regrade):
    regrade({"class/full/double.py": 'held = b"x" * (60 << 20)\n' + FULL})
    moved = regrade({"problems/double/problem.yaml": "time_limit: 5 s\nmemory_limit: 40 MB\npoints: 30\n"})
    assert moved["half", "double"] == (
        20,
        ["points of the problem: 100 -> 30", "memory limit: 128 MB -> 40 MB"],
    )
    assert moved["full", "double"][1][0] == "memory limit: 128 MB -> 40 MB"
    assert "test 1: AC -> MLE" in moved["full", "double"][1]


def test_the_real_cause_comes_first(regrade):
    half = ("half", "double")
    regrade({})
    slower = {"problems/double/problem.yaml": "time_limit: 7 s\nmemory_limit: 128 MB\n"}
    commented = {"class/half/double.py": f"# a remark\n{HALF}"}
    causes = regrade(slower | commented | {f"{TESTS}/3.in": "5\n", f"{TESTS}/3.ans": "10\n"})[half][1]
    assert causes[0] == "changed test 3: WA -> AC"
    assert causes[-1] == "time limit: 5 s -> 7 s"
    rejects = {"problems/double/checker.py": "def check(input, output, answer):\n    return False\n"}
    assert regrade(rejects)[half][1][:2] == ["the checker changed", "test 1: AC -> WA"]
    accepts = {name: text.replace("False", "True") for name, text in rejects.items()}
    assert regrade(accepts | {"course.yaml": OVERRIDE})[half][1][0] == "set to 90: on appeal"
    assert regrade({"course.yaml": OVERRIDE.replace("90", "80")})[half][1][0] == "set to 80: on appeal"


def test_overrides_survive_a_regrade_without_the_flag_and_never_vanish_unasked(regrade, judge, tmp_path):
    def totals():
        return {grade["author_id"]: grade["total"] for grade in stored(tmp_path / "reports/class")["grades"]}

    files = {"policy/lab.yaml": OVERRIDE, "list.csv": "username\nfull\nhalf\nabsent\n"}
    regrade(files, "--course", "policy/lab.yaml", "--roster", "list.csv")
    assert "policy/lab.yaml" in judge("grade", "class", status=0).stdout
    assert totals() == {"absent": 0, "full": 100, "half": 90}

    (tmp_path / "policy/lab.yaml").unlink()
    assert "--no-course" in judge("grade", "class", status=2).stderr
    assert totals()["half"] == 90
    assert regrade({}, "--no-course")["half", "double"][1] == ["no longer set to 90: on appeal"]


def test_new_weights_move_neither_a_zero_nor_a_pending_total():
    scores = {"half": {"a": 50}, "zero": {"a": 0}, "pending": {"a": None}}
    moved = changes(graded(scores), graded(scores, Course(weights={"a": Fraction(6)})))
    assert [(change.author_id, change.before, change.after) for change in moved] == [("half", 50, 3)]
