"""A program written for Python 2."""

import re
from dataclasses import replace
from pathlib import Path

from judge.model.job import File, Program
from judge.model.results import SubmissionResult
from judge.store import Store

_RUNNER = "python2_runner.py"
_SIGNS = re.compile(
    r"Missing parentheses in call to '(?:print|exec)'"
    r"|NameError: name '(?:raw_input|xrange|unicode|unichr|basestring)' is not defined"
    r"|has no attribute '(?:iteritems|itervalues|iterkeys|has_key|maxint)'"
    r"|multiple exception types must be parenthesized"
    r"|Did you mean \"print\(<message>, file="
)


def sign(submission: SubmissionResult) -> tuple[str, str] | None:
    """The test and the line of the interpreter's complaint that only Python 2 code draws."""
    if submission.language in ("python", "pypy"):
        texts = [("", submission.compiler_output), *((test.name, test.stderr) for test in submission.tests)]
        for test, text in texts:
            if _SIGNS.search(text):
                return test, next(line.strip() for line in text.splitlines() if _SIGNS.search(line))
    return None


def emulated(program: Program, store: Store) -> Program:
    """The program behind a runner that reads it as Python 2, inside the sandbox."""
    call = f"\nrun({program.entry!r})\n".encode()
    runner = File(f"_{_RUNNER}", store.put(Path(__file__).with_name(_RUNNER).read_bytes() + call))
    return replace(program, files=(*program.files, runner), entry=runner.name)
