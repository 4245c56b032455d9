"""Shapes of scoring that several formats have."""

from collections.abc import Sequence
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


def with_full_scores(group: Group) -> Group:
    """Tells each test what it is worth, for a checker that gives absolute points."""
    total = sum(test.weight for test in group.tests)

    def priced(test: Test) -> Test:
        worth = group.points * test.weight / total if group.scoring == "sum" and total else group.points
        return replace(test, case=replace(test.case, full_score=worth))

    return replace(group, tests=tuple(map(priced, group.tests)))


def without_partial_marks(groups: Sequence[Group]) -> tuple[Group, ...]:
    """The plainest groups that score alike when every test is simply right or wrong."""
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
