"""A program written for Python 2."""

import re
from dataclasses import replace
from pathlib import Path

from judge.grading import Graded
from judge.model.job import File, Program
from judge.review.habits import error_lines
from judge.store import Store

_RUNNER = "python2_runner.py"
_ERROR = re.compile(
    r"Missing parentheses in call to '(?:print|exec)'"
    r"|NameError: name '(?:raw_input|xrange|unicode|unichr|basestring)' is not defined"
    r"|has no attribute '(?:iteritems|itervalues|iterkeys|has_key|maxint)'"
    r"|multiple exception types must be parenthesized"
    r"|Did you mean \"print\(<message>, file="
)


def sign(graded: Graded) -> tuple[str, str] | None:
    """The test and the line of an error that only Python 2 code causes."""
    if graded.submission.program.language not in ("python", "pypy"):
        return None
    return next(((test, line) for test, line in error_lines(graded.evaluation) if _ERROR.search(line)), None)


def emulated(program: Program, store: Store) -> Program:
    """The program behind a runner that reads it as Python 2, inside the sandbox."""
    call = f"\nrun({program.entry!r})\n".encode()
    runner = File(f"_{_RUNNER}", store.put(Path(__file__).with_name(_RUNNER).read_bytes() + call))
    return replace(program, files=(*program.files, runner), entry=runner.name)
