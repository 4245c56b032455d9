"""Check that right solutions are well inside the limits, and slow ones well outside."""

import math
from collections.abc import Iterator
from dataclasses import replace

from judge.authoring.verify.findings import Finding, Level
from judge.authoring.verify.solutions import evaluate_all
from judge.grading import Engine, Evaluation
from judge.model.job import MIB, Verdict
from judge.model.problem import Problem, Solution
from judge.tasks.kinds.table import kind_of

# Shares of a limit.
REFERENCE_WARNING, REFERENCE_FAULT, OTHERS_WARNING = 0.5, 0.8, 0.8
# A suggested limit is this many times the slowest run.
REFERENCE_HEADROOM, OTHERS_HEADROOM = 3, 1.5
SLOW_MARGIN = 1.5


def suggested_limit(reference_s: float, others_s: float) -> float:
    """In steps of half a second: shorter limits mostly measure how fast a language starts."""
    return max(1, math.ceil(2 * max(REFERENCE_HEADROOM * reference_s, OTHERS_HEADROOM * others_s))) / 2


def _margins(solution: Solution, evaluation: Evaluation, is_reference: bool) -> Iterator[Finding]:
    outcomes, limits = evaluation.score.outcomes, evaluation.limits
    slowest = max(outcomes, key=lambda name: outcomes[name].cpu_s)
    seconds, memory = outcomes[slowest].cpu_s, max(outcome.memory_bytes for outcome in outcomes.values())
    text = (
        f"{solution.name} needs {seconds:.2f} s of {limits.time_s:g} s (on {slowest}) "
        f"and {memory / MIB:.0f} MB of {limits.memory_bytes / MIB:g} MB"
    )
    time_share = seconds / limits.time_s
    level: Level = "ok"
    if time_share > (REFERENCE_WARNING if is_reference else OTHERS_WARNING):
        level = "fault" if is_reference and time_share > REFERENCE_FAULT else "warning"
        text += ": too near the time limit, so it may fail on a slower machine."
    elif memory > OTHERS_WARNING * limits.memory_bytes:
        level, text = "warning", f"{text}: near the memory limit."
    if is_reference or level != "ok":
        yield Finding(level, text)


def _barely_slow(engine: Engine, problem: Problem, solution: Solution, evaluation: Evaluation) -> bool:
    outcomes = evaluation.score.outcomes
    late = [test.case for test in problem.tests if outcomes[test.name].verdict == Verdict.TLE]
    job = problem.job_for(solution.program)
    limits = replace(job.limits, time_s=job.limits.time_s * SLOW_MARGIN)
    # One at a time, from the last, which tends to be the largest: one more time-out settles it.
    for case in reversed(late):
        (result,) = engine.run_jobs([replace(job, cases=(case,), limits=limits)])
        if case not in result.outcomes or result.outcomes[case].verdict != Verdict.AC:
            return False
    return bool(late)


def check(engine: Engine, problem: Problem) -> Iterator[Finding]:
    if not kind_of(problem.task).runs_program:
        return
    slowest = {True: 0.0, False: 0.0}
    has_timings = False
    for solution, evaluation in evaluate_all(engine, problem):
        if evaluation.score.verdict == Verdict.AC and evaluation.score.outcomes:
            is_reference = solution.program == problem.reference
            yield from _margins(solution, evaluation, is_reference)
            if solution.program.language not in problem.language_limits:
                seconds = max(outcome.cpu_s for outcome in evaluation.score.outcomes.values())
                slowest[is_reference], has_timings = max(slowest[is_reference], seconds), True
        elif evaluation.score.verdict == Verdict.TLE and _barely_slow(engine, problem, solution, evaluation):
            yield Finding(
                "warning",
                f"{solution.name} is only a little too slow (under {SLOW_MARGIN:g} times the limit), so it "
                "may pass on a faster machine.",
            )
    if has_timings:
        limit = suggested_limit(slowest[True], slowest[False])
        yield Finding("note", f"suggested time limit: {limit:g} s or more (now {problem.limits.time_s:g} s)")
