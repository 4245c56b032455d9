"""Statements, pictures and sources."""

import base64
import html
import re
from xml.etree.ElementTree import tostring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.text import visible
from judge.model.problem import Statement
from judge.model.results import Image
from judge.report import statement
from judge.report.highlight import highlight
from judge.report.pictures import figure, sanitise_svg
from judge.report.widgets import with_code
from tests.report.samples import PICTURE, SOURCE

PNG = b"\x89PNG\r\n\x1a\n"


def render(text, markup="markdown", images=()):
    return statement.render(Statement("en", text, markup), images)


def words(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", "## Είσοδος\r\n\r\n**N** $a<b^2$\n\n$$\\frac{1}{2}$$"),
        ("latex", "\\section*{Είσοδος} % gone\n{\\bf{N}} $a<b^2$ \\[\\frac{1}{2}\\]"),
        ("html", "<h2>Είσοδος</h2><strong>N</strong> $$$a&lt;b^2$$$ $$$$$$\\frac{1}{2}$$$$$$"),
    ],
)
def test_statements_have_headings_emphasis_and_mathematics(markup, text):
    page = render(text, markup)
    assert "<h4>Είσοδος</h4>" in page
    assert "<strong>N</strong>" in page
    assert "<mo>&lt;</mo><msup><mi>b</mi><mn>2</mn></msup>" in page
    assert re.search('<math display="block">.*<mfrac>', page)
    assert "gone" not in page


def test_latex_lists_tables_and_escapes():
    page = render(
        r"\begin{itemize}\item 50\% of \texttt{a\_b}\item 1--2\end{itemize}"
        r"\begin{tabular}{|l|p{3cm}|}\hline x & y \\ \hline\end{tabular}\unknown{kept}",
        "latex",
    )
    assert "<ul><li> 50% of <code>a_b</code></li><li> 1–2</li></ul>" in page
    assert "<tr><td> x </td><td> y </td></tr></tbody></table>kept" in page


@pytest.mark.parametrize("markup", ["markdown", "latex"])
def test_markup_inside_a_formula_stays_text(markup):
    page = render(r"$\text{<img/src=x/onerror=alert(1)>}$ $\href{javascript:alert(1)}{x}$", markup)
    assert "<img/src=x/onerror=alert(1)>" in words(page)
    assert "<img" not in page
    assert "href" not in page


def test_angle_brackets_in_markdown_and_broken_formulas_are_shown_as_typed():
    assert words(render("a vector<int> and $x^$")).strip() == "a vector<int> and x^"


def test_html_statements_lose_scripts_styles_and_local_links():
    page = render(
        '<p style="position:fixed" onclick="x()">text<script>x()</script><iframe src="a"></iframe>'
        '<a href="../checker.py">a</a><a href="javascript:x()">b</a><a href="https://example.org/">c</a>',
        "html",
    )
    assert words(page) == "textabc"
    assert re.findall(r'(\w+)="', page.replace(' rel="noopener noreferrer"', "")) == ["href"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [("markdown", "![x](<./img/σχήμα 1.png>)"), ("latex", r"\includegraphics[width=3cm]{σχήμα 1}")],
)
def test_pictures_are_carried_in_the_page(markup, text):
    page = render(text, markup, [Image("other.png", b"GIF89a"), Image("img/σχήμα 1.png", PNG)])
    assert f'src="data:image/png;base64,{base64.b64encode(PNG).decode()}"' in page


@pytest.mark.parametrize("source", ["https://example.invalid/a.png", "gone.png", "a.pdf"])
def test_other_pictures_are_named_but_never_fetched(source):
    page = render(f"![the floor]({source})", images=[Image("a.png", PNG), Image("a.pdf", b"%PDF")])
    assert "<img" not in page
    assert "Picture not available: the floor" in page


@given(
    st.lists(
        st.sampled_from([*"${}\\&%_^<>\n ", r"\begin{tabular}{l}", r"\end{x}", r"\bf", "<script>", "a"])
    ),
    st.sampled_from(["markdown", "latex", "html", "text"]),
)
def test_any_statement_renders_with_balanced_tags(parts, markup):
    page = render("".join(parts), markup)
    assert "<script" not in page
    assert page.count("<div") == page.count("</div>")


def test_a_drawing_keeps_its_shapes_and_nothing_active():
    clean = sanitise_svg(
        '<svg xmlns:x="http://www.w3.org/1999/xlink" onload="go()" viewBox="0 0 9 9"><script>go()</script>'
        "<style>rect{fill:red}</style><style>@import 'a.css';</style><foreignObject><p/></foreignObject>"
        '<a href="javascript:go()"><rect fill="url(#g)" stroke="URL( a.svg#g)" style="fill:u\\72l(a)"/></a>'
        '<use x:href="#r"/><use href="a.svg#r"/><image href="a.png"/><set attributeName="href"/></svg>'
    )
    assert tostring(clean, "unicode") == (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><style>rect{fill:red}</style><style />'
        '<g><rect fill="url(#g)" /></g><use href="#r" /><use /></svg>'
    )


def test_a_drawings_title_describes_it():
    assert figure(f'<?xml version="1.0" encoding="UTF-8"?>\n{PICTURE}').title == "Two tiles"


@pytest.mark.parametrize(
    "svg",
    ["<svg>", "<html/>", '<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>', f"<svg>{'<g/>' * 300_000}</svg>"],
    ids=["unclosed", "other", "entity", "huge"],
)
def test_what_is_no_bearable_drawing_is_refused(svg):
    assert figure(svg) is None


def test_sources_are_coloured_line_by_line():
    page = highlight(SOURCE, "c", "c")
    assert "<span><i class=c>   lines */</i>\n</span>" in page
    assert "<i class=k>return</i>" in page


def test_the_extension_serves_for_an_unknown_language():
    assert "<i class=k>def</i>" in highlight("def f(): ...", "my-python", "PY")
    assert highlight("<b>", "unknown", "unknown") == "<span>&lt;b&gt;\n</span>"


@given(st.text("ab <>&\"'/*#\\\n\r\t\ufeff"), st.sampled_from(["cpp", "python", "pascal", ""]))
def test_highlighting_changes_no_character(text, lexer):
    assert words(highlight(text, lexer, "")) == visible(text).removesuffix("\n") + "\n"


def test_a_line_to_type_is_shown_as_code_and_a_name_stays_text():
    assert with_code('<i>`a`: put `"<b>`c`.py": sum` under `files:`') == (
        "&lt;i&gt;`a`: put <code>&quot;&lt;b&gt;`c`.py&quot;: sum</code> under <code>files:</code>"
    )
