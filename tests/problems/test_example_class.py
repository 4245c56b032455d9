import json

import pytest

from judge.formats import load_problem
from judge.model.job import Job
from judge.tasks.case import run_case
from tests.problems.shipped import PROBLEMS, SHARES_GENERATED_TESTS, sample
from tests.support import ROOT, require_language, run_judge

pytestmark = [pytest.mark.slow, SHARES_GENERATED_TESTS]

SOME = (1, 99)
EXPECTED = {
    ("all-correct", "teen"): ("cpp", "AC", 100),
    ("all-correct", "ranking"): ("cpp", "AC", 100),
    ("all-correct", "totem"): ("c", "AC", 100),
    ("another-path", "teen"): ("python", "AC", 100),
    ("another-path", "ranking"): ("c", "AC", 100),
    ("another-path", "totem"): ("python", "AC", 100),
    ("crashes", "teen"): ("python", "RE", 0),
    ("crashes", "totem"): ("python", "RE", SOME),
    ("does-not-compile", "teen"): ("c", "CE", 0),
    ("does-not-compile", "ranking"): ("cpp", "CE", 0),
    ("go-rust-pascal", "teen"): ("pascal", "AC", 100),
    ("go-rust-pascal", "ranking"): ("rust", "AC", 100),
    ("go-rust-pascal", "totem"): ("go", "AC", 100),
    ("java-and-javascript", "teen"): ("javascript", "AC", 100),
    ("java-and-javascript", "totem"): ("java", "AC", 100),
    ("length-only", "totem"): ("cpp", "PA", 50),
    ("prints-a-prompt", "teen"): ("python", "WA", 0),
    ("prints-a-prompt", "ranking"): ("c", "WA", 0),
    ("quadratic", "teen"): ("c", "AC", 100),
    ("quadratic", "ranking"): ("cpp", "TLE", (50, 60)),
    ("subtly-wrong", "teen"): ("python", "WA", SOME),
    ("subtly-wrong", "ranking"): ("c", "WA", SOME),
    ("subtly-wrong", "totem"): ("c", "PA", (50, 99)),
    ("too-much-memory", "ranking"): ("cpp", "MLE", 50),
}


@pytest.fixture(scope="module")
def grading(tmp_path_factory):
    out = tmp_path_factory.mktemp("class") / "report"
    done = run_judge("grade", "submissions", "--out", out, cwd=ROOT)
    assert done.returncode != 2, done.stderr  # a missing toolchain fails, or skips, only its own row
    return out, done.stdout


@pytest.fixture(scope="module")
def results(grading):
    return json.loads((grading[0] / "results.json").read_text())


def test_the_scoreboard_tells_a_likeness_from_a_doubtful_score(grading):
    rows = (grading[0] / "index.html").read_text().split("<tr ")
    right, prompts = (
        next(row for row in rows if f">{name}</a>" in row) for name in ("all-correct", "prints-a-prompt")
    )
    assert ">⚑ similar<" in right
    assert ">⚑ check<" in prompts


def test_the_readme_shows_rows_of_the_real_table(grading):
    shown = (ROOT / "README.md").read_text().split("```text\n")[1].split("…")[0].splitlines()
    printed = [line.split() for line in grading[1].splitlines()]
    assert len(shown) > 1
    assert [line for line in shown if line.split() not in printed] == []


def submission(results, author, problem):
    (found,) = [s for s in results["submissions"] if (s["author"], s["problem"]) == (author, problem)]
    return found


def test_every_file_is_listed_here():
    files = (ROOT / "submissions").glob("*/*.*")
    assert {(file.parent.name, file.stem.lower()) for file in files} == set(EXPECTED)


@pytest.mark.parametrize(("author", "problem"), EXPECTED)
def test_verdict_and_score(author, problem, results, engine):
    language, verdict, score = EXPECTED[author, problem]
    require_language(engine, language)
    low, high = score if isinstance(score, tuple) else (score, score)
    found = submission(results, author, problem)
    assert (found["language"], found["verdict"]) == (language, verdict)
    assert low <= found["score"] <= high


def test_the_prompts_are_flagged_with_the_score_they_cost(results):
    flags = [(flag["author_ids"], flag["problem"], flag["would_score"]) for flag in results["flags"]]
    assert (["prints-a-prompt"], "teen", 100) in flags
    assert (["prints-a-prompt"], "ranking", 100) in flags


def test_an_illegal_step_is_drawn(results):
    figures = [test["figure"] for test in submission(results, "subtly-wrong", "totem")["tests"]]
    assert any("first illegal step" in figure for figure in figures)


def test_another_path_really_differs_from_the_answer(engine):
    problem = load_problem(PROBLEMS / "totem", engine.store, engine.languages)
    source = {"totem.py": (ROOT / "submissions/another-path/totem.py").read_bytes()}
    case = next(test.case for test in problem.tests if test.name == "sample/2")
    program = engine.languages.program(source, engine.store)
    job = Job(program, (case,), problem.limits, problem.checker, keep_output=True)
    outcome = run_case(engine.worker, job, case)
    assert outcome.verdict == "AC"
    assert engine.store.read(outcome.output_digest).decode() == "4\n1 4 7 8\n" != sample("totem", 2)[1]
