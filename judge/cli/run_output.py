"""What `judge run` prints of a build, of each test, and of the one test that it shows in full."""

from collections.abc import Iterable

from judge.authoring.describing import Texts, expected_texts
from judge.authoring.phrases import message_of
from judge.authoring.run_keys import pattern_kind
from judge.base.text import one_line
from judge.cli.terminal import coloured, difference_lines, indented, time_and_memory
from judge.model.job import Build, Case, Outcome
from judge.model.results import Finding
from judge.store import Store

_LINES = 12
_LONG_LINES = 40  # more than a test's standard error keeps


def show_build(build: Build) -> None:
    if build.failure:
        print(f"{coloured(build.failure)} {one_line(build.message)}")
    if build.output.strip():
        print(indented(build.output, max_lines=60 if build.failure else 15))


def show_rows(outcomes: dict[str, Outcome]) -> None:
    width = max(len(one_line(name)) for name in outcomes)
    for name, outcome in outcomes.items():
        cost = "" if outcome.verdict == "SKIP" else f"{time_and_memory(outcome)}  "
        print(
            f"{one_line(name):<{width}}  {coloured(outcome.verdict, 5)}{cost}{message_of(outcome)}".rstrip()
        )


def whole_output(store: Store, outcome: Outcome) -> bytes | None:
    """None if only its start was kept."""
    if outcome.output_digest and store.has(outcome.output_digest):
        return store.read(outcome.output_digest)
    return None if outcome.output else b""


def show_output(store: Store, outcome: Outcome, max_lines: int = 25) -> None:
    if (whole := whole_output(store, outcome)) is not None:
        print(f"output\n{indented(whole, max_lines=max_lines, width=100)}")
    else:
        start = "\n".join(outcome.output.split("\n")[:max_lines])
        print(f"output\n{indented(start, max_lines=max_lines, width=100)}\n    … the rest was not kept")


def _show_texts(texts: Texts, max_lines: int) -> None:
    for label, text in texts.items():
        print(f"{one_line(label)}\n{indented(text, max_lines=max_lines, width=100)}")


def show_details(store: Store, given: Texts, case: Case, outcome: Outcome, *, is_judged: bool = True) -> None:
    lines = _LONG_LINES if case.unit_test else _LINES
    _show_texts(given, lines)
    if outcome.transcript:
        _show_texts({"conversation (> to the program, < from it)": outcome.transcript}, lines)
    else:
        if whole_output(store, outcome) != b"" or case.has_whole_answer or pattern_kind(case.checker):
            show_output(store, outcome, lines)
        _show_texts(expected_texts(store, case) if is_judged and outcome.verdict != "AC" else {}, lines)
    if outcome.stderr:
        label = "details" if case.unit_test else "standard error"
        print(f"{label}\n{indented(outcome.stderr, max_lines=_LONG_LINES)}")
    if outcome.difference and outcome.difference.is_fault:
        where = "" if case.output_files else " of the output"  # the test's row names the file
        print(f"first difference, on line {outcome.difference.line}{where}")
        print(indented("\n".join(difference_lines(outcome.difference))))


def show_findings(findings: Iterable[Finding], texts: dict[str, str]) -> None:
    """`texts` are the program's sources, by name."""
    for finding in findings:
        place = f"{finding.file}:{finding.line}: " if finding.line else ""
        print(one_line(place + finding.message))
        if finding.line and finding.file in texts:
            print(indented(texts[finding.file].split("\n")[finding.line - 1].strip()))
