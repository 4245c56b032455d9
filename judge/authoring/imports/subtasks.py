"""Which imported tests are samples and which belong to a subtask, by their names; and the group of each."""

import itertools
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from judge.authoring.candidates import Candidate, Imported
from judge.authoring.new_inputs import scored_groups
from judge.base.errors import UserError
from judge.base.text import short_list
from judge.formats.native.groups import SAMPLE
from judge.model.problem import Problem

_SAMPLE = re.compile(r"[\W\d_]*(?:dummy|samples?|examples?)(?:[\W_]*\d+[a-z]?)*|.*\docen", re.IGNORECASE)
_SAMPLE_WORD = re.compile(r"(?<![^\W\d_])(?:dummy|samples?|examples?)(?![^\W\d_])", re.IGNORECASE)
_WORD = r"(?:subtask|sub|st|group|g|batch)[-_ ]?"
_NAMED = re.compile(rf"{_WORD}(\d{{1,2}})(?:[-_. ].*)?", re.IGNORECASE)  # subtask2, g2-small
_DASHED = re.compile(r"(\D*)(\d{1,2})[-_.]\d+")  # 2-01
_LETTERED = re.compile(r"(\D*)(\d{1,2})([a-z]{0,2})")  # 2a; a subtask with one test has no letter


def names_a_part(folder: str) -> bool:
    """Whether it names the samples or a subtask, and so no task."""
    return folder.isdecimal() or bool(_SAMPLE.fullmatch(folder) or _NAMED.fullmatch(folder))


def _by_folder(test: Candidate, sizes: Counter[tuple[str, ...]]) -> int | None:
    for folder in reversed(test.folders):
        if found := _NAMED.fullmatch(folder):
            return int(found[1])
    # Where each test has a numbered folder of its own, the folders are no subtasks.
    is_numbered = len(sizes) > 1 and max(sizes.values()) > 1 and re.fullmatch(r"\d{1,2}", test.folders[-1])
    return int(test.folders[-1]) if is_numbered else None


def _shared(rows: Sequence[Sequence[Hashable]]) -> int:
    """The length of the start that they all have."""
    return len([*itertools.takewhile(lambda column: len(set(column)) == 1, zip(*rows, strict=False))])


def _own_names(tests: Sequence[Candidate]) -> list[str]:
    """Without the task's name that all start with, as in s1.sample-01 and s1.2-03."""
    names = [test.name for test in tests]
    task = re.match(r"[^\W\d_].*[\W_]", names[0][: _shared(names)]) if names[1:] else None
    return [name.removeprefix(task[0] if task else "") for name in names]


def _by_pattern(pattern: re.Pattern[str], names: Sequence[str]) -> list[int | None]:
    """Any word before the number is the same for all. With a single number, as in ex2_1, it is no subtask."""
    found = [*map(pattern.fullmatch, names)]
    prefixes, numbers = ({each[part] for each in found if each} for part in (1, 2))
    is_scheme = prefixes == {""} or (len(prefixes) == 1 and len(numbers) > 1)
    return [int(each[2]) if each and is_scheme else None for each in found]


def _numbers(tests: Sequence[Candidate], is_coci: bool) -> list[int | None]:
    """By the way of naming that fits the most tests."""
    sizes = Counter(test.folders for test in tests)
    names = [test.name for test in tests]
    letters = {found[3] for name in names if (found := _LETTERED.fullmatch(name))} - {""}
    ways = [
        [_by_folder(test, sizes) if test.folders else None for test in tests],
        [int(found[1]) if (found := _NAMED.fullmatch(test.name)) else None for test in tests],
        _by_pattern(_DASHED, names),
        _by_pattern(_DASHED, _own_names(tests)),
    ]
    if letters & {"a", "aa"} or (letters and is_coci):  # not 10k or 3d
        ways.append(_by_pattern(_LETTERED, names))
    return min(ways, key=lambda numbers: numbers.count(None))


