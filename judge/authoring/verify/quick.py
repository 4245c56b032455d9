"""For `verify --quick`: run a solution that is meant to fail only until its declared result is certain."""

from dataclasses import replace
from fractions import Fraction

from judge.authoring.new_inputs import problem_for
from judge.authoring.verify.findings import Finding
from judge.base.errors import JudgeError
from judge.base.text import count
from judge.grading import Engine
from judge.grading.engine import Plan
from judge.grading.evaluation import Outcomes, refusal
from judge.grading.legacy_text import forms
from judge.model.job import Outcome, Verdict
from judge.model.problem import Problem, Solution
from judge.scoring import Score, labels, next_tests, score
from judge.scoring.points import first_failure

_PASSED = Outcome(Verdict.AC, Fraction(1))
_UNKNOWN = Outcome(Verdict.CE)  # no test gets this verdict, so it shows where one that has not run decides


def _bounds(problem: Problem, outcomes: Outcomes) -> tuple[Score, Score]:
    """The score if all the other tests fail, and if they all pass."""
    names = [test.name for test in problem.tests]
    worst, best = (score(problem, dict.fromkeys(names, rest) | outcomes) for rest in (_UNKNOWN, _PASSED))
    return worst, best


def _is_certain(problem: Problem, solution: Solution, outcomes: Outcomes, worst: Score, best: Score) -> bool:
    low, high = solution.score or (0, problem.max_score)
    by_group = {
        group.name: first_failure(outcomes.get(test.name, _UNKNOWN).verdict for test in group.tests)
        for group in problem.groups
    }
    return (
        worst.verdict is best.verdict
        and worst.verdict in (solution.verdicts or (worst.verdict,))
        and worst.points is not None
        and best.points is not None
        and low <= worst.points <= best.points <= high
        and best.points < problem.max_score
        and outcomes.keys() >= set(labels.tests_needed(problem, solution))
        and all(by_group.get(name) in verdicts for name, verdicts in solution.groups)
        # As scored: a second worker may have run a test that its group's first failure makes a SKIP.
        and not labels.unmet(problem, solution, {name: best.outcomes[name] for name in outcomes})
        and not labels.unmet(problem, solution, best.outcomes)
    )


def _known(problem: Problem, outcomes: Outcomes, worst: Score, best: Score) -> dict[str, tuple[bool, bool]]:
    """For each group, whether its verdict is known, and whether its points are."""
    known = {}
    for group, least, most in zip(problem.groups, worst.groups, best.groups, strict=True):
        has_failed = any(outcomes.get(test.name, _PASSED).verdict is not Verdict.AC for test in group.tests)
        known[group.name] = has_failed, has_failed and least.points == most.points
    return known


def _until_certain(engine: Engine, problem: Problem, solution: Solution) -> Plan[Finding | None]:
    """None if the full check must decide, as when the solution does not do what is declared."""
    (problem, program), *as_saved = forms(
        engine.store, problem_for(problem, solution.program), solution.program
    )
    if as_saved or refusal(engine, problem, program):
        return None
    outcomes: Outcomes = {}
    # Not only while grading would go on: the full check also runs tests that grading skips.
    while len(outcomes) < len(problem.tests):
        worst, best = _bounds(problem, outcomes)
        if outcomes and _is_certain(problem, solution, outcomes, worst, best):
            ran = f"{len(outcomes)} of {count(len(problem.tests), 'test')}"
            so_far = " so far" * bool(solution.permitted)  # a rule for every test
            text = f"{solution.name}: {worst.verdict}, as declared{so_far}; stopped after {ran}"
            return Finding("ok", text, agrees=True)
        if not (ready := next_tests(problem, outcomes)):
            break
        known = _known(problem, outcomes, worst, best)
        _, tests = min(ready, key=lambda pair: known[pair[0].name])
        result = yield replace(problem.job_for(program, (test.case for test in tests)), stop_on_failure=True)
        if result.build.failure or not result.outcomes:
            break
        outcomes |= {test.name: result.outcomes[test.case] for test in tests if test.case in result.outcomes}
    return None


def stop_early(engine: Engine, problem: Problem) -> dict[Solution, Finding]:
    """The solutions that needed only some of the tests."""
    meant_to_fail = [
        each for each in problem.solutions if labels.may_fail(each) and each.program != problem.reference
    ]
    try:
        found = engine.run_plans([_until_certain(engine, problem, each) for each in meant_to_fail])
    except JudgeError:  # the full check reports it
        return {}
    return {solution: finding for solution, finding in zip(meant_to_fail, found, strict=True) if finding}
