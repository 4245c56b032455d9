"""The verdict function and the choice between two runs: pure, so every combination is tried."""

import itertools
import signal
from fractions import Fraction

import pytest

from judge.model.facts import Facts
from judge.model.job import Limits, Outcome, Verdict
from judge.scoring import run_failure
from judge.tasks.case import better, deserves_rerun

LIMITS = Limits(1, 100, 10)


@pytest.mark.parametrize(
    ("slow", "large", "wordy", "crashed"), list(itertools.product([False, True], repeat=4))
)
def test_the_order_is_time_memory_output_crash_checker(slow, large, wordy, crashed):
    facts = Facts(
        exit_code=int(crashed), cpu_s=1 + slow / 1000, memory_bytes=100 + large, output_bytes=10 + wordy
    )
    judgement = run_failure(facts, LIMITS)
    expected = "TLE" if slow else "MLE" if large else "OLE" if wordy else "RE" if crashed else None
    assert (judgement and judgement.verdict) == expected


@pytest.mark.parametrize(
    ("stopped", "expected"),
    [("memory", "MLE"), ("output", "OLE"), ("wall", "TLE"), ("starved", "JE"), ("cancelled", "JE")],
)
def test_the_limit_that_stopped_the_run_comes_first(stopped, expected):
    facts = Facts(None, signal.SIGKILL, stopped, cpu_s=1.1, memory_bytes=200, output_bytes=20)
    assert run_failure(facts, LIMITS).verdict == expected


def test_a_kill_from_outside_is_not_the_students_fault():
    assert run_failure(Facts(None, signal.SIGKILL), LIMITS).verdict == "JE"


def outcome(verdict, cpu_s, **more):
    return Outcome(Verdict(verdict), Fraction(verdict == "AC"), cpu_s=cpu_s, **more)


def test_which_runs_are_repeated():
    assert [deserves_rerun(outcome("TLE", s), LIMITS) for s in (0.5, 0.9, 1.2, 1.5)] == [
        False,
        True,
        True,
        False,
    ]
    assert deserves_rerun(outcome("TLE", 0.1, disturbed=True), LIMITS)


@pytest.mark.parametrize(
    ("first", "alone", "expected"),
    [
        ("TLE", "AC", "AC"),
        ("AC", "TLE", "AC"),
        ("TLE", "WA", "WA"),
        ("JE", "TLE", "TLE"),
        ("TLE", "JE", "JE"),
        ("AC", "JE", "AC"),
    ],
)
def test_the_better_run_counts_and_both_are_kept(first, alone, expected):
    chosen = better(outcome(first, 1), outcome(alone, 1))
    assert chosen.verdict == expected
    assert [(run.verdict, run.alone) for run in chosen.runs] == [(first, False), (alone, True)]
