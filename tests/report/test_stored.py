import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from judge import report
from judge.report import stored
from tests.support import ROOT

SCHEMA = ROOT / "docs/schemas/results.schema.json"
# Written by the first release. Never regenerate it: it stands for the reports that users already have.
FORMAT_1 = Path(__file__).with_name("format-1.json")
LEAST = {
    "format": 1,
    "submissions": [
        {
            "author": "half",
            "problem": "sum",
            "source": "sum.c",
            "language": "c",
            "verdict": "PA",
            "score": 50.0,
            "max_score": 100.0,
            "added_by_a_later_release": True,
            "tests": [
                {
                    "name": "1",
                    "group": "",
                    "verdict": "PA",
                    "fraction": 0.5,
                    "message": "half right",
                    "cpu_s": 0.01,
                    "wall_s": 0.01,
                    "memory_mib": 1.4,
                }
            ],
        }
    ],
    "notices": [{"path": "notes.pdf", "message": "not a program"}],
}


def validate(document):
    jsonschema.Draft202012Validator(json.loads(SCHEMA.read_bytes())).validate(document)


def test_the_published_schema_is_current():
    fix = f'python -c "from judge.report.stored import schema; print(schema())" > {SCHEMA}'
    assert json.loads(SCHEMA.read_bytes()) == json.loads(stored.schema()), fix
    jsonschema.Draft202012Validator.check_schema(json.loads(SCHEMA.read_bytes()))


def test_the_schema_admits_reports_and_refuses_a_wrong_verdict(written):
    document = json.loads((written / "results.json").read_bytes())
    for valid in (document, LEAST, json.loads(FORMAT_1.read_bytes())):
        validate(valid)
    document["submissions"][0]["tests"][0]["verdict"] = "OK"
    with pytest.raises(jsonschema.ValidationError):
        validate(document)


def test_a_report_of_the_first_release_opens(tmp_path, judge):
    shutil.copy(FORMAT_1, tmp_path / "results.json")
    judge("report", ".", status=0)
    scores = [(each.author, each.verdict, each.score) for each in report.load(tmp_path).submissions]
    assert scores == [("off-by-one", "PA", 25), ("checker-crash", "JE", None)]
    assert "ended as WA" in (tmp_path / "pages/author-off-by-one.html").read_text("utf-8")
    assert not (tmp_path / "history").exists()


def test_the_least_that_format_1_promises_renders(tmp_path, judge):
    (tmp_path / "results.json").write_text(json.dumps(LEAST), "utf-8-sig")
    judge("report", ".", status=0)
    assert "half right" in (tmp_path / "pages/author-half.html").read_text("utf-8")
    assert "half right" not in (tmp_path / "students/half.html").read_text("utf-8")
    assert "not a program" in (tmp_path / "pages/intake.html").read_text("utf-8")
