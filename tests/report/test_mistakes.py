"""Who is grouped with whom under "Common mistakes"."""

from dataclasses import replace

import pytest

from judge import report
from judge.model.job import Verdict
from judge.model.results import Finding
from judge.report.mistakes import find_mistakes
from judge.report.scoreboard import Scoreboard
from tests.report.samples import problem, results_of, submission, with_last_test

SUM = problem("sum")


def finds(author, code, message, line=5):
    return submission(author, SUM, "RE", findings=(Finding(code, message, "sum.c", line),))


def prints(author, digest, verdicts="WA"):
    return with_last_test(submission(author, SUM, verdicts), output_digest=digest)


def mistakes_of(*work):
    return find_mistakes(Scoreboard(results_of(work, [SUM])).columns[0])


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        (finds("a", "out-of-bounds", "`v`"), finds("b", "out-of-bounds", "`w`"), True),
        (finds("a", "out-of-bounds", "same"), finds("b", "uninitialised", "same"), False),
        (finds("a", "exception", "KeyError"), finds("b", "exception", "KeyError"), True),
        (finds("a", "exception", "KeyError"), finds("b", "exception", "IndexError"), False),
        (finds("a", "compile-error", "`;`"), finds("b", "compile-error", "`x`"), False),
        (prints("a", "1"), prints("b", "1"), True),
        (prints("a", "1"), prints("b", "2"), False),
        (prints("a", "1"), prints("b", "1", "WA WA"), False),
        (prints("a", "1", "TLE"), prints("b", "2", "TLE"), True),
        (prints("a", None), with_last_test(prints("b", None), output="5\n"), False),
        (prints("a", "1"), with_last_test(prints("b", "1"), message="returned 5"), False),
    ],
)
def test_two_programs_are_one_group_if_they_fail_alike(one, other, are_alike):
    found = mistakes_of(one, other)
    assert (len(found.common), len(found.single)) == ((1, 0) if are_alike else (0, 2))


def test_right_programs_and_judge_errors_are_in_no_group():
    assert mistakes_of(submission("right", SUM), submission("pending", SUM, "WA JE")).authors == 0


def test_the_example_has_a_line_and_the_most_usual_message():
    (group,) = mistakes_of(
        finds("a", "out-of-bounds", "rare"),
        finds("b", "out-of-bounds", "usual", line=0),
        finds("c", "out-of-bounds", "usual"),
    ).common
    assert group.author.author.id == "c"


def test_the_page_shows_the_largest_group_first_with_an_example_and_links(tmp_path, visit):
    refused = submission("no-semicolon", SUM, verdict=Verdict.CE, score=0, tests=(), compiler_output="oops")
    work = [
        *(finds(f"crash-{n}", "out-of-bounds", "It reads past the end of `v`.") for n in range(3)),
        *(prints(f"off-by-one-{n}", "1") for n in range(10)),
        *(refused, replace(refused, author="no-brace", author_id="no-brace")),
        submission("slow", SUM, "TLE"),
    ]
    report.write(results_of(work, [SUM]), tmp_path, {})
    page = visit(tmp_path / "pages/problem-sum.html")
    assert page.locator(".mistakes .size").all_inner_texts() == ["10 students", "3 students", "2 students"]
    outputs, crash, compile_error = page.locator(".mistakes > li").all()
    assert outputs.locator("pre").all_inner_texts() == ["1 2\n", "3\n", "4\n"]
    assert outputs.locator("mark").all_inner_texts() == ["3", "4"]
    assert outputs.locator(".authors a").count() == 10
    assert crash.locator("mark").inner_text().strip() == 'return puts("3") < 0;'
    assert compile_error.locator("pre").inner_text() == "oops"
    assert (
        page.text_content(".single") == "slow: It runs out of time on 1 of 5 tests. Test main/4: ended as TLE"
    )
    with page.expect_navigation():
        crash.get_by_role("link", name="sum.c, line 5").click()
    assert page.inner_text("h1") == "crash-0"
    assert "return puts" in page.inner_text(":target")


def test_a_problem_that_nobody_failed_has_no_such_section(tmp_path):
    report.write(results_of([submission("right", SUM)], [SUM]), tmp_path, {})
    assert "Common mistakes" not in (tmp_path / "pages/problem-sum.html").read_text("utf-8")
