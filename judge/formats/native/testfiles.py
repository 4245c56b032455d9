"""The files under tests/. One that is neither a test nor known clutter gives an error or a note."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.clutter import is_clutter
from judge.base.errors import UserError
from judge.base.text import natural_key
from judge.formats.native import generated
from judge.formats.native.directory import Directory, entries, find, name_as_text
from judge.model.job import UnitTest
from judge.model.problem import Recipe

MAX_TESTS = 10_000

_ROLES = {".in": "input", ".ans": "answer", ".out": "answer"}
_ANNOTATIONS = {".md", ".desc", ".hint", ".png", ".jpg", ".svg"}
_BACKUPS = ("~", "#", ".bak", ".orig", ".swp")


@dataclass(frozen=True, slots=True)
class TestOnDisk:
    """One test, before its settings are applied. An empty digest means that the file is still to be made."""

    origin: str
    input: str = ""
    answer: str = ""
    recipe: Recipe | None = None
    unit_test: UnitTest | None = None
    source: str = ""  # of a unit test


TestsByGroup = dict[str, dict[str, TestOnDisk]]


def tests_folder(root: Path) -> Path:
    return find(root, "tests") or root / "tests"


def _is_annotation(path: Path) -> bool:
    return path.suffix.lower() in _ANNOTATIONS or path.stem.lower() == "readme"


def _read_folder(directory: Directory, paths: list[Path], written: Collection[str]) -> dict[str, TestOnDisk]:
    """`written` names the tests that problem.yaml defines, which need no input file."""
    files: dict[str, dict[str, Path]] = {}
    for path in paths:
        role = _ROLES.get(path.suffix.lower())
        if path.name.endswith(_BACKUPS) or (role and path.name[0] == "." and path.name[1] != "_"):
            directory.note_file(
                path,
                "is a hidden or backup file, so it is not used as a test",
                "are hidden or backup files, so they are not used as tests",
            )
        elif is_clutter(path.name) or (not role and (_is_annotation(path) or path in directory.named)):
            continue
        elif path.is_dir():
            raise UserError(f"{path}: a group cannot hold folders. Move its tests up, or make it a group.")
        elif role is None:
            directory.inside(path)
            raise UserError(
                f"{path}: is not named like a test. Name tests NAME.in and NAME.ans (`judge add-test PROBLEM "
                "FOLDER` imports other namings), or move the file out of tests/."
            )
        else:
            other = files.setdefault(path.stem.casefold(), {}).setdefault(role, path)
            if other != path and directory.put_text(other) != directory.put_text(path):
                raise UserError(f"{other} and {path} are both the {role} of one test, and differ. Keep one.")
    found = {}
    for pair in files.values():
        source = pair.get("input") or pair["answer"]
        name = name_as_text(source.stem)
        if "input" not in pair and name not in written:
            if source in directory.named:
                continue
            raise UserError(f"{source}: an answer without its input. Add {source.stem}.in, or delete it.")
        input, answer = (
            directory.put_text(pair[role]) if role in pair else "" for role in ("input", "answer")
        )
        found[name] = TestOnDisk(str(source), input, answer)
    return found


def scan(directory: Directory, declared: list[str], written: Collection[str] = ()) -> TestsByGroup:
    """Tests by group and by name, in natural order. Those straight in tests/ are in group ''."""
    folder = tests_folder(directory.root)
    if not folder.is_dir():
        return {}
    spelling = {name.casefold(): name for name in ("sample", *declared)}
    listing = find(directory.inside(folder), generated.FILE_NAME)
    paths: dict[str, list[Path]] = {}
    for path in entries(folder):
        if path.is_dir() and not is_clutter(path.name):
            name = name_as_text(path.name)
            group = spelling.get(name.casefold(), name)
            paths.setdefault(group, []).extend(entries(directory.inside(path)))
        elif path != listing:
            paths.setdefault("", []).append(path)
    listed = generated.parse(directory.read(listing, 4 << 20), listing) if listing else ()
    lines = list(itertools.islice(listed, MAX_TESTS + 1))
    inputs = sum(path.suffix.lower() == ".in" for group in paths.values() for path in group)
    if inputs + len(lines) > MAX_TESTS:
        raise UserError(f"{folder}: holds over {MAX_TESTS:,} tests, the limit for one problem.")
    stems: dict[str, set[str]] = {}
    for group, _, name in (each.rpartition("/") for each in written):
        stems.setdefault(group, set()).add(name)
    groups = {group: _read_folder(directory, files, stems.get(group, ())) for group, files in paths.items()}
    taken = {
        (group, name.casefold()): test for group, tests in groups.items() for name, test in tests.items()
    }
    for line in lines:
        group, _, name = line.name.rpartition("/")
        group = spelling.get(group.casefold(), group)
        test = TestOnDisk(
            f"{listing}:{line.number}", recipe=replace(line.recipe, binary=directory.keeps_bytes)
        )
        if (other := taken.setdefault((group, name.casefold()), test)) is not test:
            raise UserError(f"{test.origin}: '{line.name}' is already defined by {other.origin}. Rename one.")
        groups.setdefault(group, {})[name] = test
    return {
        group: {name: tests[name] for name in sorted(tests, key=natural_key)}
        for group, tests in groups.items()
        if tests
    }
