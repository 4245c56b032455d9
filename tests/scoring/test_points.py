from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.model.job import Case, Limits, Outcome, Program, Verdict
from judge.model.problem import Expectation, Group, Problem, Solution, Test
from judge.scoring import labels, next_tests, score

AC, WA, TLE = Outcome(Verdict.AC, Fraction(1)), Outcome(Verdict.WA), Outcome(Verdict.TLE)
HALF, JE = Outcome(Verdict.PA, Fraction(1, 2)), Outcome(Verdict.JE)
ACCEPTED_FOR_NOTHING = Outcome(Verdict.PA)


def group(name, points, size, scoring="sum", weights=None, **options):
    weights = weights or [1] * size
    tests = tuple(Test(f"{name}/{at}", Case("", ""), weight=Fraction(weights[at])) for at in range(size))
    return Group(name, Fraction(points), tests, scoring, **options)


def problem_of(*groups):
    return Problem("p", Path("p"), "P", Limits(1, 1 << 26), groups)


def named(problem, *outcomes):
    return dict(zip((test.name for test in problem.tests), outcomes, strict=True))


def scored(problem, *outcomes):
    return score(problem, named(problem, *outcomes))


@st.composite
def gradings(draw):
    """A problem, and what each of its tests would give if it ran."""
    names = [f"g{at}" for at in range(draw(st.integers(1, 4)))]
    groups = []
    for at, name in enumerate(names):
        weights = draw(st.lists(st.integers(1, 7), min_size=1, max_size=4))
        groups.append(
            group(
                name,
                draw(st.fractions(0, 100, max_denominator=7)),
                len(weights),
                draw(st.sampled_from(["sum", "min", "product", "all"])),
                weights,
                requires=tuple(draw(st.lists(st.sampled_from(names[:at]), max_size=2))) if at else (),
                gates=tuple(draw(st.lists(st.sampled_from(names), max_size=1))),
                stop_on_failure=draw(st.booleans()),
            )
        )
    problem = problem_of(*groups)
    results = st.sampled_from([AC, AC, AC, HALF, ACCEPTED_FOR_NOTHING, WA, TLE])
    return problem, {test.name: draw(results) for test in problem.tests}


def test_49_equal_tests_are_exactly_100():
    assert scored(problem_of(group("all", 100, 49)), *[AC] * 49).points == 100


@given(st.integers(1, 300), st.data())
def test_equal_tests_share_the_points_exactly(size, data):
    passed = data.draw(st.integers(0, size))
    result = scored(problem_of(group("all", 100, size)), *[AC] * passed, *[WA] * (size - passed))
    assert result.points == Fraction(100 * passed, size)


@given(gradings())
def test_a_score_is_the_sum_of_groups_that_stay_within_their_points(grading):
    result = score(*grading)
    assert all(0 <= each.points <= each.max_points for each in result.groups)
    assert result.points == sum(each.points for each in result.groups)


@given(gradings())
def test_the_verdict_is_ac_exactly_when_every_test_is(grading):
    problem, outcomes = grading
    assert (score(problem, outcomes).verdict is Verdict.AC) == (set(outcomes.values()) == {AC})
    assert score(problem, dict.fromkeys(outcomes, AC)).points == problem.max_score


@given(gradings())
def test_passing_one_more_test_never_costs_points(grading):
    problem, outcomes = grading
    before = score(problem, outcomes).points
    assert all(score(problem, outcomes | {name: AC}).points >= before for name in outcomes)


@given(gradings(), st.randoms(use_true_random=False))
def test_running_only_the_wanted_tests_in_any_order_gives_the_same_result(grading, random):
    problem, outcomes = grading
    known = {}
    while ready := [test.name for _, tests in next_tests(problem, known) for test in tests]:
        name = random.choice(ready)
        known[name] = outcomes[name]
    assert score(problem, known) == score(problem, outcomes)


