"""When a test deserves a second run with the machine to itself, and which run then counts."""

from dataclasses import replace

from judge.model.job import Limits, Outcome, RunSummary, Verdict
from judge.tasks.runner import OVERRUN

NEAR = 0.9  # of the time limit


def deserves_rerun(outcome: Outcome, limits: Limits) -> bool:
    if outcome.disturbed:
        return True
    return (
        outcome.verdict is not Verdict.JE and NEAR * limits.time_s <= outcome.cpu_s < OVERRUN * limits.time_s
    )


def better(first: Outcome, alone: Outcome) -> Outcome:
    """The better run, with both on record. A JE says nothing of the program, so it never wins."""

    def merit(outcome: Outcome) -> tuple[object, ...]:
        verdict = outcome.verdict
        return verdict is not Verdict.JE, outcome.fraction, verdict is not Verdict.TLE, -outcome.cpu_s

    runs = tuple(
        RunSummary(run.verdict, run.cpu_s, run.wall_s, run.memory_bytes, run is alone)
        for run in (first, alone)
    )
    # A time-out that could not be confirmed is not held against the student.
    unconfirmed = alone.verdict is Verdict.JE and first.verdict is Verdict.TLE
    return replace(alone if unconfirmed else max(alone, first, key=merit), runs=runs)
