"""The same misfortunes in every language, through the real compiler and the real sandbox."""

import codecs
from pathlib import Path

import pytest

from judge.model.job import MIB, Case, Job, Limits
from judge.tasks.case import run_case, try_build
from tests.support import require_language

pytestmark = pytest.mark.slow

SOURCES = {
    "c": "cases.c",
    "cpp": "cases.c",
    "python": "cases.py",
    "pypy": "cases.py",
    "java": "cases.java",
    "javascript": "cases.js",
    "rust": "cases.rs",
    "go": "cases.go",
    "pascal": "cases.pas",
}
WITH_GLOBAL_ARRAYS = ("c", "cpp", "rust", "go", "pascal")
LIMITS = Limits(10, 64 * MIB, 8 * MIB)


@pytest.fixture(scope="module", params=SOURCES)
def run(request, engine):
    language = require_language(engine, request.param)
    source = (Path(__file__).parent / "programs" / SOURCES[language.id]).read_bytes()
    # As Windows saves it, so that every language also proves that this changes nothing.
    source = codecs.BOM_UTF8 + source.replace(b"\n", b"\r\n")
    program = engine.languages.program(
        {f"my file (1){language.extensions[0].upper()}": source}, engine.store, language=language.id
    )
    build = try_build(engine.worker, program)
    assert build.failure is None, build

    def run_one(order, limits=LIMITS, answer=""):
        case = Case(engine.store.put(f"{order}\n".encode()), engine.store.put(f"{answer}done\n".encode()))
        return run_case(engine.worker, Job(program, (case,), limits), case)

    run_one.language = language.id
    return run_one


def test_a_trivial_run_fits_in_64_mb(run):
    assert run("nothing 0").verdict == "AC"


def test_touching_300_mb_is_mle_not_re(run):
    outcome = run("allocate 300")
    assert outcome.verdict == "MLE"
    assert "limit is" in outcome.message


def test_an_array_of_50_mb_fits_in_64(run):
    # PyPy copies a new bytearray once, so it needs twice the size.
    assert run("allocate 25" if run.language == "pypy" else "allocate 50").verdict == "AC"


@pytest.mark.parametrize("run", WITH_GLOBAL_ARRAYS, indirect=True)
def test_a_global_array_counts_only_as_far_as_it_is_touched(run):
    assert run("global 800").verdict == "MLE"
    assert run("global 10").verdict == "AC"


@pytest.mark.parametrize("run", ["c", "cpp"], indirect=True)
def test_memory_is_right_to_2_mb(run):
    empty = run("nothing 0").memory_bytes
    fits = run("allocate 60")
    assert empty < 4 * MIB
    assert fits.verdict == "AC"
    assert abs(fits.memory_bytes - empty - 60 * MIB) <= 2 * MIB
    assert run("allocate 68").verdict == "MLE"


@pytest.mark.parametrize("run", ["cpp"], indirect=True)
def test_more_than_the_machine_has_is_mle(run):
    assert run("allocate 100000000").verdict == "MLE"


@pytest.mark.parametrize(("order", "in_c"), [("assert 0", "failed assertion"), ("null 0", "null pointer")])
def test_a_crash_is_re_and_says_why(run, order, in_c):
    outcome = run(order)
    assert outcome.verdict == "RE"
    assert (
        in_c in outcome.message
        if run.language in ("c", "cpp")
        else outcome.stderr or "SIG" in outcome.message
    )


def test_the_right_answer_with_a_bad_exit_status_is_re(run):
    outcome = run("exit 3")
    assert (outcome.verdict, outcome.message) == ("RE", "exited with status 3")


def test_recursion_a_million_deep(run):
    megabytes = {"python": 256, "pypy": 2048, "javascript": 128, "go": 128}.get(run.language, 64)
    assert run("recurse 1000000", Limits(30, megabytes * MIB)).verdict == "AC"


@pytest.mark.parametrize("run", ["c", "rust", "java", "javascript"], indirect=True)
def test_recursion_past_the_memory_limit_is_mle(run):
    assert run("recurse 30000000").verdict == "MLE"


def test_sleeping_is_tle_and_says_idle(run):
    outcome = run("sleep 30", Limits(0.5, 64 * MIB))
    assert outcome.verdict == "TLE"
    assert "idle" in outcome.message


def test_spinning_is_tle(run):
    outcome = run("spin 30", Limits(0.3, 64 * MIB))
    assert outcome.verdict == "TLE"
    assert "idle" not in outcome.message
    assert outcome.cpu_s < 5


@pytest.mark.parametrize("order", ["flood 300", "flood-errors 300"])
def test_endless_printing_stops_at_the_cap(run, order):
    outcome = run(order)
    assert outcome.verdict == "OLE"
    assert len(outcome.output) + len(outcome.stderr) < 3000


def test_a_right_answer_of_7_mb(run):
    answer = "".join(f"{number}\n" for number in range(1_050_000))
    assert len(answer) > 7_000_000
    assert run("count 1050000", answer=answer).verdict == "AC"
