"""vpl_evaluate.cases, read as the default evaluator of Moodle's Virtual Programming Lab reads it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from judge.authoring.candidates import Candidate, Imported, plain_name, refuse_all
from judge.base.encoding import decode, normalise
from judge.base.errors import UserError
from judge.base.text import count, format_score
from judge.checkers import vpl
from judge.formats.native import values
from judge.model.job import UNCHECKED, VPL, Case, Comparison

_TEXTS = ("input", "output")
_ENDS_TEXT = {"input": ("output", "gradereduction", "case"), "output": (*_TEXTS, "gradereduction", "case")}
_KEYS = (
    *("case", *_TEXTS, "inputend", "outputend", "gradereduction", "failmessage"),
    *("programtorun", "programarguments", "expectedexitcode", "variation"),
)
_NEWER_KEYS = ("timelimit", "multilineend", "passmessage", "timeoutmessage", "failoutputmessage")
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ ]+)""")
_WHOLE_OUTPUT = (
    "judge compares a program's whole standard output. VPL also tries just the part printed after the last "
    "input, and reads standard error too. So a program that prints prompts may pass in VPL and fail here."
)


@dataclass
class _Case:
    line: int
    input: str = ""
    outputs: list[str] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)


def _key_of(line: str) -> str | None:
    name, equals, _ = line.partition("=")
    return re.sub("[^a-z]", "", name.lower()) if equals else None


def _statements(text: str, where: str) -> Iterator[tuple[int, str, str]]:
    """Each key with its line and its value, which may take several lines."""
    lines, at, marks = text.removesuffix("\n").split("\n"), 0, dict.fromkeys(_TEXTS, "")
    while at < len(lines):
        key, parts = _key_of(lines[at]), [lines[at].partition("=")[2]]
        number = at = at + 1
        if key is None:
            continue
        if key not in _KEYS:
            raise UserError(
                f"{where}:{number}: '{key}' is not a key of VPL's default evaluator, so it cannot be "
                "imported."
            )
        if key not in _TEXTS:
            if key.endswith("end"):
                marks[key.removesuffix("end")] = parts[0].strip()
            yield number, key, parts[0].strip()
            continue
        mark = marks[key]
        while at < len(lines) and not (mark and mark in parts[-1]):
            inner = None if mark else _key_of(lines[at])
            if inner in _ENDS_TEXT[key]:
                break
            if inner in (*_KEYS, *_NEWER_KEYS):
                raise UserError(
                    f"{where}:{at + 1}: VPL's default evaluator reads this line as part of the {key} above "
                    "it, but VPL's newer evaluator reads it as a key. Move the line up, to just below "
                    "'case='."
                )
            parts.append(lines[at])
            at += 1
        if mark and mark in parts[-1]:
            yield number, key, "\n".join(parts).partition(mark)[0]
        else:
            yield number, key, "\n".join(parts) + "\n" * (key == "input")


def _cases(text: str, where: str) -> list[_Case]:
    cases, is_started = [_Case(1)], False
    for number, key, value in _statements(text, where):
        if key == "case" and is_started:
            cases.append(_Case(number))
        elif key == "case":
            cases[-1].line = number
        is_started = is_started or key in ("case", *_TEXTS, "gradereduction")
        if key == "input":
            cases[-1].input += value
        elif key == "output":
            cases[-1].outputs.append(value)
        else:
            cases[-1].keys[key] = value
    return cases if is_started else []


def _candidate(case: _Case, index: int, source: str) -> Candidate:
    """Raises ValueError with what cannot be kept."""
    if case.keys.get("programtorun"):
        raise ValueError("'program to run' cannot be imported: every test runs the student's program.")
    if case.keys.get("variation"):
        raise ValueError(
            "'variation' cannot be imported: all students get the same tests. "
            "Make one file for each variation."
        )
    status = case.keys.get("expectedexitcode")
    if status is not None and case.outputs:
        raise ValueError(
            "'expected exit code' beside 'output' cannot be imported: VPL passes a program that meets "
            "either. Delete one of the two. To ask for both, add 'exit' to the test afterwards."
        )
    if status is None and not case.outputs:
        raise ValueError("it has no 'output', so VPL fails every program.")
    answer = vpl.joined(case.outputs).encode()
    vpl.check(answer)
    words = _ARGUMENT.findall(case.keys.get("programarguments", ""))
    given = Case(
        "",
        "",
        Comparison(VPL if case.outputs else UNCHECKED),
        arguments=tuple(map("".join, words)),
        exit="any" if status is None else values.exit_status(status),
    )
    name = plain_name(case.keys.get("case", "")) or str(index)
    return Candidate(source, case.input.encode(), answer, source, name, is_typed=False, given=given)


def _loss(case: _Case, full_grade: Fraction, cases: int) -> Fraction:
    """The share of the grade that failing it costs. Raises ValueError."""
    if (text := case.keys.get("gradereduction")) is None:
        return Fraction(1, cases)
    return values.number(text.removesuffix("%")) / (100 if text.endswith("%") else full_grade)


def _weighted(
    tests: Sequence[Candidate], losses: Sequence[Fraction], where: str, full: Fraction
) -> list[Candidate]:
    """VPL subtracts from the full grade, and we add up. They agree if the reductions make up that grade."""
    total = sum(loss for loss in losses if loss < 1)
    has_required = max(losses) >= 1
    if total > Fraction(1001, 1000) or (total < Fraction(995, 1000) and not has_required):
        raise UserError(
            f"{where}: 'grade reduction' cannot be imported: together the cases take "
            f"{format_score(total * full)} from a full grade of {format_score(full)}. The reductions must "
            "add up to the full grade, not counting any case that costs the whole grade by itself. Change "
            "the reductions or, for `judge new`, state the full grade with --points."
        )
    return [
        replace(test, weight=loss * len(tests))
        if loss < 1 or len(tests) == 1
        else replace(test, is_required=True)
        for test, loss in zip(tests, losses, strict=True)
    ]


def read(data: bytes, where: str, full_grade: Fraction) -> Imported:
    cases = _cases(decode(normalise(data)), where)
    tests, losses, faults = [], [], []
    for index, case in enumerate(cases, 1):
        source = f"{where}:{case.line}"
        try:
            tests.append(_candidate(case, index, source))
            losses.append(_loss(case, full_grade, len(cases)))
        except ValueError as error:
            faults.append((f"{source}: case '{case.keys.get('case') or index}'", str(error)))
    refuse_all(faults)
    notes = [_WHOLE_OUTPUT] * any(case.input.count("\n") > 1 for case in cases)
    if messages := sum("failmessage" in case.keys for case in cases):
        notes.append(
            f"The 'fail message' of {count(messages, 'case')} is not imported. No grade depends on it."
        )
    return Imported(_weighted(tests, losses, where, full_grade) if tests else [], notes=notes)
