"""Whether a setter's solution does what another judge's package says of it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from judge.base.text import format_score
from judge.model.job import Outcome, Verdict
from judge.model.problem import Expectation, Problem, Solution
from judge.scoring.points import Score, score


def may_fail(solution: Solution) -> bool:
    """Whether something is declared for it that allows a failed test."""
    demands = solution.expectations
    verdicts = {*solution.verdicts, *solution.permitted, *solution.required}.union(
        *(allowed for _, allowed in solution.groups), *(each.permitted + each.required for each in demands)
    )
    return bool(verdicts - {Verdict.AC} or solution.score or any(each.score for each in demands))


def tests_needed(problem: Problem, solution: Solution) -> tuple[str, ...]:
    """The names of the tests that must run to check the solution, even if grading skips them."""
    demands = (
        demand for demand in solution.expectations if demand.permitted or demand.required or demand.message
    )
    names = {name for demand in demands for name in demand.tests}
    return tuple(test.name for test in problem.tests if test.name in names)


def unmet(problem: Problem, solution: Solution, outcomes: Mapping[str, Outcome]) -> list[str]:
    """A sentence for each demand that the outcomes, by test name, do not meet."""
    ran = {name: outcome for name, outcome in outcomes.items() if outcome.verdict is not Verdict.SKIP}
    result = score(problem, ran)
    own = Expectation("", tuple(ran), solution.permitted, solution.required)
    return [
        f"{demand.name}: {fault}" if demand.name else fault
        for demand in (own, *solution.expectations)
        for fault in (*_test_faults(demand, ran), *_score_faults(problem, demand, result))
    ]


def _either(verdicts: tuple[Verdict, ...]) -> str:
    return " or ".join(verdicts)


def _test_faults(demand: Expectation, ran: Mapping[str, Outcome]) -> Iterator[str]:
    seen = {name: ran[name] for name in demand.tests if name in ran}
    wrong = [name for name, outcome in seen.items() if outcome.verdict not in demand.permitted]
    if demand.permitted and wrong:
        yield f"{wrong[0]} is {seen[wrong[0]].verdict}, but every test must be {_either(demand.permitted)}"
    if demand.required and not any(outcome.verdict in demand.required for outcome in seen.values()):
        yield f"no test is {_either(demand.required)}"
    if demand.message and not any(
        demand.message in f"{o.message}\n{o.private_message}" for o in seen.values()
    ):
        yield f"the checker never says '{demand.message}'"


def _score_faults(problem: Problem, demand: Expectation, result: Score) -> Iterator[str]:
    if demand.score is None:
        return
    names = set(demand.tests)
    holding = {group.name for group in problem.groups if any(test.name in names for test in group.tests)}
    points = sum((group.points or 0 for group in result.groups if group.name in holding), Fraction(0))
    low, high = demand.score
    # A label is written in decimals, so 33.333333 must do for 100/3.
    slack = Fraction(1, 10**6)
    if not (low < points < high if demand.exclusive else low - slack <= points <= high + slack):
        low_text, high_text = format_score(low), format_score(high)
        wanted = (
            f"above {low_text} and below {high_text}"
            if demand.exclusive
            else f"from {low_text} to {high_text}"
        )
        yield f"the score is {format_score(points)}, but must be {low_text if low == high else wanted}"
