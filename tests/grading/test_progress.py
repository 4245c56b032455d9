"""A step that takes a while says so. Each program here sleeps, so a fast machine cannot hide it."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import SUM_C

pytestmark = pytest.mark.slow

SLEEP = "import time\ntime.sleep(2.6)\n"
SLOW_GENERATOR = {
    "problems/sum/generator.py": SLEEP + "print(5, 6)\n",
    "problems/sum/solutions/reference.c": SUM_C,
    "problems/sum/tests/generated.txt": "made: 1\n",
}
# Slow only on a tidied output, which review alone gives it.
SLOW_REVIEW = {
    "problems/sum/checker.py": "import time\ndef check(input, output, answer):\n"
    "    time.sleep(2.6 * (output == '3\\n'))\n    return output.strip() == answer.strip()\n",
    "class/half/sum.py": "print('Sum:', 3)\n",
    "class/right/sum.c": SUM_C.replace("%d\\n", "%d \\n"),
}


def start(classroom, *words, **streams):
    env = {**os.environ, **classroom.env, "TERM": "xterm", "COLUMNS": "120"}
    return subprocess.Popen([sys.executable, "-m", "judge", *words], cwd=classroom.root, env=env, **streams)


def in_a_pipe(classroom, *words):
    with start(classroom, *words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        out, errors = run.communicate()
    assert run.returncode == 0, out + errors
    assert "…" not in out
    assert "\x1b" not in out + errors
    return errors


@pytest.mark.parametrize(
    ("files", "name"),
    [(SLOW_GENERATOR, "Building the tests of sum"), (SLOW_REVIEW, "Checking the low scores")],
)
def test_a_pipe_gets_a_line_on_standard_error(classroom, files, name):
    classroom.write(files)
    assert re.search(rf"(?m)^… {name}:.* \d+ s$", in_a_pipe(classroom, "grade", "class"))


def test_deriving_a_time_limit_shows_how_far_it_is(classroom):
    package = {
        "problem.yaml": "name: Sum\n",
        "data/secret/1.in": "1 2\n",
        "data/secret/1.ans": "3\n",
        "submissions/accepted/quick.c": SUM_C,
        "submissions/accepted/sleeps.py": SLEEP + "print(3)\n",
    }
    classroom.write({f"kattis/{name}": text for name, text in package.items()})
    said = in_a_pipe(classroom, "verify", "kattis", "--only", "inputs")
    assert re.search(r"… Timing the solutions of kattis, to derive its time limit: [01]/2, \d+ s", said)


def test_a_terminal_gets_one_line_that_is_then_erased(classroom):
    classroom.write(SLOW_GENERATOR)
    text = classroom.grade_on_a_terminal().decode()
    assert re.search(r"\x1b\[K… Building the tests of sum: \d+ s\r(?!\n)", text)
    assert text.rpartition(" s\r")[2].startswith("\x1b[K")
