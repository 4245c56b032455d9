"""Runs `python -m judge` in a fork of a process that has already imported it.

Imports are two thirds of a small grading's time, and the tests run hundreds of commands.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from judge.cli import COMMANDS

_STREAMS = ("stdin", "stdout", "stderr")
# What commands import only on use. A module that is not listed costs time, and nothing else.
_IMPORTED_LATE = [
    "judge.authoring.adding",
    "judge.authoring.stress.search",
    "judge.authoring.verify",
    "judge.cli.dispatch",
    "judge.formats.native.loader",
    "judge.gradebook.course_file",
    "judge.report.pages",
    "judge.report.statement",
    "judge.sandbox.launched",
    "psutil",
    "pygments.lexers.c_cpp",
    "pygments.lexers.python",
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [*(f"judge.cli.{name.replace('-', '_')}" for name in COMMANDS), *_IMPORTED_LATE]
)


def _become_judge(words, cwd, env, folder):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, name in enumerate(_STREAMS):
        mode = "w" if number else "r"
        with open(Path(folder, name), mode) as file:
            os.dup2(file.fileno(), number)
        setattr(sys, name, open(number, mode, closefd=False))  # noqa: SIM115
    sys.argv = ["judge", *words]
    runpy.run_module("judge", run_name="__main__")


def run(words, *, cwd, input, env, timeout):
    """Like `subprocess.run`. For one thread only: multiprocessing loses exit statuses otherwise."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(input)
        process = _context.Process(target=_become_judge, args=(words, cwd, env, folder))
        process.start()
        try:
            process.join(timeout)
            assert process.exitcode is not None, f"judge {words} did not end"
        finally:
            process.kill()
        printed = (Path(folder, name).read_text() for name in _STREAMS[1:])
        return subprocess.CompletedProcess(words, process.exitcode, *printed)
