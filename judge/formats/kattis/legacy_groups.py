"""The legacy tree of test groups and its default grader, as flat groups that score the same.

A group that is rejected earns nothing, as the specification has it.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from judge.base.yamlnode import Node, parse_number
from judge.formats.foreign.package import Package
from judge.formats.groups import pass_fail, without_partial_marks
from judge.formats.kattis import testdata
from judge.formats.kattis.metadata import Metadata
from judge.formats.kattis.testdata import Settings
from judge.model.problem import Group, Test

CONFIGURATION = "testdata.yaml"
_KEYS = (
    *("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"),
    *("input_validator_flags", "output_validator_flags", "input_validator_args", "output_validator_args"),
)
_VERDICT_MODES = ("worst_error", "first_error", "no_errors", "always_accept")
_SCORE_MODES = ("sum", "avg", "min", "max")
_OPTIONS = ("ignore_sample", "accept_if_any_accepted")
_TOP = ("data/sample", "data/secret")


@dataclass(frozen=True)
class _Folder:
    name: str
    settings: Settings
    children: tuple["_Folder | Test", ...]

    @property
    def flags(self) -> Node:
        return self.settings.get("grader_flags")

    def _last(self, modes: tuple[str, ...]) -> str:
        return next((word for word in reversed(self.flags.words()) if word in modes), modes[0])

    @property
    def mode(self) -> str:
        return self._last(_SCORE_MODES)

    @property
    def always_accepts(self) -> bool:
        return self._last(_VERDICT_MODES) == "always_accept"

    @property
    def forgives(self) -> bool:
        """Whether it may be accepted although something in it is rejected."""
        return self.always_accepts or "accept_if_any_accepted" in self.flags.words()

    @property
    def breaks(self) -> bool:
        return self.settings.get("on_reject").choice(("break", "continue"), "break") == "break"

    @property
    def highest(self) -> Fraction | None:
        bounds = self.settings.get("range")
        if bounds and len(bounds.words()) != 2:
            raise bounds.error("range must be two numbers, such as '0 100'.")
        return parse_number(bounds.words()[1]) if bounds else None

    def nodes(self) -> list["_Folder"]:
        return [
            self,
            *(node for child in self.children if isinstance(child, _Folder) for node in child.nodes()),
        ]

    def tests(self) -> list[Test]:
        return [
            t for child in self.children for t in (child.tests() if isinstance(child, _Folder) else [child])
        ]


@dataclass(frozen=True)
class _Subtree:
    """A folder of the tree, flattened into groups."""

    groups: tuple[Group, ...]
    # It is accepted exactly when these groups have no rejected test. None: no such list exists.
    deciding: tuple[str, ...] | None

    @property
    def points(self) -> Fraction:
        return sum((group.points for group in self.groups), Fraction(0))


def load(package: Package, metadata: Metadata) -> tuple[Group, ...]:
    root = _read(package, metadata, "data", Settings(()))
    if not root.children:
        return ()
    if not metadata.scoring:
        return _pass_fail(root)
    groups = _Flattener(package, metadata).part(root).groups
    _note_strict_sums(package, root, groups)
    total = sum(group.points for group in groups)
    if root.highest is not None and total > root.highest + Fraction(1, 1000):
        raise root.settings.get("range").error(
            f"the groups are worth {float(total):g} together, more than this range allows. "
            "Give each group its own accept_score and range."
        )
    return groups if metadata.gives_scores else without_partial_marks(groups)


def _note_strict_sums(package: Package, root: _Folder, groups: tuple[Group, ...]) -> None:
    """The one place where the specification and problemtools give different scores."""
    scored = {test.name for group in groups if group.points for test in group.tests}
    inside_lenient = {inner.name: inner for node in root.nodes() if node.forgives for inner in node.nodes()}
    for name, node in inside_lenient.items():
        earning = sum(test.name in scored for test in node.tests())
        if not node.forgives and node.mode != "min" and earning > 1:
            package.notes.append(
                f"One rejected test in {name} costs all the group's points, as the Kattis specification "
                "says; problemtools would keep the points of the other tests. To keep them, add "
                "always_accept to the group's grader_flags."
            )


def _read(package: Package, metadata: Metadata, folder: str, inherited: Settings) -> _Folder:
    own = package.yaml(f"{folder}/{CONFIGURATION}").only(_KEYS)
    if own["grading"].choice(("default", "custom"), "default") == "custom":
        raise own["grading"].refuse("a custom grader", "Describe the scoring with grader_flags instead.")
    if own["reject_score"] and parse_number(own["reject_score"].text()) != 0:
        raise own["reject_score"].refuse("points for a rejected test (reject_score)")
    known = (*_VERDICT_MODES, *_SCORE_MODES, *_OPTIONS)
    for word in own["grader_flags"].words():
        if word not in known:
            raise own["grader_flags"].error(
                f"there is no grader flag '{word}'. Choose from: {', '.join(known)}."
            )
    settings = inherited.under(own)
    children: list[_Folder | Test] = []
    for name in testdata.entries(package, folder) if folder != "data" else _TOP:
        if package.has(f"{name}.in"):
            nearest = settings if metadata.is_legacy else settings.under(testdata.own_settings(package, name))
            children.append(testdata.test(package, metadata, name, nearest))
        elif (node := _read(package, metadata, name, settings)).children:
            children.append(node)
    return _Folder(folder.removeprefix("data/"), settings, tuple(children))


def _pass_fail(root: _Folder) -> tuple[Group, ...]:
    nodes = root.nodes()
    for node in nodes:
        if node.forgives:
            raise node.flags.refuse("grader flags that accept a failed test in a pass-fail problem")
    samples, secret = (
        [t for t in root.tests() if t.name.startswith(f"{top}/")] for top in ("sample", "secret")
    )
    stop = all(node.breaks for node in nodes if node.name.startswith("secret"))
    groups = pass_fail(samples, secret, stop=stop)
    if "ignore_sample" in root.flags.words() and not root.breaks:
        return tuple(replace(group, requires=()) for group in groups)
    return groups


@dataclass(frozen=True)
class _Flattener:
    package: Package
    metadata: Metadata

    def part(self, node: _Folder, *, unscored: bool = False) -> _Subtree:
        if all(isinstance(child, Test) for child in node.children):
            return self._leaf(node, node.name, node.tests(), unscored)
        ignores_sample = node.name == "data" and "ignore_sample" in node.flags.words()
        parts = [
            self.part(child, unscored=unscored or (ignores_sample and child.name == "sample"))
            if isinstance(child, _Folder)
            else replace(self._leaf(node, child.name, [child], unscored), deciding=(child.name,))
            for child in node.children
        ]
        if ignores_sample and len(parts) == 2:
            sample, secret = parts
            gates = sample.deciding if node.breaks else ()
            return _Subtree(sample.groups + self._gated(node, secret, gates), secret.deciding)
        return self._merged(node, parts) or self._joined(node, parts)

    def _worth(self, node: _Folder) -> Fraction:
        """The score of one perfect test."""
        accept_score = node.settings.get("accept_score")
        if not self.metadata.gives_scores or (accept_score.given and not self.metadata.is_legacy):
            return accept_score.number(1)
        if node.highest is None:
            raise node.settings.get("range").refuse(
                "scores with no upper bound", "Give this group a range, such as 'range: 0 100'."
            )
        if node.mode != "sum" or len(node.children) == 1 or node.highest <= 0:
            return max(node.highest, Fraction(0))
        if accept_score.number(0) * len(node.children) == node.highest:
            return accept_score.number()
        self.package.notes.append(
            "The package does not say what one test is worth, so the tests of a group share its range "
            "equally. A higher score from the output validator is a judge error."
        )
        return node.highest / len(node.children)

    def _leaf(self, node: _Folder, name: str, tests: list[Test], unscored: bool) -> _Subtree:
        worth = Fraction(0) if unscored else self._worth(node)
        group = Group(name, worth, tuple(tests), "min", stop_on_failure=node.breaks)
        if len(tests) > 1 and worth and node.mode != "min":
            if node.mode == "max" and (node.forgives or self.metadata.gives_scores):
                raise node.flags.refuse("the best of several results (max)")
            if node.mode == "avg" and node.forgives and node.breaks:
                raise node.flags.refuse("an average that stops at a failure", "Add 'on_reject: continue'.")
            points = worth * len(tests) if node.mode == "sum" else worth
            group = replace(group, points=points, scoring="sum", gates=() if node.forgives else (name,))
        if node.always_accepts:
            return _Subtree((group,), ())
        return _Subtree((group,), None if node.forgives and len(tests) > 1 else (name,))

    def _merged(self, node: _Folder, parts: list[_Subtree]) -> _Subtree | None:
        """One group for a whole subtree, where any rejected test in it leaves it nothing."""
        groups = [group for part in parts for group in part.groups]
        is_strict = all(part.deciding == tuple(group.name for group in part.groups) for part in parts)
        if node.name == "data" or not is_strict or (node.forgives and node.mode != "min"):
            return None
        values = [part.points for part in parts]
        if self.metadata.gives_scores:
            is_plain_min = len(groups) == len(parts) and all(group.scoring == "min" for group in groups)
            if node.mode != "min" or not is_plain_min or len(set(values)) > 1:
                return None
        total = sum(values, Fraction(0))
        points = {"sum": total, "avg": total / len(values), "min": min(values), "max": max(values)}[node.mode]
        merged = Group(node.name, points, tuple(node.tests()), "min", stop_on_failure=node.breaks)
        return _Subtree((merged,), () if node.always_accepts else None if node.forgives else (node.name,))

    def _joined(self, node: _Folder, parts: list[_Subtree]) -> _Subtree:
        if len(parts) > 1 and any(part.points for part in parts):
            if node.mode in ("min", "max"):
                raise node.flags.refuse(f"'{node.mode}' over groups that can earn part of their points")
            if node.mode == "avg" and node.forgives and node.breaks:
                raise node.flags.refuse("an average that stops at a failure", "Add 'on_reject: continue'.")
        share = Fraction(1, len(parts)) if node.mode == "avg" else Fraction(1)
        if share != 1 and self.metadata.gives_scores:
            raise node.flags.refuse("an average of groups whose tests the output validator scores")
        groups: list[Group] = []
        for at, part in enumerate(parts):
            others = parts[:at] + parts[at + 1 :] if not node.forgives else parts[:at] if node.breaks else []
            gated = self._gated(node, part, _all_deciding(others))
            groups += (replace(group, points=group.points * share) for group in gated)
        if node.always_accepts or (node.forgives and parts[0].deciding == ()):
            return _Subtree(tuple(groups), ())
        return _Subtree(tuple(groups), None if node.forgives and len(parts) > 1 else _all_deciding(parts))

    def _gated(self, node: _Folder, part: _Subtree, gates: tuple[str, ...] | None) -> tuple[Group, ...]:
        if gates is None and part.points:
            raise node.flags.refuse(
                "points that depend on a group with accept_if_any_accepted",
                "Add 'on_reject: continue' and 'always_accept' here.",
            )
        return tuple(
            replace(group, gates=(*(gates or ()), *group.gates)) if group.points else group
            for group in part.groups
        )


def _all_deciding(parts: list[_Subtree]) -> tuple[str, ...] | None:
    if any(part.deciding is None for part in parts):
        return None
    return tuple(name for part in parts for name in part.deciding or ())
