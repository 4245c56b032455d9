"""Helpers that tests share."""

import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from tests import forked

ROOT = Path(__file__).resolve().parent.parent

SUM_PROBLEM = {
    "problem.yaml": "time_limit: 1 s\nmemory_limit: 64 MB\n",
    "tests/1.in": "1 2\n",
    "tests/1.ans": "3\n",
    "tests/2.in": "20 22\n",
    "tests/2.ans": "42\n",
}
SUM_C = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


def require(available, what):
    """A missing optional tool skips a user's test, but fails CI."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return available


def write_tree(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(root)


def without_progress(said):
    """A busy machine brings such lines on."""
    return re.sub(r"… [A-Z][^\n…]*:[^\n…]* \d+ s\n", "", said)


def run_judge(*words, cwd, stdin="", env=None, status=None, through=(), new_python=False):
    """Runs the command as a user would. No run may end in a traceback of ours.

    It is forked when that makes no difference. Forks share their imports and their hash seed, so a test
    of start-up, or of what two runs must compute alike, asks for a `new_python`.
    """
    words, env = list(map(str, words)), env or {}
    options = {"cwd": cwd, "input": stdin, "env": {**os.environ, **env}, "timeout": 900}
    # Python and judge read some variables only as they start.
    needs_own_start = new_python or through or env.keys() - {"JUDGE_CACHE_DIR"}
    if needs_own_start or threading.current_thread() is not threading.main_thread():  # see forked.run
        command = [*through, sys.executable, "-m", "judge", *words]
        done = subprocess.run(command, capture_output=True, text=True, **options)
    else:
        done = forked.run(words, **options)
    done.stderr = without_progress(done.stderr)
    assert "judge/cli/dispatch.py" not in done.stderr, done.stderr
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def wait_until(condition, seconds=45):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def processes_with(argument):
    return [each for each in psutil.process_iter(["cmdline"]) if argument in (each.info["cmdline"] or ())]


def require_language(engine, id):
    from judge.languages.toolchain import MissingToolchain

    try:
        return engine.machine.toolchain(id).language
    except MissingToolchain:
        return require(False, id)
