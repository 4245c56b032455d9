"""The pages lead with the cause of a failure, and a student learns it without learning a hidden test."""

import json
from dataclasses import fields, replace

import pytest

from judge import gradebook, report
from judge.model.job import Difference, Verdict
from judge.model.results import Counterexample, Finding
from judge.report.explanation import from_verdicts, groups
from judge.report.pages import Renderer
from judge.report.widgets import backticks, marked_difference
from tests.report.samples import problem, results_of, submission, with_last_test
from tests.report.test_browser import MARKUP, contrast, open_all, planted
from tests.support import write_tree

PHONE = {"viewport": {"width": 360, "height": 700}}
SUM, OTHER = problem("sum"), problem("other")
LOOP = """\
#include <stdio.h>
int main(void) {
    int v[2], total;
    scanf("%d %d", v, v + 1);
    for (int i = 0; i <= 2; i++)
        total += v[i];
    printf("%d\\n", total);
    return 0;
}
"""
PAST_THE_END = Finding(
    "out-of-bounds", "It reads past the end of the array `v`.", "sum.c", 6, "main/4", "index 2 of quoted-run"
)
UNSET = Finding("uninitialised", "It uses `total` before it has a value.", "sum.c", 3, "", "quoted-compiler")
SMALL = Counterexample("40 2\n", "42\n", "4711\n", message="line 1: expected 42")
CRASHES = submission("student", SUM, "RE RE", LOOP, findings=(PAST_THE_END, UNSET), counterexample=SMALL)


def class_of(work=CRASHES, info=SUM, **more):
    return results_of([work, submission("student", OTHER, "WA TLE TLE")], [info, OTHER], **more)


def student_page(results):
    return dict(Renderer(results).student_pages())["student"].partition("<main")[2]


@pytest.mark.parametrize(
    ("verdicts", "sentence"),
    [
        ("", "It passes every test."),
        ("SKIP", "It passes 4 of 5 tests; 1 was skipped."),
        ("WA WA WA WA WA", "It gives a wrong answer on every test."),
        ("RE SKIP SKIP", "It ends with an error on 1 of 5 tests; 2 were skipped."),
        ("WA TLE TLE", "It runs out of time on 2 and gives a wrong answer on 1 of 5 tests."),
        (
            "MLE OLE PA",
            "It runs out of memory on 1, prints too much on 1 and is only partly right on 1 of 5 tests.",
        ),
        ("CE", "It does not compile with 1 of 5 tests."),
        ("JE", "The judge could not finish grading it."),
    ],
)
def test_verdicts_alone_make_a_sentence(verdicts, sentence):
    assert from_verdicts(submission("student", SUM, verdicts)) == sentence


def test_only_tests_that_tell_something_new_are_shown():
    work = submission("student", problem("sum", 6), "WA WA WA TLE SKIP")
    messages = {"main/2": "expected '3', found '4'", "main/3": "expected 'x', found '-1.5'"}
    tests = tuple(replace(test, message=messages.get(test.name, test.message)) for test in work.tests)
    sample, main = groups(replace(work, tests=tests))
    assert sample.shown == []
    assert [test.name for test in main.shown] == ["main/2", "main/4", "main/5"]
    assert main.about_folded == "3 more tests: 1 failed as above, 1 passed, 1 skipped"


