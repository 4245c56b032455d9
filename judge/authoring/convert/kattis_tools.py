"""A problem's checker, interactor and validators as Kattis validators."""

from dataclasses import dataclass
from fractions import Fraction
from importlib import resources
from typing import Literal

from judge.authoring.convert.draft import Draft, decimal
from judge.checkers.numbers import DEFAULT_TOLERANCE
from judge.model.job import Checker, Comparison, Program, Tool
from judge.model.problem import Test

_DEFAULT_VALIDATOR_KINDS = ("tokens", "exact", "float", "kattis", "kattis-spaces")
_LINKED_PROTOCOLS = ("testlib", "dmoj-testlib", "cms")
# The comparisons that go line by line, which Kattis's own does not: how each one reads a file's lines.
_LINE_READERS = {
    "lines": "[line.rstrip() for line in lines]",
    "cms": "[line.split() for line in lines]",
    "dmoj": "[line.split() for line in lines if line.split()]",
}
_LINE_CHECKER = """\
def read(text):
    lines = text.encode(){folding}.rstrip().split(b"\\n")
    return {reader}


def check(input, output, answer):
    return read(output) == read(answer)
"""


@dataclass(frozen=True)
class OutputValidator:
    draft: Draft
    # default: Kattis's own comparison; adapted: ours behind an adapter; kattis: copied as it is
    kind: Literal["default", "adapted", "kattis"]
    has_partial_marks: bool

    def flags(self, test: Test, mode: str, worth: Fraction) -> tuple[str, ...]:
        problem = self.draft.problem
        checker = problem.task.interactor or test.case.checker or problem.checker
        if isinstance(checker, Comparison):
            return _comparison_flags(checker) if self.kind == "default" else ("plain", "0", "1")
        own = (*checker.args, *test.case.checker_args)
        if any(word.split() != [word] or "{" in word for word in own):
            raise self.draft.refuse("a checker's argument with spaces or braces in it")
        if self.kind == "kattis":
            is_priced = checker.scale == "points" and (test.case.full_score or 0) == worth
            if self.has_partial_marks and worth and (mode == "whole" or not is_priced):
                raise self.draft.refuse("this use of the output validator's scores")
            return own
        full = {"fraction": 1, "percent": 100, "points": test.case.full_score or 0}[checker.scale]
        return (mode, str(decimal(worth)), str(decimal(Fraction(full))), *own)


def _comparison_flags(comparison: Comparison) -> tuple[str, ...]:
    absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
    if comparison.kind == "float" and absolute is None and relative is None:
        absolute = relative = DEFAULT_TOLERANCE
    return (
        *(() if comparison.ignore_case else ("case_sensitive",)),
        *(("space_change_sensitive",) if comparison.kind in ("exact", "kattis-spaces") else ()),
        *(() if absolute is None else ("float_absolute_tolerance", repr(absolute))),
        *(() if relative is None else ("float_relative_tolerance", repr(relative))),
    )


