"""A problem, whatever package format it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path, PurePosixPath
from typing import Literal

from judge.model.job import (
    TOOL_LIMITS,
    Case,
    Checker,
    Comparison,
    Digest,
    File,
    Job,
    Limits,
    Program,
    Task,
    Tool,
    Verdict,
)


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to build a test that is not committed. Pins are prefixes of digests."""

    args: tuple[str, ...]
    input_pin: str = ""
    answer_pin: str = ""
    generator: Program | None = None  # None: the problem's own
    stdin: str = ""  # the digest of what the generator reads, if anything
    answer_on_stderr: bool = False  # the generator makes a missing answer too, as on DMOJ
    binary: bool = False  # keep what it makes byte for byte
    limits: Limits = TOOL_LIMITS  # the generator's


@dataclass(frozen=True, slots=True)
class Test:
    """A test. An empty `case.input` or `case.answer` is made when the problem is prepared."""

    __test__ = False  # not for pytest to collect

    name: str  # unique in the problem: `large/3`, or `3` when there are no groups
    case: Case
    origin: str = ""  # the file, or file:line, that defines it
    weight: Fraction = Fraction(1)  # its share of a `sum` group
    recipe: Recipe | None = None
    validator_args: tuple[str, ...] = ()  # added to the group's
    source: str = ""  # a unit test's own lines, to show


@dataclass(frozen=True, slots=True)
class Group:
    name: str  # empty for tests that lie straight in tests/
    points: Fraction
    tests: tuple[Test, ...]
    # sum: weighted mean; min: the worst test; all: nothing unless every test is accepted
    scoring: Literal["sum", "min", "product", "all"] = "sum"
    requires: tuple[str, ...] = ()  # groups that must be wholly accepted first
    sample: bool = False  # students may see its tests
    stop_on_failure: bool = False  # the tests after a rejected one are skipped
    validator_args: tuple[str, ...] = ()  # the group's constraints, as the validator gets them
    # Groups in which a rejected test costs this one its points. Unlike `requires`, a partial
    # mark passes, and the group may name itself or a later one.
    gates: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Expectation:
    """What a package says that one solution must get, on some of the tests."""

    name: str  # as the package puts it
    tests: tuple[str, ...]
    permitted: tuple[Verdict, ...] = ()  # each of the tests has one of these
    required: tuple[Verdict, ...] = ()  # some test has one of these
    message: str = ""  # part of what the checker says on some test
    score: tuple[Fraction, Fraction] | None = None  # of the groups that hold the tests
    exclusive: bool = False  # the ends of `score` are not allowed


@dataclass(frozen=True, slots=True)
class TimeRule:
    """A time limit that follows from the slowest run of the given solutions."""

    multiplier: float
    resolution_s: float
    runs: tuple[tuple[str, tuple[str, ...]], ...]  # a solution's name, and the tests that count


@dataclass(frozen=True, slots=True)
class Solution:
    """A setter's program and the result declared for it."""

    name: str  # its path inside the problem
    program: Program
    verdicts: tuple[Verdict, ...] = ()  # the submission's verdict must be one of these
    score: tuple[Fraction, Fraction] | None = None  # lowest and highest allowed
    groups: tuple[tuple[str, tuple[Verdict, ...]], ...] = ()  # a group's verdict must be one of its own
    # Other formats' labels speak of single tests:
    permitted: tuple[Verdict, ...] = ()  # every test that ran has one of these
    required: tuple[Verdict, ...] = ()  # some test has one of these
    expectations: tuple[Expectation, ...] = ()


@dataclass(frozen=True, slots=True)
class Statement:
    language: str  # `en`, `el`, ...
    text: str
    markup: Literal["markdown", "latex", "html", "text"] = "markdown"


