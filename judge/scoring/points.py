"""Tests' outcomes to a score, in exact fractions."""

import math
from collections.abc import Mapping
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


class _Progress:
    """What is known of each group, given the outcomes so far."""

    def __init__(self, problem: Problem, outcomes: Mapping[str, Outcome]) -> None:
        self.groups = {group.name: group for group in problem.groups}
        self.outcomes = outcomes
        self._passed: dict[str, bool | None] = {}

    def passed(self, name: str) -> bool | None:
        """Whether a group, with all that it requires, is wholly accepted. None: not known yet."""
        if name not in self._passed:
            group = self.groups[name]
            known = [self.passed(required) for required in group.requires]
            for test in group.tests:
                outcome = self.outcomes.get(test.name)
                known.append(None if outcome is None else outcome.verdict is Verdict.AC)
            self._passed[name] = False if False in known else None if None in known else True
        return self._passed[name]

    def counted(self, group: Group) -> tuple[Test, ...]:
        """The group's tests up to the one that ends it."""
        if group.stop_on_failure:
            for index, test in enumerate(group.tests):
                outcome = self.outcomes.get(test.name)
                if outcome is not None and not outcome.fraction:
                    return group.tests[: index + 1]
        return group.tests


def wanted(problem: Problem, outcomes: Mapping[str, Outcome]) -> list[tuple[Group, tuple[Test, ...]]]:
    """The tests that can run now. When there are none, the score is final."""
    progress = _Progress(problem, outcomes)
    ready = (group for group in problem.groups if all(progress.passed(name) for name in group.requires))
    missing = ((g, tuple(test for test in progress.counted(g) if test.name not in outcomes)) for g in ready)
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


def _verdict(problem: Problem, outcomes: Mapping[str, Outcome]) -> Verdict:
    scored_first = sorted(problem.groups, key=lambda group: not group.points)
    verdicts = [outcomes[test.name].verdict for group in scored_first for test in group.tests]
    if Verdict.JE in verdicts:
        return Verdict.JE
    return next((verdict for verdict in verdicts if verdict not in (Verdict.AC, Verdict.SKIP)), Verdict.AC)


def score(problem: Problem, outcomes: Mapping[str, Outcome]) -> Score:
    """A test that should have run and has no outcome is a JE, never a zero."""
    progress = _Progress(problem, outcomes)
    absent = Outcome(Verdict.JE, message="this test was not run")
    final: dict[str, Outcome] = {}
    groups = []
    for group in problem.groups:
        unmet = next((name for name in group.requires if not progress.passed(name)), None)
        blocked = "" if unmet is None else f"skipped: group {unmet} must be passed first"
        counted = () if blocked else progress.counted(group)
        final |= {test.name: outcomes.get(test.name, absent) for test in counted}
        skipped = Outcome(Verdict.SKIP, message=blocked or "skipped: an earlier test of the group failed")
        final |= {test.name: skipped for test in group.tests[len(counted) :]}
        broken = any(final[test.name].verdict is Verdict.JE for test in counted)
        points = None if broken else group.points * _share(group, final)
        groups.append(GroupScore(group.name, points, group.points, blocked))
    verdict = _verdict(problem, final)
    total = None if verdict is Verdict.JE else sum((group.points or 0 for group in groups), Fraction(0))
    return Score(verdict, total, tuple(groups), final)
