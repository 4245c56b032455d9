"""A unit of work and what comes back from it.

A job names files by digest and holds no host path, so it is both the cache key and the
message to a remote worker. Points are not part of it: changing them reruns nothing.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from typing import Literal

from judge.model.facts import Crash

MIB = 1 << 20

Digest = str  # SHA-256 of a file in the store, in hexadecimal


class Verdict(StrEnum):
    AC = "AC"
    PA = "PA"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"


@dataclass(frozen=True, slots=True)
class File:
    name: str  # relative, with forward slashes
    digest: Digest
    original: Digest = field(default="", compare=False)  # as saved, if it had to become UTF-8 to be built


@dataclass(frozen=True, slots=True)
class Program:
    """Source files in one language. For an output-only task: the outputs, with no language."""

    language: str
    files: tuple[File, ...]
    entry: str  # the file that holds the program's start
    defines: tuple[str, ...] = ()  # macros, beside ONLINE_JUDGE
    module: str = ""  # the file that calls and unit tests import, if that is not the entry


@dataclass(frozen=True, slots=True)
class Limits:
    time_s: float
    memory_bytes: int
    output_bytes: int = 64 * MIB

    @property
    def wall_s(self) -> float:
        return 2 * self.time_s + 1


TOOL_LIMITS = Limits(time_s=30, memory_bytes=1024 * MIB, output_bytes=256 * MIB)


@dataclass(frozen=True, slots=True)
class Comparison:
    """A built-in way to compare an output with the answer."""

    kind: str = "tokens"  # tokens, lines, exact, float, or another judge's default comparison
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    ignore_case: bool = False
    ignore_prompts: bool = False


# Kinds of comparison that follow from what a test expects, and that no `checker:` can name.
CONTAINS, REGEX = "contains", "regex"  # the answer is a text or a pattern to find in the output
VPL, GITHUB_REGEX = "vpl", "github_regex"  # the answer is what that tool's test expects, in its own notation
# Each with the words that stand before such an answer.
PATTERNS = {
    CONTAINS: "must contain",
    REGEX: "must match the regex",
    VPL: "must match, by VPL's rules,",
    GITHUB_REGEX: "must match the JavaScript regex",
}
UNCHECKED = "unchecked"  # the test expects only an exit status, or files
RETURNS, RAISES = "returns", "raises"  # the answer is a Python literal, or the name of an exception

ExitStatus = int | Literal["nonzero", "any"]


Protocol = Literal[
    "judge", "testlib", "kattis", "cms", "dmoj", "dmoj-default", "dmoj-testlib", "dmoj-coci", "dmoj-peg"
]


@dataclass(frozen=True, slots=True)
class Tool:
    """A setter's checker, interactor or validator, with the protocol by which it gives its verdict."""

    program: Program
    protocol: Protocol = "judge"
    args: tuple[str, ...] = ()
    # What a partial score from the tool means; `points` needs Case.full_score.
    scale: Literal["fraction", "percent", "points"] = "fraction"
    limits: Limits = TOOL_LIMITS


Checker = Comparison | Tool


@dataclass(frozen=True, slots=True)
class Task:
    """How a program gets a test's input and gives its output."""

    kind: str = "batch"  # a row of tasks/kinds/table.py
    input_file: str | None = None  # None: standard input
    output_file: str | None = None  # None: standard output
    interactor: Tool | None = None
    passes: int = 1  # above 1, the checker or interactor may ask for another run


@dataclass(frozen=True, slots=True)
class OutputFile:
    """A file that a program must leave in its working folder."""

    name: str
    answer: Digest  # empty until the reference has made it
    comparison: Comparison


@dataclass(frozen=True, slots=True)
class Suite:
    """Unit tests that share a process: the methods of one of the teacher's files that are in one group."""

    framework: Literal["pytest", "junit4", "junit5"]
    files: tuple[File, ...]  # the file of tests first, then its helpers
    methods: Digest  # their ids, one a line


@dataclass(frozen=True, slots=True)
class UnitTest:
    suite: Suite
    method: str  # `Class::method`, with any outer classes before it


