"""Figures about the whole class. A pending grade is in none of them."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from judge.model.job import Verdict
from judge.model.results import AppliedLimits, Flag, TestResult
from judge.report.explanation import NOT_FAILURES
from judge.report.privacy import StudentView
from judge.report.scoreboard import Cell, Column, Scoreboard

MOST_FAILED = 8


@dataclass(frozen=True)
class Distribution:
    scores: list[float]
    maximum: float

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def bins(self) -> list[int]:
        """Ten tenths of the maximum, then full marks alone."""
        counts = Counter(map(self._bin, self.scores))
        return [counts[index] for index in range(11)]

    def _bin(self, score: float) -> int:
        return 10 if score >= self.maximum else max(0, min(9, int(10 * score / self.maximum + 1e-9)))


def totals(board: Scoreboard) -> Distribution:
    counted = (row for row in board.rows if row.total or any(cell.submission for cell in row.cells))
    return Distribution([row.total for row in counted if row.total is not None], board.max_total)


def raw_scores(column: Column) -> Distribution:
    return Distribution([cell.raw for cell in column.cells if cell.raw is not None], column.problem.max_score)


@dataclass(frozen=True)
class Failures:
    column: Column
    test: str
    failed: int
    judged: int
    verdicts: list[tuple[Verdict, int]]


def failures(column: Column) -> dict[str, Failures]:
    """By test, in the problem's order."""
    seen: dict[str, Counter[Verdict]] = defaultdict(Counter)
    for cell in column.cells:
        for test in cell.submission.tests if cell.submission else ():
            seen[test.name][test.verdict] += 1
    found = {}
    for name in column.tests:
        wrong = [(verdict, n) for verdict, n in seen[name].most_common() if verdict not in NOT_FAILURES]
        failed = sum(n for _, n in wrong)
        found[name] = Failures(column, name, failed, failed + seen[name][Verdict.AC], wrong)
    return found


def most_failed(tests: Iterable[Failures]) -> list[Failures]:
    return sorted((test for test in tests if test.failed), key=lambda test: -test.failed)[:MOST_FAILED]


def verdicts(column: Column) -> set[Verdict]:
    """Those that the heat map shows. A submission with no tests is drawn as skipped."""
    work = [cell.submission for cell in column.cells if cell.submission]
    untested = {Verdict.SKIP for each in work if not each.tests}
    return untested | {test.verdict for each in work for test in each.tests}


def applied_limits(column: Column) -> dict[AppliedLimits, list[str]]:
    """The languages that ran under each set of limits."""
    languages = defaultdict(set)
    for cell in column.cells:
        if cell.submission and cell.submission.limits:
            languages[cell.submission.limits].add(cell.submission.language)
    return {limits: sorted(names) for limits, names in languages.items()}


class ToReview:
    """All that the teacher should look at, sorted into the lists that the pages show."""

    def __init__(self, board: Scoreboard, view: StudentView) -> None:
        results = board.results
        cells = list(board.cells.values())
        self.unsettled = [notice for notice in board.notices if notice.kind == "unsettled"]
        warnings = (notice for notice in results.notices if notice.kind == "warning")
        self.warnings = sorted(warnings, key=lambda notice: bool(notice.author_id))  # the class's first
        self.absent = [row for row in board.rows if row.absent]
        self.no_program = [
            row
            for row in board.rows
            if not (row.absent or row.unsettled or any(cell.submission for cell in row.cells))
        ]
        self.judge_errors = [(c, each) for c in cells for each in c.submissions if each.verdict is Verdict.JE]
        self.adjusted = [cell for cell in cells if cell.adjusted]
        self.adjusted_totals = [row for row in board.rows if row.reasons and row.total is not None]
        self.disputed: list[Flag] = []
        self.identical: list[Flag] = []
        self.similar: list[Flag] = []
        self.dialects: list[Flag] = []
        self.unchecked: list[Flag] = []
        self.under_load: list[Flag] = []
        self.zeros: list[Flag] = []
        lists = {
            "disputed-answer": self.disputed,
            "identical-sources": self.identical,
            "similar-sources": self.similar,
            "other-dialect": self.dialects,
            "review-failed": self.unchecked,
            "under-load": self.under_load,
        }
        for flag in results.flags:
            lists.get(flag.kind, self.zeros).append(flag)
        self.reruns: list[tuple[Cell, TestResult]] = [
            (cell, test) for cell in cells for each in cell.submissions for test in each.tests if test.runs
        ]
        self.withheld = [(row, each) for row in board.rows for each in view.withheld(row)]
        self.changes = results.changes
        self.open_flags = board.open_flags([each for each in results.flags if each.kind != "similar-sources"])

    @property
    def to_check(self) -> int:
        return len(self.judge_errors) + len(self.open_flags)