@pytest.mark.parametrize("name", ["students/student.html", "pages/author-student.html"])
def test_the_first_screen_of_a_phone_gives_each_cause_and_the_line(tmp_path, visit, name):
    report.write(class_of(), tmp_path, {})
    page = visit(tmp_path / name, **PHONE)
    assert page.locator(".overview .sentence").all_inner_texts() == [
        "It reads past the end of the array v.",
        "It runs out of time on 2 and gives a wrong answer on 1 of 5 tests.",
    ]
    assert page.locator(".overview .about a").all_inner_texts() == ["Sum sum", "Other other"]
    assert page.locator(".overview .snippet > span").count() == 5
    assert page.inner_text(".overview mark").strip() == "total += v[i];"
    box = page.locator(".overview").bounding_box()
    assert box["y"] + box["height"] < 700
    assert page.locator(".counterexample pre").all_inner_texts() == ["40 2\n", "42\n", "4711\n"]
    assert page.locator(".source mark:visible").count() == 2
    assert page.locator(".tests .badge:visible").all_inner_texts() == ["RE", "WA", "TLE"]
    page.get_by_role("link", name="sum.c, line 3").click()
    assert page.inner_text(".source :target").strip() == "int v[2], total;"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_marked_line_is_legible(tmp_path, visit, scheme):
    report.write(class_of(), tmp_path, {})
    assert contrast(visit(tmp_path / "students/student.html", color_scheme=scheme)) >= 4.5


def test_problems_with_no_program_share_one_line(tmp_path, visit):
    report.write(results_of([CRASHES], [OTHER, SUM, problem("third")]), tmp_path, {})
    for name in ("students/student.html", "pages/author-student.html"):
        page = visit(tmp_path / name)
        assert page.locator(".about > :first-child").all_inner_texts() == [
            "Sum sum",
            "Other other, Third third",
        ]
        assert page.locator("section h2").all_inner_texts() == ["Sum sum"]


def test_without_a_finding_the_lead_quotes_a_message_that_the_reader_may_see():
    assert "Test sample/1: ended as WA" in student_page(class_of(submission("student", SUM, "WA " * 5)))
    assert "ended as" not in student_page(class_of(submission("student", SUM, "WA")))


def test_a_counterexample_is_shown_whole_and_its_difference_is_marked():
    difference = Difference(9, ("…", "42", "\n"), ("…", "4711", "\n"))
    long = replace(SMALL, answer="first\n42\n", output="first\n4711\n", difference=difference)
    page = student_page(class_of(replace(CRASHES, counterexample=long)))
    assert "first\n4711" in page
    assert "<mark>4711</mark>" in page


def test_a_page_of_one_problem_says_it_once():
    page = student_page(results_of([submission("student", SUM, "WA")], [SUM]))
    assert page.count("It gives a wrong answer on 1 of 5 tests.") == 1


@pytest.mark.parametrize("place", [{"file": "", "line": 0}, {"line": 0}, {"line": 99}, {"file": "gone.c"}])
def test_a_finding_with_no_line_to_show_is_a_sentence_alone(place):
    page = student_page(class_of(replace(CRASHES, findings=(replace(PAST_THE_END, **place),))))
    assert "past the end of the array <code>v</code>." in page
    assert "class=marked" not in page
    assert "/file-" not in page


def test_markup_stays_text_and_only_code_scrolls_sideways(tmp_path, visit):
    twin = replace(CRASHES, author="twin", author_id="twin")
    wrong = [submission(author, SUM, "WA") for author in ("same", "alike")]
    many = problem("many", 40)
    results = results_of([CRASHES, twin, *wrong, submission("twin", many, "WA")], [SUM, many])
    report.write(planted(results), tmp_path, {})
    page = visit(tmp_path / "index.html", bypass_csp=True, **PHONE)
    for pattern in ("students/*", "pages/author-*", "pages/problem-*", "pages/setup.html"):
        for path in tmp_path.glob(pattern):
            page.goto(path.as_uri())
            open_all(page)
            assert MARKUP in page.inner_text("body")
            assert page.locator(".planted").count() == 0
            assert (
                page.evaluate("""[...document.querySelectorAll('html, main :not(pre)')]
                    .filter((each) => each.matches('html') || getComputedStyle(each).overflowX == 'auto')
                    .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className)""")
                == []
            ), path


def test_backticks_mark_code_and_nothing_else():
    assert backticks("`a<b>` & <i> `") == "<code>a&lt;b&gt;</code> &amp; &lt;i&gt; `"


