"""What a release wrote opens whole, and gives the same grades and exports as it did then."""

import html
import json
import re
import shlex

import pytest

from tests.promises.sets import VARYING, assert_agrees, reworded, steps

STEPS = list(steps())


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def sentences(node, key=""):
    """The messages, reasons and sources in results.json."""
    if isinstance(node, dict):
        return {text for name, child in node.items() for text in sentences(child, name)}
    if isinstance(node, list):
        return {text for child in node for text in sentences(child, key)}
    return {node.strip()} if key in ("message", "reasons", "causes", "evidence", "text") else set()


def shown(page, texts):
    words = html.unescape(re.sub(r"<[^>]*>", "", page.read_text("utf-8")))
    return {text for text in texts if text in words}


def missing_students(output):
    return [line.split(": ")[1] for line in output.splitlines() if line.startswith("MISSING: ")]


@pytest.mark.parametrize("name", ["kinds", "class", "moodle", "flat"])
def test_a_report_is_rendered_again_with_nothing_lost(release, folder, judge, name):
    old, new = release / "folder/reports" / name, folder / "reports" / name
    for page in new.rglob("*.html"):
        page.unlink()
    judge("report", new, status=0)
    assert_agrees(old / "results.json", new / "results.json")
    assert_agrees(old / "scores.csv", new / "scores.csv")
    assert files_in(old) <= files_in(new)
    assert files_in(new / "history") == files_in(old / "history")
    texts = sentences(json.loads((old / "results.json").read_bytes()))
    assert shown(old / "pages/intake.html", texts) - {""}
    for page in old.rglob("*.html"):
        before, after = shown(page, texts), shown(new / page.relative_to(old), texts)
        assert before == after if page.parent.name == "students" else before <= after, page.name


@pytest.mark.parametrize(
    ("release", "name", "step"), STEPS, indirect=["release"], ids=[f"{each[0]}-{each[1]}" for each in STEPS]
)
def test_a_command_gives_what_it_gave_in_the_release(release, folder, judge, name, step):
    words = shlex.split(step["line"])[1:]
    done = judge(*words, status=step["status"])
    for path in step["written"]:
        assert_agrees(release / "later" / name / path, folder / path, VARYING if words[0] == "grade" else ())
    assert missing_students(done.stdout) == [*map(reworded, missing_students(step["stdout"]))]
