import json
import textwrap

import pytest

from tests.support import write_tree

LIMITS = "time_limit: 1 s\nmemory_limit: 128 MB\n"


def dedented(files):
    return {name: textwrap.dedent(text) if isinstance(text, str) else text for name, text in files.items()}


class Class(dict):
    """Each author's result, with all of results.json as `whole`."""

    def verdicts(self, author):
        return {test["name"]: test["verdict"] for test in self[author]["tests"]}

    def test(self, author, name):
        return next(test for test in self[author]["tests"] if test["name"] == name)

    def scores(self):
        return {author: result["score"] for author, result in self.items()}

    def notices(self):
        return "\n".join(notice["message"] for notice in self.whole["notices"])


@pytest.fixture
def grade(judge, tmp_path):
    """Writes the problem `task` and a class, and runs `judge grade`."""

    def run(settings, submissions, files=None, status=0, limits=LIMITS, **options):
        problem = {"problem.yaml": limits + textwrap.dedent(settings)} | dedented(files or {})
        write_tree(tmp_path / "problems/task", problem)
        write_tree(tmp_path / "class", dedented(submissions))
        printed = judge("grade", "class", "--out", "report", status=status, **options).stdout
        whole = json.loads((tmp_path / "report/results.json").read_text())
        results = Class({submission["author"]: submission for submission in whole["submissions"]})
        results.whole, results.printed = whole, printed
        return results

    return run
