"""Tests' outcomes to a score, in exact fractions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from judge.model.job import Outcome, Verdict
from judge.model.problem import Group, Problem, Test


@dataclass(frozen=True, slots=True)
class GroupScore:
    name: str
    points: Fraction | None  # None after a JE
    max_points: Fraction
    message: str = ""


@dataclass(frozen=True, slots=True)
class Score:
    verdict: Verdict
    points: Fraction | None  # None after a JE
    groups: tuple[GroupScore, ...]
    outcomes: dict[str, Outcome]  # every test, by name, in running order


_PASSING = (Verdict.AC, Verdict.PA)


def _all(known: Iterable[bool | None]) -> bool | None:
    seen = set(known)
    return False if False in seen else None if None in seen else True


class _GroupStates:
    """What is known of each group, given the outcomes so far. None means not known yet."""

    def __init__(self, problem: Problem, outcomes: Mapping[str, Outcome]) -> None:
        self.outcomes = outcomes
        self.waits: dict[str, dict[str, bool | None]] = {}  # whether each earlier group lets it run
        self.accepted: dict[str, bool | None] = {}  # it ran, and every test is accepted
        self.spared: dict[str, bool | None] = {}  # it ran, and no test is rejected
        for group in problem.groups:
            waits = {name: self.spared[name] for name in group.gates if name in self.spared}
            waits |= {name: self.accepted[name] for name in group.requires}
            found = {outcomes[test.name].verdict if test.name in outcomes else None for test in group.tests}
            self.waits[group.name] = waits
            for known, good in ((self.accepted, (Verdict.AC,)), (self.spared, _PASSING)):
                own = (None if verdict is None else verdict in good for verdict in found)
                known[group.name] = _all((*waits.values(), *own))

    def counted(self, group: Group) -> tuple[Test, ...]:
        """The group's tests up to the one that ends it."""
        if group.stop_on_failure:
            for index, test in enumerate(group.tests):
                outcome = self.outcomes.get(test.name)
                if outcome is not None and outcome.verdict not in _PASSING:
                    return group.tests[: index + 1]
        return group.tests


def next_tests(problem: Problem, outcomes: Mapping[str, Outcome]) -> list[tuple[Group, tuple[Test, ...]]]:
    """The tests that can run now. When there are none, the score is final."""
    states = _GroupStates(problem, outcomes)
    ready = (group for group in problem.groups if all(states.waits[group.name].values()))
    missing = ((g, tuple(test for test in states.counted(g) if test.name not in outcomes)) for g in ready)
    return [(group, tests) for group, tests in missing if tests]


def _share(group: Group, outcomes: Mapping[str, Outcome]) -> Fraction:
    fractions = [outcomes[test.name].fraction for test in group.tests]
    if all(fraction == 1 for fraction in fractions):
        return Fraction(1)
    match group.scoring:
        case "min":
            return min(fractions)
        case "product":
            return math.prod(fractions, start=Fraction(1))
        case "all":
            return Fraction(0)
    earned = sum((t.weight * f for t, f in zip(group.tests, fractions, strict=True) if f), Fraction(0))
    return earned / sum(test.weight for test in group.tests) if earned else Fraction(0)


def first_failure(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict of several tests together."""
    ran = [verdict for verdict in verdicts if verdict is not Verdict.SKIP]
    return Verdict.JE if Verdict.JE in ran else next((v for v in ran if v is not Verdict.AC), Verdict.AC)


def _verdict(problem: Problem, outcomes: Mapping[str, Outcome]) -> Verdict:
    scored_first = sorted(problem.groups, key=lambda group: not group.points)
    return first_failure(outcomes[test.name].verdict for group in scored_first for test in group.tests)


def score(problem: Problem, outcomes: Mapping[str, Outcome]) -> Score:
    """A test that should have run and has no outcome is a JE, never a zero."""
    states = _GroupStates(problem, outcomes)
    absent = Outcome(Verdict.JE, message="this test was not run")
    final: dict[str, Outcome] = {}
    groups = []
    for group in problem.groups:
        unmet = next((name for name, is_met in states.waits[group.name].items() if not is_met), None)
        blocked = "" if unmet is None else f"skipped: group {unmet} must be passed first"
        counted = () if blocked else states.counted(group)
        final |= {test.name: outcomes.get(test.name, absent) for test in counted}
        skipped = Outcome(Verdict.SKIP, message=blocked or "skipped: an earlier test of the group failed")
        final |= {test.name: skipped for test in group.tests[len(counted) :]}
        broken = any(final[test.name].verdict is Verdict.JE for test in counted)
        points = None if broken else group.points * _share(group, final)
        gate = next((name for name in group.gates if not states.spared[name]), None)
        if points and gate is not None:
            points, blocked = Fraction(0), f"no points: group {gate} has a failed test"
        groups.append(GroupScore(group.name, points, group.points, blocked))
    verdict = _verdict(problem, final)
    total = (
        None if verdict is Verdict.JE else sum((group.points or Fraction(0) for group in groups), Fraction(0))
    )
    return Score(verdict, total, tuple(groups), final)
