"""A setter's Python function, kept loaded in a box by a small server: hosted/_judge_host.py."""

import json
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec

from judge.base.errors import JudgeError
from judge.checkers.marks import failed, judgement_for, number, share
from judge.model.job import File, Judgement, Program, Tool
from judge.sandbox import Capture
from judge.scoring import run_failure
from judge.tasks.worker import Worker

Mode = Literal["check", "dmoj", "interact", "draw"]

_SCRIPTS = ("_judge_host.py", "_judge_dmoj.py")
_FOR_EVER_S = 1e8  # the server limits each call; the box limits only memory


class Reply(msgspec.Struct):
    place: str  # file:line of the function, or of its fault
    error: str = ""
    details: str = ""
    score: str = ""
    passed: bool | None = None  # DMOJ's checkers say so apart from the score
    message: str = ""
    picture: str = ""
    cpu_s: float = 0.0
    spent: bool = False  # the call left a process running, so the server cannot be used again

    def judgement(self, role: str) -> Judgement:
        if self.error:
            return failed(f"the {role} {self.place} {self.error}", self.details)
        try:
            return judgement_for(share(number(self.score)), self.message, passed=self.passed)
        except JudgeError as error:
            return failed(f"the {role} {self.place} {error}")


class FunctionServer:
    def __init__(self, worker: Worker, tool: Tool, mode: Mode) -> None:
        program, self._limits = tool.program, tool.limits
        folder = Path(__file__).with_name("hosted")
        scripts = tuple(File(name, worker.store.put((folder / name).read_bytes())) for name in _SCRIPTS)
        self._entry = program.entry
        self._runner = worker.new_runner(
            Program(program.language, program.files + scripts, _SCRIPTS[0]), True
        )
        self._channel, theirs = socket.socketpair()
        self._stderr = Capture()
        self.closed = self._stopped = False
        spec = replace(self._runner.spec(self._limits), cpu_s=_FOR_EVER_S, wall_s=_FOR_EVER_S)
        args = (program.entry, mode, str(self._limits.time_s))
        try:
            with theirs:
                self._runner.prepare({})
                self._runner.launch(spec, theirs.fileno(), self._stderr.writer, self._stderr.writer, args)
        except BaseException:
            self.close()
            raise

    def call(self, files: Sequence[int], args: Sequence[str] = (), **more: float) -> None:
        request = json.dumps({"args": args, "wall_s": self._limits.wall_s, **more}).encode() + b"\n"
        with suppress(OSError):  # a server that could not load its file has already said why
            self._channel.sendall(request[socket.send_fds(self._channel, [request], files) :])

    def fileno(self) -> int:
        """Readable once the call has ended."""
        return self._channel.fileno()

    def stop(self) -> None:
        self._stopped = True
        self._runner.stop()

    def reply(self) -> Reply:
        # The server's own alarms come first; this is for code that holds the interpreter and never yields.
        self._channel.settimeout(2 * self._limits.wall_s)
        try:
            reply = self._receive()
        except BaseException:
            self.close()
            raise
        if reply.error or reply.spent or self._stopped:
            self.close()
        return reply

    def _receive(self) -> Reply:
        data = bytearray()
        try:
            while not data.endswith(b"\n") and len(data) < self._limits.output_bytes:
                if not (part := self._channel.recv(1 << 16)):
                    return self._why_it_ended()
                data += part
            return msgspec.json.decode(data.partition(b"\n")[0], type=Reply)
        except TimeoutError:
            return Reply(self._entry, f"ran for more than {self._limits.time_s:g} s")
        except ConnectionError:
            return self._why_it_ended()
        except msgspec.DecodeError:
            return Reply(self._entry, "sent a reply that cannot be read")

    def _why_it_ended(self) -> Reply:
        self._runner.stop()
        facts = self._runner.wait()
        if facts.stopped in ("", "cancelled"):
            return Reply(
                self._entry, "was ended before it gave a result", self._runner.describe(self._stderr)
            )
        broken = run_failure(facts, self._runner.limits)
        return Reply(self._entry, broken.message if broken else "was ended")

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._runner.close()
            self._channel.close()
            self._stderr.__exit__()


def is_python(worker: Worker, program: Program) -> bool:
    return worker.machine.toolchain(program.language).language.kit


def is_function(worker: Worker, tool: Tool, protocols: tuple[str, ...]) -> bool:
    """Whether the tool is a Python function to call, rather than a program to run."""
    return tool.protocol in protocols and is_python(worker, tool.program)


def server_for(worker: Worker, tool: Tool, mode: Mode) -> FunctionServer:
    return worker.keep(
        (tool.program, tool.limits, mode),
        lambda: FunctionServer(worker, tool, mode),
        lambda server: not server.closed,
    )
