"""The options with which `judge run` and `judge stress` need no problem folder."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from judge.authoring import from_tests, given_programs, imports, loose
from judge.authoring.candidates import Imported
from judge.base.errors import UserError
from judge.base.text import one_line, short_list
from judge.checkers import OWN_COMPARISONS
from judge.cli.limit_options import add_limit_options
from judge.cli.options import DEFAULT_MEMORY, DEFAULT_TIME
from judge.grading import Engine
from judge.model.job import Comparison, Limits
from judge.model.problem import Problem


def add_options(parser: argparse.ArgumentParser, *, generator: bool = False) -> None:
    add = parser.add_argument_group("with no problem folder").add_argument
    add(
        "--tests",
        type=Path,
        metavar="DIR",
        help="a folder or archive of tests, in any form that `judge new --from` reads",
    )
    add(
        "--reference",
        type=Path,
        metavar="FILE",
        help="a correct solution, which makes any answers that are missing",
    )
    if generator:
        add(
            "--generator",
            type=Path,
            metavar="FILE",
            help="a program that prints a test input; "
            "judge gives it a new random seed as its argument each time",
        )
    add_limit_options(add, "--time-limit", "--memory-limit")
    add(
        "--checker",
        choices=OWN_COMPARISONS,
        help="how an output is compared with the answer: word by word (tokens), line by line (lines), byte "
        "by byte (exact), or allowing rounding errors (float); default: tokens",
    )


def paths_in(args: argparse.Namespace) -> list[Path]:
    """Empty if a problem folder is meant."""
    paths = [*filter(None, (args.tests, args.reference, getattr(args, "generator", None)))]
    if not paths and (args.time_limit or args.memory_limit or args.checker):
        raise UserError(
            "--time-limit, --memory-limit and --checker work only with --tests or --reference. "
            "For a problem folder, set them in problem.yaml."
        )
    return paths


def problem_in(args: argparse.Namespace, engine: Engine, program: Path) -> Problem:
    imported = imports.from_collection(args.tests, program.stem) if args.tests else Imported([])
    left_out = [f"left out {short_list(imported.left_out, 2)}"] * bool(imported.left_out)
    for note in (*left_out, *imported.notes, *from_tests.doubts(imported, has_folder=False)):
        print(one_line(note), file=sys.stderr)
    reference, generator = (
        path and given_programs.source_at(engine, path)
        for path in (args.reference, getattr(args, "generator", None))
    )
    limits = Limits(args.time_limit or DEFAULT_TIME, args.memory_limit or DEFAULT_MEMORY)
    path, checker = args.tests or args.reference, Comparison(args.checker or "tokens")
    problem = loose.problem_of(engine.store, path, imported, limits, checker, reference)
    return replace(problem, generator=generator, stress_args=(("{seed}",),) * bool(generator))
