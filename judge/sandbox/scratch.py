"""Scratch folders on disk, for the modes that cannot mount one."""

import contextlib
import fcntl
import os
import time
from pathlib import Path

_YOUNG_S = 60


def _remove(root: Path) -> None:
    """Unlike shutil.rmtree, this works at any depth and mode: nested folders are first moved to the top."""
    pending = [root]
    while pending:
        with os.scandir(pending.pop()) as scan:
            entries = list(scan)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                pending.append(root / os.urandom(12).hex())
                os.rename(entry.path, pending[-1])
            else:
                os.unlink(entry.path)
    for folder in root.iterdir():
        folder.rmdir()
    root.rmdir()


class ScratchFolder:
    """It is locked while in use, so a later judge can tell one that a killed judge left behind."""

    def __init__(self, parent: Path) -> None:
        self._home = parent / os.urandom(8).hex()
        self.path = self._home / "box"
        self.path.mkdir(parents=True)
        self._lock = os.open(self._home, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def renew(self) -> None:
        _remove(self.path)
        self.path.mkdir()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            _remove(self._home)
        os.close(self._lock)


def remove_abandoned(parent: Path) -> None:
    for home in parent.iterdir():
        with contextlib.suppress(OSError):
            lock = os.open(home, os.O_RDONLY)
            try:
                # A new folder may be just about to be locked.
                if time.time() - os.fstat(lock).st_mtime > _YOUNG_S:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(home)
            finally:
                os.close(lock)