@dataclass(frozen=True, slots=True)
class Case:
    """A test as a worker sees it: what a run is given and what is expected, with no name and no points."""

    input: Digest
    answer: Digest
    checker: Checker | None = None  # replaces the job's checker for this test
    checker_args: tuple[str, ...] = ()  # added to the checker's or interactor's own
    full_score: Fraction | None = None  # only for a tool that gives absolute points
    output_names: tuple[str, ...] = ()  # output-only: the file names that answer this test
    arguments: tuple[str, ...] = ()  # the program's command line
    data_files: tuple[File, ...] = ()  # in the working folder, beside the job's
    exit: ExitStatus = 0
    output_files: tuple[OutputFile, ...] = ()
    memcheck: bool = False
    call: str = ""  # a Python expression to evaluate in the program's module, in place of running it
    unit_test: UnitTest | None = None

    @property
    def given(self) -> tuple[object, ...]:
        """All that a program gets. Two tests with the same are duplicates."""
        return self.input, self.arguments, self.data_files, self.call, self.unit_test

    @property
    def runs_whole_program(self) -> bool:
        return not self.call and self.unit_test is None

    @property
    def has_whole_answer(self) -> bool:
        """Whether `answer` is what a right program prints, and not a part of it or nothing."""
        is_partial = isinstance(self.checker, Comparison) and self.checker.kind in (*PATTERNS, UNCHECKED)
        return self.runs_whole_program and not is_partial

    @property
    def is_judged_by_output(self) -> bool:
        """Whether its output alone can earn the points, given that the program ends well."""
        return self.has_whole_answer and not (self.exit or self.output_files or self.memcheck)

    @property
    def lacks_answers(self) -> bool:
        return not all((self.answer, *(file.answer for file in self.output_files)))

    @property
    def texts(self) -> tuple[Digest, ...]:
        """The answers and the data, as far as they are made."""
        answers = self.answer, *(file.answer for file in self.output_files)
        return tuple(filter(None, (*answers, self.input, *(file.digest for file in self.data_files))))

    def with_texts(self, new: Mapping[Digest, Digest]) -> "Case":
        return replace(
            self,
            input=new.get(self.input, self.input),
            answer=new.get(self.answer, self.answer),
            data_files=tuple(replace(f, digest=new.get(f.digest, f.digest)) for f in self.data_files),
            output_files=tuple(replace(f, answer=new.get(f.answer, f.answer)) for f in self.output_files),
        )

    def digests(self) -> Iterator[Digest]:
        """Every file that a worker needs for it, but for a checker's."""
        yield from self.texts
        if self.unit_test:
            yield self.unit_test.suite.methods
            yield from (file.digest for file in self.unit_test.suite.files)


@dataclass(frozen=True, slots=True)
class Job:
    """One program, and some of a problem's tests to run it on."""

    program: Program
    cases: tuple[Case, ...]
    limits: Limits  # before the language's runtime allowance
    checker: Checker = Comparison()
    task: Task = Task()
    stop_on_failure: bool = False  # cases after one that earns nothing need not run
    keep_output: bool = False  # put every output in the store, not only small wrong ones
    working_files: tuple[File, ...] = ()  # in the program's working folder, anew for every run
    answer_words: Digest = ""  # for `ignore_prompts`: the answers' Vocabulary, as bytes

    def tools_for(self, case: Case) -> list[Tool]:
        return [
            each for each in (self.task.interactor, case.checker or self.checker) if isinstance(each, Tool)
        ]


@dataclass(frozen=True, slots=True)
class Difference:
    """The first place where an output leaves the answer, with the text around it."""

    line: int  # in the output, from 1
    expected: tuple[str, str, str]  # before, the part that differs, after
    actual: tuple[str, str, str]
    is_fault: bool = True  # False under a setter's checker, which may accept many outputs: show no such one


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a checker says of one output: AC, PA, WA or JE."""

    verdict: Verdict
    fraction: Fraction = Fraction(0)
    message: str = ""
    difference: Difference | None = None
    private_message: str = ""  # for the teacher alone, even on a sample


@dataclass(frozen=True, slots=True)
class RunSummary:
    """One of the two runs of a test that was run again alone."""

    verdict: Verdict
    cpu_s: float
    wall_s: float
    memory_bytes: int
    alone: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    """One test's result. All text is already cut short and free of control characters."""

    verdict: Verdict
    fraction: Fraction = Fraction(0)
    message: str = ""
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_bytes: int = 0
    exit_code: int | None = None  # None when a signal ended the run
    difference: Difference | None = None
    private_message: str = ""
    output: str = ""  # the start of the output; empty when accepted
    output_digest: Digest | None = None  # set unless accepted; see Job.keep_output for the file
    stderr: str = ""  # the end of standard error; empty when accepted
    transcript: str = ""  # interactive: `> ` lines went to the program, `< ` lines came from it
    runs: tuple[RunSummary, ...] = ()  # both, if it was run again alone
    machine: str = ""
    disturbed: bool = False  # a busy machine, or a signal from outside, may have decided it
    crash: Crash | None = None


@dataclass(frozen=True, slots=True)
class Build:
    """The result of compiling. `failure` is None, CE, or JE when the fault is not the author's."""

    failure: Verdict | None = None
    message: str = ""
    output: str = ""  # what the compiler printed
    dialect: str = ""  # says how it was built, if not by the usual command
