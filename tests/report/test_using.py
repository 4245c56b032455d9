"""Finding one's way in a report: search, sort, keys, and the layout with ten problems."""

import base64
import shutil
import subprocess
from dataclasses import replace

import pytest

from judge import gradebook, report
from judge.model.results import Flag
from judge.model.submission import Author
from judge.report.mathematics import formula
from tests.report import firefox
from tests.report.samples import problem, results_of, submission
from tests.report.test_browser import names, open_all
from tests.support import require

BY_TOTAL = ["correct", "off-by-one", "Ελληνικό Όνομα", "absent", "prompt", "checker-crash", "two-files"]
# Whatever is wider than its own box, or ends beyond the window. Code may scroll.
SIDEWAYS = """[...document.querySelectorAll("html, body *:not(pre, pre *, .unseen *)")].filter((each) => {
    const scrolls = each.matches("html") || /auto|scroll/.test(getComputedStyle(each).overflowX);
    const beyond = each.checkVisibility() && each.getBoundingClientRect().right > innerWidth + 1;
    return beyond || (scrolls && each.scrollWidth > each.clientWidth + 1);
}).map((each) => each.outerHTML.slice(0, 90))"""


@pytest.fixture(scope="module")
def ten(tmp_path_factory):
    """Ten problems of forty tests, with flags."""
    problems = [replace(problem(f"exercise-{n}", 39), title=f"Sum of {n} long numbers") for n in range(1, 11)]
    failing = {"all-right": "", "one-wrong": "WA", "half-of-them-and-slow": "TLE TLE"}
    work = [
        submission(author, info, verdicts)
        for author, verdicts in failing.items()
        for info in (problems[:5] if "half" in author else problems)
    ]
    flags = (
        Flag("extra-output", "exercise-2", ("one-wrong",), "It prints a prompt.", "Enter N: " * 30, "", 100),
    )
    results = results_of(work, problems, flags=flags)
    first = Author("all-right", "all-right", username="u1042", email="first@example.org")
    results = gradebook.apply(replace(results, authors=(first, *results.authors[1:])), gradebook.Course())
    out = tmp_path_factory.mktemp("ten")
    report.write(results, out, {})
    return out


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)
    return page.inner_text("h1")


def found(page, text, table="scoreboard"):
    page.get_by_role("searchbox").fill(text)
    return names(page, table)


def test_search_matches_names_and_ids_alone(written, ten, visit):
    page = visit(written / "index.html")
    assert [found(page, text) for text in ("and", "100", "check", "late")] == [[], [], ["checker-crash"], []]
    for name, table in (("index.html", "scoreboard"), ("pages/problem-exercise-1.html", "heat")):
        page.goto((ten / name).as_uri())
        assert found(page, "and", table) == ["half-of-them-and-slow"]
        assert found(page, "U1042", table) == found(page, "first@", table) == ["all-right"]
        assert found(page, "WA", table) == []
    page.goto((written / "pages/intake.html").as_uri())
    page.get_by_role("searchbox").fill("notes.pdf program")
    assert page.locator("#notice-list tbody code").all_inner_texts() == ["prompt/notes.pdf"]


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("clicks", [1, 2])
def test_next_and_previous_follow_every_sort(written, visit, column, clicks):
    page = visit(written / "index.html")
    for _ in range(clicks):
        page.locator("#scoreboard thead button").nth(column).click()
    order = names(page)
    with page.expect_navigation():
        page.locator("#scoreboard tbody th a").first.click()
    assert page.locator("[rel=prev]").count() == 0
    assert [press(page, "n") for _ in order[1:]] == order[1:]
    assert page.locator("[rel=next]").count() == 0
    assert press(page, "p") == order[-2]
    with page.expect_navigation():
        page.get_by_role("link", name="Scoreboard").click()
    assert names(page) == order


def test_back_keeps_the_sort_and_the_search_of_any_table(written, visit):
    page = visit(written / "pages/problem-sum.html")
    page.locator("#heat th.test button").last.click(click_count=2)
    shown = found(page, "o", "heat")
    assert shown != sorted(shown)
    with page.expect_navigation():
        page.locator("#heat tbody th a").first.click()
    page.go_back()
    assert (names(page, "heat"), page.get_by_role("searchbox").input_value()) == (shown, "o")


def test_keys_stay_on_one_problem_and_open_its_source(ten, visit):
    page = visit(ten / "index.html")
    with page.expect_navigation():
        page.locator("#scoreboard tbody tr").first.locator("a.cell").nth(2).click()
    assert press(page, "n") == "half-of-them-and-slow"
    assert page.url.endswith("#exercise-3")
    for number in (3, 4):
        page.keyboard.press("s")
        source = page.locator(f"#exercise-{number} details > pre.source").last
        assert source.is_visible()
        assert 0 <= source.bounding_box()["y"] < page.viewport_size["height"]
        assert page.locator(f"#exercise-{number} summary:focus").count() == 1
    page.keyboard.press("Alt+n")
    assert page.inner_text("h1") == "half-of-them-and-slow"


