"""Properties of the small parsers: what is written reads back, and anything else is refused cleanly."""

import html
import re
from fractions import Fraction
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.authoring.convert import latex
from judge.authoring.convert.latex_text import escaped
from judge.base.errors import UserError
from judge.base.text import visible
from judge.base.yamlnode import parse_number
from judge.checkers.protocols import Reply, interpret
from judge.formats.native import generated, values
from judge.intake.platforms import PLATFORMS
from judge.intake.tree import Node
from judge.model.job import Case, Program, Protocol, Tool, Verdict
from judge.model.problem import Statement
from judge.report import statement


def made_of(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map(pieces[0][:0].join)


@given(made_of(*'ab#$%&_{}<>"α ', "&lt;", "\\(", "\\begin{a}"))
def test_text_that_is_escaped_for_latex_is_shown_as_it_was(text):
    page = statement.render(Statement("en", escaped(text), "latex"), ())
    assert html.unescape(re.sub("<[^>]*>", "", page)) == text


MARKUP = made_of(
    *(
        "$",
        "$$",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "{",
        "}",
        "\\",
        "\n",
        "\n\n",
        "# ",
        "- ",
        "1. ",
        "|a|\n|-|\n",
        "`",
        "*",
    ),
    *("\\verb|", "\\begin{verbatim}", "\\begin{align}", "\\end{align}", "\\includegraphics{", "![a](", ")"),
    *("<img src=x onerror=y>", "<script>", "<pre>", '"', "\\text{", "α", "\0"),
)


@given(MARKUP, st.sampled_from(["markdown", "latex", "html", "text"]))
def test_any_statement_is_shown_inert_and_can_be_exported(text, markup):
    page = statement.render(Statement("en", text, markup), ())
    assert not re.search(r"<(script|img)|<[^<>]* on\w+=\"", page) and visible(page) == page
    assert "\\problemname{" in latex.statement(Statement("en", text, markup), "Title", (), [])


@given(st.integers(1, 600_000), st.sampled_from(["", " "]))
def test_a_time_is_the_same_in_either_unit(milliseconds, gap):
    in_seconds = f"{milliseconds // 1000}.{milliseconds % 1000:03}{gap}s"
    assert values.seconds(f"{milliseconds}{gap}ms") == values.seconds(in_seconds) == milliseconds / 1000


@given(st.integers(1, 16384))
def test_a_size_is_the_same_in_every_unit(megabytes):
    written = [f"{megabytes}", f"{megabytes}MiB", f"{megabytes << 10} kb", f"{megabytes / 1024} GB"]
    assert {values.size(text) for text in written} == {megabytes << 20}


@given(made_of(*"019.,e-+/ ٣²_", "..", "ms", "MB", "999", "inf", "9" * 50, most=6))
def test_a_quantity_is_in_range_or_refused_in_our_own_words(text):
    ranges = {values.seconds: (0.001, 600), values.size: (1, 64 << 30), values.number: (0, 10**15)}
    for read, (low, high) in (ranges | {values.tolerance: (0, 1e309)}).items():
        try:
            assert low <= read(text) <= high
        except ValueError as error:
            assert str(error).startswith((f"'{text.strip()[:20]}", f"'{text[:20]}", "needs one value"))
    if (number := parse_number(text)) is not None:
        assert float(number) == pytest.approx(float(text))


@given(made_of(*"a/: '\"\\#@\n\r\0\xa0é", "a: ", " @ 0123abcd", "/0123abcd"))
def test_generated_txt_is_refused_by_line_or_can_be_rewritten(text):
    path = Path("generated.txt")
    try:
        lines = list(generated.parse(f"# tests\nfirst: {text}".encode(), path))
    except UserError as error:
        assert re.match(r"generated.txt:\d+: ", str(error))
        return
    again = generated.parse("".join(f"{line}\n" for line in lines).encode(), path)
    assert [(line.name, line.recipe) for line in again] == [(line.name, line.recipe) for line in lines]


SAID = made_of(
    *(b"points ", b"ok ", b"partially correct (", b"partial ", b")", b"\n", b" ", b"\xff", b"\x1b", b"\0"),
    *(b"0", b"1", b"5", b".", b"/", b"-", b"e308", b"nan", b"9" * 400),
    most=5,
)


@pytest.mark.parametrize("protocol", get_args(Protocol))
@given(
    reply=st.builds(
        Reply,
        st.sampled_from([0, 0, 1, 2, 3, 7, 7, 42, 43, 255]),
        SAID,
        SAID,
        st.dictionaries(st.sampled_from(["score.txt", "score_multiplier.txt", "teammessage.txt"]), SAID),
        st.booleans(),
    ),
    scale=st.sampled_from(["fraction", "percent", "points"]),
    full=st.sampled_from([None, Fraction(0), Fraction(1), Fraction(100, 3)]),
)
def test_any_reply_of_a_checker_is_a_mark_from_0_to_1_or_a_judge_error(protocol, reply, scale, full):
    tool = Tool(Program("c", (), "check.c"), protocol, scale=scale)
    found = interpret(tool, Case("", "", full_score=full), reply)
    assert 0 <= found.fraction <= 1 and (found.verdict == Verdict.AC) == (found.fraction == 1)
    assert visible(found.message) == found.message


def handins(platform, name):
    return PLATFORMS[platform](Node("work_1", "work_1"), [Node(name, name, reader=bytes)])


@given(
    name=st.from_regex(r"[a-zα-ω]{1,5}( [a-z'-]{1,5})?", fullmatch=True),
    key=st.integers(100, 10**9).map(str),
    file=made_of(*"a1_-. ()", "_2_", "_LATE", most=6).map(lambda stem: f"s{stem}.c"),
)
def test_a_download_gives_back_the_author_and_the_files_name(name, key, file):
    run_together = re.sub(r"\W", "", name)
    for platform, entry, original in (
        ("Moodle", f"{name}_{key}_assignsubmission_file_{file}", file),
        ("Canvas", f"{run_together}_LATE_{key}_77_{file}", file),
        ("Blackboard", f"{name}_1_{key}_attempt_2026-01-05-15-04-05_{file}", file),
        ("Open eClass", f"{name} 2026001 ({key}).c", ".c"),
    ):
        (found,) = handins(platform, entry)
        assert (found.author.id, found.name, found.late) == (key, original, platform == "Canvas")


@given(
    made_of(*"a1_ ().\n٣", "_assignsubmission_file", "_attempt_2026-01-05-15-04-05", "_1_2_", "(ab)", ".txt")
)
def test_no_name_in_a_download_gives_an_author_without_an_id(name):
    assert all(found.author.id for platform in PLATFORMS for found in handins(platform, name))
