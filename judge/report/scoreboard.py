"""The results arranged as authors by problems, which is how every page reads them."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from urllib.parse import quote

from judge.base.text import natural_key, one_line
from judge.model.job import Difference
from judge.model.results import (
    AppliedLimits,
    Change,
    Comment,
    Flag,
    GroupGrade,
    GroupInfo,
    Mark,
    ProblemInfo,
    Results,
    SubmissionResult,
    SuggestedOverride,
    TestInfo,
)
from judge.model.submission import Author, Notice
from judge.report.page_names import page_names
from judge.scoring.questions import notices_to_show

NO_LIMITS = AppliedLimits(0, 0, 0, 0)  # for results that do not record them: no bars are drawn


@dataclass
class Column:
    """One problem."""

    problem: ProblemInfo
    page: str
    weight: float
    cells: list["Cell"] = field(default_factory=list)

    @cached_property
    def href(self) -> str:
        return quote(self.page)

    @cached_property
    def anchor(self) -> str:
        return quote(self.page.removesuffix(".html"))

    @property
    def subtitle(self) -> str:
        """The title to show beside the id, unless it only repeats the id."""
        title = self.problem.title
        return "" if title.casefold() == self.problem.id.casefold() else title

    @cached_property
    def graded(self) -> list["Cell"]:
        """Those with a grade, for work that was handed in or by an override."""
        return [cell for cell in self.cells if not cell.pending and (cell.submission or cell.adjusted)]

    @property
    def mean(self) -> float | None:
        return statistics.fmean(cell.final or 0 for cell in self.graded) if self.graded else None

    @property
    def solved(self) -> int:
        """How many have full marks, before the course policy or after it."""
        return sum(max(cell.raw or 0, cell.final or 0) >= self.problem.max_score for cell in self.graded)

    @cached_property
    def tests(self) -> dict[str, TestInfo]:
        """Each has, after its own data files, those of the problem's that it names."""
        shared = {file.name: file for file in self.problem.data_files}
        return {
            test.name: replace(
                test, data_files=(*test.data_files, *filter(None, map(shared.get, test.shared_files)))
            )
            for test in self.problem.tests
        }

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.tests, 1)}

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each group's name and how many tests it has, in the tests' order."""
        return [(name, len(list(run))) for name, run in groupby(test.group for test in self.problem.tests)]


@dataclass
class Cell:
    """One author's work on one problem."""

    row: "Row"
    column: Column
    submissions: list[SubmissionResult]  # its attempts, those that count first
    final: float | None = None  # None: pending
    reasons: tuple[str, ...] = ()
    flags: list[Flag] = field(default_factory=list)
    change: Change | None = None
    overridden: bool = False  # the teacher has decided the grade, which settles its flags
    counted: tuple[int, ...] = ()  # the attempts that count
    groups: tuple[GroupGrade, ...] = ()
    combined: float | None = None  # the raw score, if it comes from several attempts
    late: bool = False

    @property
    def open_flags(self) -> list[Flag]:
        return [] if self.overridden else self.flags

    @property
    def flag_tag(self) -> str:
        """A likeness to another program casts no doubt on the score, so it has its own word."""
        if not self.open_flags:
            return "✓ dealt with"
        is_copy = all(flag.kind in ("similar-sources", "identical-sources") for flag in self.flags)
        return "⚑ similar" if is_copy else "⚑ check"

    @property
    def rank(self) -> float | None:
        """What the scoreboard sorts by: work that is missing comes below a zero."""
        return self.final if self.submission or self.pending or self.adjusted else -1

    @property
    def submission(self) -> SubmissionResult | None:
        return self.submissions[0] if self.submissions else None

    @property
    def raw(self) -> float | None:
        if self.combined is not None:
            return self.combined
        return self.submission.score if self.submission else None

    @property
    def pending(self) -> bool:
        return self.final is None

    @property
    def concerns_author(self) -> bool:
        """A problem with no weight is in the report only because somebody handed it in."""
        return bool(self.column.weight or self.submissions or self.final)

    @property
    def adjusted(self) -> bool:
        """Whether course policy made the grade something other than the raw score."""
        if self.final is None:
            return False
        if self.submission is None:
            return self.final != 0
        return self.raw is None or abs(self.final - self.raw) > 1e-9

    @cached_property
    def rerun(self) -> bool:
        return self.submission is not None and any(test.runs for test in self.submission.tests)


