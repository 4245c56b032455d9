"""Options that several commands share."""

import argparse
import math
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar

from judge.base.encoding import stated_encoding
from judge.grading import Engine
from judge.languages import Languages
from judge.store import Store
from judge.tasks import Machine

T = TypeVar("T")

DEFAULT_TIME, DEFAULT_MEMORY = 1.0, 256 << 20  # for a problem that a command makes


def checked(read: Callable[[str], T]) -> Callable[[str], T]:
    """An option's type whose own message is shown."""

    def parse(text: str) -> T:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("s"))) < math.inf:
            return value
    raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds")


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    """For every command that runs programs."""
    add = parser.add_argument
    add(
        "--problems",
        type=Path,
        default=Path("problems"),
        metavar="DIR",
        help="the folder that holds your problems (default: problems)",
    )
    add(
        "--languages",
        type=Path,
        metavar="FILE",
        help="a file that adds languages or changes their commands "
        "(default: languages.yaml in the problems folder)",
    )
    add(
        "-j",
        "--jobs",
        type=_positive,
        metavar="N",
        help="how many programs to run at once (default: one for each physical CPU core)",
    )
    add(
        "--no-sandbox",
        action="store_true",
        help="run programs without the sandbox, so that they can reach your files and the network; "
        "only for code that you trust",
    )


def add_course_option(parser: argparse.ArgumentParser) -> None:
    """For the commands that read tests and sources as `grade` does."""
    parser.add_argument(
        "--course",
        type=Path,
        metavar="FILE",
        help="the course file whose `encoding` setting says how to read files that are not UTF-8 "
        "(default: course.yaml)",
    )


def add_run_options(parser: argparse.ArgumentParser) -> None:
    """What one run is given beside its input."""
    add = parser.add_argument
    add(
        "--args",
        metavar="WORDS",
        help="the program's command-line arguments, in quotes; if they start with a dash, write --args=-v",
    )
    add(
        "--file",
        dest="files",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="a data file to put in the program's working folder; may be repeated",
    )


def encoding_in(course: Path | None) -> AbstractContextManager[None]:
    if course is None and not Path("course.yaml").exists():
        return stated_encoding("")
    from judge.gradebook.course_encoding import course_encoding  # late: the gradebook would slow every start

    return stated_encoding(course_encoding(course))


def open_engine(args: argparse.Namespace, private: Iterable[Path] = (), store: Store | None = None) -> Engine:
    """`private` paths stay unreadable to programs even if they lie inside a toolchain's folder."""
    beside_problems = args.problems / "languages.yaml"
    machine = Machine(
        store or Store(),
        Languages.load(args.languages or (beside_problems if beside_problems.is_file() else None)),
        sandboxed=not args.no_sandbox,
        private=(args.problems, *private),
        fresh=getattr(args, "fresh", False),
        shortcuts=not getattr(args, "no_shortcuts", False),
    )
    return Engine(machine, args.jobs)
