"""One run to a physical core, however many threads and worker processes a machine has."""

import contextlib
import fcntl
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

_POLL_S = 0.02
_vacated = threading.Condition()  # spares the threads of one process the wait for the next poll


class CoreLocks:
    """A seat is a lock on a file: it binds all who share the folder, and dies with its holder."""

    def __init__(self, folder: Path, cores: Sequence[str]) -> None:
        self._paths = [folder / f"core-{core}" for core in cores]
        self._queue = folder / f"queue-{cores[0]}"

    def _try(self) -> BinaryIO | None:
        for path in self._paths:
            seat = open(path, "ab")  # noqa: SIM115 (closing it gives the seat up)
            try:
                fcntl.flock(seat, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                seat.close()
            else:
                return seat
        return None

    @contextlib.contextmanager
    def take(self) -> Iterator[None]:
        # Only the head of the queue polls, so a thread that has just left cannot sit down again first.
        with open(self._queue, "ab") as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            with _vacated:
                while not (seat := self._try()):
                    _vacated.wait(_POLL_S)
        try:
            yield
        finally:
            seat.close()
            with _vacated:
                _vacated.notify_all()
