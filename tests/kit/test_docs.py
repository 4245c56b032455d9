"""The examples in docs/kit.md work together and say what the page says."""

import re
import subprocess
import sys

import pytest

from judge.kit import WrongAnswer
from tests.support import ROOT

PAGE = (ROOT / "docs/kit.md").read_text()
CHECKER, VALIDATOR, GENERATOR = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def run(code, *args, stdin=""):
    command = [sys.executable, "-c", code, *args]
    return subprocess.run(command, cwd=ROOT, input=stdin, capture_output=True, text=True, check=False)


def test_the_checker():
    namespace = {}
    exec(CHECKER, namespace)
    assert namespace["check"]("3\n4 5 4\n", "9\n3 2\n", "9\n1 2\n") is True
    with pytest.raises(WrongAnswer) as caught:
        namespace["check"]("3\n4 5 4\n", "9 2", "9\n1 2\n")
    assert caught.value.fraction == 0.5
    assert f'"{caught.value.message}"' in PAGE


def test_the_validator_and_the_generator():
    generated = run(GENERATOR, "1000", "7").stdout
    assert run(VALIDATOR, stdin=generated).returncode == 0
    assert run(VALIDATOR, "max_n=100", stdin=generated).returncode == 1
    refusal = run(VALIDATOR, stdin="3\n1 1001 1\n").stderr
    assert f"```\n{refusal}```" in PAGE
