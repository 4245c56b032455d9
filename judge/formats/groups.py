"""Ways to order and score groups that several formats share."""

import graphlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from judge.model.problem import Group, Test

FULL_MARKS = Fraction(100)


def pass_fail(samples: Sequence[Test], secret: Sequence[Test], *, stop: bool = True) -> tuple[Group, ...]:
    """Full marks for passing every test, the samples included, and otherwise nothing."""
    if not secret:
        return (Group("sample", FULL_MARKS, tuple(samples), "all", sample=True, stop_on_failure=stop),)
    scored = Group("secret", FULL_MARKS, tuple(secret), "all", stop_on_failure=stop)
    if not samples:
        return (scored,)
    shown = Group("sample", Fraction(0), tuple(samples), sample=True)
    return shown, replace(scored, requires=("sample",))


def running_order(requires: Mapping[str, Sequence[str]]) -> list[str]:
    """As given, but each group after those that it requires. Raises graphlib.CycleError."""
    graphlib.TopologicalSorter(requires).prepare()
    order: dict[str, None] = {}
    while len(order) < len(requires):
        ready = (name for name in requires if name not in order and order.keys() >= set(requires[name]))
        order[next(ready)] = None
    return list(order)


def worths(group: Group) -> list[Fraction]:
    """What each test is worth: its share of a sum, or else the whole group's points."""
    total = sum(test.weight for test in group.tests)
    is_shared = group.scoring == "sum" and total
    return [group.points * test.weight / total if is_shared else group.points for test in group.tests]


def with_full_scores(group: Group, stated: Fraction = Fraction(0)) -> Group:
    """Tells each test what a checker of absolute points gives at best: the test's worth, unless stated."""
    pairs = zip(group.tests, worths(group), strict=True)
    tests = (replace(test, case=replace(test.case, full_score=stated or worth)) for test, worth in pairs)
    return replace(group, tests=tuple(tests))


def without_partial_marks(groups: Sequence[Group]) -> tuple[Group, ...]:
    """Simpler groups that give the same scores when every test is simply right or wrong."""
    plain: list[Group] = []
    for group in groups:
        earlier = {other.name for other in plain}
        plain.append(
            replace(
                group,
                scoring="all" if group.name in group.gates else group.scoring,
                requires=(*group.requires, *(name for name in group.gates if name in earlier)),
                gates=tuple(name for name in group.gates if name not in earlier and name != group.name),
            )
        )
    return tuple(plain)
