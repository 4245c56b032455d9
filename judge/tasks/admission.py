"""Decide when work may start: only what memory can hold, and nothing beside a run that must be alone."""

import fcntl
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

_REFRESH_S = 1.0
_PATIENCE_S = 120


def free_memory() -> int:
    """What the machine can still give, or less if a container's limit is nearer."""
    import psutil

    free = int(psutil.virtual_memory().available)
    for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        try:
            free = min(free, int(Path(limit).read_text()) - psutil.Process().memory_info().rss)
        except (OSError, ValueError):
            continue
    return free


class MemoryBudget:
    """Shared by a process's workers. One piece of work may always start, however large."""

    def __init__(self, measure: Callable[[], int] = free_memory) -> None:
        self._measure = measure
        self._changed = threading.Condition()
        self._reserved = 0
        self._free = 0
        self._measured_at = -_REFRESH_S

    def _fits(self, size: int) -> bool:
        if not self._reserved:
            return True
        if time.monotonic() - self._measured_at > _REFRESH_S:
            self._free, self._measured_at = self._measure(), time.monotonic()
        return self._reserved + size <= self._free

    def reserve(self, size: int) -> None:
        with self._changed:
            while not self._fits(size):
                self._changed.wait(_REFRESH_S)
            self._reserved += size

    def release(self, size: int) -> None:
        with self._changed:
            self._reserved -= size
            self._changed.notify_all()


def _lock(descriptor: int, kind: int) -> None:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        message = (
            "judge: waiting for another judge command on this machine. "
            "If you paused one with Ctrl-Z, resume it or end it.\n"
        )
        reminder = threading.Timer(_PATIENCE_S, sys.stderr.write, [message])
        reminder.daemon = True
        reminder.start()
        try:
            fcntl.flock(descriptor, kind)
        finally:
            reminder.cancel()


class Admission:
    """Entered around each build and run. Its locks are files, so they hold for all who share the cache."""

    def __init__(self, locks: Path, budget: MemoryBudget) -> None:
        self._budget = budget
        self._queue = os.open(locks / "turnstile", os.O_RDWR | os.O_CREAT, 0o600)
        self._running = os.open(locks / "room", os.O_RDWR | os.O_CREAT, 0o600)
        self._depth = 0
        self._size = 0
        self.alone = False  # of the present entry

    @property
    def entered(self) -> bool:
        return self._depth > 0

    def enter(self, memory_bytes: int, *, alone: bool = False) -> "Admission":
        """Use in a `with`. Inside another entry it changes nothing."""
        if not self._depth:
            self._budget.reserve(memory_bytes)
            self._size, self.alone = memory_bytes, alone
            # A run that waits to be alone holds the queue's lock, so that no new work starts before it.
            _lock(self._queue, fcntl.LOCK_EX)
            _lock(self._running, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            fcntl.flock(self._queue, fcntl.LOCK_UN)
        self._depth += 1
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            fcntl.flock(self._running, fcntl.LOCK_UN)
            self._budget.release(self._size)

    def close(self) -> None:
        os.close(self._queue)
        os.close(self._running)
