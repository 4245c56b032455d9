"""A DMOJ problem -> Problem."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import groupby

from judge.base.archives import Archive
from judge.base.encoding import normalise
from judge.base.yamlnode import Node
from judge.formats import zipped
from judge.formats.dmoj import config, programs
from judge.formats.dmoj.config import CaseFiles, Scope
from judge.formats.foreign.package import Package
from judge.formats.groups import with_full_scores, without_partial_marks
from judge.model.job import MIB, Case, Checker, Comparison, Digest, Task, Tool
from judge.model.problem import Group, Problem, Recipe, Test

_OUTPUT_LIMIT = 24 * MIB


def load(package: Package) -> Problem:
    document = package.yaml("init.yml")
    config.refuse_code(document)
    top = config.scope(package, document)
    limits = package.limits(None, None, top["output_limit_length"].integer(_OUTPUT_LIMIT))
    with ExitStack() as stack:
        archive = None
        if name := top["archive"].text():
            if not package.has(name):
                raise top["archive"].error(f"there is no file {name}. Add it.")
            archive = stack.enter_context(Archive(package.path(name), zipped.LIMITS))
        data = CaseFiles(package, archive)
        task = Task()
        if top["interactive"] and not top["signature_grader"]:
            task = Task("interactive", interactor=programs.interactor(package, top["interactive"]))
        reader = _Cases(package, data, top, task)
        groups = reader.groups()
        graders, names = (
            programs.signature_graders(top["signature_grader"], data, package)
            if top["signature_grader"]
            else ({}, {})
        )
    checker = reader.checker(top)
    checkers = (task.interactor, checker, *(test.case.checker for group in groups for test in group.tests))
    has_tools = any(isinstance(each, Tool) for each in checkers)
    problem = Problem(
        id=package.id,
        path=package.origin,
        title=package.id,
        format="dmoj",
        limits=limits,
        groups=tuple(map(with_full_scores, groups)) if has_tools else without_partial_marks(groups),
        checker=checker,
        task=task,
        graders=graders,
        languages=tuple(graders),
        submission_names=names,
    )
    _note_crashes_that_earn(package, problem)
    return problem


def _note_crashes_that_earn(package: Package, problem: Problem) -> None:
    for checker in dict.fromkeys(test.case.checker or problem.checker for test in problem.tests):
        files = checker.program.files if isinstance(checker, Tool) and checker.protocol == "dmoj" else ()
        source = b"".join(package.store.read(file.digest) for file in files)
        if checker == Comparison("dmoj-linecount") or b"run_on_error" in source:
            package.notes.append(
                "On DMOJ this checker also marks the output of a program that crashed or ran out of time. "
                "Here such a run earns nothing."
            )


@dataclass(frozen=True)
class _Entry:
    """A batch, or a case that is in none."""

    scope: Scope
    points: Fraction
    is_batch: bool


@dataclass
class _Cases:
    package: Package
    data: CaseFiles
    top: Scope
    task: Task
    count: int = 0
    checkers: dict[str, Checker] = field(default_factory=dict)
    generators: dict[str, Recipe] = field(default_factory=dict)

    def groups(self) -> list[Group]:
        entries = [self._entry(each, is_pretest=True) for each in self.top["pretest_test_cases"].items()]
        is_compared = not self.task.interactor and isinstance(self.checker(self.top), Comparison)
        needs_answers = is_compared and not (self.top["generator"] or self.top["out"])
        entries += map(self._entry, config.listed_cases(self.top, self.data, needs_answers=needs_answers))
        groups: list[Group] = []
        batches: list[str] = []
        barrier: tuple[str, ...] = ()  # after a failed case that is worth nothing, DMOJ runs no more
        for (is_batch, is_scored), run in groupby(entries, lambda entry: (entry.is_batch, entry.points > 0)):
            for members in ([entry] for entry in run) if is_batch else [list(run)]:
                group = self._batch(members[0], batches) if is_batch else self._loose(members)
                groups.append(replace(group, gates=tuple(dict.fromkeys(barrier + group.gates))))
                batches += [group.name] if is_batch else []
                barrier = barrier if is_scored else (group.name,)
        return groups

    def _entry(self, own: Node, *, is_pretest: bool = False) -> _Entry:
        scope = config.scope(self.package, own, self.top)
        is_batch = "batched" in own.entries()
        return _Entry(
            scope, Fraction(0) if is_pretest and not is_batch else scope["points"].number(1), is_batch
        )

    def _loose(self, entries: list[_Entry]) -> Group:
        first, last = self.count + 1, self.count + len(entries)
        name = f"cases{first}-{last}" if first < last else f"case{first}"
        points = sum((entry.points for entry in entries), Fraction(0))
        tests = tuple(
            replace(self._test(name, each.scope), weight=each.points or Fraction(1)) for each in entries
        )
        return Group(name, points, tests, stop_on_failure=not points)

    def _batch(self, entry: _Entry, earlier: list[str]) -> Group:
        name = f"batch{len(earlier) + 1}"
        listed = entry.scope.own["batched"]
        cases = [config.scope(self.package, each, entry.scope) for each in listed.items()]
        if not cases:
            raise listed.error("this batch has no cases. Add one, or remove it.")
        for case in cases:
            if "batched" in case.own.entries():
                raise case.own["batched"].error("a batch cannot hold a batch. Move it out.")
            if case["points"].number(1) != entry.points:
                raise case["points"].refuse(
                    "a case whose points differ from its batch's", "Remove its points."
                )
            if len(cases) > 1 and self.checker(case) == Comparison("dmoj-linecount"):
                raise case["checker"].refuse("the linecount checker in a batch")
        gates = []
        for dependency in entry.scope["dependencies"].items():
            if not 1 <= dependency.integer() <= len(earlier):
                raise dependency.error("a dependency must be an earlier batch, counted from 1.")
            if not entry.points:
                raise dependency.refuse("dependencies of a batch that is worth nothing")
            gates.append(earlier[dependency.integer() - 1])
        tests = tuple(self._test(name, case) for case in cases)
        return Group(name, entry.points, tests, "min", stop_on_failure=True, gates=tuple(gates))

    def checker(self, scope: Scope) -> Checker:
        if self.task.interactor:
            return Comparison("dmoj")
        key = repr(scope["checker"].value)
        if key not in self.checkers:
            self.checkers[key] = programs.checker(self.package, scope["checker"])
        return self.checkers[key]

    def _test(self, group: str, scope: Scope) -> Test:
        self.count += 1
        checker = self.checker(scope)
        recipe = self._recipe(scope)
        missing = "" if recipe else self.package.store.put(b"")
        case = Case(
            self._stored(scope, "in") or missing,
            self._stored(scope, "out") or missing,
            None if checker == self.checker(self.top) else checker,
        )
        return Test(f"{group}/{self.count}", case, scope.own.where, recipe=recipe)

    def _stored(self, scope: Scope, key: str) -> Digest:
        if not scope[key]:
            return ""
        data = self.data.read(scope[key])
        if data and not scope["binary_data"].flag():
            data = normalise(data).replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\n") + b"\n"
        return self.package.store.put(data)

    def _recipe(self, scope: Scope) -> Recipe | None:
        if not scope["generator"]:
            return None
        if scope["in"] and (extra := scope["generator_args"] or scope["generator_in"]):
            raise extra.error(f"this case has both 'in' and {extra.name}. Keep one.")
        if scope["in"] and scope["out"]:
            return None
        key = repr(scope["generator"].value)
        if key not in self.generators:
            self.generators[key] = programs.generator(self.package, scope["generator"])
        usual = self.generators[key]
        stdin = self.package.store.put(self.data.read(scope["generator_in"])) if scope["generator_in"] else ""
        args = config.arguments(self.package, scope["generator_args"]) or usual.args
        return replace(
            usual, args=args, stdin=stdin, answer_on_stderr=True, binary=scope["binary_data"].flag()
        )