@dataclass(frozen=True, slots=True)
class Conversion:
    """What a problem was before its files became UTF-8. See grading/legacy_text.py."""

    loaded: "Problem"
    as_saved: "Problem | None"  # prepared; None if its reference cannot read the tests so
    encodings: dict[str, str]  # by test, for those that were converted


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
    # By language: files built with every submission. If it has an `entry`, the program starts there.
    graders: dict[str, Program] = field(default_factory=dict)
    # By language: data that programs find in their working folder, under these paths.
    working_files: dict[str, tuple[File, ...]] = field(default_factory=dict)
    statements: tuple[Statement, ...] = ()
    images: tuple[File, ...] = ()  # pictures that statements refer to by name
    credit: str = ""
    aliases: tuple[str, ...] = ()  # other names that students' files may have
    reference: Program | None = None
    solutions: tuple[Solution, ...] = ()
    validators: tuple[Tool, ...] = ()
    generator: Program | None = None
    stress_args: tuple[tuple[str, ...], ...] = ()  # generator calls for `judge stress`
    binary: bool = False  # inputs and answers that are made for it are kept byte for byte
    visualizer: Program | None = None
    notes: tuple[str, ...] = ()  # guesses made while loading, shown as notices
    time_rule: TimeRule | None = None  # while set, limits.time_s is only a ceiling: prepare the problem
    scale_advice: str = ""  # set while the checker's full marks are a guess: how to state them
    problems_folder: Path | None = None  # where its links may lead, beside its own folder
    left_out: tuple[str, ...] = ()  # solutions and validators that cannot be run, each with the reason
    languages: tuple[str, ...] = ()  # the only ones allowed; empty allows all
    defines: tuple[str, ...] = ()  # macros for submissions, solutions and graders
    max_source_bytes: int | None = None
    submission_names: dict[str, str] = field(default_factory=dict)  # by language: the name a grader expects
    conversion: Conversion | None = None
    data_files: tuple[File, ...] = ()  # in the working folder of every test
    variants: dict[str, str] = field(default_factory=dict)  # by language: see languages/variants.py
    module_names: dict[str, str] = field(default_factory=dict)  # by language: the file that tests import
    tested_names: frozenset[str] = frozenset()  # the modules and classes that calls and unit tests may use
    answer_words: Digest = ""  # see Job; made when the problem is prepared

    @property
    def tests(self) -> tuple[Test, ...]:
        return tuple(test for group in self.groups for test in group.tests)

    @property
    def max_score(self) -> Fraction:
        return sum((group.points for group in self.groups), Fraction(0))

    def limits_for(self, language: str) -> Limits:
        return self.language_limits.get(language, self.limits)

    @property
    def runs_whole_programs(self) -> bool:
        """False if any test is a call or a unit test."""
        return all(test.case.runs_whole_program for test in self.tests)

    @property
    def starts_programs(self) -> bool:
        """False if every test is a call or a unit test."""
        return any(test.case.runs_whole_program for test in self.tests) or not self.tests

    @property
    def unit_test_files(self) -> tuple[File, ...]:
        suites = dict.fromkeys(test.case.unit_test.suite for test in self.tests if test.case.unit_test)
        return tuple(dict.fromkeys(file for suite in suites for file in suite.files))

    def supplies_start(self, language: str) -> bool:
        """Whether a submission may be only functions or classes."""
        return language in self.graders or not self.runs_whole_programs

    def job_for(self, program: Program, cases: Iterable[Case] = ()) -> Job:
        return Job(
            self.as_built(program),
            tuple(cases),
            self.limits_for(program.language),
            self.checker,
            self.task,
            working_files=self.working_files.get(program.language, ()) + self.data_files,
            answer_words=self.answer_words,
        )

    def as_built(self, program: Program) -> Program:
        """With the problem's macros, compiler and flags, and its grader for the language."""
        if self.defines:
            program = replace(program, defines=self.defines)
        program = self._with_grader(self._with_module_name(program))
        variant = self.variants.get(program.language)
        return replace(program, language=variant) if variant else program

    def _with_module_name(self, program: Program) -> Program:
        """The file that has the name, in any case or folder, or else the entry gets it."""
        name = self.module_names.get(program.language)
        if not name or program.language in self.submission_names:
            return program
        own = [file.name for file in program.files]
        namesakes = (each for each in own if PurePosixPath(each).name.casefold() == name.casefold())
        old = name if name in own else next(namesakes, program.entry)
        new = str(PurePosixPath(old).with_name(name))
        files = tuple(replace(file, name=new) if file.name == old else file for file in program.files)
        if old != program.entry and self.starts_programs:
            return replace(program, files=files, module=new)
        return replace(program, files=files, entry=new)

    def _with_grader(self, program: Program) -> Program:
        grader = self.graders.get(program.language)
        if grader is None:
            return program
        if name := self.submission_names.get(program.language):
            others = tuple(file for file in program.files if file.name not in (program.entry, name))
            main = tuple(replace(file, name=name) for file in program.files if file.name == program.entry)
            program = replace(program, files=main + others, entry=name)
        supplied = {file.name for file in grader.files}
        own = tuple(file for file in program.files if file.name not in supplied)
        return replace(program, files=own + grader.files, entry=grader.entry or program.entry)
