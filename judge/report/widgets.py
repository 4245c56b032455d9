"""Small pieces of a page. Those drawn for every test are Python, which is quicker than a macro."""

import functools
import re
import shlex
from datetime import datetime
from html import escape

from markupsafe import Markup

from judge.base.text import format_score
from judge.model import job
from judge.model.job import RAISES, RETURNS, Verdict
from judge.model.problem import Statement
from judge.model.results import AppliedLimits, Counterexample, TestInfo, TestResult
from judge.report.explanation import NOT_RUN
from judge.report.scoreboard import Cell, Column

# The name in words, and the mark that stands for it where there is room for one character.
VERDICTS = {
    Verdict.AC: ("Accepted", "✓"),
    Verdict.PA: ("Partly right", "P"),
    Verdict.WA: ("Wrong answer", "W"),
    Verdict.TLE: ("Time limit exceeded", "T"),
    Verdict.MLE: ("Memory limit exceeded", "M"),
    Verdict.OLE: ("Output limit exceeded", "O"),
    Verdict.RE: ("Runtime error", "R"),
    Verdict.CE: ("Compile error", "C"),
    Verdict.JE: ("Judge error", "?"),
    Verdict.SKIP: ("Skipped", "–"),
}
SCORING = {
    "sum": "the tests share the points",
    "min": "the worst test decides",
    "product": "the tests' scores are multiplied",
    "all": "all or nothing",
}
# What to call an answer that is not the whole output.
EXPECTS = {RETURNS: "Must return", RAISES: "Must raise"}
PATTERNS = job.PATTERNS
# What a notice offers to type. A file's name may hold backticks too, so only these forms count.
_TO_TYPE = re.compile(r"""`("(?:[^"\\]|\\.)*": [^`]+|files:|judge [a-z -]+)`""")
_BACKTICKS = re.compile(r"`([^`]+)`")
_LANGUAGES = {"en": "English", "el": "Ελληνικά"}


@functools.cache
def badge(verdict: Verdict) -> Markup:
    return Markup(f'<abbr class="badge {verdict}" title="{VERDICTS[verdict][0]}">{verdict}</abbr>')


@functools.lru_cache(maxsize=4096)
def points(score: float | None, maximum: float | None = None) -> str:
    return "pending" if score is None else format_score(score, maximum)


def with_code(message: str, code: re.Pattern[str] = _TO_TYPE) -> Markup:
    parts = enumerate(map(escape, code.split(message)))
    return Markup("".join(f"<code>{part}</code>" if index % 2 else part for index, part in parts))


def backticks(message: str) -> Markup:
    """A finding's message, in which all that stands between backticks is code."""
    return with_code(message, _BACKTICKS)


def problem_name(title: str, id: str) -> Markup:
    """Files, commands and the course file call a problem by its id, so that stands beside the title."""
    if title in ("", id):
        return Markup(escape(id))
    return Markup(f'{escape(title)} <small class="id">{escape(id)}</small>')


def marked_difference(parts: tuple[str, str, str], other: tuple[str, str, str]) -> Markup:
    """One side of a difference. Real white space sets a gap apart, so that it is copied and spoken apart."""
    before, part, after = map(escape, parts)
    if part:
        part = part.replace("\n", "↵\n")
        return Markup(f"{before}<mark>{part}</mark>{after}")
    if other[0].rstrip(" \t").endswith("\n") and before and not before.endswith("\n"):
        before, after = before + "\n", after.removeprefix("\n")  # a whole line is missing
    left, right = (" " if neighbour.strip() else "" for neighbour in (before[-1:], after[:1]))
    return Markup(f'{before}<mark class="gap">{left}(nothing){right}</mark>{after}')


def shows_all(example: Counterexample) -> bool:
    """Whether the text around the difference is all of the answer and of the output."""
    if not (difference := example.difference):
        return False
    sides = (difference.expected, example.answer), (difference.actual, example.output)
    return all("".join(parts).rstrip("\n") == whole.rstrip("\n") for parts, whole in sides)


def percent(value: float, whole: float) -> int:
    return max(0, round(100 * min(1, value / whole))) if whole > 0 else 0


def _gauge(text: str, value: float, limit: float) -> Markup:
    if limit <= 0:
        return Markup(text)
    over = " over" if value > limit else ""
    return Markup(f'<span class="gauge{over}" style="--p:{percent(value, limit)}%">{text}</span>')


