"""What happened to one program, in the order in which a page tells it: a sentence first, the tests last."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.base.text import count
from judge.model.job import Verdict
from judge.model.results import GroupResult, SubmissionResult, TestResult
from judge.report.scoreboard import Cell

NOT_RUN = (Verdict.SKIP, Verdict.CE)
NOT_FAILURES = (Verdict.AC, Verdict.SKIP, Verdict.JE)
_DOES = {
    Verdict.WA: "gives a wrong answer on",
    Verdict.PA: "is only partly right on",
    Verdict.TLE: "runs out of time on",
    Verdict.MLE: "runs out of memory on",
    Verdict.OLE: "prints too much on",
    Verdict.RE: "ends with an error on",
    Verdict.CE: "does not compile with",
}
_VALUES = re.compile(r"""[-\d.]*\d|'[^']*'|"[^"]*\"""")


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def failed_tests(submission: SubmissionResult) -> list[TestResult]:
    return [test for test in submission.tests if test.verdict not in NOT_FAILURES]


def from_verdicts(submission: SubmissionResult) -> str:
    """One sentence. It uses verdicts alone, so a student may read it."""
    if submission.verdict is Verdict.JE:
        return "The judge could not finish grading it."
    if submission.is_refused:
        return "It does not compile, so no test ran."
    total = len(submission.tests)
    skipped = sum(test.verdict is Verdict.SKIP for test in submission.tests)
    if skipped == total:
        return "No test ran."
    failures = Counter(test.verdict for test in failed_tests(submission))
    parts = [(_DOES[verdict], n) for verdict, n in failures.most_common()] or [("passes", total - skipped)]
    if parts[0][1] == total:
        return f"It {parts[0][0]} {'the only test' if total == 1 else 'every test'}."
    rest = f"; {skipped} {'was' if skipped == 1 else 'were'} skipped" if skipped else ""
    return f"It {_listed([f'{does} {n}' for does, n in parts])} of {count(total, 'test')}{rest}."


def sentence(submission: SubmissionResult) -> str:
    """The likeliest cause, or else what the verdicts say."""
    return submission.findings[0].message if submission.findings else from_verdicts(submission)


class Missing(NamedTuple):
    """A problem of which there is only to say that nothing was handed in."""

    title: str
    id: str
    anchor: str


def set_missing_apart(cells: Iterable[Cell], *, for_teacher: bool) -> tuple[list[Cell], list[Missing]]:
    """The cells that need a section of their own, and the rest."""
    told, missing = [], []
    for cell in cells:
        if cell.submission or cell.final != 0 or (for_teacher and (cell.flags or cell.change)):
            told.append(cell)
        else:
            missing.append(Missing(cell.column.problem.title, cell.column.problem.id, cell.column.anchor))
    return told, missing


def first_explained(submission: SubmissionResult) -> TestResult | None:
    """The first failed test with a message. In a student's copy, a hidden test's message is gone."""
    return next((test for test in failed_tests(submission) if test.message), None)


@dataclass
class GroupView:
    """A group's tests, parted into those that tell something new and those that fold away."""

    name: str
    result: GroupResult | None
    tests: list[TestResult] = field(default_factory=list)
    shown: list[TestResult] = field(default_factory=list)
    folded: list[TestResult] = field(default_factory=list)

    @property
    def ran(self) -> list[TestResult]:
        return [test for test in self.tests if test.verdict not in NOT_RUN]

    @property
    def cpu_s(self) -> float:
        return max(test.cpu_s for test in self.tests)

    @property
    def memory_mib(self) -> float:
        return max(test.memory_mib for test in self.tests)

    @property
    def about_folded(self) -> str:
        words = {Verdict.AC: "passed", Verdict.SKIP: "skipped"}
        kinds = Counter(words.get(test.verdict, "failed as above") for test in self.folded)
        more = count(len(self.folded), "more test")
        if len(kinds) == 1:
            return f"{more} {next(iter(kinds))}"
        return f"{more}: " + ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items()))


def groups(submission: SubmissionResult) -> Iterable[GroupView]:
    """Of the tests whose messages differ only in their values, the first is shown."""
    members = defaultdict(list)
    for test in submission.tests:
        members[test.group].append(test)
    results = {group.name: group for group in submission.groups}
    told = set()
    for name, tests in members.items():
        group = GroupView(name, results.get(name), tests)
        for test in tests:
            if test.verdict in (Verdict.AC, Verdict.SKIP) and not test.runs:
                group.folded.append(test)
                continue
            news = test.verdict, _VALUES.sub("", test.message), bool(test.figure)
            (group.folded if news in told else group.shown).append(test)
            told.add(news)
        yield group


def first_failure(submission: SubmissionResult, readable: Container[str]) -> TestResult | None:
    """The test whose details start open. `readable` names the tests whose data the reader may see."""
    failed = (test for test in submission.tests if test.verdict not in (Verdict.AC, Verdict.SKIP))
    return next((test for test in failed if test.name in readable), None)
