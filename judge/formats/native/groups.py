"""The tests on disk and the groups in problem.yaml, joined into the groups that are run."""

import graphlib
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from judge.base.errors import UserError, suggestion
from judge.base.yamlnode import Location
from judge.formats.groups import running_order
from judge.formats.native import programs, runs, unit_tests
from judge.formats.native.directory import Directory
from judge.formats.native.schema import GroupKeys, ProblemKeys, RunKeys, TestKeys
from judge.formats.native.testfiles import MAX_TESTS, TestOnDisk, TestsByGroup, scan, tests_folder
from judge.model.job import Case, Checker
from judge.model.problem import Group, Recipe, Test

SAMPLE = "sample"
_UNGROUPED_KEYS = ("points", "scoring", "stop_on_failure", "order")


def full_name(group: str, name: str) -> str:
    return f"{group}/{name}" if group else name


def _at(group: str, *keys: str) -> Location:
    return ("groups", group, *keys) if group else keys


def _declared_groups(directory: Directory, keys: ProblemKeys, found: TestsByGroup) -> dict[str, GroupKeys]:
    """Every group that will run, the two that need no declaration included."""
    error = directory.error
    groups = {SAMPLE: GroupKeys()} if SAMPLE in found and SAMPLE not in keys.groups else {}
    groups |= keys.groups
    for name, group in keys.groups.items():
        if not name.strip() or name.startswith(".") or "/" in name or "\\" in name or ":" in name:
            raise error(_at(name), f"'{name}' cannot be a folder under tests/. Give the group a plain name.")
        if group.points is None and name != SAMPLE and not group.sample:
            raise error(_at(name), f"group '{name}' has no points. Write '{name}: {{points: 50}}'.")
    if [name for name in keys.groups if name != SAMPLE]:
        if misplaced := [key for key in _UNGROUPED_KEYS if key in keys.model_fields_set]:
            raise error(
                (misplaced[0],),
                f"this problem has groups, so '{misplaced[0]}' must be set in a group. "
                "Move it under 'groups:'.",
            )
    else:
        own = {key: getattr(keys, key) for key in _UNGROUPED_KEYS}
        own["points"] = Fraction(100) if keys.points is None else keys.points
        groups[""] = GroupKeys().model_copy(update=own)
    for name, tests in found.items():
        origin = next(iter(tests.values())).origin
        if name == "" and name not in groups:
            raise UserError(
                f"{origin}: this test is in no group, so it would not count. "
                f"Put it in one of: {', '.join(groups)}."
            )
        if name not in groups:
            raise UserError(
                f"{origin}: '{name}' is not a group, so this test would not count. Add "
                f"'{name}: {{points: 50}}' under 'groups:' in problem.yaml, or rename it. "
                f"{suggestion(name, {SAMPLE, *keys.groups})}"
            )
    return groups


def _running_order(directory: Directory, groups: dict[str, GroupKeys]) -> list[str]:
    for name, group in groups.items():
        for key, others in (("requires", group.requires), ("gates", group.gates)):
            if other := next((other for other in others if other not in groups), None):
                message = f"'{other}' is not a group. {suggestion(other, groups)}"
                raise directory.error(_at(name, key), message)
    try:
        return running_order({name: group.requires for name, group in groups.items()})
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        message = (
            f"these groups require each other in a circle ({' requires '.join(cycle)}). "
            "Remove one of the requirements."
        )
        raise directory.error(_at(cycle[0], "requires"), message) from None


def _members(
    directory: Directory, name: str, group: GroupKeys, found: TestsByGroup
) -> dict[str, tuple[str, str]]:
    """A group's tests in running order: the name within the group -> the group and name on disk."""
    error = directory.error
    members: dict[str, tuple[str, str]] = {}
    for wanted in group.include:
        home, _, test = wanted.partition("/")
        if home == name or home not in found or (test and test not in found[home]):
            known = [full_name(g, t).rstrip("/") for g in found if g != name for t in ("", *found[g])]
            message = f"'{wanted}' is not another group's folder or test. {suggestion(wanted, known[:200])}"
            raise error(_at(name, "include"), message)
        members |= {f"{home}/{each}": (home, each) for each in ([test] if test else found[home])}
    members |= {test: (name, test) for test in found.get(name, {})}
    for test in group.order:
        if test not in members:
            raise error(_at(name, "order"), f"the group has no test '{test}'. {suggestion(test, members)}")
    if not members:
        folder = tests_folder(directory.root) / name
        fix = f"Put NAME.in and NAME.ans in {folder}, or run `judge add-test`"
        if not name:
            raise UserError(f"{folder}: holds no scored test. {fix}.")
        raise error(_at(name), f"group '{name}' has no tests. {fix}; or remove the group.")
    return {test: members[test] for test in group.order} | members


def _without_empty_groups(
    include: tuple[str, ...], groups: dict[str, GroupKeys], found: TestsByGroup
) -> tuple[str, ...]:
    """Without the groups that are still waiting for their first test."""
    return tuple(each for each in include if (home := each.partition("/")[0]) in found or home not in groups)


def _output_names(home: str, name: str, is_unique: bool) -> tuple[str, ...]:
    stems = [name] if is_unique or not home else []
    stems += [f"{home}-{name}"] if home else []
    return tuple(f"{stem}{suffix}" for stem in stems for suffix in (".out", ".ans", ".txt"))


