"""A package of any format in a zip."""

import importlib
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from judge.base.errors import UserError
from judge.formats import FORMATS
from judge.model.problem import Problem

if TYPE_CHECKING:
    from judge.languages import Languages
    from judge.store import Store

MAX_BYTES = 8 << 30
MAX_FILES = 100_000


def detect(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def problem_id(path: Path) -> str:
    """Polygon names its downloads `name-REVISION$linux.zip`."""
    return re.sub(r"-[0-9]+\$(linux|windows)$", "", path.stem)


def load(path: Path, store: "Store", languages: "Languages") -> Problem:
    import tempfile

    from judge.base.archives import ArchiveLimits, unpack

    # Unpacked afresh each time: unlike a file in the store, a kept folder could change unnoticed.
    with tempfile.TemporaryDirectory(dir=store.folder("packages")) as scratch:
        unpacked = Path(scratch, "package", problem_id(path))
        unpacked.mkdir(parents=True)
        unpack(path, unpacked, ArchiveLimits(MAX_BYTES, MAX_FILES))
        problem = _load_folder(path, _top_folder(unpacked), store, languages)
    return replace(problem, id=problem_id(path), path=path)


def _top_folder(folder: Path) -> Path:
    """Zipping a folder puts one more level around its files."""
    entries = [entry for entry in folder.glob("*") if not entry.name.startswith((".", "__MACOSX"))]
    return _top_folder(entries[0]) if len(entries) == 1 and entries[0].is_dir() else folder


def _load_folder(path: Path, folder: Path, store: "Store", languages: "Languages") -> Problem:
    from judge.formats.foreign.package import Package

    for name in FORMATS:
        module = importlib.import_module(f"judge.formats.{name}")
        if not module.detect(folder):
            continue
        if name != "native":
            return cast(Problem, module.read(Package(folder, store, languages, path)))
        try:
            return cast(Problem, module.load(folder, store, languages))
        except UserError as error:
            raise UserError(str(error).replace(str(folder), str(path))) from None
    raise UserError(
        f"{path}: holds no problem.yaml, problem.xml, init.yml or task.yaml at its top. "
        "Zip one problem's folder, or move this file out of the problems folder."
    )
