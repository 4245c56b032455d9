"""Several attempts at one problem, from the folder to the pages and the exports."""

import json

import pytest

from tests.gradebook.samples import stored
from tests.gradebook.week import BOTH, LARGE, PROBLEM, SMALL, rows, totals
from tests.support import write_tree

pytestmark = pytest.mark.slow

CLASS = {
    "class/in-files/double_1.py": LARGE,
    "class/in-files/double_2.py": SMALL,
    "class/in-folders/1/double.py": BOTH,
    "class/in-folders/2/double.py": LARGE + "#",
    "class/in-folders/10/double.py": SMALL + "#",
    "class/once/double.py": LARGE + "##",
}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("last", ("40", "40", "60")), ("best", ("60", "100", "60")), ("Best per group", ("100", "100", "60"))],
)
def test_each_rule(judge, tmp_path, rule, expected):
    write_tree(tmp_path, PROBLEM | CLASS | {"course.yaml": f"attempts: {rule}\n"})
    judge("grade", "class", "--out", "r", status=0)
    assert tuple(totals(tmp_path / "r").values()) == expected
    results = stored(tmp_path / "r")
    assert [each["attempt"] for each in results["submissions"]] == [1, 2, 1, 2, 3, 0]
    assert not results["notices"] and not results["flags"]


def test_with_no_rule_the_question_suggests_one(judge, tmp_path):
    write_tree(tmp_path, PROBLEM | CLASS)
    assert "`attempts: last`" in judge("grade", "class", "--out", "r", status=0).stdout
    assert totals(tmp_path / "r") == {"in-files": "", "in-folders": "", "once": "60"}


def test_groups_from_two_attempts_reach_every_output(judge, tmp_path):
    write_tree(tmp_path, PROBLEM | CLASS | {"course.yaml": "attempts: best-per-group\n"})
    assert "double: attempts 1 and 2 of 2" in judge("grade", "class", "--out", "r", status=0).stdout
    row = rows(tmp_path / "r")["in-files"]
    assert list(row)[-3:] == ["notes", "double/small", "double/large"]
    assert (row["double raw"], row["double/small"], row["double/large"]) == ("100", "40", "60")
    for page in ("pages/author-in-files.html", "students/in-files.html"):
        text = (tmp_path / "r" / page).read_text()
        assert text.count('class="counted"') == text.count("✓ yes") == 2
        assert "Attempt 1<" in text and "Attempt 2<" in text
        assert "<th>Counts</th><th>small" in text  # a phone shows only the first columns
        assert ("31415926" in text) == page.startswith("pages")
    judge("export", "gradescope", "--report", "r", "--author", "in-files", "--out", "g.json", status=0)
    sent = json.loads((tmp_path / "g.json").read_text())
    parts = [(test["score"], test["output"].split("\n")[0]) for test in sent["tests"]]
    assert (sent["score"], parts) == (100, [(40, "Attempt 2 of 2"), (60, "Attempt 1 of 2")])


def test_a_new_attempt_is_named_as_the_cause_and_an_earlier_one_is_reviewed(judge, tmp_path):
    files = {"class/one/double_1.py": "print 2 * input()\n", "class/one/double_2.py": SMALL}
    write_tree(tmp_path, PROBLEM | files | {"course.yaml": "attempts: best\n"})
    judge("grade", "class", "--out", "r", status=0)
    (flag,) = stored(tmp_path / "r")["flags"]
    assert (flag["kind"], flag["attempt"], flag["would_score"]) == ("python-2", 1, 100)
    assert stored(tmp_path / "r")["suggestions"]["overrides"][0]["grade"] == 100
    write_tree(tmp_path, {"class/one/double_3.py": BOTH, "class/one/double_4.py": BOTH})
    said = judge("grade", "class", "--out", "r", status=0).stdout
    assert "40 -> 100 (a new attempt: one/double_3.py" in said
    assert not stored(tmp_path / "r")["flags"]


@pytest.mark.parametrize(("other", "total"), [(SMALL, ""), (BOTH, "100")])
def test_an_attempt_that_cannot_be_judged_holds_the_grade_unless_another_is_full(
    judge, tmp_path, other, total
):
    broken = "absent:\n  extensions: [.abs]\n  tool: no-such-tool\n  run: '{tool} {entry}'\n"
    files = {"class/one/double_1.abs": "1", "class/one/double_2.py": other, "problems/languages.yaml": broken}
    write_tree(tmp_path, PROBLEM | files | {"course.yaml": "attempts: best\n"})
    judge("grade", "class", "--out", "r", status=1)
    assert totals(tmp_path / "r") == {"one": total}


def test_many_attempts_with_no_rule_are_listed_briefly_and_count_as_handed_in(judge, tmp_path):
    files = {f"class/{who}/double_{n}.py": BOTH + "#" * n for who in ("one", "two") for n in range(1, 8)}
    write_tree(tmp_path, PROBLEM | files | {"class/three/double.py": BOTH, "class/four/triple.py": BOTH})
    write_tree(tmp_path, {path.replace("double", "triple"): text for path, text in PROBLEM.items()})
    said = judge("grade", "class", "--out", "r", status=0).stdout
    assert "double counts in every total" not in said
    assert said.count("7 files could be the solution of double") == 3
    assert "… and 11 more like these" in said
