"""The keys of problem.yaml. Their help texts go into the JSON Schema, for editors."""

from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetJsonSchemaHandler, model_validator

from judge.checkers import COMPARISONS
from judge.formats.native.values import (
    VERDICTS_SCHEMA,
    Arguments,
    ExceptionName,
    Exit,
    Macros,
    Memory,
    Names,
    Number,
    OptionalText,
    PlainName,
    PythonLiteral,
    ScoreRange,
    Seconds,
    Size,
    StressCall,
    Text,
    Tolerance,
    Verdicts,
    VplOutputs,
    names,
)
from judge.model.job import MIB, TOOL_LIMITS, Protocol
from judge.tasks.kinds.table import KINDS

TOLERANT_COMPARISONS = ("float", "kattis", "kattis-spaces", "dmoj-floats", "dmoj-floatsabs", "dmoj-floatsrel")


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    # The key that a bare value stands for, and that value's JSON Schema.
    short_key: ClassVar[str] = ""
    short_schema: ClassVar[dict[str, Any]] = {"type": "string"}

    @model_validator(mode="before")
    @classmethod
    def expand(cls, value: Any) -> Any:
        if value is None:
            return {}
        return value if isinstance(value, dict) or not cls.short_key else cls.long_form(value)

    @classmethod
    def long_form(cls, value: Any) -> dict[str, Any]:
        return {cls.short_key: value}

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core_schema)
        if cls.short_key and "anyOf" not in (target := handler.resolve_ref_schema(schema)):
            long_form = dict(target)
            target.clear()
            target["anyOf"] = [cls.short_schema, long_form]
        return schema


def _help(text: str, default: Any = None, **options: Any) -> Any:
    return Field(default, description=text, **options)


class SourceKeys(Keys):
    language: str | None = _help("The language's id. Default: by the file's extension.")
    entry: str | None = _help("For a folder: the file where the program starts.")


class ProgramKeys(SourceKeys):
    short_key = "file"
    file: str = _help("A source file, or a folder of them, inside the problem.", ...)


class ToolKeys(ProgramKeys):
    protocol: Protocol | None = _help(
        "Which judge's convention the program follows for its arguments and result."
    )
    args: Arguments = _help("Arguments that the program always gets.", ())
    scale: Literal["fraction", "percent", "points"] = _help(
        "Whether the program's partial score is a fraction, a percentage or points.", "fraction"
    )
    time_limit: Seconds = _help(
        "The program's CPU time limit for one test. Default: 30 s.", TOOL_LIMITS.time_s
    )
    memory_limit: Memory = _help("The program's memory limit. Default: 1024 MB.", TOOL_LIMITS.memory_bytes)


class CheckerKeys(ToolKeys):
    file: str = _help("A checker program: a source file, or a folder of them.", "")
    type: str | None = _help("A built-in comparison.", json_schema_extra={"enum": list(COMPARISONS)})
    tolerance: Tolerance | None = _help("Sets both the absolute and the relative tolerance.")
    absolute_tolerance: Tolerance | None = _help("A number may be this far from the answer's.")
    relative_tolerance: Tolerance | None = _help("A number may be off by this share of the answer's.")
    ignore_case: bool = _help("Upper and lower case count as equal.", False)
    ignore_prompts: bool = _help("Prompts and labels around the answer cost nothing.", False)

    @classmethod
    def long_form(cls, value: Any) -> dict[str, Any]:
        is_built_in = isinstance(value, str) and value.lower() in COMPARISONS
        return {"type": value.lower()} if is_built_in else {"file": value}


class GraderKeys(Keys):
    short_key = "files"
    short_schema: ClassVar[dict[str, Any]] = {"type": ["string", "array"]}
    files: Names = _help("Files, or folders of them, that are built with every submission.", ...)
    entry: str = _help("The grader's file where the program starts.", "")
    submission_name: PlainName | None = _help("The name that the grader expects a submission's file to have.")


class LimitKeys(Keys):
    time_limit: Seconds | None = _help("The CPU time limit for one test.")
    memory_limit: Memory | None = _help("The memory limit (peak resident memory).")
    output_limit: Size | None = _help("The most that one run may write.")


