"""Calls a setter's function many times for one start of Python.

Standard input is a socket. The setter's file is loaded once; each request is then served by a
fresh fork, so nothing that one call does is seen by the next. A request is a line of JSON with
the files as descriptors, and the reply is a line of JSON. judge/tasks/host.py is the other side.
"""

from __future__ import annotations

import gc
import importlib
import json
import numbers
import os
import shutil
import signal
import socket
import sys
import traceback
import types
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NoReturn

from judge.kit import WrongAnswer

HERE = os.path.dirname(os.path.abspath(__file__))
OURS = (f"{HERE}/_judge_", f"{HERE}/judge/")
SERVED, CLOSED = 91, 92  # statuses that a setter's own exit is unlikely to have
TEXT_LIMIT = 4000


class Host:
    def __init__(self, entry: str, function: str, seconds: float) -> None:
        self.entry, self.name, self.seconds = entry, function, seconds
        self.place = entry
        self.channel = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, os.dup(0))
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        for alarm in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(alarm, self.out_of_time)

    def send(self, reply: dict[str, Any]) -> None:
        line = json.dumps({"place": self.place, **reply}, ensure_ascii=False)
        self.channel.sendall(line.encode("utf-8", "replace") + b"\n")

    def fail(self, what: str, frames: traceback.StackSummary | None = None, details: str = "") -> NoReturn:
        """Reports a fault at the last line of the setter's own code, and ends this process."""
        own = [f for f in frames or () if f.filename.startswith(HERE) and not f.filename.startswith(OURS)]
        if own:
            self.place = f"{os.path.relpath(own[-1].filename, HERE)}:{own[-1].lineno}"
        trace = "".join(traceback.format_list(own[-10:])).replace(HERE + "/", "")
        self.send({"error": what[:TEXT_LIMIT], "details": trace + details[:TEXT_LIMIT]})
        os._exit(SERVED)

    def out_of_time(self, alarm: int, frame: types.FrameType | None) -> None:
        what = f"ran for more than {self.seconds:g} s" if alarm == signal.SIGPROF else "waited too long"
        self.fail(what, traceback.extract_stack(frame))

    def crashed(self, error: BaseException) -> NoReturn:
        said = traceback.format_exception_only(type(error), error)[-1].strip()
        if isinstance(error, SyntaxError) and error.filename:
            self.place = f"{os.path.relpath(error.filename, HERE)}:{error.lineno}"
        elif isinstance(error, SystemExit):
            said += f"; {self.name}() must return its result"
        self.fail(f"raised {said}", traceback.extract_tb(error.__traceback__), said)

    def limit_time(self, seconds: float, wall_seconds: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, wall_seconds)

    def load(self) -> Callable[..., object]:
        path = os.path.join(HERE, self.entry)
        sys.path[:0] = [os.path.dirname(path)]
        sys.argv = [path]
        module = sys.modules["__setter__"] = types.ModuleType("__setter__")
        module.__file__ = path
        self.limit_time(self.seconds, 2 * self.seconds + 1)
        try:
            with open(path, "rb") as source:
                exec(compile(source.read(), path, "exec", dont_inherit=True), module.__dict__)
        except BaseException as error:
            self.crashed(error)
        self.limit_time(0, 0)
        function: Callable[..., object] | None = getattr(module, self.name, None)
        if not callable(function):
            self.fail(
                f"defines no function {self.name}(); if it is a script written for another judge, set "
                "`protocol`"
            )
        code = getattr(function, "__code__", None)
        if code and code.co_filename == path:
            self.place = f"{self.entry}:{code.co_firstlineno}"
        return function

    def serve(self, call: Callable[[dict[str, Any], list[int]], dict[str, Any]]) -> NoReturn:
        line, files, _, _ = socket.recv_fds(self.channel, 1 << 16, 4)
        while line and not line.endswith(b"\n") and (more := self.channel.recv(1 << 16)):
            line += more
        if not line:
            os._exit(CLOSED)
        request, me = json.loads(line), os.getpid()
        sys.argv[1:] = request["args"]
        self.limit_time(self.seconds, request["wall_s"])
        try:
            reply = call(request, files)
        except Refused as error:
            self.fail(str(error))
        except BaseException as error:
            if os.getpid() != me:
                os._exit(1)
            self.crashed(error)
        self.limit_time(0, 0)
        if os.getpid() == me:
            self.send({**reply, "cpu_s": sum(os.times()[:4]), "spent": has_children()})
        os._exit(SERVED)


class Refused(Exception):
    """A result that the setter's function may not give."""


def has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def read(descriptor: int) -> bytes:
    with open(descriptor, "rb", buffering=0) as file:
        file.seek(0)
        return file.readall()


def text(descriptor: int) -> str:
    # Spelling bad bytes out keeps them distinct, and unlike surrogates it can be printed and encoded.
    data = read(descriptor)
    return (data.replace(b"\r\n", b"\n") if b"\r" in data else data).decode("utf-8", "backslashreplace")


def result(function: Callable[..., object], *texts: str) -> dict[str, Any]:
    try:
        returned = function(*texts)
    except WrongAnswer as wrong:
        returned = wrong.fraction, str(wrong.message)
    score, message = returned if isinstance(returned, tuple) and len(returned) == 2 else (returned, "")
    if not isinstance(score, (numbers.Real, Decimal)) or not isinstance(message, str):
        raise Refused(
            f"returned {repr(returned)[:80]}; it must return True, False or a fraction, or that and a message"
        )
    exact = isinstance(score, numbers.Rational)
    return {"score": str(score + 0) if exact else repr(float(score)), "message": message[:TEXT_LIMIT]}


def interact(function: Callable[..., object], files: list[int]) -> dict[str, Any]:
    os.dup2(files[2], 0)
    os.dup2(files[3], 1)
    sys.stdin = open(0, encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
    sys.stdout = open(1, "w", encoding="utf-8", buffering=1)  # noqa: SIM115
    try:
        return result(function, text(files[0]), text(files[1]))
    except EOFError:
        return {"score": "0", "message": "the program's output ended before the conversation did"}
    finally:
        sys.stdout.flush()


def draw(function: Callable[..., object], files: list[int]) -> dict[str, Any]:
    picture = function(*map(text, files))
    if not isinstance(picture, str):
        raise Refused(f"returned {repr(picture)[:80]}; it must return SVG text")
    return {"picture": picture}


def empty(folder: str, kept: set[str]) -> None:
    for name in set(os.listdir(folder)) - kept:
        path = os.path.join(folder, name)
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.unlink(path)


def main(entry: str, mode: str, seconds: str) -> None:
    host = Host(entry, "check" if mode == "dmoj" else mode, float(seconds))
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    dmoj = importlib.import_module("_judge_dmoj") if mode == "dmoj" else None
    function = host.load()

    def call(request: dict[str, Any], files: list[int]) -> dict[str, Any]:
        if dmoj:
            return dict(dmoj.check(function, *map(read, files), request, Refused))
        if mode == "check":
            return result(function, *map(text, files))
        return interact(function, files) if mode == "interact" else draw(function, files)

    scratch = os.getcwd()
    kept = set(os.listdir(scratch))
    if hasattr(gc, "freeze"):
        gc.freeze()  # or each fork's first collection copies every page
    while True:
        child = os.fork()
        if child == 0:
            host.serve(call)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == CLOSED:
            return
        if status != SERVED:
            host.fail(f"was ended by signal {-status}" if status < 0 else f"exited with status {status}")
        empty(scratch, kept)


if __name__ == "__main__":
    main(*sys.argv[1:])
