"""Test groups as the 2025-09 format has them: sample, and secret or one level of groups in it."""

from dataclasses import replace
from fractions import Fraction
from typing import Literal

from judge.base.errors import suggestion
from judge.base.yamlnode import Node
from judge.formats.foreign.package import Package
from judge.formats.groups import pass_fail
from judge.formats.kattis import testdata
from judge.formats.kattis.metadata import Metadata
from judge.formats.kattis.testdata import Settings
from judge.model.problem import Group, Test

CONFIGURATION = "test_group.yaml"
_SCORING_KEYS = ("max_score", "score_aggregation", "require_pass")
_AGGREGATIONS: dict[str, Literal["all", "sum", "min"]] = {"pass-fail": "all", "sum": "sum", "min": "min"}


def load(package: Package, metadata: Metadata) -> tuple[Group, ...]:
    top = Settings((_configuration(package, "data", scored=False),))
    samples = _tests(package, metadata, "data/sample", top)
    if not metadata.scoring:
        secret = _tests(package, metadata, "data/secret", top)
        return pass_fail(samples, secret) if samples or secret else ()
    shown = [Group("sample", Fraction(0), tuple(samples), sample=True)] if samples else []
    own = _configuration(package, "data/secret", scored=True)
    entries = testdata.entries(package, "data/secret")
    folders = [name for name in entries if package.has(f"{name}/{CONFIGURATION}")]
    if not folders:
        return (*shown, _group(package, metadata, "data/secret", top, shown)) if entries else ()
    if loose := [name for name in entries if name not in folders]:
        raise package.error(
            loose[0],
            f"is in no group, although data/secret has groups. Each group's folder needs a {CONFIGURATION}.",
        )
    groups: list[Group] = []
    for folder in folders:
        groups.append(_group(package, metadata, folder, top.under(own), shown + groups))
    return (*shown, *_within_secret(package, own, groups, _required(own, shown)))


def _configuration(package: Package, folder: str, *, scored: bool) -> Node:
    own = package.yaml(f"{folder}/{CONFIGURATION}")
    for key, node in own.entries().items():
        if key.startswith("static_valida"):
            raise node.refuse("a static validator")
        if key in _SCORING_KEYS and not scored:
            raise node.error(f"{key} counts only in secret and its groups, under 'type: scoring'. Remove it.")
    return own.only(testdata.SHARED_KEYS + _SCORING_KEYS)


def _tests(
    package: Package, metadata: Metadata, folder: str, inherited: Settings, *, scored: bool = False
) -> list[Test]:
    settings = inherited.under(_configuration(package, folder, scored=scored))
    tests = []
    for name in testdata.entries(package, folder):
        if package.has_folder(name):
            tests += _tests(package, metadata, name, settings)
        else:
            own = testdata.own_settings(package, name)
            tests.append(testdata.test(package, metadata, name, settings.under(own)))
    return sorted(tests, key=lambda test: test.name)


def _max_score(own: Node, default: int | None) -> Fraction:
    if own["max_score"].text("unbounded" if default is None else "") == "unbounded":
        raise own["max_score"].refuse("scores with no upper bound", "Add a line such as 'max_score: 50'.")
    return own["max_score"].number(default)


def _required(own: Node, earlier: list[Group]) -> tuple[str, ...]:
    known = {group.name for group in earlier}
    for name in own["require_pass"].words():
        if name not in known | {"sample"}:
            raise own["require_pass"].error(f"'{name}' is not an earlier group. {suggestion(name, known)}")
    return tuple(name for name in own["require_pass"].words() if name in known)


def _group(
    package: Package, metadata: Metadata, folder: str, inherited: Settings, earlier: list[Group]
) -> Group:
    own = _configuration(package, folder, scored=True)
    is_secret = folder == "data/secret"
    scoring = _AGGREGATIONS[
        own["score_aggregation"].choice(_AGGREGATIONS, "sum" if is_secret else "pass-fail")
    ]
    tests = _tests(package, metadata, folder, inherited, scored=True)
    if not tests:
        raise package.error(folder, "this group has no tests. Add one, or remove the folder.")
    points = _max_score(own, 100 if is_secret else None)
    name = folder.removeprefix("data/")
    return Group(
        name, points, tuple(tests), scoring, _required(own, earlier), stop_on_failure=scoring != "sum"
    )


def _within_secret(
    package: Package, own: Node, groups: list[Group], required: tuple[str, ...]
) -> list[Group]:
    points = _max_score(own, 100)
    aggregation = own["score_aggregation"].choice(_AGGREGATIONS, "sum")
    if aggregation != "sum":
        if any(group.scoring != "all" for group in groups):
            raise own["score_aggregation"].refuse(f"'{aggregation}' over groups that are not pass-fail")
        if aggregation == "min":
            points = min(group.points for group in groups)
        if any("sample" in group.requires for group in groups):
            required = ("sample",)
        tests = tuple(test for group in groups for test in group.tests)
        return [Group("secret", points, tests, "all", required, stop_on_failure=True)]
    total = sum(group.points for group in groups)
    if total > points:
        raise own["max_score"].error(
            f"the groups are worth {total}, more than the {points} points of data/secret. Set max_score."
        )
    if total < points:
        package.notes.append(
            f"The groups are worth {total} of the {points} points of data/secret, so {total} is full marks."
        )
    return [replace(group, requires=tuple(dict.fromkeys(required + group.requires))) for group in groups]