class BuildKeys(Keys):
    compiler: str = _help("For C and C++: gcc, clang, g++ or clang++, perhaps with a version (gcc-13).", "")
    flags: Arguments = _help(
        "Added to the compiler's usual flags. judge then tries no other version of the language.", ()
    )


class ContentKeys(Keys):
    short_key = "text"
    short_schema: ClassVar[dict[str, Any]] = {"type": ["string", "number", "boolean"]}
    text: Text | None = _help("The text itself.")
    file: Text | None = _help("A file in the problem's folder that holds the text.")

    @model_validator(mode="after")
    def has_one_form(self) -> Self:
        if sum(value is not None for value in self.__dict__.values()) != 1:
            others = ", ".join(list(type(self).model_fields)[1:])
            raise ValueError(f'needs a text ("" for an empty one), or else one key of these: {others}.')
        return self


class OutputKeys(ContentKeys):
    contains: Text | None = _help("A text that must be somewhere in the output.")
    regex: Text | None = _help("A regular expression that must match somewhere in the output.")
    vpl: VplOutputs | None = _help("What follows `output=` in a VPL case; a list gives alternatives.")
    github_regex: Text | None = _help("A JavaScript regular expression, as GitHub Classroom applies it.")


def _by_own_paths(value: Any) -> Any:
    return value if isinstance(value, dict) else {name: {"file": name} for name in names(value)}


def _from_reference(value: Any) -> Any:
    return value if isinstance(value, dict) else dict.fromkeys(names(value))


DataFiles = Annotated[dict[str, ContentKeys], BeforeValidator(_by_own_paths)]


class RunKeys(Keys):
    """What one run is given, and what it must do."""

    input: ContentKeys | None = _help("The test's input, in place of the file NAME.in.")
    output: OutputKeys | None = _help("What the program must print, in place of the file NAME.ans.")
    args: Arguments = _help("The program's command-line arguments.", ())
    files: DataFiles = _help(
        "Files to put in the program's working folder: paths in the problem, or names with their texts.", {}
    )
    exit: Exit = _help("The program's required exit status: a number, nonzero or any. Default: 0.", 0)
    output_files: Annotated[dict[str, OutputKeys | None], BeforeValidator(_from_reference)] = _help(
        "Files that the program must write: names with their texts, or only names if the reference makes "
        "them.",
        {},
    )
    call: Text = _help("Python: an expression to evaluate in the student's module, such as add(2, 3).", "")
    returns: PythonLiteral = _help("The value that the call must return.", "")
    raises: ExceptionName = _help("The exception that the call must raise.", "")


class TestKeys(RunKeys):
    __test__ = False  # not for pytest to collect

    weight: Number = _help("The test's share of the points, in a group that is scored by sum.", Fraction(1))
    checker: CheckerKeys | None = _help("Replaces the checker for this test.")
    checker_args: Arguments | None = _help("Added to the checker's or interactor's own arguments.")
    full_score: Number | None = _help("A perfect output's score from a checker that gives points.")
    validator_args: Arguments = _help("Given to validators after the group's.", ())
    output_names: Names | None = _help("Output-only: the file names that answer this test.")
    generator: ProgramKeys | None = _help("For a generated test: replaces the problem's generator.")


class ScoringKeys(Keys):
    points: Number | None = _help("What the tests are worth together.")
    scoring: Literal["sum", "min", "product", "all"] = _help(
        "sum: tests share the points; min: the worst test decides; all: nothing unless every test passes.",
        "sum",
    )
    stop_on_failure: bool = _help("Skip the tests after one that earns nothing.", False)
    constraints: dict[str, Text] = _help("Given to validators as NAME=VALUE.", {})
    validator_args: Arguments = _help("Given to validators as they are.", ())
    order: Names = _help("Tests that run first, in this order; the rest follow in natural order.", ())
    unit_tests: Names = _help("Files of pytest, unittest or JUnit tests; FILE::PATTERN picks methods.", ())
    memcheck: bool | None = _help("C and C++: a leak or an invalid memory access fails the test.")


