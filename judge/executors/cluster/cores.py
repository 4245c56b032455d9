"""One run to a physical core, however many threads and worker processes a machine has."""

import fcntl
import time
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

_POLL_S = 0.02


class CoreLocks:
    """One locked file for each busy core. It binds all who share the folder, and ends with its holder."""

    def __init__(self, folder: Path, cores: Sequence[str]) -> None:
        self._paths = [folder / f"core-{core}" for core in cores]
        self._queue = folder / f"queue-{cores[0]}"

    def _try(self) -> BinaryIO | None:
        for path in self._paths:
            lock = open(path, "ab")  # noqa: SIM115 (the caller closes it)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                lock.close()
            else:
                return lock
        return None

    def take(self) -> BinaryIO:
        """Waits for a free core. Closing the file frees it again."""
        # Only the head of the queue polls, so a thread that frees a core cannot take it straight back.
        with open(self._queue, "ab") as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            while not (lock := self._try()):
                time.sleep(_POLL_S)
        return lock