def _all_tests(directory: Directory, keys: ProblemKeys) -> TestsByGroup:
    """Files first, then the tests in problem.yaml as they are written, then unit tests."""
    methods = unit_tests.load(directory, keys)
    runs.find_named_files(directory, keys)  # before the scan, which passes over them
    written = [name for name, own in keys.tests.items() if runs.is_test(own)]
    found = runs.with_written(directory, scan(directory, list(keys.groups), written), written)
    for group, tests in methods.items():
        for name, test in tests.items():
            if (other := found.setdefault(group, {}).setdefault(name, test)) is not test:
                raise UserError(
                    f"{other.origin}: '{name}' is also the unit test at {test.origin}. Rename one."
                )
    if sum(map(len, found.values())) > MAX_TESTS:
        raise directory.error((), f"gives over {MAX_TESTS:,} tests, the limit for one problem.")
    return found


def load(
    directory: Directory, keys: ProblemKeys, usual: Checker, *, allow_empty: bool = False
) -> tuple[Group, ...]:
    """`usual` is the problem's checker."""
    found = _all_tests(directory, keys)
    groups = _declared_groups(directory, keys, found)
    uses = Counter(name for tests in found.values() for name in tests)
    # First, or a group that is empty for this reason would be blamed.
    on_disk = [full_name(group, name) for group, tests in found.items() for name in tests]
    described = (key for key, own in keys.tests.items() if own.model_fields_set & RunKeys.model_fields.keys())
    _refuse_unknown(
        directory, keys, [key for key in described if key.rpartition("/")[2] not in uses], on_disk
    )
    plain = TestKeys()
    loaded = []
    for name in _running_order(directory, groups):
        group = groups[name]
        if allow_empty:
            group = group.model_copy(update={"include": _without_empty_groups(group.include, groups, found)})
        is_empty = allow_empty and name not in found and not group.include
        shared = default_case(directory, keys, name)
        tests = []
        for member, (home, stem) in ({} if is_empty else _members(directory, name, group, found)).items():
            source = found[home][stem]
            # An included test keeps its own settings unless it is given others under its new name.
            key = full_name(name, member) if full_name(name, member) in keys.tests else full_name(home, stem)
            own = keys.tests.get(key, plain)
            checker = (
                programs.checker(directory, own.checker, ("tests", key, "checker")) if own.checker else None
            )
            default_names = _output_names(home, stem, uses[stem] == 1) if keys.takes_outputs else ()
            case = Case(
                source.input,
                source.answer,
                checker or shared.checker,
                shared.checker_args if own.checker_args is None else own.checker_args,
                own.full_score,
                own.output_names or default_names,
                memcheck=shared.memcheck,
                unit_test=source.unit_test,
            )
            case = runs.described(
                directory, keys, full_name(home, stem), key, case, case.checker or usual, bool(source.recipe)
            )
            recipe = _recipe(directory, keys, full_name(home, stem), source)
            details = own.weight, recipe, own.validator_args, source.source
            tests.append(Test(full_name(name, member), case, source.origin, *details))
        if group.points and group.scoring == "sum" and tests and not any(test.weight for test in tests):
            raise directory.error(_at(name), f"every test of '{name}' has weight 0. Give one a weight.")
        loaded.append(
            Group(
                name,
                group.points or Fraction(0),
                tuple(tests),
                group.scoring,
                group.requires,
                name == SAMPLE if group.sample is None else group.sample,
                group.stop_on_failure,
                validator_args(keys, group),
                group.gates,
            )
        )
    names = {test.name for group in loaded for test in group.tests}
    _refuse_unknown(directory, keys, [key for key in keys.tests if key not in names], names)
    return tuple(loaded)


def _refuse_unknown(
    directory: Directory, keys: ProblemKeys, unknown: list[str], names: Collection[str]
) -> None:
    for key in unknown:
        hint = runs.HOW_TO_WRITE * bool(keys.tests[key].model_fields_set & RunKeys.model_fields.keys())
        raise directory.error(("tests", key), f"there is no test '{key}'. {suggestion(key, names)}{hint}")


def validator_args(keys: ProblemKeys, group: GroupKeys) -> tuple[str, ...]:
    constraints = (f"{name}={value}" for name, value in (keys.constraints | group.constraints).items())
    return (*constraints, *keys.validator_args, *group.validator_args)


def _recipe(directory: Directory, keys: ProblemKeys, name: str, source: TestOnDisk) -> Recipe | None:
    own = keys.tests[name].generator if name in keys.tests else None
    if own is None:
        return source.recipe
    at = ("tests", name, "generator")
    if source.recipe is None:
        raise directory.error(
            at, f"'{name}' is not a generated test, so it cannot have a 'generator'. Remove this key."
        )
    return replace(source.recipe, generator=programs.program(directory, own, at))


def default_case(directory: Directory, keys: ProblemKeys, name: str) -> Case:
    """How a group judges a test that has no settings of its own."""
    group = keys.groups.get(name, GroupKeys())
    checker = programs.checker(directory, group.checker, _at(name, "checker")) if group.checker else None
    memcheck = keys.memcheck if group.memcheck is None else group.memcheck
    return Case("", "", checker, group.checker_args, memcheck=bool(memcheck))
