"""Parsers take linear time on text that opens many things and closes none."""

import contextlib
import cProfile
import pstats
from pathlib import Path

import pytest

from judge.authoring.convert import latex
from judge.base import sheets
from judge.base.errors import UserError
from judge.checkers import protocols
from judge.formats import load_problem
from judge.formats.native import generated
from judge.gradebook.class_list import list_people
from judge.model.job import Case, Program, Tool
from judge.model.problem import Statement
from judge.report import latex as latex_html
from judge.report import mathematics, statement
from judge.tasks.build.refusal import is_the_commands_fault
from tests.formats import packages
from tests.steps import assert_linear
from tests.support import SUM_PROBLEM, write_tree

KATTIS = {"problem.yaml": "name: Echo\n", ".timelimit": "1\n", **packages.pairs("data/secret", 1)}
LATEX = [
    *(r"\(", r"\[", r"\(\\", "$$a$", r"$\$", r"\label{", r"\label{{}", r"\href{", r"\vspace*{", r"\verb\\\("),
    *(r"\begin{verbatim}", r"\begin{equation}", r"\begin{align*}\end{gather}", r"\begin{a}[", r"\begin{"),
    *(
        r"\begin{tabular}{",
        r"\begin{problem}{",
        r"\includegraphics[",
        r"\includegraphics{",
        r"\illustration{",
    ),
]


@pytest.mark.parametrize(
    ("markup", "piece"),
    [("latex", piece) for piece in LATEX] + [("html", piece) for piece in (r"\(", r"\[", r"\\(", "$$a$")],
)
def test_showing_a_statement(markup, piece):
    assert_linear(lambda n: statement.render(Statement("en", piece * n, markup), ()), "judge.report")


@pytest.mark.parametrize("piece", ["<a", ", ", "α ", r"$$\begin{align}"])
@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_exporting_a_statement(markup, piece):
    assert_linear(
        lambda n: latex.statement(Statement("en", piece * n, markup), "T", (), []), "judge.authoring"
    )


@pytest.mark.parametrize(
    ("files", "name", "piece"),
    [
        *(
            (SUM_PROBLEM, "statement.md", piece)
            for piece in ("![", "![](< ", "[a\n", r"\includegraphics[", r"\includegraphics{")
        ),
        (KATTIS | {"problem.yaml": ""}, "problem_statement/problem.tex", r"\problemname{"),
        (KATTIS, "problem_statement/problem.tex", r"\constant{"),
        (KATTIS, "domjudge-problem.ini", "\n"),
        (KATTIS, "submissions/accepted/a.py", ": \n"),
        (packages.polygon([""]), "files/check.c", "\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_loading_a_package(tmp_path, store, languages, files, name, piece):
    def load(n):
        load_problem(write_tree(tmp_path, files | {name: piece * n + "x"}), store, languages)

    assert_linear(load, "judge.formats")


def test_many_stars_in_a_pattern_for_submissions(tmp_path, store, languages):
    files = KATTIS | {"problem.yaml": "problem_format_version: 2025-09\nname: Echo\n"}
    files["submissions/submissions.yaml"] = f"accepted/{'*a' * 40}b.py: {{authors: A}}\n"
    files[f"submissions/accepted/{'a' * 100}.py"] = packages.ECHO
    # Trying every way to share the name among the stars would never end.
    assert len(load_problem(write_tree(tmp_path, files), store, languages).solutions) == 1


@pytest.mark.parametrize("protocol", ["cms", "testlib"])
@pytest.mark.parametrize("piece", [b"\n", b" \n", b"a"])
def test_reading_a_checkers_reply(protocol, piece):
    tool = Tool(Program("c", (), "check.c"), protocol)

    def read(n):
        protocols.interpret(tool, Case("", ""), protocols.Reply(0, b"1\n", b"\n" + piece * n))

    assert_linear(read, "judge.checkers")


@pytest.mark.parametrize("piece", ['\\"', "'\"", " @", " @ 'a'", "a#"])
def test_reading_generated_txt(piece):
    def read(n):
        with contextlib.suppress(UserError):
            list(generated.parse(f'a: "{piece * n}'.encode(), Path("generated.txt")))

    assert_linear(read, "judge.formats")


def test_telling_an_address_in_a_list_of_names(tmp_path):
    def read(n):
        list_people(sheets.load(write_tree(tmp_path, {"a.csv": f"a@{'b.' * n} c\n"}) / "a.csv"))

    assert_linear(read, "judge.gradebook")


@pytest.mark.parametrize("piece", ["$$a\n\n", "$$a\n#\n", "- $$a\n"])
def test_unclosed_display_formulas_in_markdown(piece):
    """The library reads these without patterns, so its calls are counted."""

    def calls(n):
        with cProfile.Profile() as profile:
            statement.render(Statement("en", piece * n, "markdown"), ())
        return pstats.Stats(profile).total_calls

    _, small, middle, large = map(calls, (1, 50, 100, 150))
    assert large - middle <= 1.05 * (middle - small)


def test_comparing_a_compiler_s_errors():
    assert_linear(lambda n: is_the_commands_fault("error: " + "a." * n, None), "judge.tasks")


def test_a_display_formula_in_markdown_may_hold_a_blank_line():
    page = statement.render(Statement("en", "$$\na\n\n+ b\n$$\n\n$$c$$\n", "markdown"), ())
    assert page.count('<math display="block">') == 2


@pytest.mark.parametrize("piece", [r"\begin{a}", r"\emph{", r"{\bf\bf"])
def test_the_sanitiser_is_never_given_deep_nesting(piece):
    assert latex_html.to_html(piece * 1000).count("<") == 1 + latex_html.MAX_NESTING


def test_an_overlong_formula_is_shown_as_typed():
    typed = "a" * (mathematics.MAX_FORMULA + 1)
    assert mathematics.formula(typed) == f"<code>{typed}</code>"


def test_an_unclosed_formula_spoils_no_later_one():
    page = statement.render(Statement("en", r"\( a \label{b \(x\) \[y\\[2pt]z\]", "latex"), ())
    assert page.count("<math") == 2
    assert "<mi>a</mi>" not in page
