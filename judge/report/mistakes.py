"""A problem's common mistakes: authors grouped by their first finding, or else by their wrong outputs."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

from judge.model.job import Verdict
from judge.model.results import Finding, SubmissionResult, TestResult
from judge.report.explanation import failed_tests, sentence
from judge.report.scoreboard import Column, Row

_CATCH_ALLS = ("compile-error", "exception")  # codes under which only the message tells causes apart
_STOPPED = (Verdict.TLE, Verdict.MLE, Verdict.OLE)  # what was printed by then is chance


@dataclass(frozen=True)
class Mistake:
    authors: list[Row]
    author: Row  # of the example
    example: SubmissionResult
    test: TestResult | None  # a failed test of the example that shows the mistake

    @property
    def finding(self) -> Finding | None:
        return self.example.findings[0] if self.example.findings else None

    @property
    def has_outputs(self) -> bool:
        """Whether the failed tests have outputs to agree on, and not only verdicts."""
        return any(test.verdict in (Verdict.WA, Verdict.PA) for test in self.example.tests)


@dataclass(frozen=True)
class Mistakes:
    common: list[Mistake]  # of two authors or more, the largest first
    single: list[Mistake]

    @property
    def authors(self) -> int:
        return sum(len(each.authors) for each in self.common) + len(self.single)


def _failure(test: TestResult) -> Hashable:
    if test.verdict in _STOPPED:
        return test.name, test.verdict
    # Only the message tells apart wrong output files, returned values and failed assertions.
    return test.name, test.verdict, test.output_digest or test.output, test.message


def _key(submission: SubmissionResult) -> Hashable:
    """The same for programs with the same mistake; None for one with no mistake, or no score."""
    if submission.score is None:
        return None
    if submission.findings:
        first = submission.findings[0]
        return "finding", first.code, first.message if first.code in _CATCH_ALLS else ""
    if submission.is_refused:
        return "refused", submission.message
    return tuple(map(_failure, failed_tests(submission))) or None


def _shortest_failure(submission: SubmissionResult, column: Column) -> TestResult | None:
    """The first finding's own test, or else the failed test that is quickest to read."""
    named = submission.findings[0].test if submission.findings else ""

    def effort(test: TestResult) -> tuple[bool, int]:
        info = column.tests[test.name]
        return test.name != named, info.input_bytes + info.answer_bytes

    known = (test for test in failed_tests(submission) if test.name in column.tests)
    return min(known, key=effort, default=None)


def _mistake(members: list[tuple[Row, SubmissionResult]], column: Column) -> Mistake:
    """The example has a line to show, the group's most usual message and a short source."""
    uses = Counter(sentence(work) for _, work in members)

    def unfitness(member: tuple[Row, SubmissionResult]) -> tuple[bool, int, int]:
        work = member[1]
        has_line = bool(work.findings and work.findings[0].line)
        return not has_line, -uses[sentence(work)], sum(len(file.text) for file in work.files)

    author, example = min(members, key=unfitness)
    return Mistake([row for row, _ in members], author, example, _shortest_failure(example, column))


def find_mistakes(column: Column) -> Mistakes:
    groups = defaultdict(list)
    for cell in column.cells:
        if cell.submission and (key := _key(cell.submission)):
            groups[key].append((cell.row, cell.submission))
    found = [_mistake(members, column) for members in groups.values()]
    common = sorted((each for each in found if len(each.authors) > 1), key=lambda each: -len(each.authors))
    return Mistakes(common, [each for each in found if len(each.authors) == 1])
