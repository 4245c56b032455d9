"""What an entry under `tests:` says of a run: its input, arguments and files, and what it must do."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from judge.base.yamlnode import Location
from judge.checkers import patterns
from judge.checkers.numbers import DEFAULT_TOLERANCE
from judge.formats.native.directory import Directory
from judge.formats.native.schema import ContentKeys, GroupKeys, OutputKeys, ProblemKeys, RunKeys
from judge.formats.native.testfiles import TestOnDisk, TestsByGroup
from judge.formats.native.values import check_name_length
from judge.model.job import (
    CONTAINS,
    PATTERNS,
    RAISES,
    REGEX,
    RETURNS,
    UNCHECKED,
    VPL,
    Case,
    Checker,
    Comparison,
    Digest,
    File,
    OutputFile,
    Task,
)
from judge.model.problem import Problem
from judge.tasks.kinds.table import kind_of

_CLEANED = (
    "judge converts some of this problem's data files to UTF-8 with LF line ends before programs read them. "
    "To keep the files unchanged, write `binary: true` in problem.yaml."
)
HOW_TO_WRITE = " An entry is a test of its own only if it states input, output, exit or call."
MAX_ARGUMENT_BYTES = 32 * 1024
MAX_DATA_FILES = 1000


def is_test(own: RunKeys) -> bool:
    return not own.model_fields_set.isdisjoint(("input", "output", "exit", "call"))


def with_written(directory: Directory, found: TestsByGroup, written: Iterable[str]) -> TestsByGroup:
    """Adds the tests that have no files. What they hold is filled in by `described`."""
    taken = {(group, name.casefold()): name for group, tests in found.items() for name in tests}
    for key in written:
        at = ("tests", key)
        if not re.fullmatch(r"([^/\\\x00-\x1f]+/)?[^/\\\x00-\x1f]+", key) or {*key.split("/")} & {".", ".."}:
            raise directory.error(at, f"'{key}' cannot be a test's name. Write NAME, or GROUP/NAME.")
        group, _, name = key.rpartition("/")
        if (other := taken.setdefault((group, name.casefold()), name)) != name:
            raise directory.error(
                at, f"'{name}' and the test '{other}' differ only in case. Spell them alike."
            )
        found.setdefault(group, {}).setdefault(name, TestOnDisk(directory.document.at(*at).where))
    return found


def _places(directory: Directory, names: Iterable[str], at: Location) -> Iterator[tuple[str, Location]]:
    """Each name with its own line, whether they are the keys of a map or the items of a list."""
    for index, name in enumerate(names):
        yield name, (*at, name if (*at, name) in directory.document.lines else index)


def _contents(
    directory: Directory, own: RunKeys, at: Location
) -> Iterator[tuple[Location, ContentKeys | None]]:
    yield (*at, "input"), own.input
    yield (*at, "output"), own.output
    for name, place in _places(directory, own.files, (*at, "files")):
        yield place, own.files[name]
    for name, place in _places(directory, own.output_files, (*at, "output_files")):
        yield place, own.output_files[name]


def find_named_files(directory: Directory, keys: ProblemKeys) -> None:
    for key, own in keys.tests.items():
        for at, content in _contents(directory, own, ("tests", key)):
            if content and content.file is not None:
                directory.named_files(content.file, at)


def _working_name(directory: Directory, name: str, at: Location) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.parts or re.search(r"[\x00-\x1f]", name):
        raise directory.error(at, f"'{name}' must be a path inside the working folder, such as data/a.txt.")
    try:
        check_name_length(name)
    except ValueError as error:
        raise directory.error(at, str(error)) from None
    return path.as_posix()


def _content(directory: Directory, content: ContentKeys, at: Location) -> Digest:
    if content.file is None:
        return directory.store.put((content.text or "").encode())
    path = directory.locate(content.file, at)
    if path.is_dir():
        raise directory.error(at, f"{path} is a folder. Name one file.")
    return directory.put_text(path)


def data_files(directory: Directory, listed: Mapping[str, ContentKeys], at: Location) -> tuple[File, ...]:
    files: dict[str, Digest] = {}
    for name, place in _places(directory, listed, at):
        content = listed[name]
        if content.file is None:
            files[_working_name(directory, name, place)] = _content(directory, content, place)
            continue
        source, found = directory.locate(content.file, place), directory.named_files(content.file, place)
        if len(files) + len(found) > MAX_DATA_FILES:
            raise directory.error(
                place, f"this list has over {MAX_DATA_FILES:,} files, the limit for one list."
            )
        for path in found.values():
            inner = PurePosixPath(_working_name(directory, name, place), path.relative_to(source))
            files[inner.as_posix()] = digest = directory.put_text(path)
            if directory.store.size(digest) != path.stat().st_size:
                directory.notes.append(_CLEANED)
    return tuple(File(name, files[name]) for name in sorted(files))


def _expected(
    directory: Directory, output: OutputKeys, usual: Comparison, at: Location
) -> tuple[Digest, Comparison | None]:
    """The answer and, for a pattern, the way to look for it."""
    kind = next((kind for kind in PATTERNS if getattr(output, kind) is not None), None)
    if kind is None:
        return _content(directory, output, at), None
    pattern = getattr(output, kind)
    if not pattern and kind != VPL:
        raise directory.error(at, f"an empty '{kind}' would accept any output. Write what to look for.")
    try:
        patterns.check(kind, pattern)
    except ValueError as error:
        raise directory.error((*at, kind), str(error)) from None
    ignores_case = usual.ignore_case and kind in (CONTAINS, REGEX)  # other tools' notations say it themselves
    return directory.store.put(pattern.encode()), Comparison(kind, ignore_case=ignores_case)


def _output_files(
    directory: Directory, own: RunKeys, usual: Comparison, at: Location
) -> Iterator[OutputFile]:
    for name, place in _places(directory, own.output_files, at):
        output = own.output_files[name]
        answer, pattern = _expected(directory, output, usual, place) if output else ("", None)
        comparison = pattern or replace(usual, ignore_prompts=False)
        yield OutputFile(_working_name(directory, name, place), answer, comparison)


def _call(directory: Directory, own: RunKeys, case: Case, usual: Comparison, at: Location) -> Case:
    stated = own.model_fields_set
    if clash := next((key for key in ("output", "exit", "output_files") if key in stated), None):
        raise directory.error((*at, clash), f"a call is judged by `returns` or `raises`. Remove '{clash}'.")
    if case.answer:
        raise directory.error(at, "a call is judged by `returns` or `raises`. Delete its answer file.")
    if own.returns and own.raises:
        raise directory.error(
            (*at, "raises"), "a call either returns or raises. Remove `returns` or `raises`."
        )
    try:
        ast.parse(call := own.call.strip(), mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        message = f"'{own.call:.60}' is not a Python expression. Write it in quotes, like \"add(2, 3)\"."
        raise directory.error((*at, "call"), message) from None
    tolerances = usual.absolute_tolerance, usual.relative_tolerance
    if usual.kind == "float" and tolerances == (None, None):
        tolerances = DEFAULT_TOLERANCE, DEFAULT_TOLERANCE
    comparison = Comparison(RAISES if own.raises else RETURNS, *tolerances, usual.ignore_case)
    expected = own.returns or own.raises
    return replace(
        case, call=call, checker=comparison, answer=expected and directory.store.put(expected.encode())
    )


def _refuse_clashes(directory: Directory, own: RunKeys, case: Case, is_generated: bool, at: Location) -> None:
    stated = own.model_fields_set
    for key in ("input", "output"):
        if key in stated and getattr(own, key) is None:
            raise directory.error((*at, key), f"'{key}' has no value. Write \"\" for an empty one.")
    if own.input and (case.input or is_generated):
        raise directory.error(
            (*at, "input"), "this test already has an input under tests/. Remove that file or this key."
        )
    if own.output and case.answer:
        raise directory.error(
            (*at, "output"), "this test already has an answer file. Remove that file or this key."
        )
    if "call" not in stated and (key := next((k for k in ("returns", "raises") if k in stated), "")):
        raise directory.error((*at, key), f"'{key}' needs a 'call', such as \"add(2, 3)\".")
    if sum(len(word.encode()) + 1 for word in own.args) > MAX_ARGUMENT_BYTES:
        message = f"the arguments are over {MAX_ARGUMENT_BYTES >> 10} KB, the limit. Give the data as a file."
        raise directory.error((*at, "args"), message)


def described(
    directory: Directory,
    keys: ProblemKeys,
    name: str,
    alias: str,
    case: Case,
    checker: Checker,
    is_generated: bool,
) -> Case:
    """The case with what its entry says. `alias` is its name in a group that includes it."""
    empty = directory.store.put(b"") if case.unit_test or name in keys.tests else ""
    for key in {alias} - {name} if not case.unit_test else {alias, name} & keys.tests.keys():
        if stated := sorted(keys.tests[key].model_fields_set & RunKeys.model_fields.keys()):
            owner = "a unit test runs by itself" if case.unit_test else f"it belongs under '{name}'"
            raise directory.error(("tests", key, stated[0]), f"'{stated[0]}' cannot be here: {owner}.")
    if case.unit_test:
        return replace(case, input=empty, answer=empty, checker=Comparison(UNCHECKED), memcheck=False)
    if (own := keys.tests.get(name)) is None:
        return case
    at = ("tests", name)
    _refuse_clashes(directory, own, case, is_generated, at)
    usual = checker if isinstance(checker, Comparison) else Comparison()
    input = _content(directory, own.input, (*at, "input")) if own.input else case.input
    case = replace(
        case,
        input=input or ("" if is_generated else empty),
        arguments=own.args,
        data_files=data_files(directory, own.files, (*at, "files")),
        exit=own.exit,
        output_files=tuple(_output_files(directory, own, usual, (*at, "output_files"))),
    )
    if "call" in own.model_fields_set:
        return _call(directory, own, case, usual, at)
    if own.output:
        answer, pattern = _expected(directory, own.output, usual, (*at, "output"))
        return replace(case, answer=answer, checker=pattern or case.checker)
    if not case.answer and own.model_fields_set & {"exit", "output_files"}:
        return replace(case, answer=empty, checker=Comparison(UNCHECKED))
    return case


def _stated_keys(keys: ProblemKeys) -> Iterator[Location]:
    owners: dict[Location, ProblemKeys | GroupKeys] = {(): keys}
    owners |= {("groups", name): group for name, group in keys.groups.items()}
    for at, owner in owners.items():
        if owner.checker and owner.checker.ignore_prompts:
            yield (*at, "checker", "ignore_prompts")
        yield from ((*at, key) for key in ("unit_tests", "memcheck") if getattr(owner, key))
    if keys.files:
        yield ("files",)
    for name, own in keys.tests.items():
        at = ("tests", name)
        yield from (
            (*at, key)
            for key in ("args", "files", "exit", "output_files", "call")
            if key in own.model_fields_set
        )
        yield from ((*at, "output", key) for key in PATTERNS if getattr(own.output, key, None))
        if own.checker and own.checker.ignore_prompts:
            yield (*at, "checker", "ignore_prompts")


def refuse_unused_keys(directory: Directory, keys: ProblemKeys, task: Task) -> None:
    allowed = kind_of(task).test_keys
    for at in _stated_keys(keys):
        if at[-1] not in allowed:
            when = "there are several passes" if task.passes > 1 else f"the kind is {task.kind}"
            raise directory.error(at, f"'{at[-1]}' has no meaning when {when}. Remove it.")


def check_working_folders(directory: Directory, problem: Problem) -> None:
    """No name may be both a file and a folder there, or stand for the task's own input or output."""
    streams = {problem.task.input_file, problem.task.output_file}
    seen = set()
    for test in problem.tests:
        if (own := test.case.data_files) in seen:
            continue
        seen.add(own)
        names = {file.name for file in (*problem.data_files, *own)}
        folders = {str(folder) for name in names for folder in PurePosixPath(name).parents}
        at = ("tests", test.name, "files") if own else ("files",)
        if clash := names & folders:
            raise directory.error(at, f"'{min(clash)}' would be both a file and a folder. Rename one.")
        if clash := {name for name in names | folders if name in streams}:
            raise directory.error(
                at, f"'{min(clash)}' is the problem's input_file or output_file. Rename it."
            )
