import json
import textwrap

import pytest

from tests.support import write_tree


@pytest.fixture
def program(store, languages):
    return lambda name, source: languages.program({name: textwrap.dedent(source).encode()}, store)


@pytest.fixture
def grade(judge, tmp_path):
    """Writes the problem `task` and a class, runs `judge grade`, and gives each author's result."""

    def run(problem, submissions, status=0, settings=""):
        problem = {
            "problem.yaml": f"time_limit: 1 s\nmemory_limit: 128 MB\n{textwrap.dedent(settings)}"
        } | problem
        for folder, files in (("problems/task", problem), ("class", submissions)):
            write_tree(tmp_path / folder, {name: textwrap.dedent(text) for name, text in files.items()})
        judge("grade", "class", "--out", "report", status=status)
        results = json.loads((tmp_path / "report/results.json").read_text())
        return {submission["author"]: submission for submission in results["submissions"]}

    return run