@dataclass
class Row:
    """One author."""

    author: Author
    page: str
    notices: list[Notice]
    cells: list[Cell] = field(default_factory=list)
    total: float | None = None  # None: pending
    max_total: float = 0.0
    reasons: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    comments: tuple[Comment, ...] = ()

    @cached_property
    def href(self) -> str:
        return quote(self.page)

    @property
    def unsettled(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.kind == "unsettled"]

    @property
    def absent(self) -> bool:
        """Nothing was handed in: no program, and no file that intake set aside."""
        has_files = any(notice.kind in ("ignored", "unsettled") for notice in self.notices)
        return not has_files and not any(cell.submission for cell in self.cells)

    @property
    def raw_total(self) -> float:
        """On the total's own scale."""
        return sum(mark.points or 0 for mark in self.marks) + sum(
            cell.raw * (cell.column.weight / cell.column.problem.max_score) for cell in self.cells if cell.raw
        )


def _author_id(submission: SubmissionResult) -> str:
    return submission.author_id or submission.author


def _only_faults(work: SubmissionResult) -> SubmissionResult:
    """Without the differences that a checker may allow, so that no page underlines one."""

    def is_legal(difference: Difference | None) -> bool:
        return difference is not None and not difference.is_fault

    tests = tuple(
        replace(test, difference=None) if is_legal(test.difference) else test for test in work.tests
    )
    example = work.counterexample
    if example and is_legal(example.difference):
        example = replace(example, difference=None)
    return replace(work, tests=tests, counterexample=example)


def _problems(results: Results) -> list[ProblemInfo]:
    """The stored problems, completed from the submissions: a results.json may hold nothing else."""
    known = {problem.id: problem for problem in results.problems}
    for each in results.submissions:
        if each.problem not in known:
            limits = each.limits or NO_LIMITS
            known[each.problem] = ProblemInfo(each.problem, each.problem, each.max_score, limits, (), ())
        if each.tests and not known[each.problem].tests:
            tests = tuple(TestInfo(test.name, test.group, False, "", "", "", "", 0, 0) for test in each.tests)
            groups = tuple(GroupInfo(name, 0, "") for name in dict.fromkeys(test.group for test in tests))
            known[each.problem] = replace(known[each.problem], tests=tests, groups=groups)
    return list(known.values())