def marked(tests: Sequence[Candidate], *, is_coci: bool) -> Imported:
    # A folder that holds them all says nothing about those in its subfolders.
    shared = _shared([test.folders[:-1] for test in tests])
    samples = [
        any(map(_SAMPLE.fullmatch, (test.name, own, *test.folders[shared:])))
        for test, own in zip(tests, _own_names(tests), strict=True)
    ]
    scored = [test for test, is_sample in zip(tests, samples, strict=True) if not is_sample]
    numbers, notes = _numbers(scored, is_coci), []
    if None in numbers and set(numbers) != {None}:
        odd = short_list(test.source for test, number in zip(scored, numbers, strict=True) if number is None)
        notes.append(
            f"Some tests have a subtask's number in their name, but not {odd}. So judge did not group any "
            "tests into subtasks."
        )
        numbers = [None] * len(scored)
    remaining, result = iter(numbers), []
    for test, is_sample in zip(tests, samples, strict=True):
        subtask = 0 if is_sample else next(remaining)  # by custom, subtask 0 is the samples
        name = re.sub(r"(?i)^(dummy|sample|example)[\W_]*(?=\d)", "", test.name) if is_sample else test.name
        result.append(replace(test, name=name, is_sample=subtask == 0, subtask=subtask or None))
    return Imported(result, notes=notes)


def scored_samples(tests: Sequence[Candidate]) -> list[str]:
    """A notice, if names such as sample_small leave it open."""
    files = (test for test in tests if not test.is_sample and test.given.checker is None)
    likely = short_list(test.source for test in files if _SAMPLE_WORD.search(test.name))
    return [
        f"{likely}: named like a sample, but imported as a scored test. "
        "Put samples in a folder called 'samples'."
    ] * bool(likely)


def _groups_of(problem: Problem, subtasks: set[int]) -> dict[int, str]:
    """The group that bears a subtask's number, or else stands in its place. Empty if some have neither."""
    names = [group.name for group in scored_groups(problem)]
    numbered = {
        int(found[1]): name
        for name in names
        if (found := re.fullmatch(rf"(?i)(?:{_WORD})?(\d{{1,2}})", name))
    }
    groups = numbered or dict(enumerate(names, 1))
    return groups if len(names) > 1 and subtasks <= groups.keys() else {}


def placed(problem: Problem, tests: Sequence[Candidate]) -> Imported:
    """With the group that each test's name or folder calls for, if any."""
    names = {SAMPLE, *(group.name for group in problem.groups)}
    tests = [replace(t, group=next((f for f in reversed(t.folders) if f in names), t.group)) for t in tests]
    subtasks = {test.subtask for test in tests if test.subtask and test.group is None}
    groups, notes, scored = _groups_of(problem, subtasks), [], scored_groups(problem)
    listed = f"subtask{'s' * (len(subtasks) > 1)} {short_list(map(str, sorted(subtasks)), 12)}"
    if subtasks and groups:
        pairs = (f"subtask {number} went to {groups[number]}" for number in sorted(subtasks))
        notes.append(f"By the tests' names, {short_list(pairs, 12)}. Use --group to choose another group.")
    elif subtasks and len(scored) > 1 and len({group.validator_args for group in scored}) == 1:
        raise UserError(
            f"{problem.path}: the tests are named for {listed}, but the groups are "
            f"{short_list((group.name for group in scored), 12)}. Add the missing groups to problem.yaml, "
            "or give --group. Nothing was added."
        )
    elif subtasks:
        how = "went to the first group whose constraints allow it" if scored[1:] else "is scored by itself"
        notes.append(
            f"The tests are named for {listed}, but the problem has no such groups. Each test {how}."
        )
    notes += scored_samples([test for test in tests if test.group is None])
    sample = next((group.name for group in problem.groups if group.sample), SAMPLE)
    return Imported(
        [
            test
            if test.group is not None
            else replace(test, group=sample if test.is_sample else groups.get(test.subtask or 0))
            for test in tests
        ],
        notes=notes,
    )
