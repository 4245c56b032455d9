"""Follow a run of unit tests by the events that its driver sends, and stop a test that takes too long.

An event is a line: a token, its name, the process's CPU time, and texts in hexadecimal. A scope is a
method's id, a class's, or empty for the whole file.

    at SCOPE                        work on it begins; the first says that the framework has started
    failed SCOPE MESSAGE DETAILS    an assertion failed; `error` is for any other exception
    done METHOD
    end

The token is random, so nothing that a program prints can pass for an event.
"""

import os
import select
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from judge.model.facts import Facts
from judge.model.job import MIB, Limits
from judge.sandbox import Capture, pipe
from judge.tasks.runner import Runner

_START_S = 60  # for the framework, before any of the student's code runs
_LONGEST_LINE = 128 * 1024
_MOST_BYTES = 64 * MIB


@dataclass(frozen=True, slots=True)
class Failure:
    is_assertion: bool
    message: str
    details: str


@dataclass
class Progress:
    scope: str | None = None  # None until the framework has started
    done: dict[str, None] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)  # the first in each scope
    times: dict[str, tuple[float, float]] = field(default_factory=dict)  # CPU and wall, of the slowest case
    ended: bool = False
    step_cpu_s: float = 0  # when the present step began
    step_started: float = field(default_factory=time.monotonic)

    def add(self, event: str, cpu_s: float, scope: str = "", message: str = "", details: str = "") -> None:
        if event in ("failed", "error"):
            self.failures.setdefault(scope, Failure(event == "failed", message, details))
            return
        now = time.monotonic()
        if self.scope and self.scope not in self.done:
            step = round(cpu_s - self.step_cpu_s, 6), round(now - self.step_started, 6)
            self.times[self.scope] = max(step, self.times.get(self.scope, step))
        self.step_cpu_s, self.step_started, self.ended = cpu_s, now, event == "end"
        if event == "at":
            self.scope = scope
        elif event == "done":
            self.done[scope] = None

    def failure_of(self, method: str) -> Failure | None:
        """A class's failure counts only if it kept the method from running."""
        if method in self.done:
            return self.failures.get(method)
        parts = method.split("::")
        scopes = ("::".join(parts[:length]) for length in range(len(parts), -1, -1))
        return next((self.failures[scope] for scope in scopes if scope in self.failures), None)


def _read(progress: Progress, line: bytes, token: bytes) -> None:
    if line.startswith(token):
        with suppress(ValueError, TypeError):  # torn by what the program itself wrote
            _, event, cpu_s, *fields = line.decode().split(" ")
            progress.add(
                event, float(cpu_s), *(bytes.fromhex(one).decode(errors="replace") for one in fields)
            )


def _listen(runner: Runner, reader: int, token: bytes, step_s: float) -> tuple[Progress, bool]:
    """Until the run ends. The flag says that it had to be stopped."""
    progress, unfinished, size = Progress(), b"", 0
    poll = select.poll()
    for descriptor in (reader, runner.fileno()):
        poll.register(descriptor, select.POLLIN)
    while True:
        left_s = progress.step_started + (_START_S if progress.scope is None else step_s) - time.monotonic()
        ready = dict(poll.poll(max(0, left_s) * 1000))
        if reader in ready and size < _MOST_BYTES:
            if not (chunk := os.read(reader, 1 << 16)):
                poll.unregister(reader)
            size += len(chunk)
            *lines, unfinished = (unfinished[-_LONGEST_LINE:] + chunk).split(b"\n")
            for line in lines:
                _read(progress, line, token)
        elif runner.fileno() in ready:
            return progress, False
        else:
            runner.stop()
            return progress, True


def follow(
    runner: Runner, limits: Limits, args: tuple[str, ...], methods: int, stderr: Capture
) -> tuple[Progress, Facts]:
    """The facts' times are those of the last step alone."""
    token = os.urandom(16).hex().encode()
    total_s = 2 * _START_S + (methods + 1) * limits.wall_s
    spec = replace(runner.spec(limits), cpu_s=total_s, wall_s=2 * total_s)
    (stdin, feeder), (reader, writer) = pipe(), pipe()
    try:
        try:
            os.write(feeder, token + b"\n")
            runner.launch(spec, stdin, writer, stderr.writer, args)
        finally:
            for descriptor in (stdin, feeder, writer):
                os.close(descriptor)
        progress, was_stopped = _listen(runner, reader, token, limits.wall_s)
        wall_s = time.monotonic() - progress.step_started
        facts = runner.wait(stderr)
    finally:
        os.close(reader)
    facts = replace(facts, cpu_s=max(0, round(facts.cpu_s - progress.step_cpu_s, 6)), wall_s=wall_s)
    if was_stopped and facts.stopped == "cancelled":
        facts = replace(facts, stopped="cpu" if facts.cpu_s > limits.time_s else "wall")
    return progress, facts
