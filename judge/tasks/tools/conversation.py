"""The pipes between a program and its interactor, and the order in which the two end.

The judge holds both ends of each pipe. Neither side sees the end of its input until the other's
exit has been noted, so who ended first is never a race; and neither ever meets a broken pipe.
The exception is an interactor that closes its output and lives on, which a relay can see.
"""

import fcntl
import os
import select
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from judge.base.text import excerpt
from judge.sandbox import pipe

_PIPE_BYTES = 1 << 20
_READ_BYTES = 1 << 16
_TICK_MS = 20
_EXIT_NOTED_S = 0.4  # an output closed for longer than this was not closed by an exit
# A conversation up to this size can pass through the judge without costing the program wall time.
_SHORT_READS, _SHORT_BYTES = 1000, 1 << 16
_LINES_AT_EACH_END, _LINE_CHARACTERS = 30, 120


class Pipe:
    """With a path it is a FIFO, for a program that opens its pipes by name."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        if path:
            os.mkfifo(path)
            path.chmod(0o666)
            self.reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            self.writer = os.open(path, os.O_WRONLY)
            os.set_blocking(self.reader, True)
        else:
            self.reader, self.writer = pipe()
        with suppress(AttributeError, OSError):
            fcntl.fcntl(self.writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def end(self) -> None:
        if self.writer >= 0:
            os.close(self.writer)
            self.writer = -1

    def wake(self) -> None:
        """Opening a FIFO waits for a writer, so one that has ended must show itself again."""
        if self.path and self.writer < 0:
            with suppress(OSError):
                os.close(os.open(self.path, os.O_WRONLY | os.O_NONBLOCK | os.O_NOFOLLOW))

    def close(self) -> None:
        self.end()
        os.close(self.reader)


class Transcript:
    """The first and the last lines that passed."""

    def __init__(self) -> None:
        self._lines: list[tuple[str, bytes]] = []
        self._open = ""  # the mark of the last line, while it is unfinished
        self._left_out = 0

    def add(self, mark: str, data: bytes) -> None:
        lines = data.removesuffix(b"\n").split(b"\n")
        if self._open == mark:
            lines[0] = self._lines.pop()[1] + lines[0]
        self._open = "" if data.endswith(b"\n") else mark
        self._lines += [(mark, line[: 4 * _LINE_CHARACTERS + 4]) for line in lines]
        if (extra := len(self._lines) - 2 * _LINES_AT_EACH_END) > 0:
            del self._lines[_LINES_AT_EACH_END : _LINES_AT_EACH_END + extra]
            self._left_out += extra

    def text(self, whole: bool) -> str:
        lines = [f"{mark} {excerpt(line.rstrip(), _LINE_CHARACTERS)}" for mark, line in self._lines]
        if not whole:
            lines[_LINES_AT_EACH_END:] = ["… the rest was too long to record"]
        elif self._left_out:
            lines.insert(_LINES_AT_EACH_END, f"… {self._left_out:,} lines left out")
        return "".join(f"{line}\n" for line in lines)


class Link:
    """One direction. With one pipe the sides talk directly; with two, the judge passes the bytes on."""

    def __init__(self, mark: str, source: Pipe, sink: Pipe) -> None:
        self.mark, self.source, self.sink = mark, source, sink
        self.relayed = source is not sink
        self.reads = self.size = 0
        self._pending = b""
        self._unheard = self._dry = False
        self._writer_running = True
        self._dry_since = 0.0
        if self.relayed:
            os.set_blocking(sink.writer, False)

    def writer_ended(self) -> None:
        self._writer_running = False
        self.source.end()

    def pass_on_end(self) -> None:
        if self._dry and (not self._writer_running or time.monotonic() > self._dry_since + _EXIT_NOTED_S):
            self.sink.end()

    def reader_ended(self) -> None:
        self._unheard, self._pending = True, b""

    def flows_backwards(self) -> bool:
        """Whether the side that should read this FIFO has written into it instead."""
        if self.size or not self.sink.path or not self.relayed:
            return False
        poll = select.poll()
        poll.register(self.sink.reader, select.POLLIN)
        return any(events & select.POLLIN for _, events in poll.poll(0))

    def awaited(self) -> tuple[int, int] | None:
        if self._pending:
            return self.sink.writer, select.POLLOUT
        if (self.relayed or self._unheard) and not self._dry:
            return self.source.reader, select.POLLIN
        return None

    def advance(self, transcript: Transcript) -> None:
        if not self._pending:
            data = os.read(self.source.reader, _READ_BYTES)
            if not data:
                self._dry, self._dry_since = True, time.monotonic()
                return
            self.reads, self.size = self.reads + 1, self.size + len(data)
            if self.relayed:
                transcript.add(self.mark, data)
            self._pending = b"" if self._unheard else data
        with suppress(BlockingIOError):
            self._pending = self._pending and self._pending[os.write(self.sink.writer, self._pending) :]


@dataclass(frozen=True, slots=True)
class Side:
    """A running program or interactor."""

    ended: int  # a descriptor that turns readable
    stop: Callable[[], None]
    collect: Callable[[], bool]  # called once it has ended; True if the other side no longer matters


Ending = Literal[
    "", "interactor settled it", "interactor hung", "program flooded", "too long to relay", "backwards"
]


def converse(
    program: Side,
    interactor: Side,
    to_program: Link,
    from_program: Link,
    transcript: Transcript,
    *,
    output_bytes: int,
    patience_s: float,
    short_only: bool,
    may_be_backwards: bool,
) -> Ending:
    """Waits for both sides, and says why it stopped the program if it did.

    The interactor has `patience_s` to finish after the program.
    """
    # The interactor comes first: if both have ended, the program's end cannot have caused its verdict.
    running = {interactor: (to_program, from_program), program: (from_program, to_program)}
    links = (to_program, from_program)
    ending: Ending = ""
    deadline = float("inf")
    while running or (from_program.relayed and from_program.awaited()):
        poll = select.poll()
        awaited = {link: wish for link in links if (wish := link.awaited())}
        for descriptor, events in [*awaited.values(), *((side.ended, select.POLLIN) for side in running)]:
            poll.register(descriptor, events)
        ready = {descriptor for descriptor, _ in poll.poll(_TICK_MS)}
        if not ready and not running:
            break
        for link, (descriptor, _) in awaited.items():
            if descriptor in ready:
                link.advance(transcript)
        backwards = may_be_backwards and any(link.flows_backwards() for link in links)
        reason: Ending = ""
        for side in [side for side in running if side.ended in ready]:
            written, read = running.pop(side)
            if side.collect() and program in running:
                reason = "interactor settled it"
            written.writer_ended()
            read.reader_ended()
            if side is program:
                deadline = time.monotonic() + patience_s
        if backwards:
            reason = "backwards"
        elif from_program.size > output_bytes:
            reason = reason or "program flooded"
        elif short_only and len(running) == 2 and _is_long(links):
            reason = "too long to relay"
        elif time.monotonic() > deadline and interactor in running:
            reason = "interactor hung"
        if reason and not ending:
            ending = reason
            for side in running:
                side.stop()
        for link in links:
            link.pass_on_end()
            link.sink.wake()
    return ending


def _is_long(links: tuple[Link, Link]) -> bool:
    return sum(link.reads for link in links) > _SHORT_READS or any(link.size > _SHORT_BYTES for link in links)
