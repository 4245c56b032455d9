"""The setter's programs: checkers, validators, generators, graders and solutions."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from judge.base.clutter import is_clutter
from judge.base.errors import UserError, suggestion
from judge.base.yamlnode import Location
from judge.checkers import COMPARISONS, OWN_COMPARISONS
from judge.formats.includes import with_includes
from judge.formats.native.directory import Directory, entries, find
from judge.formats.native.schema import (
    TOLERANT_COMPARISONS,
    CheckerKeys,
    GraderKeys,
    ProblemKeys,
    ProgramKeys,
    SolutionKeys,
    SourceKeys,
    ToolKeys,
)
from judge.languages.sources import is_source
from judge.model.job import TOOL_LIMITS, Checker, Comparison, File, Program, Tool, Verdict
from judge.model.problem import Solution

MAX_PROGRAM_FILE_BYTES = 16 << 20

_COMPARISON_KEYS = CheckerKeys.model_fields.keys() - ToolKeys.model_fields.keys()


def check_language(directory: Directory, language: str, at: Location) -> None:
    if directory.languages.get(language) is None:
        known = [each.id for each in directory.languages]
        raise directory.error(at, f"there is no language '{language}'. {suggestion(language, known)}")


def _program_at(directory: Directory, path: Path, keys: SourceKeys, at: Location) -> Program:
    if keys.language:
        check_language(directory, keys.language, (*at, "language"))

    def read(name: str) -> bytes | None:
        file = directory.root / name
        return directory.read(file, MAX_PROGRAM_FILE_BYTES) if os.path.isfile(file) else None

    home, found = (path, directory.files_under(path)) if path.is_dir() else (path.parent, {path.name: path})
    own = {name: directory.read(file, MAX_PROGRAM_FILE_BYTES) for name, file in found.items()}
    files, prefix = with_includes(own, home.relative_to(directory.root).as_posix(), read)
    try:
        entry = keys.entry if path.is_dir() else None
        # The program's own files say where it starts, not those that it brings in.
        built = directory.languages.program(own, directory.store, language=keys.language, entry=entry)
        if len(files) == len(own):
            return built
        return directory.languages.program(
            files, directory.store, language=built.language, entry=prefix + built.entry
        )
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def program(directory: Directory, keys: ProgramKeys, at: Location) -> Program:
    others = OWN_COMPARISONS if isinstance(keys, CheckerKeys) else ()
    return _program_at(directory, directory.locate(keys.file, at, others=others), keys, at)


def find_by_name(directory: Directory, stem: str, folder: Path | None = None) -> str | None:
    """The program that is used because of its name: `checker.py`, `Generator.cpp`, `validator/`."""
    found = [
        path
        for path in entries(folder or directory.root)
        if path.name.lower().split(".")[0] == stem and (path.is_dir() or _is_source(directory, path))
    ]
    for path in found:
        if path.name.count(".") > 1 and path.suffix.lower() == ".txt":
            raise UserError(
                f"{path}: has an extra .txt at the end of its name. Rename it to {path.stem}, or delete it."
            )
    found = [path for path in found if path.stem.lower() == stem]
    if len(found) > 1:
        raise UserError(
            f"{found[0]} and {found[1]} could both be the {stem}. "
            f"Add '{stem}: FILE' to problem.yaml, or keep one."
        )
    return found[0].relative_to(directory.root).as_posix() if found else None


def _is_source(directory: Directory, path: Path) -> bool:
    return directory.languages.detect(re.sub(r"(?i)\.txt$", "", path.name)) is not None


def tool(directory: Directory, keys: ToolKeys, at: Location, role: str) -> Tool:
    built = program(directory, keys, at)
    if keys.protocol is None and role != "validator" and not built.entry.lower().endswith(".py"):
        raise directory.error(
            at,
            f"say which judge's protocol the {role} {keys.file} follows: '{role}: "
            f"{{file: {keys.file}, protocol: testlib}}' (or judge, kattis, cms, dmoj). Only a Python {role} "
            "can leave out 'protocol'.",
        )
    protocol = keys.protocol or "judge"
    is_function = role != "validator" and protocol == "judge" and directory.languages[built.language].kit
    if is_function and keys.scale != "fraction":
        raise directory.error(
            (*at, "scale"),
            f"a Python {role} returns a fraction from 0 to 1, whatever the scale. "
            f"Remove 'scale', and divide in {keys.file}.",
        )
    limits = replace(TOOL_LIMITS, time_s=keys.time_limit, memory_bytes=keys.memory_limit)
    return Tool(built, protocol, keys.args, keys.scale, limits)


def checker(directory: Directory, keys: CheckerKeys, at: Location) -> Checker:
    error = directory.error
    given = keys.model_fields_set
    if misplaced := sorted(given & _COMPARISON_KEYS if keys.file else given - _COMPARISON_KEYS):
        owner = "a built-in comparison ('type')" if keys.file else "a checker program ('file')"
        raise error(
            (*at, misplaced[0]), f"'{misplaced[0]}' belongs to {owner}. Give either a type or a file."
        )
    if keys.file:
        return tool(directory, keys, at, "checker")
    absolute = keys.tolerance if keys.absolute_tolerance is None else keys.absolute_tolerance
    relative = keys.tolerance if keys.relative_tolerance is None else keys.relative_tolerance
    is_tolerant = absolute is not None or relative is not None
    kind = (keys.type or ("float" if is_tolerant else "tokens")).lower()
    if kind not in COMPARISONS:
        raise error((*at, "type"), f"there is no comparison '{kind}'. {suggestion(kind, OWN_COMPARISONS)}")
    if is_tolerant and kind not in TOLERANT_COMPARISONS:
        raise error(at, f"'{kind}' takes no tolerance. Use 'type: float', or drop the tolerance.")
    if keys.ignore_case and kind.startswith("dmoj-") and kind != "dmoj-easy":
        raise error((*at, "ignore_case"), f"'{kind}' cannot ignore case. Remove 'ignore_case'.")
    return Comparison(kind, absolute, relative, keys.ignore_case, keys.ignore_prompts)


def grader(directory: Directory, language: str, keys: GraderKeys) -> Program:
    at = ("graders", language)
    check_language(directory, language, at)
    paths = [directory.locate(name, at) for name in keys.files]
    listed = {path: directory.files_under(path) if path.is_dir() else {path.name: path} for path in paths}
    # Data is there twice if its path and its listed name differ: programs may use either.
    by_path = _data_by_path(directory, language, listed)
    folders = {str(folder) for name in by_path for folder in PurePosixPath(name).parents}
    found = {name: file for files in listed.values() for name, file in files.items() if name not in folders}
    found |= by_path
    if keys.entry and keys.entry not in found:
        message = f"the grader has no file '{keys.entry}'. {suggestion(keys.entry, found)}"
        raise directory.error((*at, "entry"), message)
    return Program(language, _stored(directory, found), keys.entry)


def _data_by_path(
    directory: Directory, language: str, listed: dict[Path, dict[str, Path]]
) -> dict[str, Path]:
    """A grader's other files, by their paths from its code's folder or else from the problem's top."""
    is_code = partial(is_source, directory.languages[language])
    homes = {
        path if path.is_dir() else path.parent
        for path, files in listed.items()
        if any(map(is_code, files)) or (path.is_dir() and len(listed) == 1)
    }

    def name_of(file: Path) -> str:
        home = next((each for each in file.parents if each in homes), directory.root)
        return file.relative_to(home).as_posix()

    return {
        name_of(file): file for files in listed.values() for file in files.values() if not is_code(file.name)
    }


