"""A problem, whatever package format it came from."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal

from judge.model.job import Case, Checker, Comparison, File, Limits, Program, Task, Tool, Verdict


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to build a test that is not committed. Pins are prefixes of digests."""

    args: tuple[str, ...]
    input_pin: str = ""
    answer_pin: str = ""
    generator: Program | None = None  # None: the problem's own


@dataclass(frozen=True, slots=True)
class Test:
    """A test. An empty `case.input` or `case.answer` is made when the problem is prepared."""

    __test__ = False  # not for pytest to collect

    name: str  # unique in the problem: `large/3`, or `3` when there are no groups
    case: Case
    origin: str = ""  # the file, or file:line, that defines it
    weight: Fraction = Fraction(1)  # its share of a `sum` group
    recipe: Recipe | None = None


@dataclass(frozen=True, slots=True)
class Group:
    name: str  # empty for tests that lie straight in tests/
    points: Fraction
    tests: tuple[Test, ...]
    # sum: weighted mean; min: the worst test; all: nothing unless every test is accepted
    scoring: Literal["sum", "min", "product", "all"] = "sum"
    requires: tuple[str, ...] = ()  # groups that must be wholly accepted first
    sample: bool = False  # students may see its tests
    stop_on_failure: bool = False  # the tests after one that earns nothing are skipped
    validator_args: tuple[str, ...] = ()  # the group's constraints, as the validator gets them


@dataclass(frozen=True, slots=True)
class Solution:
    """A setter's program and the result declared for it."""

    name: str  # its path inside the problem
    program: Program
    verdicts: tuple[Verdict, ...] = ()  # the submission's verdict must be one of these
    score: tuple[Fraction, Fraction] | None = None  # lowest and highest allowed
    # Other formats' labels speak of single tests:
    permitted: tuple[Verdict, ...] = ()  # every test that ran has one of these
    required: tuple[Verdict, ...] = ()  # some test has one of these


@dataclass(frozen=True, slots=True)
class Statement:
    language: str  # `en`, `el`, ...
    text: str
    markup: Literal["markdown", "latex", "html", "text"] = "markdown"


@dataclass(frozen=True, slots=True)
class Problem:
    id: str
    path: Path
    title: str
    limits: Limits
    groups: tuple[Group, ...]  # in running order
    format: str = "judge"
    checker: Checker = field(default_factory=Comparison)
    task: Task = field(default_factory=Task)
    language_limits: dict[str, Limits] = field(default_factory=dict)
    # By language: files built with every submission. A non-empty entry takes over the start.
    graders: dict[str, Program] = field(default_factory=dict)
    statements: tuple[Statement, ...] = ()
    images: tuple[File, ...] = ()  # pictures that statements refer to by name
    credit: str = ""
    aliases: tuple[str, ...] = ()  # other names that students' files may have
    reference: Program | None = None
    solutions: tuple[Solution, ...] = ()
    validators: tuple[Tool, ...] = ()
    generator: Program | None = None
    stress_args: tuple[tuple[str, ...], ...] = ()  # generator calls for `judge stress`
    visualizer: Program | None = None
    notes: tuple[str, ...] = ()  # guesses made while loading, shown as notices

    @property
    def tests(self) -> tuple[Test, ...]:
        return tuple(test for group in self.groups for test in group.tests)

    @property
    def max_score(self) -> Fraction:
        return sum((group.points for group in self.groups), Fraction(0))

    def limits_for(self, language: str) -> Limits:
        return self.language_limits.get(language, self.limits)

    def with_grader(self, program: Program) -> Program:
        """The program as it is built: with the problem's grader for its language, if any."""
        grader = self.graders.get(program.language)
        if grader is None:
            return program
        supplied = {file.name for file in grader.files}
        own = tuple(file for file in program.files if file.name not in supplied)
        return replace(program, files=own + grader.files, entry=grader.entry or program.entry)
