from dataclasses import fields, is_dataclass, replace
from urllib.parse import unquote, urldefrag

import pytest

from judge import report
from judge.model.problem import Statement
from judge.model.results import Image
from tests.report.samples import large_class, small_class

MARKUP = (
    "\"'></title></pre></style></script><script>alert(1)</script><img class=planted src=gone.png "
    "onerror=alert(2)>{{7*7}}&amp;#%?"
)
ACTIVE_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(3)"><script>alert(4)</script>'
    '<title>"&gt;&lt;img class="planted"&gt;</title><image href="gone.png"/></svg>'
)
PHONE = {"viewport": {"width": 360, "height": 700}}


def planted(value, name=""):
    """The same results with markup at the end of every text."""
    if name == "figure" and value:
        return ACTIVE_SVG
    if isinstance(value, Image):
        return replace(value, data=ACTIVE_SVG.encode())
    if isinstance(value, Statement):
        return replace(value, language=MARKUP, text=f"{value.text}\n{MARKUP} $\\text{{{MARKUP[:90]}}}$")
    if is_dataclass(value):
        return replace(value, **{f.name: planted(getattr(value, f.name), f.name) for f in fields(value)})
    if isinstance(value, tuple):
        return tuple(map(planted, value))
    return value + MARKUP if type(value) is str and value and name != "kind" else value


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    out = tmp_path_factory.mktemp("markup")
    report.write(replace(planted(small_class()), sandbox="none"), out, {})
    return out


def names(page, table="scoreboard"):
    return page.locator(f"#{table} tbody tr:visible th a").all_inner_texts()


def cell(page, author, column):
    row = page.locator("#scoreboard tbody tr", has=page.get_by_role("link", name=author, exact=True))
    return " ".join(row.locator("td").nth(column).inner_text().split())


