"""The contents of results.json: all that the pages and the exports are made from.

Stored reports must open in every later release, so a new field needs a default.
"""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from judge.model.job import Difference, ExitStatus, Verdict
from judge.model.problem import Statement
from judge.model.submission import Author, Notice

FORMAT = 1

# The codes of grades and changes, so that no program has to read their reasons.
NOTHING_HANDED_IN = "nothing-handed-in"
NO_PROGRAM = "no-program"
WAITING = "waiting"
REWEIGHTED = "reweighted"
SET, ADDED = "score", "add"  # the keys of an override that change a grade

WHOLE = "whole"  # an answer that is all of a right output; model/job.py names the other kinds


@dataclass(frozen=True, slots=True)
class Run:
    verdict: Verdict
    cpu_s: float
    wall_s: float
    memory_mib: float
    alone: bool


@dataclass(frozen=True, slots=True)
class TestResult:
    __test__ = False

    name: str
    group: str
    verdict: Verdict
    fraction: float
    cpu_s: float
    wall_s: float
    memory_mib: float
    message: str
    private_message: str = ""
    exit_code: int | None = None
    difference: Difference | None = None
    output: str = ""
    output_digest: str | None = None
    stderr: str = ""
    transcript: str = ""
    runs: tuple[Run, ...] = ()  # both runs, if it was rerun alone
    machine: str = ""
    figure: str = ""  # SVG from the problem's visualizer; sanitise it before showing it


@dataclass(frozen=True, slots=True)
class GroupResult:
    name: str
    score: float | None
    max_score: float
    message: str = ""  # why it was skipped


@dataclass(frozen=True, slots=True)
class AppliedLimits:
    time_s: float
    wall_s: float
    memory_mib: float  # with the allowance
    output_mib: float
    allowance_mib: float = 0.0  # granted to the language's runtime


@dataclass(frozen=True, slots=True)
class SourceFile:
    name: str
    digest: str
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """A probable cause of a failure. It never changes a grade."""

    code: str  # docs/findings.md lists them
    message: str  # whole sentences, with no value of any test in them
    file: str = ""  # one of the submission's own, if the cause has a place
    line: int = 0  # from 1
    test: str = ""  # on which it showed; empty if the compiler found it
    detail: str = ""  # in the compiler's or the runtime's own words, which may quote the test


@dataclass(frozen=True, slots=True)
class Counterexample:
    """A small valid input that the program fails. It is no hidden test."""

    input: str
    answer: str
    output: str
    verdict: Verdict = Verdict.WA
    message: str = ""
    difference: Difference | None = None
    validated: bool = True  # False: there is no validator, and it only keeps what the tests have in common


@dataclass(frozen=True, slots=True)
class SubmissionResult:
    author: str  # Author.name
    problem: str
    source: str
    language: str
    verdict: Verdict
    score: float | None  # None after a JE; course policy never changes it
    max_score: float
    tests: tuple[TestResult, ...]
    author_id: str = ""
    exact_score: str | None = None  # the score as a fraction, such as 100/3
    message: str = ""  # why it is CE or JE
    compiler_output: str = ""
    groups: tuple[GroupResult, ...] = ()
    limits: AppliedLimits | None = None
    files: tuple[SourceFile, ...] = ()
    late: bool = False
    findings: tuple[Finding, ...] = ()  # the likeliest cause first
    counterexample: Counterexample | None = None
    attempt: int = 0  # from 1, the earliest first; 0 if it is the only one
    uploaded: str = ""  # in ISO 8601, or in the platform's words if they cannot be read
    late_s: int = 0  # by how much, if the platform says
    late_doubt: str = ""  # why it is not known whether the platform counts it as late

    @property
    def misfits(self) -> tuple[str, ...]:
        """Why unit tests do not compile with the program: each first error, with no line of source."""
        return tuple(dict.fromkeys(test.message for test in self.tests if test.verdict is Verdict.CE))

    @property
    def is_refused(self) -> bool:
        """Whether the program itself got CE. One that fails to fit some unit tests can still earn points."""
        return self.verdict is Verdict.CE and not self.misfits


@dataclass(frozen=True, slots=True)
class FileInfo:
    name: str
    bytes: int
    text: str | None  # its start; None if it is binary
    expects: str = WHOLE  # of a file that the program must write: whole, or a kind of pattern


