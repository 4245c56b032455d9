"""Our groups as the legacy format's tree of test data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby

from judge.authoring.convert.draft import Draft, decimal
from judge.authoring.convert.kattis_tools import OutputValidator
from judge.formats.groups import worths
from judge.model.problem import Group, Problem, Test

# Accepted, with the sum of its parts, unless every part is rejected.
_LENIENT = "first_error accept_if_any_accepted sum"


def is_pass_fail(problem: Problem, has_partial_marks: bool) -> bool:
    scored = [group for group in problem.groups if group.points]
    if len(scored) != 1 or problem.max_score != 100:
        return False
    group = scored[0]
    is_whole = group.scoring == "all" or (
        not has_partial_marks and (group.scoring != "sum" or len(group.tests) == 1)
    )
    return is_whole and set(group.requires) == {other.name for other in problem.groups} - {group.name}


@dataclass
class Writer:
    draft: Draft
    validator: OutputValidator
    _written: dict[tuple[str, str], str] = field(default_factory=dict)

    def write_pass_fail(self) -> None:
        for top in ("sample", "secret"):
            groups = [
                group for group in self.draft.problem.groups if self._is_shown(group) == (top == "sample")
            ]
            if members := [(group, test) for group in groups for test in group.tests]:
                self._tests(f"data/{top}", members, "plain", None, {})

    def write_scoring(self) -> None:
        problem = self.draft.problem
        self._configure("data", problem.max_score, _keys("ignore_sample"))
        self._configure("data/secret", problem.max_score, _keys(_LENIENT))
        shown = [(group, test) for group in problem.groups if self._is_shown(group) for test in group.tests]
        if shown:
            self._tests(
                "data/sample", shown, self._mode("part"), [Fraction(0)] * len(shown), _keys("first_error")
            )
        hidden = [group for group in problem.groups if not self._is_shown(group)]
        for number, group in enumerate(hidden, 1):
            name = group.name.removeprefix("secret/") or "tests"
            self._group(
                self.draft.unused_path("data/secret", f"{number:0{len(str(len(hidden)))}}-{name}"), group
            )

    def _is_shown(self, group: Group) -> bool:
        return group.sample and not group.points and not self.draft.problem.task.interactor

    def _mode(self, mode: str) -> str:
        return mode if self.validator.has_partial_marks else "plain"

    def _conditions(self, group: Group) -> dict[str, bool]:
        """The groups on which this one's points depend, and whether partial marks fail in each."""
        groups = {each.name: each for each in self.draft.problem.groups}
        order = list(groups)
        found: dict[str, bool] = {}
        waiting = [(name, False) for name in group.gates] + [(name, True) for name in group.requires]
        while waiting:
            name, is_whole = waiting.pop()
            if name not in found:
                earlier = [gate for gate in groups[name].gates if order.index(gate) < order.index(name)]
                waiting += [(gate, False) for gate in earlier] + [(r, True) for r in groups[name].requires]
            found[name] = found.get(name, False) or is_whole
        return {name: found[name] for name in order if name in found}

    def _group(self, folder: str, group: Group) -> None:
        """The format has no dependencies, so a group first repeats, for no points, the tests it needs."""
        conditions = self._conditions(group) if group.points else {}
        if conditions and self.validator.kind == "kattis" and self.validator.has_partial_marks:
            raise self.draft.refuse("dependencies between groups that a Kattis output validator scores")
        if conditions:
            self._configure(folder, group.points, _keys("first_error sum", stops=True))
        for other in self.draft.problem.groups:
            if other.name in conditions:
                inner = self.draft.unused_path(folder, f"needs-{other.name.removeprefix('secret/')}")
                mode = self._mode("whole" if conditions[other.name] else "part")
                members = [(other, test) for test in other.tests]
                self._tests(inner, members, mode, [Fraction(0)] * len(members), _keys("min", stops=True))
        if group.scoring == "product" and self.validator.has_partial_marks:
            raise self.draft.refuse("a group scored by the product of partial marks")
        is_sum = group.scoring == "sum"
        keys = _keys(_LENIENT, stops=group.stop_on_failure) if is_sum else _keys("min", stops=True)
        mode = self._mode("whole" if group.scoring == "all" else "part")
        members = [(group, test) for test in group.tests]
        self._tests(f"{folder}/own" if conditions else folder, members, mode, worths(group), keys)

    def _tests(
        self,
        folder: str,
        members: Sequence[tuple[Group, Test]],
        mode: str,
        values: Sequence[Fraction] | None,
        keys: dict[str, str],
    ) -> None:
        """Settings belong to folders, so each run of tests with the same ones gets its own."""

        def settings(at: int) -> tuple[Fraction, tuple[str, ...], tuple[str, ...]]:
            group, test = members[at]
            worth = values[at] if values else Fraction(0)
            return worth, self.validator.flags(test, mode, worth), group.validator_args + test.validator_args

        def points(run: Sequence[int]) -> Fraction | None:
            if values is None:
                return None
            return (
                values[run[0]]
                if keys["grader_flags"] == "min"
                else sum((values[at] for at in run), Fraction(0))
            )

        runs = [(shared, list(run)) for shared, run in groupby(range(len(members)), settings)]
        if len(runs) > 1:
            if keys == _keys(_LENIENT, stops=True) and points(range(len(members))):
                raise self.draft.refuse(
                    "a group of unequal tests that stops at a failure and keeps the points earned so far"
                )
            self._configure(folder, points(range(len(members))), keys)
        width = len(str(len(members)))
        for (worth, flags, validator_args), run in runs:
            inner = folder if len(runs) == 1 else f"{folder}/from-{run[0] + 1:0{width}}"
            own = {
                "output_validator_flags": " ".join(flags),
                "input_validator_flags": " ".join(validator_args),
            }
            scores = {} if values is None else {"accept_score": decimal(worth)}
            self._configure(
                inner, points(run), keys | scores | {key: text for key, text in own.items() if text}
            )
            for at in run:
                test = members[at][1]
                self._files(
                    self.draft.unused_path(inner, f"{at + 1:0{width}}-{test.name.rpartition('/')[2]}"), test
                )

    def _files(self, stem: str, test: Test) -> None:
        first = self._written.setdefault((test.case.input, test.case.answer), stem)
        for suffix, digest in ((".in", test.case.input), (".ans", test.case.answer)):
            if first == stem:
                self.draft.files[stem + suffix] = digest
            else:
                self.draft.links[stem + suffix] = first + suffix

    def _configure(self, folder: str, points: Fraction | None, keys: Mapping[str, object]) -> None:
        keys = {**keys, **({} if points is None else {"range": f"0 {decimal(points)}"})}
        if keys:
            self.draft.add_yaml(f"{folder}/testdata.yaml", keys)


def _keys(grader_flags: str, *, stops: bool = False) -> dict[str, str]:
    return {"on_reject": "break" if stops else "continue", "grader_flags": grader_flags}
