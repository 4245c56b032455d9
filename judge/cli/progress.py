"""Shows a slow step: on a terminal as one line that changes, in a pipe as lines on standard error."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from judge.base import progress
from judge.base.text import one_line

_TICK_S = 0.2
_FIRST_LINE_S, _NEXT_LINE_S = 2, 10


def is_live() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _write(stream: TextIO, text: str) -> None:
    """Past the stream's buffer: a write that failed would stay there, and change the exit status."""
    with suppress(OSError):
        os.write(stream.fileno(), text.encode(stream.encoding, "replace"))


class _Display:
    def __init__(self) -> None:
        self._is_live = is_live()
        self._lock = threading.Lock()
        self._is_drawn = False
        self._due: dict[progress.Step, float] = {}

    def tick(self) -> None:
        with self._lock:
            now, least_s = time.monotonic(), _TICK_S if self._is_live else _FIRST_LINE_S
            for step in [each for each in progress.steps[:] if now - each.started > least_s][-1:]:
                counted = f" {step.done:,}/{total:,}," if (total := step.total) > 1 else ""
                line = one_line(f"… {step.name}:{counted} {now - step.started:.0f} s")
                if self._is_live:
                    self._is_drawn = True
                    _write(sys.stdout, f"\x1b[K{line[: shutil.get_terminal_size().columns - 1]}\r")
                elif now > self._due.get(step, 0):
                    self._due[step] = now + _NEXT_LINE_S
                    _write(sys.stderr, f"{line}\n")

    def erase(self) -> None:
        with self._lock:
            if self._is_drawn:
                self._is_drawn = False
                _write(sys.stdout, "\x1b[K")


@contextmanager
def showing_progress() -> Iterator[None]:
    display, has_ended = _Display(), threading.Event()

    def watch() -> None:
        while not has_ended.wait(_TICK_S):
            display.tick()

    progress.on_end.append(display.erase)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
        progress.on_end.remove(display.erase)
