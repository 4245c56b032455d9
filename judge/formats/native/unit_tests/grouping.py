"""Give each method of the unit tests its group and its name."""

from collections import Counter
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import PurePosixPath

from judge.base.errors import suggestion
from judge.base.text import short_list
from judge.base.yamlnode import Location
from judge.formats.native.directory import Directory
from judge.formats.native.schema import ProblemKeys
from judge.formats.native.testfiles import TestOnDisk, TestsByGroup
from judge.formats.native.unit_tests.files import Listed, TestFiles
from judge.model.job import UnitTest


def _matches(test: Listed, pattern: str) -> bool:
    return any(fnmatchcase(name, pattern) for name in (test.id, *test.id.split("::")))


def _names(tests: list[Listed]) -> dict[Listed, str]:
    """A method's own name, with its class or its file before it only where two share one."""
    names = {test: test.method.name for test in tests}
    for with_file in (False, True):
        uses = Counter(names.values())
        for test in (test for test in tests if uses[names[test]] > 1):
            file = PurePosixPath(test.file).with_suffix("").parts if with_file else ()
            names[test] = ".".join([*file, *test.id.split("::")])
    return names


def _wanted(directory: Directory, keys: ProblemKeys, files: TestFiles) -> dict[str, list[Listed]]:
    """By group. A method that a pattern picks leaves the lists that take its whole file."""
    lists = {"": keys.unit_tests} | {name: group.unit_tests for name, group in keys.groups.items()}
    entries: list[tuple[str, list[str], str, Location]] = []
    for group, listed in lists.items():
        for index, entry in enumerate(listed):
            at = (*(("groups", group) if group else ()), "unit_tests", index)
            path, _, pattern = entry.partition("::")
            entries.append((group, files.add(path, at), pattern, at))
    files.list_tests()
    found: list[tuple[str, bool, list[Listed]]] = []
    for group, paths, pattern, at in entries:
        tests = [test for path in paths for test in files.tests.get(path, ())]
        chosen = [test for test in tests if not pattern or _matches(test, pattern)]
        if pattern and not chosen:
            known = [test.method.name for test in tests]
            raise directory.error(at, f"no test method matches '{pattern}'. {suggestion(pattern, known)}")
        found.append((group, bool(pattern), chosen))
    picked = {test for _, is_picked, tests in found if is_picked for test in tests}
    wanted: dict[str, list[Listed]] = {}
    for (group, is_picked, tests), (*_, at) in zip(found, entries, strict=True):
        if not any(each for other, _, each in found if other == group):
            raise directory.error(
                at,
                "judge found no unit test in this file. "
                "A Python test's name starts with 'test'; a Java test has @Test.",
            )
        wanted.setdefault(group, []).extend(test for test in tests if is_picked or test not in picked)
    return wanted


def load(directory: Directory, keys: ProblemKeys) -> TestsByGroup:
    files = TestFiles(directory)
    wanted = _wanted(directory, keys, files)
    every = list(dict.fromkeys(test for tests in wanted.values() for test in tests))
    names = _names(every)
    if disabled := [names[test] for test in every if test.is_disabled]:
        directory.notes.append(
            f"Unit tests that are marked to be skipped do not count: {short_list(disabled)}."
        )
    # An entry `GROUP/NAME` under `tests:` takes a method from the top into that group.
    moved = {name: group for group, _, name in (key.rpartition("/") for key in keys.tests) if group}
    members: dict[str, dict[Listed, None]] = {}
    for group, tests in wanted.items():
        for test in tests:
            if not test.is_disabled:
                members.setdefault(group or moved.get(names[test], ""), {})[test] = None
    found: TestsByGroup = {}
    for group, own in members.items():
        stated = keys.groups[group].sample if group in keys.groups else None
        is_sample = group == "sample" if stated is None else stated
        order = {file: index for index, file in enumerate(dict.fromkeys(test.file for test in own))}
        for _, together in groupby(sorted(own, key=lambda test: order[test.file]), lambda test: test.file):
            suite = files.suite(tests := list(together), is_sample=is_sample)
            for test in tests:
                found.setdefault(group, {})[names[test]] = TestOnDisk(
                    files.origin(test.method),
                    unit_test=UnitTest(suite, test.id),
                    source=files.source(test.method),
                )
    return found