def sideways(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def open_all(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def test_markup_stays_text_and_every_page_is_marked_linked_and_fits_a_phone(hostile, visit):
    # With the pages' own security policy off, so that escaping alone must hold.
    page = visit(hostile / "index.html", bypass_csp=True, **PHONE)
    targets, links = set(), set()
    for path in sorted(hostile.rglob("*.html")):
        page.goto(path.as_uri())
        open_all(page)
        text = page.inner_text("body")
        assert MARKUP in text, path
        assert "Graded with no sandbox" in text, path
        assert page.locator(".planted").count() == 0, path
        assert sideways(page) <= 0, path
        own = page.evaluate("[...document.links].map(link => link.href)")
        if path.parent.name == "students":
            assert page.locator("script").count() == 0
            assert {urldefrag(link).url for link in own} == {page.url}
        links.update((unquote(urldefrag(link).url), urldefrag(link).fragment) for link in own)
        ids = page.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
        targets.update((unquote(page.url), id) for id in ["", *ids])
    assert links - targets == {(unquote((hostile / "results.json").as_uri()), "")}


def test_the_watch_on_requests_and_scripts_can_fail(tmp_path, visit):
    (tmp_path / "raw.html").write_text(MARKUP)
    assert visit(tmp_path / "raw.html").locator(".planted").count() == 1
    assert {"1", (tmp_path / "gone.png").as_uri()} <= set(visit.faults)
    visit.faults.clear()


def test_the_scoreboard_tells_pending_missing_and_adjusted_from_zero(written, visit):
    page = visit(written / "index.html", java_script_enabled=False)
    assert [cell(page, "checker-crash", column) for column in (0, 2)] == ["pending JE", "pending"]
    assert [cell(page, "two-files", column) for column in (0, 2)] == ["pending", "pending"]
    assert cell(page, "absent", 0) == "– not handed in"
    assert cell(page, "prompt", 0) == "0 WA ⚑ check"
    assert cell(page, "Ελληνικό Όνομα", 0) == "60 TLE raw 75 late"
    assert cell(page, "correct", 1) == "100 AC ↻ rerun"
    assert "was 87.5" in cell(page, "off-by-one", 0)
    assert "1 question needs your decision" in page.locator(".note.urgent").first.inner_text()
    assert "no sandbox" not in page.inner_text("body")
    assert not page.get_by_role("searchbox").is_visible()
    # 0, 60, 137.5 and 200 of 200: neither the pending nor the absent count.
    assert page.locator(".histogram b").all_inner_texts() == ["1", "", "", "1", "", "", "1", "", "", "", "1"]
    assert page.locator(".hardest tbody tr").first.inner_text().split()[:5] == [
        "sum",
        "main/4",
        "3",
        "of",
        "4",
    ]


def test_sort_search_and_filter_by_keyboard(written, visit):
    page = visit(written / "index.html")
    ranked, pending = ["correct", "off-by-one", "Ελληνικό Όνομα"], ["checker-crash", "two-files"]
    page.get_by_role("button", name="Total").press("Enter")
    assert names(page) == [*ranked, "absent", "prompt", *pending]
    page.keyboard.press("Space")
    assert names(page) == ["absent", "prompt", *reversed(ranked), *pending]
    assert "Total" in page.locator("th[aria-sort=ascending]").inner_text()
    page.keyboard.type("/ΟΝΟΜΑ")
    assert names(page) == ["Ελληνικό Όνομα"]
    assert page.locator("output").inner_text() == "1 of 7"
    page.get_by_role("searchbox").fill("")
    page.get_by_role("combobox").select_option("pending")
    assert names(page) == pending
    page.keyboard.press("Tab")
    for _ in range(5):
        page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.inner_text("h1") == "checker-crash"


def test_the_heat_map_leads_to_the_evidence(written, visit):
    page = visit(written / "pages/problem-sum.html")
    row = page.locator("#heat tbody tr", has_text="off-by-one")
    assert row.locator("td:not(.raw)").all_inner_texts() == ["✓", "✓", "✓", "P", "W"]
    with page.expect_navigation():
        row.get_by_title("main/4: Wrong answer").click()
    details = page.locator("tr:target + .more")
    assert [mark.inner_text() for mark in details.locator("mark:visible").all()] == ["3", "4"]
    expected, actual = (details.locator(side).bounding_box() for side in (".expected", ".actual"))
    assert expected["y"] == actual["y"]
    assert details.get_by_alt_text("Two tiles").evaluate("image => image.naturalWidth") == 120
    gauges = page.locator("tr:target .gauge").all()
    assert [gauge.get_attribute("style") for gauge in gauges] == ["--p:25%", "--p:25%"]
    assert "> 100\n< 50\n> lower" in page.inner_text("#guess")


def test_statements_in_two_languages(written, visit):
    page = visit(written / "pages/problem-sum.html")
    top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert top["y"] < bottom["y"]
    assert page.locator(".statement:visible img").evaluate("image => image.naturalWidth") == 120
    page.get_by_role("radio", name="English").press("ArrowRight")
    assert page.locator(".statement:visible h3").all_inner_texts() == ["Άθροισμα"]


def test_each_section_gives_its_facts(written, visit):
    page = visit(written / "index.html")
    for name, section, facts in [
        ("review", "judge-errors", ["checker-crash", "the checker crashed"]),
        ("review", "zeros", ["prompt", "Enter N: 3", "Would score 100"]),
        ("review", "unchecked", ["the search for trivial causes failed"]),
        ("review", "disputed", ["main/4", "off-by-one, prompt"]),
        ("review", "identical", ["correct, prompt"]),
        ("review", "changes", ["87.5", "62.5", "test main/4: AC -> WA"]),
        ("review", "policy", ["75", "60", "late: 20% off"]),
        ("review", "reruns", ["TLE 1.040 s beside other tests", "AC 0.930 s alone"]),
        ("intake", "unsettled", ["two-files/a.c", "could both be sum"]),
        ("intake", "absent", ["Handed in nothing 1", "absent"]),
        ("intake", "notices", ["prompt/notes.pdf", "not a program", "taken as sum"]),
        ("setup", "limits", ["1 s", "3 s", "64 MB"]),
        ("setup", "toolchains", ["gcc 12.2.0", "gcc -O2 main.c"]),
        ("setup", "machines", ["Example CPU", "namespaces"]),
        ("author-correct", "guess", ["1.040 s", "0.930 s", "↻ rerun"]),
        ("author-Ελληνικό-Όνομα", "guess", ["Compile error", "1: error", "return puts"]),
    ]:
        if unquote(page.url).rpartition("/")[2] != f"{name}.html":
            page.goto((written / f"pages/{name}.html").as_uri())
        text = page.inner_text(f"#{section}")
        assert [fact for fact in facts if fact not in text] == [], section


def contrast(page):
    """The lowest contrast ratio of any text on the page against what lies behind it."""
    return page.evaluate("""() => {
        const light = (colour) => {
            const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        const behind = (node) => {
            const colour = getComputedStyle(node).backgroundColor;
            return colour.startsWith("rgba") ? behind(node.parentElement) : colour;
        };
        const texts = [...document.querySelectorAll("body *")].filter((node) => node.textContent.trim());
        const ratios = texts.map((node) => light(getComputedStyle(node).color) / light(behind(node)));
        return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
    }""")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_themes_are_legible(written, visit, scheme):
    page = visit(written / "index.html", color_scheme=scheme)
    for name in ("index.html", "pages/problem-sum.html", "students/off-by-one.html"):
        page.goto((written / name).as_uri())
        assert page.evaluate("getComputedStyle(document.body).colorScheme") == scheme
        assert contrast(page) >= 4.5, name


def test_the_chosen_theme_lasts_but_print_is_light(written, visit):
    for _ in range(4):  # a busy Chromium now and then gives a file an empty storage of its own
        page = visit(written / "index.html")
        page.get_by_role("button", name="light and dark").click()
        page.reload()
        if (scheme := page.evaluate("getComputedStyle(document.body).colorScheme")) == "dark":
            break
    assert scheme == "dark"
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert not page.locator(".top").is_visible()


def test_a_long_heat_map_shows_a_part_but_sorts_and_prints_all(tmp_path, visit):
    results = large_class(120, tests=10, source="")
    report.write(results, tmp_path, {})
    page = visit(tmp_path / "pages/problem-first.html")
    assert len(names(page, "heat")) == 100
    page.get_by_role("searchbox").fill("author-119")
    assert names(page, "heat") == ["author-119"]
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="Author").click()
    assert names(page, "heat")[:2] == ["author-119", "author-118"]
    page.emulate_media(media="print")
    assert len(names(page, "heat")) == 120
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Show all 120 rows").click()
    assert len(names(page, "heat")) == 120