def test_the_scoreboard_gives_each_problems_title_mean_and_solved_count(ten, written, visit):
    page = visit(ten / "index.html")
    assert "exercise-1 Sum of 1 long numbers" in page.locator("#scoreboard thead th").nth(1).text_content()
    mean, solved = (row.locator("td").all_inner_texts() for row in page.locator(".figures").all())
    assert (mean[0], mean[9], solved[0], solved[9]) == ("97.44", "98.72", "1 of 3", "1 of 2")
    page.goto((ten / "pages/review.html").as_uri())
    assert "exercise-2 Sum of 2 long numbers" in page.inner_text("#zeros")
    page.goto((written / "index.html").as_uri())  # 100, 62.5, 0 and a late 60; not the pending or the absent
    assert page.locator(".figures td:nth-child(2)").all_inner_texts() == ["55.63", "1 of 4"]


@pytest.mark.parametrize("width", [760, 1280])
def test_the_name_and_the_total_stay_in_view(ten, visit, width):
    page = visit(ten / "index.html", viewport={"width": width, "height": 900})
    for scrolled in (0, 2000):
        page.locator(".scroll").evaluate(f"box => box.scrollLeft = {scrolled}")
        for end in ("first", "last"):
            box = page.locator(f"#scoreboard tbody tr > :{end}-child").first.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= width


def test_nothing_but_code_scrolls_sideways_on_a_phone(ten, written, visit):
    page = visit(ten / "index.html", viewport={"width": 390, "height": 800})
    pages = [ten / "index.html", written / "index.html", *written.glob("pages/*.html")]
    for path in [
        *pages,
        *ten.glob("pages/*-1.html"),
        *ten.glob("pages/*wrong.html"),
        ten / "pages/review.html",
    ]:
        page.goto(path.as_uri())
        open_all(page)
        assert page.evaluate(SIDEWAYS) == [], path


def test_the_copy_button_takes_the_lines_with_their_indentation(ten, visit):
    page = visit(ten / "pages/review.html", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_text("Give 100").click()
    page.get_by_role("button", name="Copy").first.click()
    page.get_by_role("button", name="Copied").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("overrides:\n  - author: one-wrong\n    problem: exercise-2\n    score: 100\n")


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    program = require(shutil.which("firefox-esr"), "Firefox ESR")
    with firefox.started(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.mark.slow
def test_firefox_keeps_the_sort_and_the_theme_from_file_to_file(fox, written):
    def scheme():
        return fox.evaluate("getComputedStyle(document.body).colorScheme")

    fox.open(written / "index.html")
    fox.click("#theme")
    fox.click("th[data-order=total] button")
    fox.evaluate("localStorage.mark = 'scoreboard'")
    fox.click("#scoreboard tbody a")
    assert fox.evaluate("localStorage.mark") is None, "the files share a storage, so this proves nothing"
    fox.click("[rel=next]")
    assert (fox.texts("h1"), scheme()) == (BY_TOTAL[1:2], "dark")
    for _ in range(2):
        fox.call("WebDriver:Back")
    assert (fox.texts("#scoreboard tbody th a"), scheme()) == (BY_TOTAL, "dark")
    fox.click("#theme")
    fox.click("#scoreboard tbody a")
    assert scheme() == "light"
    fox.click("#theme")
    fox.call("WebDriver:Back")
    assert scheme() == "dark"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pmatrix", "bmatrix"])
def test_firefox_stretches_a_matrixs_brackets(fox, tmp_path, kind):
    matrix = formula(rf"A = \begin{{{kind}}} 1 \\ 2 \\ 3 \end{{{kind}}} f(x)", block=True)
    (tmp_path / "matrix.html").write_text(f"<!doctype html><meta charset=utf-8>{matrix}", "utf-8")
    fox.open(tmp_path / "matrix.html")
    heights = "[...document.querySelectorAll('mo')].map(e => e.getBoundingClientRect().height)"
    _, left, right, *ordinary = fox.evaluate(heights)
    assert min(left, right) > 2 * max(ordinary)


@pytest.mark.slow
def test_firefox_sets_a_fraction_and_prints_all_ten_problems(fox, ten, tmp_path):
    fox.open(ten / "pages/problem-exercise-1.html")
    top, bottom = fox.evaluate(
        "[...document.querySelectorAll('mfrac > *')].map(e => e.getBoundingClientRect())"
    )
    assert top["bottom"] <= bottom["top"]
    fox.open(ten / "index.html")
    (tmp_path / "board.pdf").write_bytes(base64.b64decode(fox.call("WebDriver:Print", shrinkToFit=False)))
    reader = require(shutil.which("pdftotext"), "pdftotext")
    text = subprocess.check_output([reader, "-layout", tmp_path / "board.pdf", "-"], text=True)
    assert ["all-right", *["100", "AC"] * 10, "1000"] in [line.split() for line in text.splitlines()]
