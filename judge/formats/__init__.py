"""Any problem package -> Problem.

Each format is a folder here with a `loader.py`, and another judge's is also a row in `detect.py`.
"""

import importlib
from dataclasses import replace
from pathlib import Path

from judge.base.errors import UserError, suggestion
from judge.base.progress import step
from judge.base.text import natural_key
from judge.formats import zipped
from judge.formats.detect import FOREIGN_FORMATS, format_of, is_native
from judge.formats.links import Boundary
from judge.formats.native.directory import folder_name
from judge.formats.native.loader import load_directory
from judge.languages import Languages
from judge.model.problem import Problem
from judge.store import Store


def _id_of(path: Path) -> str:
    return zipped.problem_id(path) if zipped.is_zip(path) else folder_name(path)


def _is_package(path: Path) -> bool:
    return zipped.is_zip(path) or (path.is_dir() and format_of(path) is not None)


def find_problems(directory: Path) -> dict[str, Path]:
    """The packages in a folder, by id. A folder that is itself a problem gives that one."""
    if not directory.is_dir():
        raise UserError(
            f"{directory}: no such folder. Name the folder that holds your problems with --problems DIR, "
            "or start one with `judge new ID`."
        )
    found: dict[str, Path] = {}
    for path in sorted(directory.iterdir(), key=lambda path: natural_key(path.name)):
        if path.name.startswith((".", "__")) or not _is_package(path):
            continue
        if (other := found.setdefault(_id_of(path).casefold(), path)) != path:
            raise UserError(f"{other} and {path} would both be problem '{_id_of(path)}'. Rename or move one.")
    if is_native(directory) or (not found and format_of(directory)):
        return {_id_of(directory): directory}
    if not found:
        raise UserError(
            f"{directory}: holds no problem. Start one with `judge new ID`, or use --problems DIR."
        )
    return {_id_of(path): path for path in found.values()}


def resolve(name: str, directory: Path) -> Path:
    """The package that PROBLEM means: an id in `directory`, else a path."""
    path = Path(name)
    is_bare = path.name == name and name not in ("", "..")
    if is_bare and (directory / name).is_dir():
        return directory / name
    if path.is_file() and path.name.lower() in FOREIGN_FORMATS.values():
        return path.parent
    if not is_bare and not path.exists():
        raise UserError(f"{name}: no such folder. Give a problem's id, or the path of its folder.")
    if not is_bare or _is_package(path):
        return path
    known = find_problems(directory)
    for problem_id, found in known.items():
        if problem_id.casefold() == name.casefold():
            return found
    raise UserError(f"there is no problem '{name}' in {directory}. {suggestion(name, known)}")


@step("Reading the problem")
def load_problem(
    path: Path, store: Store, languages: Languages, problems_folder: Path | None = None
) -> Problem:
    """The package's links may lead anywhere in `problems_folder`."""
    if zipped.is_zip(path):
        with zipped.unpacked(path, store) as folder:
            return replace(_load_unpacked(folder, path, store, languages), id=_id_of(path), path=path)
    if not path.is_dir() or not (format := format_of(path)):
        raise UserError(
            f"{path}: not a problem. A problem is a folder with problem.yaml and tests/ (`judge new ID` "
            "makes one), or a Kattis, Polygon, DMOJ or CMS package."
        )
    if format == "native":
        return load_directory(path, store, languages, problems_folder)
    return _load_foreign(format, path, path, store, languages, problems_folder)


def _load_unpacked(folder: Path, archive: Path, store: Store, languages: Languages) -> Problem:
    if not (format := format_of(folder, allow_unfinished=False)):
        raise UserError(
            f"{archive}: holds no problem.yaml, problem.xml, init.yml or task.yaml at its top. "
            "Zip one problem's folder, or move this file out of the problems folder."
        )
    if format != "native":
        return _load_foreign(format, folder, archive, store, languages)
    try:
        return load_directory(folder, store, languages)
    except UserError as error:
        raise UserError(str(error).replace(str(folder), str(archive))) from None


def _load_foreign(
    format: str,
    folder: Path,
    origin: Path,
    store: Store,
    languages: Languages,
    problems_folder: Path | None = None,
) -> Problem:
    # Imported on use: most gradings need none of these loaders, which would slow every start.
    from judge.formats.foreign.package import Package

    package = Package(folder, store, languages, origin, Boundary(folder, problems_folder))
    return package.finish(importlib.import_module(f"{__name__}.{format}.loader").load(package))