@dataclass(frozen=True, slots=True)
class TestInfo:
    __test__ = False

    name: str
    group: str
    sample: bool
    input_digest: str
    answer_digest: str
    input: str  # a sample in full, otherwise its start
    answer: str
    input_bytes: int
    answer_bytes: int
    expects: str = WHOLE  # how to read `answer`: whole, a kind of pattern, unchecked, returns or raises
    arguments: tuple[str, ...] = ()
    data_files: tuple[FileInfo, ...] = ()
    more_data_files: int = 0  # how many are left out
    shared_files: tuple[str, ...] = ()  # those of the problem's data files that the test names
    call: str = ""
    framework: str = ""  # of a unit test: pytest, junit4 or junit5
    source: str = ""  # a unit test's own lines
    exit: ExitStatus = 0
    output_files: tuple[FileInfo, ...] = ()
    memcheck: bool = False
    run_digest: str = ""  # of all that it is given and expects, but for input and answer; empty if nothing


@dataclass(frozen=True, slots=True)
class GroupInfo:
    name: str
    points: float
    scoring: str
    requires: tuple[str, ...] = ()
    sample: bool = False


@dataclass(frozen=True, slots=True)
class Image:
    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class ProblemInfo:
    id: str
    title: str
    max_score: float
    limits: AppliedLimits
    groups: tuple[GroupInfo, ...]
    tests: tuple[TestInfo, ...]
    kind: str = "batch"
    input_file: str | None = None
    output_file: str | None = None
    statements: tuple[Statement, ...] = ()
    images: tuple[Image, ...] = ()
    credit: str = ""
    data_files: tuple[FileInfo, ...] = ()  # in the working folder of every test
    more_data_files: int = 0
    checker_digest: str = ""  # changes with the checker or the comparison

    @property
    def scored_groups(self) -> tuple[GroupInfo, ...]:
        """Empty if one group has all the points."""
        found = tuple(group for group in self.groups if group.points)
        return found if len(found) > 1 else ()


@dataclass(frozen=True, slots=True)
class ToolchainInfo:
    language: str
    name: str
    version: str
    compile: str  # the commands, with their flags
    run: str
    lexer: str = ""  # Pygments' name for the language
    problem: str = ""  # set if it is that problem's own compiler, flags or libraries


@dataclass(frozen=True, slots=True)
class MachineInfo:
    name: str
    cpu: str
    cores: int
    system: str
    sandbox: str  # namespaces, landlock or none


@dataclass(frozen=True, slots=True)
class Flag:
    """Something for the teacher to look at. It never changes a grade."""

    kind: str  # docs/review.md lists them
    problem: str
    author_ids: tuple[str, ...]
    message: str
    evidence: str = ""
    test: str = ""
    would_score: float | None = None  # measured with the trivial cause removed
    attempt: int = 0  # that it is about, if its one author made several

    def is_settled(self, overridden: set[tuple[str, str]]) -> bool:
        """Whether all of its authors have an override. `overridden` is from `Results.overridden`."""
        return bool(self.author_ids) and all((id, self.problem) in overridden for id in self.author_ids)


@dataclass(frozen=True, slots=True)
class Passage:
    """Lines of one program that match the passage with the same number in another."""

    number: int
    file: str
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class ComparedProgram:
    author: str
    source: str
    language: str
    passages: tuple[Passage, ...]
    author_id: str = ""  # empty if it is from an earlier class
    attempt: int = 0
    files: tuple[SourceFile, ...] = ()  # only if it is from an earlier class


@dataclass(frozen=True, slots=True)
class SimilarPair:
    problem: str
    similarity: float  # from 0 to 1
    is_flagged: bool
    programs: tuple[ComparedProgram, ComparedProgram]

    @property
    def sources(self) -> str:
        """The evidence of its flag."""
        return "\n".join(each.source for each in self.programs)


@dataclass(frozen=True, slots=True)
class SimilarityCounts:
    problem: str
    programs: int
    too_short: int  # to tell a copy from chance

    @property
    def is_mostly_short(self) -> bool:
        return 2 * self.too_short > self.programs


@dataclass(frozen=True, slots=True)
class GroupGrade:
    name: str
    score: float  # before any penalty
    attempt: int = 0  # that it comes from


@dataclass(frozen=True, slots=True)
class Mark:
    """For an item under `manual`."""

    item: str
    points: float | None  # None: not marked yet, or in doubt
    max_points: float


@dataclass(frozen=True, slots=True)
class Comment:
    item: str  # a problem, an item under `manual`, or empty for the whole work
    text: str


@dataclass(frozen=True, slots=True)
class ProblemGrade:
    problem: str
    raw: float | None  # None: nothing handed in, or not graded
    final: float | None  # after penalties and overrides, on the problem's own scale; None: pending
    weight: float  # what the problem's full score is worth in the total
    reasons: tuple[str, ...] = ()  # each adjustment, or why it is pending
    code: str = ""  # nothing-handed-in, if that is the first reason
    override: str = ""  # score, if an override sets it; else add, if one adds to it
    attempts: tuple[int, ...] = ()  # those that count, the best first; empty if there is only one
    groups: tuple[GroupGrade, ...] = ()  # that make up `raw`
    late: bool = False  # by the platform, the deadline or an override

    @property
    def counted(self) -> str:
        """Such as "attempt 2" or "attempts 1 and 3"."""
        numbers = " and ".join(map(str, sorted(self.attempts)))
        return numbers and f"attempt{'s' * (len(self.attempts) > 1)} {numbers}"

    @property
    def other_reasons(self) -> tuple[str, ...]:
        """The reasons besides "nothing handed in"."""
        return self.reasons[1:] if self.code == NOTHING_HANDED_IN else self.reasons

    @property
    def handed_in(self) -> bool:
        """False: no submission, no open question and no override."""
        return self.code != NOTHING_HANDED_IN or bool(self.other_reasons)


