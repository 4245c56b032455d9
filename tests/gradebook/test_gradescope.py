"""The manual's autograder script, on uploads of every shape."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.intake.downloads import zipped
from tests.support import ROOT, SUM_PROBLEM, write_tree

pytestmark = pytest.mark.slow

RIGHT = "print(sum(map(int, input().split())))"
UPLOADS = {
    "parts": ({"part1/sum.py": RIGHT, "part2/total.py": RIGHT}, 100, "total: 100/100"),
    "like-a-class": ({"one/sum.py": RIGHT, "two.zip": zipped({"x/total.py": RIGHT})}, 100, "sum: 100/100"),
    "misnamed": ({"sum.py": RIGHT, "second.py": RIGHT}, 50, "second.py: its name does not tell"),
    "only-misnamed": ({"answer.py": RIGHT}, 0, "Name it after one of: sum, total"),
    "two-versions": ({"a/sum.py": RIGHT, "b/sum.py": "0"}, 0, "b/sum.py: one of several files"),
    "a-document": ({"report.pdf": "%PDF-"}, 0, "report.pdf: it could not be graded"),
    "damaged": ({"work.zip": "PK"}, 0, "work.zip: it could not be graded"),
    "only-clutter": ({".DS_Store": ""}, 0, "No program was found"),
    "empty": ({}, 0, "No program was found"),
}
PENDING = {"misnamed", "only-misnamed", "two-versions", "a-document", "damaged"}


def autograde(root, upload, source=None, without=""):
    """Runs the script in a shell, with `root` in place of /autograder and /tmp."""
    files = {f"problems/{id}/{name}": text for id in ("sum", "total") for name, text in SUM_PROBLEM.items()}
    write_tree(root / "source", files | {"course.yaml": "weights: {sum: 50, total: 50}"} | (source or {}))
    for folder in ("submission", "results"):
        (root / folder).mkdir()
    write_tree(root / "submission", upload)
    (script,) = re.findall(
        r"(?s)#!/bin/sh\ncd /autograder.*?(?=```)", (ROOT / "docs/gradebook.md").read_text()
    )
    script = re.sub(r"/(autograder|tmp)\b", shlex.quote(str(root)), script.replace(without, ""))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run(["sh", "-c", script], env=os.environ | {"PATH": path}, check=True, timeout=120)
    return json.loads((root / "results/results.json").read_text())


@pytest.mark.parametrize("name", UPLOADS)
def test_a_student_always_gets_a_score_and_a_message(tmp_path, name):
    upload, score, message = UPLOADS[name]
    results = autograde(tmp_path, upload)
    assert results["score"] == score == sum(test["score"] for test in results["tests"])
    assert message in results["output"]
    assert "course.yaml" not in json.dumps(results)
    assert ("not final" in results["output"]) == (name in PENDING)


def test_a_script_with_no_author_works_on_gradescope(tmp_path):
    write_tree(tmp_path, {"submission_metadata.json": "{}"})
    assert autograde(tmp_path, UPLOADS["like-a-class"][0], without="--author student")["score"] == 100


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"problems/sum/checker.py": "def check(*_, **__):\n    raise OSError"}, "no fault of yours"),
        ({"course.yaml": "weights: ["}, "The autograder failed"),
    ],
)
def test_a_failure_of_the_judge_gives_a_message_and_no_score(tmp_path, source, message):
    results = autograde(tmp_path, UPLOADS["parts"][0], source)
    assert message in results["output"]
    assert results.keys().isdisjoint(["score", "tests"])
