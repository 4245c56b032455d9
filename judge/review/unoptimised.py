"""Students mostly build with no -O, where undefined behaviour often does what they meant."""

import re

from judge.grading import Graded
from judge.grading.debugging import SMALL_BYTES, warnings_job
from judge.grading.engine import Plan
from judge.languages.variants import C_LANGUAGES, UNOPTIMISED, ZEROED, built_using, takes_flags
from judge.model.job import Verdict
from judge.model.results import Flag
from judge.review.trial import ReviewedProblem, Trial

_PROBES = 4


def flag(graded: Graded, reviewed: ReviewedProblem) -> Plan[Flag | None]:
    problem, program, engine = reviewed.problem, graded.submission.program, reviewed.engine
    if program.language not in C_LANGUAGES or graded.evaluation.build.failure:
        return None
    job = problem.job_for(program)
    language = engine.languages[job.program.language]
    if not takes_flags(language):
        return None
    ran = graded.evaluation.score.outcomes
    failed = [
        test for test in reviewed.smallest_first if ran[test.name].verdict not in (Verdict.AC, Verdict.SKIP)
    ]
    ended = [test for test in failed if ran[test.name].verdict not in (Verdict.TLE, Verdict.OLE)]
    # A run to a limit is dear to repeat, and on a large input no slower build will mend it.
    tests = ended[:_PROBES] or [t for t in failed[:1] if engine.store.size(t.case.input) <= SMALL_BYTES]
    if not tests:
        return None
    ways: dict[tuple[str, ...], str] = {}
    if re.findall(r"(?<!\S)-O\S*", language.compile)[-1:] not in ([], ["-O0"]):
        ways[UNOPTIMISED,] = "without optimisation (-O0)"
    # At -O0 an unset variable is often 0, by luck. Older compilers lack the flag that makes it so.
    if "uninitialized" in (yield warnings_job(job)).build.output:
        zeroed = yield built_using(job, UNOPTIMISED, ZEROED)
        if not zeroed.build.failure:
            ways[UNOPTIMISED, ZEROED] = "without optimisation (-O0) and with its unset variables at 0"
    best, points = None, graded.evaluation.score.points or 0
    for uses, how in ways.items():
        trial = Trial(reviewed, program, uses=uses)
        runs = zip(tests, (yield from trial.glance(tests, graded)), strict=True)
        helped = next((test.name for test, run in runs if run.fraction > ran[test.name].fraction), None)
        if helped and (gained := (yield from trial.measure(None)).points) and gained > points:
            message = (
                f"The program earns more when built {how}, so it may have worked on the student's computer. "
                "It relies on something that the language leaves undefined."
            )
            evidence = f"As graded: {ran[helped].message}"
            best, points = (
                Flag("unoptimised", problem.id, (), message, evidence, helped, float(gained)),
                gained,
            )
        if points == problem.max_score:
            break
    return best
