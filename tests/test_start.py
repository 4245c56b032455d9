"""Most tests run commands in a fork, so these start each one in a new Python too."""

import pytest

from judge.cli import COMMANDS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("command", COMMANDS)
def test_a_new_python_answers_as_a_fork_does(judge, command):
    new, fork = (judge(command, "--help", status=0, new_python=choice) for choice in (True, False))
    assert f"usage: judge {command}" in new.stdout
    assert (fork.stdout, fork.stderr) == (new.stdout, new.stderr)
