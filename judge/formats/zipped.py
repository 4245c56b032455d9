"""A package of any format in a zip."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.base.archives import ArchiveLimits, unpack
from judge.base.clutter import is_clutter
from judge.store import Store

LIMITS = ArchiveLimits(8 << 30, 100_000)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".kpp") and path.is_file()


def problem_id(path: Path) -> str:
    """Polygon names its downloads `name-REVISION$linux.zip`."""
    return re.sub(r"-[0-9]+\$(linux|windows)$", "", path.stem)


@contextmanager
def unpacked(path: Path, store: Store) -> Iterator[Path]:
    """Unpacked afresh each time: unlike a file in the store, a kept folder could change unnoticed."""
    with tempfile.TemporaryDirectory(dir=store.folder("packages")) as scratch:
        folder = Path(scratch, "package", problem_id(path))
        folder.mkdir(parents=True)
        unpack(path, folder, LIMITS)
        yield _top_folder(folder)


def _top_folder(folder: Path) -> Path:
    """Zipping a folder puts one more level around its files."""
    entries = [entry for entry in folder.glob("*") if not is_clutter(entry.name)]
    return _top_folder(entries[0]) if len(entries) == 1 and entries[0].is_dir() else folder
