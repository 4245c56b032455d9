"""Write a problem in another package format. Every score is kept, or the conversion is refused."""

import os
import tempfile
from pathlib import Path

from judge.authoring.convert import kattis, native
from judge.authoring.convert.draft import Draft
from judge.authoring.run_keys import listed, problem_keys
from judge.base.errors import JudgeError, UserError
from judge.formats import load_problem
from judge.grading import Engine, prepare
from judge.model.problem import Problem

WRITERS = {"judge": native.write, "kattis": kattis.write}


def convert(engine: Engine, problem: Problem, destination: Path, target: str) -> list[str]:
    """The destination appears whole or not at all. Returns notes on what was not carried over."""
    if os.path.lexists(destination) and not (destination.is_dir() and not os.listdir(destination)):
        raise UserError(f"{destination}: already exists. Name a new folder; nothing is overwritten.")
    destination = destination.resolve()
    if destination.is_relative_to(problem.path.resolve()):
        raise UserError(f"{destination}: lies inside the problem itself. Name a folder outside it.")
    _refuse_unwritten_keys(problem, target)
    problem = prepare(engine, problem)
    draft = Draft(engine, problem, destination.name, target)
    WRITERS[target](draft)
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".converting-", dir=destination.parent) as scratch:
        folder = Path(scratch, destination.name)
        draft.save(folder)
        _read_back(engine, problem, folder)
        folder.replace(destination)
    return [
        *problem.notes,
        *(f"Not copied: {each}." for each in problem.left_out),
        *dict.fromkeys(draft.notes),
    ]


def _refuse_unwritten_keys(problem: Problem, target: str) -> None:
    """Every writer makes a test of one input file and one answer file."""
    keys = problem_keys(problem)
    if target != "judge" and keys:
        raise UserError(f"{problem.path}: not converted: the {target} format cannot hold {listed(keys)}.")
    if keys := [key for key in keys if key != "ignore_prompts"]:
        raise UserError(
            f"{problem.path}: not converted: converting would lose {listed(keys)}. "
            "The problem is already in judge's own format, so copy or unzip it."
        )


def _read_back(engine: Engine, problem: Problem, folder: Path) -> None:
    failure = f"{problem.path}: nothing was written, since the converted problem"
    try:
        copy = load_problem(folder, engine.store, engine.languages)
    except UserError as error:
        raise JudgeError(f"{failure} does not load: {error}") from None
    before, after = ({(test.case.input, test.case.answer) for test in each.tests} for each in (problem, copy))
    if before != after or copy.max_score != problem.max_score:
        raise JudgeError(f"{failure} would have different tests or a different total of points.")
