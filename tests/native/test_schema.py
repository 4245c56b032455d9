import json
import re
import shlex
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from judge.authoring.scaffold import FILES
from judge.checkers import COMPARISONS
from judge.formats.native import generated, json_schema, schema
from judge.model.problem import Recipe
from tests.support import ROOT

COMMITTED = ROOT / "docs/schemas/problem.schema.json"
PAGE = (ROOT / "docs/problem-format.md").read_text()
LIMITS = {"time_limit": 1, "memory_limit": "64 MB"}


def errors(data):
    return list(jsonschema.Draft202012Validator(json.loads(COMMITTED.read_text())).iter_errors(data))


def test_the_committed_schema_is_current():
    mend = f"run: python -m judge.formats.native.json_schema > {shlex.quote(str(COMMITTED))}"
    assert json.loads(COMMITTED.read_text()) == json.loads(json_schema.render()), mend


def test_shipped_problems_and_documented_examples_satisfy_it():
    shipped = [path.read_text() for path in ROOT.glob("problems/*/problem.yaml")]
    examples = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    assert len(shipped) >= 3
    assert len(examples) >= 3
    for text in (*shipped, *examples, FILES["problem.yaml"]):
        assert errors(LIMITS | yaml.safe_load(text)) == [], text


@pytest.mark.parametrize(
    "change",
    [
        {"titel": "x"},
        {"time_limit": "soon"},
        {"groups": {"a": {"scoring": "max"}}},
        {"solutions": {"a.c": "OK"}},
    ],
)
def test_it_refuses_mistakes(change):
    assert errors(LIMITS | change)


def test_every_key_is_documented():
    models = [
        each for each in vars(schema).values() if isinstance(each, type) and issubclass(each, schema.Keys)
    ]
    others = ("assignments", "checkers", "task-kinds", "importing")
    pages = PAGE + "".join((ROOT / f"docs/{name}.md").read_text() for name in others)
    keys = [key for model in models for key in model.model_fields if key != "text"]  # written bare
    assert [key for key in keys if not re.search(rf"`{key}`|`[^`\n]*\{{{key}: ", pages)] == []


def test_every_comparison_can_be_named():
    assert [schema.CheckerKeys.model_validate(name).type for name in COMPARISONS] == list(COMPARISONS)


@given(st.lists(st.text("ab 1@#:'\"\\/{é", max_size=5), max_size=4), st.booleans())
def test_a_written_line_of_generated_txt_reads_back(args, pinned):
    line = generated.Line(1, "large/x", Recipe(tuple(args), *["0123456789abcdef"] * 2 * pinned), "# why")
    assert list(generated.parse(str(line).encode(), Path("generated.txt"))) == [line]
