"""A whole problem from imported tests: written to a new folder, or held in memory for one command."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from judge.authoring import entries
from judge.authoring.adding import TestAdder, open_for_adding
from judge.authoring.candidates import Candidate, Imported
from judge.authoring.imports import FULL_GRADE
from judge.authoring.imports.subtasks import scored_samples
from judge.base.errors import UserError
from judge.base.text import count, short_list, visible
from judge.checkers.prompts import shared_prompt
from judge.formats.native.groups import SAMPLE
from judge.grading import Engine
from judge.model.job import Comparison
from judge.model.problem import Group

_REQUIRED, _OTHERS = "required", "others"
_DECIMALS = re.compile(rb"[0-9]\.[0-9]{3}")
_CHECKER = re.compile(r"(?i)(check|chk|interact|grader|manager)[^/:]*: ")


@dataclass(frozen=True, slots=True)
class Scoring:
    tests: list[Candidate]  # each with its group
    groups: dict[str, Group]  # the scored ones, without their tests


def scoring_of(imported: Imported, points: Sequence[Fraction]) -> Scoring:
    """`points` are the total, or those of each subtask, or none."""
    # A whole set is kept as it is: an added final newline fails programs that read to the end of the input.
    tests = [replace(test, group=SAMPLE if test.is_sample else "", is_typed=False) for test in imported.tests]
    subtasks = sorted({test.subtask for test in tests if test.subtask})
    if points[1:] and len(points) != len(subtasks):
        found = f"{count(len(subtasks), 'subtask')} ({short_list(map(str, subtasks), 30)})"
        raise UserError(
            f"--points gives {len(points)} numbers, but the tests are named for "
            f"{found if subtasks else 'no subtasks'}. Give one number for each subtask, or only the total."
        )
    total = sum(points, Fraction(0)) or imported.points or FULL_GRADE
    if subtasks[1:]:
        shares = points if points[1:] else [total / len(subtasks)] * len(subtasks)
        groups = [Group(f"subtask{n}", share, (), "min") for n, share in zip(subtasks, shares, strict=True)]
        tests = [replace(test, group=f"subtask{test.subtask}") if test.subtask else test for test in tests]
    elif any(test.is_required for test in tests):
        rest = min(total, total * sum(test.weight for test in tests if not test.is_required) / len(tests))
        groups = [Group(_REQUIRED, total - rest, (), "all")]
        if not all(test.is_required for test in tests):
            groups.append(Group(_OTHERS, rest, (), gates=(_REQUIRED,)))
        tests = [replace(test, group=_REQUIRED if test.is_required else _OTHERS) for test in tests]
    else:
        groups = [Group("", total, ())]
    return Scoring(tests, {group.name: group for group in groups})


def _keys(group: Group) -> dict[str, str]:
    keys = {"points": entries.number(group.points), "scoring": group.scoring, "gates": "".join(group.gates)}
    return {key: value for key, value in keys.items() if value not in ("", "sum")}


def fill(engine: Engine, folder: Path, settings: str, scoring: Scoring) -> None:
    """Writes problem.yaml, which starts with `settings`, and the tests."""
    lines = []
    whole = {test.given.checker for test in scoring.tests if test.given.has_whole_answer}
    if len(whole) == 1 and isinstance(checker := whole.pop(), Comparison):
        lines.append(f"checker: {checker.kind}")
    if "" in scoring.groups:
        lines.append(f"points: {entries.number(scoring.groups[''].points)}")
    else:
        lines += [
            "groups:",
            *(f"  {name}: {entries.mapping(_keys(g))}" for name, g in scoring.groups.items()),
        ]
    (folder / "tests").mkdir()
    (folder / "problem.yaml").write_bytes((settings + "".join(f"{line}\n" for line in lines)).encode())
    adder = TestAdder(engine, open_for_adding(engine, folder, folder.parent))
    adder.write(adder.plan(scoring.tests))


def doubts(imported: Imported, *, has_folder: bool = True) -> list[str]:
    """What may make the grades differ from those of the tests' own judge."""
    scored = [test for test in imported.tests if not test.is_sample]
    plain = [test for test in scored if test.given.checker is None]
    found = scored_samples(scored)
    if program := next(filter(_CHECKER.search, imported.left_out), None):
        found.append(
            f"{program.rpartition(': ')[0]} may be a checker or a grader, but judge does not use it: "
            "outputs are compared with the answers."
            + " To use it, copy it into the problem's folder, and name it in problem.yaml."
            * has_folder
        )
    if not has_folder:  # the rest is about a class's scores, or shows in the first difference
        return found
    if test := next((test for test in plain if _DECIMALS.search(test.answer or b"", 0, 1000)), None):
        found.append(
            f"{test.answer_source} holds decimals, which must match digit for digit. "
            "To allow a rounding error, write 'checker: {type: float, tolerance: 1e-6}' in problem.yaml."
        )
    if cut := [test.source for test in plain if test.input and not test.input.endswith(b"\n")]:
        found.append(
            f"There is no newline at the end of {count(len(cut), 'input')}, such as {cut[0]}. A program that "
            "works with typed input can fail there. Add the newline, unless handling that is the task."
        )
    if prompt := shared_prompt([test.answer for test in plain if test.answer]):
        found.append(
            f"Every answer starts with '{visible(prompt).strip()}', so programs must print exactly that. To "
            "accept any prompt, write 'checker: {type: tokens, ignore_prompts: true}' in problem.yaml."
        )
    folders = Counter(test.folders for test in scored if not test.subtask)
    if len(folders) > 1 and max(folders.values()) > 1:
        names = short_list("/".join(each) or "." for each in folders)
        found.append(
            f"The tests of the folders {names} were all imported, as one group. "
            "To score them separately, name the folders subtask1, subtask2 and so on."
        )
    samples = {test.input for test in imported.tests if test.is_sample}
    if repeats := [test.source for test in plain if test.input in samples and not test.subtask]:
        found.append(
            f"{short_list(repeats)}: the same input as a sample, so a student earns points by just printing "
            "the sample's answer."
        )
    return found