@pytest.mark.parametrize(
    ("actual", "expected", "reads"),
    [
        (("7", "", "\n"), ("7\n", "8", "\n"), "7\n(nothing)"),
        (("7", "", "\n"), ("7 ", "8", "\n"), "7 (nothing)\n"),
        (("7", "", "8"), ("7", " ", "8"), "7 (nothing) 8"),
        (("", "", ""), ("", "8", "\n"), "(nothing)"),
    ],
)
def test_a_gap_does_not_run_into_its_neighbours(actual, expected, reads):
    marked = str(marked_difference(actual, expected))
    assert marked.replace('<mark class="gap">', "").replace("</mark>", "") == reads


def test_a_missing_line_is_copied_as_a_line(tmp_path, visit):
    gap = Difference(1, ("7\n", "8", "\n"), ("7", "", "\n"))
    work = with_last_test(submission("student", SUM, "WA"), difference=gap)
    report.write(results_of([work], [SUM]), tmp_path, {})
    assert visit(tmp_path / "pages/author-student.html").text_content(".actual pre") == "7\n(nothing)"


def test_every_field_of_a_counterexample_is_known_to_be_public():
    public = {"input", "answer", "output", "verdict", "message", "difference", "validated"}
    assert {field.name for field in fields(Counterexample)} == public


@pytest.mark.parametrize(
    ("course", "seen"),
    [
        ({}, ["#5", "quoted-compiler"]),
        ({"show_test_names": True}, ["main/4", "quoted-compiler"]),
        ({"open_tests": ("sum/main/4",)}, ["main/4", "quoted-run", "quoted-compiler"]),
    ],
)
def test_a_finding_names_and_quotes_only_what_the_student_may_see(course, seen):
    page = student_page(results_of([CRASHES], [SUM], **course))
    assert f"seen on test {seen[0]}" in page
    assert [each for each in ("#5", "main/4", "quoted-run", "quoted-compiler") if each in page] == seen
    assert ("ended as RE" in page) == ("open_tests" in course)


def test_no_original_message_is_shown_while_a_unit_test_is_hidden():
    info = replace(SUM, tests=tuple(replace(test, framework="pytest") for test in SUM.tests))
    page = student_page(class_of(info=info, open_tests=("sum/main/4",)))
    assert "past the end" in page
    assert "quoted-" not in page


def test_a_judge_error_hides_findings_and_the_counterexample():
    page = student_page(class_of(replace(CRASHES, verdict=Verdict.JE, score=None)))
    assert [each for each in ("past the end", "quoted-", "4711", "class=marked") if each in page] == []


@pytest.mark.parametrize(("setting", "name"), [("false", "#5"), ("true", "main/4")])
def test_the_course_file_names_hidden_tests_on_the_page_and_in_gradescope(tmp_path, judge, setting, name):
    out = tmp_path / "report"
    report.write(gradebook.apply(results_of([CRASHES], [SUM]), gradebook.Course()), out, {})
    write_tree(tmp_path, {"course.yaml": f"show_test_names: {setting}\n"})
    judge("report", out, "--course", "course.yaml", status=0)
    assert f">{name}</th>" in (out / "students/student.html").read_text("utf-8")
    assert ("only the name," in (out / "pages/setup.html").read_text("utf-8")) == (setting == "true")
    judge("export", "gradescope", "--report", out, "--out", "sent.json", status=0)
    sent = (tmp_path / "sent.json").read_text("utf-8")
    assert json.loads(sent)["output"].splitlines()[2:] == [
        "sum: It reads past the end of the array `v`.",
        *("sum.c, line 6:", "    total += v[i];", f"Seen on test {name}.", ""),
        "sum: a small input that it fails (WA: line 1: expected 42)",
        *("Input:", "    40 2", "Expected:", "    42", "Actual:", "    4711"),
    ]
    assert f"{name}: RE" in sent
    assert ("main/4" in sent) == (setting == "true")
    assert "quoted-run" not in sent
    assert "ended as" not in sent