def output_validator(draft: Draft) -> OutputValidator:
    problem, interactor = draft.problem, draft.problem.task.interactor
    checkers: set[Checker] = {test.case.checker or problem.checker for test in problem.tests}
    if interactor and interactor.protocol in ("testlib", "dmoj-testlib"):
        raise draft.refuse("a testlib interactor")
    if not interactor and all(
        isinstance(c, Comparison) and c.kind in _DEFAULT_VALIDATOR_KINDS for c in checkers
    ):
        return OutputValidator(draft, "default", False)
    if not interactor and len(checkers) > 1:
        raise draft.refuse("a different checker for each test")
    checker, folder = interactor or checkers.pop(), "output_validators/checker"
    if isinstance(checker, Comparison):
        if checker.kind not in _LINE_READERS:
            raise draft.refuse(f"the comparison {checker.kind}")
        folding = ".lower()" if checker.ignore_case else ""
        source = _LINE_CHECKER.format(folding=folding, reader=_LINE_READERS[checker.kind])
        draft.add(f"{folder}/setter/checker.py", source)
        _add_python_adapter(draft, folder, "check", "checker.py")
        return OutputValidator(draft, "adapted", False)
    program = checker.program
    if checker.protocol == "kattis":
        if b"score_multiplier" in draft.source(program):
            raise draft.refuse("an output validator that writes score_multiplier.txt, in its legacy version")
        draft.add_files(folder, program)
        is_scored = checker.scale != "points" or any(test.case.full_score for test in problem.tests)
        return OutputValidator(draft, "kattis", is_scored and b"score.txt" in draft.source(program))
    function = "interact" if interactor else "check"
    if (
        checker.protocol == "judge"
        and _is_python(program)
        and f"def {function}(".encode() in draft.source(program)
    ):
        draft.add_files(f"{folder}/setter", program)
        _add_python_adapter(draft, folder, function, program.entry)
    elif checker.protocol in _LINKED_PROTOCOLS and program.language in ("c", "cpp") and not interactor:
        _add_linked_adapter(draft, folder, checker.protocol, checker)
    else:
        role = "an interactor" if interactor else "a checker"
        raise draft.refuse(f"{role} in {program.language} that follows the {checker.protocol} protocol")
    return OutputValidator(draft, "adapted", True)


def input_validators(draft: Draft) -> None:
    problem = draft.problem
    arguments = {word for group in problem.groups for word in group.validator_args}
    arguments |= {word for test in problem.tests for word in test.validator_args}
    for tool in problem.validators:
        if tool.args or any(word.split() != [word] for word in arguments):
            draft.notes.append(f"Not copied: {tool.program.entry}, whose arguments the format cannot hold.")
        else:
            _input_validator(draft, tool)
    if not any(name.startswith("input_validators/") for name in draft.files):
        draft.notes.append("The package has no input validator, which Kattis's tools ask for.")


def _input_validator(draft: Draft, tool: Tool) -> None:
    folder, program = draft.unused_path("input_validators", "validator"), tool.program
    if tool.protocol == "kattis":
        draft.add_files(folder, program)
    elif _is_python(program):
        draft.add_files(f"{folder}/setter", program)
        _add_python_adapter(draft, folder, "validate", program.entry)
    elif program.language in ("c", "cpp"):
        _add_linked_adapter(draft, folder, "validator", tool)
    else:
        draft.notes.append(f"Not copied: the validator {program.entry}, which is in {program.language}.")


def _is_python(program: Program) -> bool:
    return program.language in ("python", "pypy")


def _adapter(name: str) -> bytes:
    return (resources.files("judge.authoring.convert.adapters") / name).read_bytes()


def _add_python_adapter(draft: Draft, folder: str, function: str, entry: str) -> None:
    draft.add(
        f"{folder}/main.py",
        "#!/usr/bin/env python3\nimport kattis_adapter\n\nkattis_adapter.prefer_recent_python()\n"
        f"kattis_adapter.{function}({entry!r})\n",
    )
    draft.add(f"{folder}/kattis_adapter.py", _adapter("kattis_adapter.py"))
    draft.add(f"{folder}/judge/__init__.py", '"""Only judge.kit, for the programs in setter/."""\n')
    for file in resources.files("judge.kit").iterdir():
        if file.name.endswith(".py"):
            draft.add(f"{folder}/judge/kit/{file.name}", file.read_bytes())


def _add_linked_adapter(draft: Draft, folder: str, protocol: str, tool: Tool) -> None:
    draft.add_files(folder, tool.program)
    settings = f'#define PROTOCOL "{protocol}"\n#define GIVES_POINTS {int(tool.scale == "points")}\n'
    draft.add(
        f"{folder}/kattis_adapter.{tool.program.language}", settings.encode() + _adapter("kattis_adapter.c")
    )