@functools.lru_cache(maxsize=4096)
def time_gauge(seconds: float, limit: float) -> Markup:
    return _gauge(f"{seconds:.3f} s", seconds, limit)


@functools.lru_cache(maxsize=4096)
def memory_gauge(mib: float, limit: float) -> Markup:
    return _gauge(f"{mib:.1f} MB", mib, limit)


def test_row(test: TestResult, limits: AppliedLimits, column: Column | None, hidden: bool) -> Markup:
    """`column` is given on the teacher's page, where the heat map links to the row."""
    verdict = test.verdict
    number = column.numbers.get(test.name) if column else None
    start = '<tr><th scope="row">'
    if column and number:
        start = f'<tr id="{column.anchor}/{number}"><th scope="row"><small>#{number}</small> '
    time = memory = message = ""
    if verdict not in NOT_RUN:
        time, memory = time_gauge(test.cpu_s, limits.time_s), memory_gauge(test.memory_mib, limits.memory_mib)
    if test.runs:
        message += '<span class="tag">↻ rerun</span> '
    if verdict is Verdict.PA and test.fraction:
        message += f"<b>{points(100 * test.fraction, 100)}%</b> "
    if test.message and verdict is not Verdict.CE:  # a CE is explained once, above the tests
        message += escape(test.message)
    elif hidden or verdict is Verdict.CE:
        message += f'<span class="quiet">{VERDICTS[verdict][0]}{" · hidden test" * hidden}</span>'
    return Markup(
        f"{start}{escape(test.name)}</th><td>{badge(verdict)}</td>"
        f"<td>{time}</td><td>{memory}</td><td>{message}</td></tr>"
    )


def strip(tests: list[TestResult]) -> Markup:
    return Markup("".join(f"<i class={test.verdict}>{VERDICTS[test.verdict][1]}</i>" for test in tests))


def heat_cells(cell: Cell) -> Markup:
    """One author's row of the heat map. Its links are no tab stops: the row's own link is."""
    assert cell.submission
    verdicts = {test.name: test.verdict for test in cell.submission.tests}
    target = f"author-{cell.row.href}#{cell.column.anchor}"
    parts = []
    for name, number in cell.column.numbers.items():
        verdict = verdicts.get(name, Verdict.SKIP)
        words, mark = VERDICTS[verdict]
        if verdict not in (Verdict.AC, Verdict.SKIP):
            mark = f'<a href="{target}/{number}" title="{escape(name)}: {words}" tabindex=-1>{mark}</a>'
        parts.append(f"<td class={verdict}>{mark}</td>")
    return Markup("".join(parts))


def command_line(test: TestInfo) -> str:
    return shlex.join(test.arguments)


def differing_file(test: TestResult, info: TestInfo | None) -> str:
    """The output file that the test's difference is in, if any. Only tasks/output_files.py's message says."""
    names = (file.name for file in info.output_files) if info else ()
    return next((name for name in names if test.message.startswith(f"the file {name}: ")), "")


def printed_wrongly(test: TestResult, info: TestInfo) -> bool:
    """Whether the test failed for what the program printed, so that even an empty output is worth a box."""
    is_elsewhere = info.call or info.expects == "unchecked" or differing_file(test, info) or test.transcript
    return test.verdict in (Verdict.WA, Verdict.PA) and not is_elsewhere


def states(cells: list[Cell]) -> str:
    """The words by which a table's row can be filtered."""
    found = set()
    for cell in cells:
        if submission := cell.submission:
            found.add(submission.verdict.value)
        marks = {
            "pending": cell.pending,
            "missing": not submission and not cell.pending,
            "flagged": cell.open_flags,
            "late": cell.late,
            "adjusted": cell.adjusted,
            "changed": cell.change,
            "rerun": cell.rerun,
        }
        found.update(name for name, present in marks.items() if present)
    return " ".join(sorted(found))


def size(count: int) -> str:
    if count < 1024:
        return f"{count} B"
    return f"{count / 1024:.0f} KB" if count < 1 << 20 else f"{count / (1 << 20):.1f} MB"


def date(iso: str) -> str:
    try:
        moment = datetime.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{moment.day} {moment:%B %Y, %H:%M %Z}".strip()


def english_first(statements: tuple[Statement, ...]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.language != "en")


def language_name(code: str) -> str:
    return _LANGUAGES.get(code, code or "Statement")
