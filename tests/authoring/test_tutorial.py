import os
import re
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow


def test_the_tutorials_commands_print_what_it_says(tmp_path):
    blocks = re.findall(r"```(sh|text)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    prelude = 'judge() { "$JUDGE_PYTHON" -m judge "$@"; }\n'
    printed = []
    for kind, text in blocks:
        if kind == "text":
            assert set(text.splitlines()) <= set(printed), "\n".join(printed)
            continue
        environment = {**os.environ, "JUDGE_PYTHON": sys.executable}
        done = subprocess.run(
            ["sh", "-ec", prelude + text], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, text + done.stdout + done.stderr
        printed = done.stdout.splitlines()
    assert printed[-1].startswith("stretch: verified")
