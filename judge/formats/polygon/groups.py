"""A Polygon testset's points, groups and dependencies."""

import graphlib
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from judge.formats.groups import pass_fail, running_order
from judge.formats.polygon.descriptor import Element
from judge.model.problem import Group, Test

Member = tuple[Element, Test]


def _is_sample(member: Member) -> bool:
    return member[0].get("sample") == "true"


def _named(group: str, members: list[Member]) -> tuple[Test, ...]:
    return tuple(replace(test, name=f"{group}/{test.name}") for _, test in members)


def has_points(testset: Element) -> bool:
    return any(
        element.number("points") for element in testset.all("tests/test") + testset.all("groups/group")
    )


def _unpriced(members: list[Member], full_score: Fraction) -> tuple[Group, ...]:
    """With a `full_score`, the checker's points add up to the score."""
    count = len(list(takewhile(_is_sample, members)))
    groups = pass_fail(_named("sample", members[:count]), _named("secret", members[count:]))
    if not full_score:
        return groups
    *shown, scored = groups
    return *shown, Group(scored.name, full_score * len(scored.tests), scored.tests, sample=scored.sample)


def load(testset: Element, members: list[Member], full_score: Fraction) -> tuple[Group, ...]:
    """A sample that follows a hidden test stays hidden, so that the order is kept."""
    if not has_points(testset):
        return _unpriced(members, full_score)
    loose = [member for member in members if not member[0].get("group")]
    samples = list(takewhile(lambda member: _is_sample(member) and not member[0].number("points"), loose))
    parts = {"sample": samples, "tests": loose[len(samples) :]}
    groups = {name: _each_test(name, part) for name, part in parts.items() if part}
    declared = {element.get("name"): element for element in testset.all("groups/group")}
    labels = dict.fromkeys(filter(None, (element.get("group") for element, _ in members)))
    for label in labels:
        own = [member for member in members if member[0].get("group") == label]
        groups[f"group-{label}"] = _declared(f"group-{label}", declared.get(label), own)
    for label, element in declared.items():
        if label not in labels and element.number("points"):
            raise element.error(f"group {label} has points but no tests.")
        for dependency in element.all("dependencies/dependency"):
            if dependency.get("group") not in labels:
                raise dependency.error(f"there is no group '{dependency.get('group')}' with tests.")
    return _in_running_order(testset, groups)


def _each_test(name: str, members: list[Member]) -> Group:
    points = sum((element.number("points") for element, _ in members), Fraction(0))
    weighted = [(e, replace(test, weight=e.number("points")) if points else test) for e, test in members]
    return Group(name, points, _named(name, weighted), sample=all(map(_is_sample, members)))


def _declared(name: str, element: Element | None, members: list[Member]) -> Group:
    group = _each_test(name, members)
    if element is None:
        return group
    requires = tuple(f"group-{each.get('group')}" for each in element.all("dependencies/dependency"))
    policy = element.get("points-policy") or "each-test"
    if policy == "each-test":
        if element.number("points") and not group.points:
            raise element.error("this group is scored test by test, but its tests have no points.")
        return replace(group, requires=requires)
    if policy != "complete-group":
        raise element.refuse(f"the points policy {policy}")
    points = element.number("points") or group.points
    return Group(name, points, _named(name, members), "min", requires, group.sample, stop_on_failure=True)


def _in_running_order(testset: Element, groups: dict[str, Group]) -> tuple[Group, ...]:
    try:
        order = running_order({name: group.requires for name, group in groups.items()})
    except graphlib.CycleError as error:
        raise testset.one("groups").error(
            f"groups depend on each other: {', '.join(error.args[1])}."
        ) from None
    return tuple(groups[name] for name in order)