class Scoreboard:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.notices = notices_to_show(results)
        problems = _problems(results)
        pages = page_names({problem.id: problem.id for problem in problems})
        weights = {each.problem: each.weight for grade in results.grades[:1] for each in grade.problems}
        self.columns = [Column(p, pages[p.id], weights.get(p.id, p.max_score)) for p in problems]
        self.column_of = {column.problem.id: column for column in self.columns}
        self.rows = self._rows()
        self.by_id = {row.author.id: row for row in self.rows}
        self.cells: dict[tuple[str, str], Cell] = {}
        self.overridden = results.overridden()
        suggested = results.suggestions.overrides if results.suggestions else ()
        self._suggested = {(each.kind, each.problem, each.author_id): each for each in suggested}
        self._fill()

    @property
    def max_total(self) -> float:
        return self.rows[0].max_total if self.rows else 0.0

    @property
    def weighted(self) -> bool:
        return any(column.weight != column.problem.max_score for column in self.columns)

    @property
    def manual(self) -> tuple[Mark, ...]:
        """The items that people mark, with their most points."""
        return self.results.grades[0].marks if self.results.grades else ()

    @cached_property
    def pair_numbers(self) -> dict[tuple[str, str], int]:
        """Each similar pair's page, by its problem and the evidence of its flag."""
        return {(pair.problem, pair.sources): n for n, pair in enumerate(self.results.similar, 1)}

    def maximum(self, problem: str) -> float | None:
        """A problem's full score; for no problem, the total's."""
        column = self.column_of.get(problem)
        return column.problem.max_score if column else None if problem else self.max_total

    @property
    def settled_flags(self) -> list[Flag]:
        return [flag for flag in self.results.flags if flag.is_settled(self.overridden)]

    def open_flags(self, flags: list[Flag]) -> list[Flag]:
        return [flag for flag in flags if not flag.is_settled(self.overridden)]

    def suggested(self, flag: Flag, author_ids: tuple[str, ...]) -> list[SuggestedOverride]:
        """The overrides that would settle the flag for these of its authors."""
        found = (self._suggested.get((flag.kind, flag.problem, id)) for id in author_ids)
        return [each for each in found if each]

    @cached_property
    def orders(self) -> dict[str, list[Row]]:
        """The rows under each sort of the scoreboard, by the name that teacher.js puts in the address."""
        values: dict[str, list[float | None]] = {
            "author": [*range(len(self.rows))],
            "total": [row.total for row in self.rows],
            **{
                f"mark-{at + 1}": [row.marks[at].points if row.marks else -1 for row in self.rows]
                for at in range(len(self.manual))
            },
            **{f"problem-{each.anchor}": [cell.rank for cell in each.cells] for each in self.columns},
        }
        orders = {}
        for name, column in values.items():
            for way, sign in (("up", 1), ("down", -1)):
                keys = ((value is None, sign * (value or 0), place) for place, value in enumerate(column))
                orders[f"{name}.{way}"] = [self.rows[place] for *_, place in sorted(keys)]
        return orders

    @cached_property
    def neighbours(self) -> dict[str, dict[str, list[tuple[str, str] | None]]]:
        """For each author and sort, the page and name of the author before and of the one after."""
        links = {row.author.id: (row.href, one_line(row.author.name)) for row in self.rows}
        found: dict[str, dict[str, list[tuple[str, str] | None]]] = defaultdict(dict)
        for name, rows in self.orders.items():
            line = [None, *(links[row.author.id] for row in rows), None]
            for place, row in enumerate(rows):
                found[row.author.id][name] = [line[place], line[place + 2]]
        return found

    def _rows(self) -> list[Row]:
        authors = {author.id: author for author in self.results.authors}
        for submission in self.results.submissions:
            authors.setdefault(_author_id(submission), Author(_author_id(submission), submission.author))
        notices = defaultdict(list)
        for notice in self.notices:
            notices[notice.author_id].append(notice)
        pages = page_names({key: author.name for key, author in authors.items()})
        ordered = sorted(authors.values(), key=lambda author: natural_key(author.name))
        return [Row(author, pages[author.id], notices[author.id]) for author in ordered]

    def _fill(self) -> None:
        work = self.results.work()
        grades = {grade.author_id: grade for grade in self.results.grades}
        for row in self.rows:
            grade = grades.get(row.author.id)
            by_problem = {each.problem: each for each in grade.problems} if grade else {}
            for column in self.columns:
                key = row.author.id, column.problem.id
                cell = Cell(
                    row, column, [*map(_only_faults, work.get(key, ()))], overridden=key in self.overridden
                )
                cell.late = bool(cell.submission and cell.submission.late)
                if policy := by_problem.get(column.problem.id):
                    cell.final, cell.reasons = policy.final, policy.reasons
                    cell.counted, cell.groups, cell.late = (
                        policy.attempts,
                        policy.groups,
                        cell.late or policy.late,
                    )
                    cell.combined = policy.raw if policy.attempts[1:] else None
                elif cell.submissions:
                    cell.final = cell.raw if len({each.score for each in cell.submissions}) == 1 else None
                elif not any(notice.problem in ("", column.problem.id) for notice in row.unsettled):
                    cell.final = 0.0
                row.cells.append(cell)
                column.cells.append(cell)
                self.cells[key] = cell
            if grade:
                row.total, row.max_total = grade.total, grade.max_total
                row.reasons = grade.reasons if grade.handed_in else ()
                row.marks, row.comments = grade.marks if grade.handed_in else (), grade.comments
            else:
                row.total = None if any(cell.pending for cell in row.cells) else row.raw_total
                row.max_total = sum(column.problem.max_score for column in self.columns)
        for flag in self.results.flags:
            for author_id in flag.author_ids:
                if found := self.cells.get((author_id, flag.problem)):
                    found.flags.append(flag)
        for change in self.results.changes:
            if found := self.cells.get((change.author_id, change.problem)):
                found.change = change
