import json
import os
import pty
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support import SUM_C, SUM_PROBLEM, run_judge, write_tree


@dataclass
class Classroom:
    """A problem, a class and a cache of its own."""

    root: Path

    @property
    def env(self):
        return {"JUDGE_CACHE_DIR": str(self.root / "cache")}

    def write(self, files):
        write_tree(self.root, files)

    def grade(self, *words, status=0, **options):
        self.done = run_judge("grade", "class", *words, cwd=self.root, env=self.env, status=status, **options)
        return self.done

    def grade_on_a_terminal(self):
        """All that the terminal is sent."""
        screen, terminal = pty.openpty()
        env = {**os.environ, **self.env, "TERM": "xterm", "NO_COLOR": "", "COLUMNS": "120"}
        words = [sys.executable, "-m", "judge", "grade", "class"]
        with subprocess.Popen(words, cwd=self.root, env=env, stdout=terminal) as run:
            os.close(terminal)
            shown = b""
            with pytest.raises(OSError, match="Input/output"):
                while True:
                    shown += os.read(screen, 65536)
        os.close(screen)
        assert run.returncode == 0
        return shown

    def tests_run(self, *words, status=0):
        said = self.grade(*words, status=status, new_python=True).stdout
        return int(re.search(r"(\d+) tests? run", said)[1])

    def results(self):
        return json.loads((self.root / "reports/class/results.json").read_text())

    def scores(self):
        return {each["author"]: (each["verdict"], each["score"]) for each in self.results()["submissions"]}


def new_classroom(root):
    write_tree(root / "problems/sum", SUM_PROBLEM)
    write_tree(root / "class", {"right/sum.c": SUM_C, "half/sum.py": "print(3)\n"})
    return Classroom(root)


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Compiling the report's templates takes longer than all the rest of a small grading."""
    first = new_classroom(tmp_path_factory.mktemp("templates"))
    first.grade()
    paths = first.root.glob("cache/*/journals/template-*")
    return {path.relative_to(first.root): path.read_bytes() for path in paths}


@pytest.fixture
def classroom(tmp_path, compiled_templates):
    return new_classroom(write_tree(tmp_path, compiled_templates))
