"""Any problem package -> Problem.

A format is a module here with `detect(path) -> bool` and `load(path, store, languages) -> Problem`.
Each is imported only when the ones before it have declined a folder.
"""

import importlib
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from judge.base.errors import UserError, suggestion
from judge.base.text import natural_key
from judge.model.problem import Problem

if TYPE_CHECKING:
    from judge.languages import Languages
    from judge.store import Store

FORMATS = ("native", "kattis", "polygon", "dmoj", "cms")


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")


def _format_of(folder: Path) -> ModuleType | None:
    for name in FORMATS:
        if (module := _module(name)).detect(folder):
            return module
    # Half a problem is still listed, so that loading it can say what is missing.
    native = _module("native")
    return native if native.is_unfinished(folder) else None


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def _id_of(path: Path) -> str:
    if _is_zip(path):
        return str(_module("zipped").problem_id(path))
    return path.name if path.name not in ("", "..") else path.resolve().name


def find_problems(directory: Path) -> dict[str, Path]:
    """The packages in a folder, by id. A folder that is itself a problem gives that one."""
    if not directory.is_dir():
        raise UserError(
            f"{directory}: no such folder. Name the folder that holds your problems with --problems DIR, "
            "or start one with `judge new ID`."
        )
    found: dict[str, Path] = {}
    for path in sorted(directory.iterdir(), key=lambda path: natural_key(path.name)):
        if path.name.startswith((".", "__")) or not (_is_zip(path) or (path.is_dir() and _format_of(path))):
            continue
        if (other := found.setdefault(_id_of(path).casefold(), path)) != path:
            raise UserError(f"{other} and {path} would both be problem '{_id_of(path)}'. Rename or move one.")
    if _module("native").detect(directory) or (not found and _format_of(directory)):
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
    if path.is_file() and path.name.lower() in ("problem.yaml", "problem.xml", "init.yml", "task.yaml"):
        return path.parent
    if not is_bare and not path.exists():
        raise UserError(f"{name}: no such folder. Give a problem's id, or the path of its folder.")
    if not is_bare or _is_zip(path) or (path.is_dir() and _format_of(path)):
        return path
    known = find_problems(directory)
    for problem_id, found in known.items():
        if problem_id.casefold() == name.casefold():
            return found
    raise UserError(f"there is no problem '{name}' in {directory}. {suggestion(name, known)}")


def load_problem(path: Path, store: "Store", languages: "Languages") -> Problem:
    module = _format_of(path) if path.is_dir() else _module("zipped") if _is_zip(path) else None
    if module is None:
        raise UserError(
            f"{path}: not a problem. A problem is a folder with problem.yaml and tests/ (`judge new ID` "
            "makes one), or a Kattis, Polygon, DMOJ or CMS package."
        )
    problem: Problem = module.load(path, store, languages)
    return problem
