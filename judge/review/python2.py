"""A program written for Python 2."""

from dataclasses import replace
from pathlib import Path

from judge.grading import Graded
from judge.model.job import File, Program
from judge.review.symptoms import error_lines
from judge.store import Store
from judge.tasks.hints import PYTHON_2

_RUNNER = "python2_runner.py"


def sign(graded: Graded) -> tuple[str, str] | None:
    """The test and the line of an error that only Python 2 code causes."""
    if graded.submission.program.language not in ("python", "pypy"):
        return None
    return next(
        ((test, line) for test, line in error_lines(graded.evaluation) if PYTHON_2.search(line)), None
    )


def emulated(program: Program, store: Store) -> Program:
    """The program behind a runner that reads it as Python 2, inside the sandbox."""
    call = f"\nrun({program.entry!r})\n".encode()
    runner = File(f"_{_RUNNER}", store.put(Path(__file__).with_name(_RUNNER).read_bytes() + call))
    return replace(program, files=(*program.files, runner), entry=runner.name)
