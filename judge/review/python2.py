"""A program written for Python 2."""

from dataclasses import replace
from pathlib import Path

from judge.model.job import File, Program
from judge.model.results import SubmissionResult
from judge.store import Store
from judge.tasks.hints import PYTHON_2

_RUNNER = "python2_runner.py"


def sign(submission: SubmissionResult) -> tuple[str, str] | None:
    """The test and the line of the interpreter's complaint that only Python 2 code draws."""
    if submission.language in ("python", "pypy"):
        texts = [("", submission.compiler_output), *((test.name, test.stderr) for test in submission.tests)]
        for test, text in texts:
            if PYTHON_2.search(text):
                return test, next(line.strip() for line in text.splitlines() if PYTHON_2.search(line))
    return None


def emulated(program: Program, store: Store) -> Program:
    """The program behind a runner that reads it as Python 2, inside the sandbox."""
    call = f"\nrun({program.entry!r})\n".encode()
    runner = File(f"_{_RUNNER}", store.put(Path(__file__).with_name(_RUNNER).read_bytes() + call))
    return replace(program, files=(*program.files, runner), entry=runner.name)