class GroupKeys(ScoringKeys):
    requires: Names = _help("Groups whose tests must all pass before this group is run.", ())
    gates: Names = _help(
        "If a test in these groups fails, this group earns nothing. Partial marks are no failure.", ()
    )
    include: Names = _help("Other groups, or single tests (small/1), that also count in this group.", ())
    sample: bool | None = _help("Students may see its tests. Default: only for the group 'sample'.")
    checker: CheckerKeys | None = _help("Replaces the checker for this group.")
    checker_args: Arguments = _help("Added to the checker's or interactor's own arguments.", ())


class SolutionKeys(SourceKeys):
    short_key = "verdict"
    short_schema = VERDICTS_SCHEMA
    verdict: Verdicts = _help("The submission's verdict must be one of these.", ())
    score: ScoreRange | None = _help("Its score: 50, or a range such as 50..60.")
    groups: dict[str, Verdicts] = _help("By group: the verdict of its first test that fails, or AC.", {})
    permitted: Verdicts = _help("Every test that ran must have one of these verdicts.", ())
    required: Verdicts = _help("Some test must have one of these verdicts.", ())


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class ProblemKeys(ScoringKeys):
    title: OptionalText = _help("The name that reports show. Default: the folder's name.", "")
    source: OptionalText = _help("Where the problem comes from.", "")
    aliases: Names = _help("Other names that students' files may have.", ())
    time_limit: Seconds = _help("The CPU time limit for one test: 1 s, 1.5 s, 500 ms.", ...)
    memory_limit: Memory = _help("The memory limit (peak resident memory): 64 MB. MB means 2^20 bytes.", ...)
    output_limit: Size = _help("The most that one run may write. Default: 64 MB.", 64 * MIB)
    language_limits: dict[str, LimitKeys] = _help("Other limits for single languages, by id.", {})
    languages: Names = _help("The only languages allowed, by id. Default: all.", ())
    defines: Macros = _help("Macros to define for C, C++ and Pascal programs, beside ONLINE_JUDGE.", ())
    source_limit: Size | None = _help("The largest source allowed.")
    binary: bool = _help("Keep test files byte for byte: do not normalise line ends.", False)
    kind: Literal[*KINDS] | None = _help(  # type: ignore[valid-type]
        "The kind of task. Default: batch, or interactive with an interactor."
    )
    input_file: PlainName | None = _help("Programs read this file in place of standard input.")
    output_file: PlainName | None = _help("Programs write this file in place of standard output.")
    passes: int = _help("Above 1, the checker or interactor may ask for another run.", 1, ge=1, le=1000)
    checker: CheckerKeys | None = _help("A comparison or a program. Default: checker.py, else tokens.")
    interactor: ToolKeys | None = _help("The program that talks to a submission. Default: interactor.*")
    files: DataFiles = _help("Files or folders that every test finds in its working folder.", {})
    build: dict[str, BuildKeys] = _help("By language id: a compiler and flags for this problem.", {})
    submission_name: PlainName | None = _help(
        "The file name that unit tests import; a student's file is renamed to it."
    )
    graders: dict[str, GraderKeys] = _help("By language id: files built with every submission.", {})
    groups: dict[str, GroupKeys] = _help("Each key is a folder under tests/.", {})
    tests: dict[str, TestKeys] = _help("Tests, or settings for test files, by name (small/1).", {})
    reference: ProgramKeys | None = _help("The solution that makes answers. Default: solutions/reference.*")
    solutions: dict[str, SolutionKeys] = _help("What each file or folder under solutions/ must get.", {})
    validator: Annotated[list[ToolKeys], BeforeValidator(_listed)] | None = _help(
        "Programs that accept or refuse an input. Default: validator.*"
    )
    generator: ProgramKeys | None = _help("Prints an input for its arguments. Default: generator.*")
    visualizer: ProgramKeys | None = _help("Draws an output. Default: visualizer.py")
    stress: Annotated[list[StressCall], BeforeValidator(_listed)] = _help(
        "Generator calls for judge stress, with {seed} and {LOW..HIGH}.", []
    )

    @property
    def takes_outputs(self) -> bool:
        """Whether output files are handed in, not a program."""
        return self.kind is not None and not KINDS[self.kind].runs_program