def _stored(directory: Directory, found: dict[str, Path]) -> tuple[File, ...]:
    return tuple(File(name, directory.put_text(path)) for name, path in sorted(found.items()))


def solutions(directory: Directory, keys: ProblemKeys) -> tuple[Program | None, tuple[Solution, ...]]:
    """The reference, and every solution with the reference first."""
    folder = find(directory.root, "solutions") or directory.root / "solutions"
    declared = {
        directory.locate(name, ("solutions", name), folder): (expected, ("solutions", name))
        for name, expected in keys.solutions.items()
    }
    chosen = keys.reference
    if chosen is None and folder.is_dir() and (name := find_by_name(directory, "reference", folder)):
        chosen = ProgramKeys(file=name)
    reference_path = chosen and directory.locate(chosen.file, ("reference",))
    paths = dict.fromkeys([reference_path] if reference_path else []) | dict.fromkeys(declared)
    if folder.is_dir():
        for path in directory.files_under(folder).values():
            is_part = any(parent in paths for parent in path.parents)
            if not is_part and not is_clutter(path.name) and directory.languages.detect(path.name):
                paths.setdefault(path)
    loaded = []
    for path in paths:
        expected, at = declared.get(path, (SolutionKeys(), ()))
        source: SourceKeys = expected
        verdicts = expected.verdict
        if path == reference_path:
            source = chosen if keys.reference and chosen else expected
            verdicts = verdicts or (() if expected.score or expected.groups else (Verdict.AC,))
        built = _outputs(directory, path) if keys.takes_outputs else None
        built = built or _program_at(directory, path, source, at)
        name = path.relative_to(directory.root).as_posix()
        known = {"sample", *keys.groups}
        if group := next((group for group in expected.groups if group not in known), None):
            raise directory.error(
                (*at, "groups", group), f"'{group}' is not a group. {suggestion(group, known)}"
            )
        demands = expected.score, tuple(expected.groups.items()), expected.permitted, expected.required
        loaded.append(Solution(name, built, verdicts, *demands))
    return loaded[0].program if reference_path else None, tuple(loaded)


def _outputs(directory: Directory, path: Path) -> Program | None:
    """A solution to an output-only task may be the outputs themselves."""
    found = directory.files_under(path) if path.is_dir() else {path.name: path}
    if any(directory.languages.detect(name) for name in found):
        return None
    return Program("", _stored(directory, found), "")