@dataclass(frozen=True, slots=True)
class Grade:
    """An author's line in the gradebook."""

    author_id: str
    total: float | None  # None while a judge error or an unsettled upload leaves it open
    max_total: float
    problems: tuple[ProblemGrade, ...]
    reasons: tuple[str, ...] = ()
    exact_total: str | None = None  # the total as a fraction, for scaling to a platform's maximum
    handed_in: bool = True  # False: no submission, no open question and no override
    code: str = ""  # no-program: the teacher ignored every file; waiting: a problem's grade is pending
    override: str = ""  # of the total: score or add, as for a problem
    marks: tuple[Mark, ...] = ()
    comments: tuple[Comment, ...] = ()


@dataclass(frozen=True, slots=True)
class SuggestedOverride:
    """One author's entry under `overrides:` that acts on a flag."""

    kind: str  # the flag's
    problem: str
    author_id: str
    lines: str  # YAML, indented as the course file needs it
    grade: float  # that it gives: `would_score` after any late penalty, or else the present grade


@dataclass(frozen=True, slots=True)
class Suggestions:
    where: str  # the lines go, in words: "at the end of course.yaml"
    heading: str  # the line `overrides:`, if the course file lacks it
    command: str  # that applies them, from the folder where the report was made
    overrides: tuple[SuggestedOverride, ...]


@dataclass(frozen=True, slots=True)
class Change:
    """A grade that moved since the previous grading into the same folder."""

    author_id: str
    author: str
    problem: str  # empty for the total
    before: float | None
    after: float | None
    causes: tuple[str, ...]  # such as "test large/7: AC -> WA"
    code: str = ""  # reweighted, if new weights are the only cause


@dataclass(frozen=True, slots=True)
class Results:
    format: int
    submissions: tuple[SubmissionResult, ...]
    notices: tuple[Notice, ...]
    title: str = ""
    created: str = ""  # ISO 8601
    judge_version: str = ""
    sandbox: str = ""  # namespaces, landlock or none: the weakest among the machines
    authors: tuple[Author, ...] = ()
    problems: tuple[ProblemInfo, ...] = ()
    toolchains: tuple[ToolchainInfo, ...] = ()
    machines: tuple[MachineInfo, ...] = ()
    grades: tuple[Grade, ...] = ()
    flags: tuple[Flag, ...] = ()
    changes: tuple[Change, ...] = ()
    open_tests: tuple[str, ...] = ()  # patterns on problem/test that students see like samples
    course_file: str = ""  # the course policy and the roster that were used, relative to the report's folder
    roster_file: str = ""
    not_graded: tuple[str, ...] = ()  # problems with a weight in the course file that this grading lacks
    show_test_names: bool = False  # students see the names of hidden tests
    suggestions: Suggestions | None = None  # for the flags that no override has settled
    attempts: str = ""  # the rule for which count: last, best or best-per-group
    similar: tuple[SimilarPair, ...] = ()  # the most alike first
    compared: tuple[SimilarityCounts, ...] = ()  # empty if programs were not compared

    def work(self) -> dict[tuple[str, str], list[SubmissionResult]]:
        """By author's id and problem: the attempts that count, the best first; then the latest first."""
        counted = {
            (each.author_id, line.problem): line.attempts for each in self.grades for line in each.problems
        }
        found: dict[tuple[str, str], list[SubmissionResult]] = {}
        for each in self.submissions:
            found.setdefault((each.author_id or each.author, each.problem), []).append(each)
        for key, own in found.items():
            order = {attempt: place for place, attempt in enumerate(counted.get(key, ()))}
            own.sort(key=lambda each: (order.get(each.attempt, len(order)), -each.attempt))
        return found

    def overridden(self) -> set[tuple[str, str]]:
        """Each author's id and problem whose grade the teacher has decided, which settles its flags."""
        return {
            (grade.author_id, line.problem)
            for grade in self.grades
            for line in grade.problems
            if line.override or grade.override == SET
        }

    def is_open(self, problem: str, test: TestInfo) -> bool:
        """Whether students may see the test's name, data and messages."""
        return test.sample or any(fnmatchcase(f"{problem}/{test.name}", each) for each in self.open_tests)
