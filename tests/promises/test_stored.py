"""What a release wrote opens whole, and gives the same grades and exports as it did then."""

import json
import shlex

import pytest

from tests.promises.sets import VARYING, assert_agrees, steps
from tests.support import ROOT

STEPS = list(steps())


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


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


@pytest.mark.parametrize(
    ("release", "name", "step"), STEPS, indirect=["release"], ids=[f"{each[0]}-{each[1]}" for each in STEPS]
)
def test_a_command_gives_what_it_gave_in_the_release(release, folder, judge, name, step):
    words = shlex.split(step["line"])[1:]
    done = judge(*words, status=step["status"])
    for path in step["written"]:
        assert_agrees(release / "later" / name / path, folder / path, VARYING if words[0] == "grade" else ())
    assert missing_students(done.stdout) == missing_students(step["stdout"])


def fields(schema, node=None, at=""):
    """Each path in a JSON Schema with each type or value that it admits, whatever the classes are called."""
    node = schema if node is None else node
    if "$ref" in node:
        yield from fields(schema, schema["$defs"][node["$ref"].rpartition("/")[2]], at)
    for option in node.get("anyOf", ()):
        yield from fields(schema, option, at)
    for name, child in node.get("properties", {}).items():
        yield from fields(schema, child, f"{at}/{name}")
    if node.get("items"):
        yield from fields(schema, node["items"], f"{at}/*")
    yield from ((at, "value", value) for value in node.get("enum", ()))
    yield from ((at, "required", name) for name in node.get("required", ()))
    if "type" in node:
        yield at, "type", node["type"]


def test_every_field_of_results_json_keeps_its_type(release):
    """tests/report holds the published schema to the code."""
    old, new = (
        set(fields(json.loads((place / "results.schema.json").read_bytes())))
        for place in (release, ROOT / "docs/schemas")
    )
    assert ("/submissions/*/tests/*/runs/*/alone", "type", "boolean") in old
    assert not {(at, what, value) for at, what, value in old - new if what != "required"}
    known = {at for at, _, _ in old}
    assert not {(at, what, value) for at, what, value in new - old if at in known and what != "value"}