@given(gradings())
def test_a_judge_error_or_a_lost_result_is_never_a_zero(grading):
    problem, outcomes = grading
    for name, outcome in score(problem, outcomes).outcomes.items():
        if outcome.verdict is not Verdict.SKIP:
            for damaged in (outcomes | {name: JE}, {n: o for n, o in outcomes.items() if n != name}):
                result = score(problem, damaged)
                assert (result.verdict, result.points) == (Verdict.JE, None)


@pytest.mark.parametrize(("scoring", "points"), [("sum", 80), ("min", 60), ("product", 30), ("all", 0)])
def test_each_way_of_scoring_a_group(scoring, points):
    assert scored(problem_of(group("g", 120, 3, scoring)), AC, HALF, HALF).points == points


def test_weights_divide_a_sum():
    assert scored(problem_of(group("g", 100, 3, weights=[5, 20, 75])), WA, AC, HALF).points == Fraction(
        115, 2
    )


def test_a_partial_mark_passes_a_gate_but_not_a_requirement():
    first = group("first", 10, 1)
    problem = problem_of(
        first, group("gated", 20, 1, gates=("first",)), group("last", 40, 1, requires=("first",))
    )
    result = scored(problem, HALF, AC, AC)
    assert [each.points for each in result.groups] == [5, 20, 0]
    assert result.groups[2].message == "skipped: group first must be passed first"
    assert scored(problem, WA, AC, AC).outcomes["gated/0"].verdict is Verdict.SKIP


def test_a_later_gate_takes_back_points_and_says_why():
    result = scored(problem_of(group("early", 10, 1, gates=("late",)), group("late", 20, 2)), AC, AC, WA)
    assert [each.points for each in result.groups] == [0, 10]
    assert result.groups[0].message == "no points: group late has a failed test"


def test_a_group_stops_at_a_rejection_but_not_at_an_accepted_zero():
    result = scored(problem_of(group("g", 100, 4, stop_on_failure=True)), ACCEPTED_FOR_NOTHING, AC, WA, AC)
    assert (result.points, result.outcomes["g/3"].verdict) == (25, Verdict.SKIP)


def test_the_verdict_is_that_of_the_first_failing_scored_test():
    assert scored(problem_of(group("sample", 0, 1), group("g", 100, 2)), WA, TLE, WA).verdict is Verdict.TLE


def test_a_long_chain_of_groups_is_scored():
    groups = [group(f"g{at}", 1, 1, requires=(f"g{at - 1}",) if at else ()) for at in range(3000)]
    assert scored(problem_of(*groups), *[AC] * 2999, WA).points == 2999


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        (Expectation("r", ("a/0",), permitted=(Verdict.AC,)), None),
        (
            Expectation("r", ("a/0", "b/0"), permitted=(Verdict.AC,)),
            "r: b/0 is WA, but every test must be AC",
        ),
        (Expectation("r", ("a/0",), required=(Verdict.WA,)), "r: no test is WA"),
        (Expectation("r", ("b/0",), message="off by"), None),
        (Expectation("r", ("a/0",), message="off by"), "r: the checker never says 'off by'"),
        (Expectation("r", ("a/0",), score=(30, 30)), None),
        (Expectation("r", ("b/0",), score=(30, 70)), "r: the score is 0, but must be from 30 to 70"),
        (
            Expectation("r", ("a/0",), score=(0, 30), exclusive=True),
            "r: the score is 30, but must be above 0 and below 30",
        ),
    ],
)
def test_a_packages_rule_speaks_of_its_own_tests(rule, fault):
    problem = problem_of(group("a", 30, 1), group("b", 70, 1))
    outcomes = named(problem, AC, Outcome(Verdict.WA, private_message="off by one"))
    solution = Solution("s", Program("c", (), ""), expectations=(rule,))
    assert labels.unmet(problem, solution, outcomes) == ([fault] if fault else [])
