"""Each guide's commands, run in an empty folder, print what the guide says."""

import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("guide", ["first-assignment", "contest", "tutorial"])
def test_the_commands_print_what_the_guide_says(guide, tmp_path):
    blocks = re.findall(r"```(sh|text)\n(.*?)```", (ROOT / f"docs/{guide}.md").read_text(), re.DOTALL)
    assert blocks[-1][0] == "text"
    prelude = 'judge() { "$JUDGE_PYTHON" -m judge "$@"; }\n'
    printed = []
    for kind, text in blocks:
        if kind == "text":
            assert [line for line in text.splitlines() if line not in printed] == [], "\n".join(printed)
            continue
        environment = {**os.environ, "JUDGE_PYTHON": sys.executable}
        done = subprocess.run(
            ["sh", "-ec", prelude + text], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, text + done.stdout + done.stderr
        printed = done.stdout.splitlines()
