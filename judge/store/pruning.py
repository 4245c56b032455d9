"""Drop from the cache whatever has not been used for 14 days. An entry's date is that of its last use."""

import contextlib
import os
import shutil
import time
from pathlib import Path

_HOUR_S = 3600
_KEPT_UNUSED_S = 14 * 24 * _HOUR_S
# Not `time-limits`: a limit that is measured again could move grades.
_FOLDERS = ("builds", "files", "journals", "packages")
# A line for each export and each machine. Neither can be worked out again.
_RECORDS = ("exports", "machines")


def mark_used(path: str | Path) -> None:
    with contextlib.suppress(OSError):
        if time.time() - os.stat(path).st_mtime > _HOUR_S:
            os.utime(path)


def prune(root: Path) -> None:
    """Looks through the cache at most once an hour."""
    marker, now = root / "pruned", time.time()
    with contextlib.suppress(OSError):
        if marker.exists() and 0 <= now - marker.stat().st_mtime < _HOUR_S:
            return
        marker.touch()
        for folder in filter(Path.is_dir, (root / name for name in _FOLDERS)):
            for entry in list(os.scandir(folder)):
                with contextlib.suppress(OSError):
                    if entry.name not in _RECORDS and now - entry.stat().st_mtime > _KEPT_UNUSED_S:
                        (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
