"""Runs a checker, an interactor or a validator from the setter/ folder by the Kattis protocol.

The flags of an output validator are MODE WORTH FULL, then the setter's own. MODE is `part` (score
WORTH times the checker's fraction), `whole` (reject anything short of full marks) or `plain`
(the same, with no score). This file runs on Python 3.8 and later.
"""

from __future__ import annotations

import os
import runpy
import sys
from typing import Any, Callable, NoReturn  # noqa: UP035

from judge.kit import WrongAnswer

ACCEPTED, REJECTED = 42, 43
WRITTEN_FOR = (3, 11)
RESTARTED = "KATTIS_ADAPTER_RESTARTED"


def prefer_recent_python() -> None:
    """Kattis's tools start PyPy, which is often older than the Python that the setter wrote for."""
    if sys.version_info[:2] >= WRITTEN_FOR or sys.implementation.name == "cpython" or RESTARTED in os.environ:
        return
    import shutil

    if python := shutil.which("python3", path=os.defpath) or shutil.which("python3"):
        os.execve(python, [python, *sys.argv], {**os.environ, RESTARTED: "1"})


def _run(entry: str, args: list[str], name: str) -> dict[str, Any]:
    path = os.path.join(os.path.dirname(os.path.abspath(__file__)), "setter", entry)
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path, *args]
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    return runpy.run_path(path, run_name=name)


def _text(data: bytes) -> str:
    return data.replace(b"\r\n", b"\n").decode("utf-8", "backslashreplace")


def _judge(entry: str, call: Callable[[dict[str, Any], str, str], Any]) -> NoReturn:
    input_path, answer_path, feedback, mode, worth, _, *args = sys.argv[1:]
    with open(input_path, "rb") as given, open(answer_path, "rb") as answer:
        texts = _text(given.read()), _text(answer.read())
    try:
        result = call(_run(entry, args, "setter"), *texts)
    except WrongAnswer as wrong:
        result = wrong.fraction, wrong.message
    fraction, message = result if isinstance(result, tuple) else (result, "")
    if not 0 <= fraction <= 1:
        raise ValueError(f"{entry} returned {fraction}, which is outside 0..1")
    with open(os.path.join(feedback, "judgemessage.txt"), "w", encoding="utf-8", errors="replace") as file:
        file.write(message)
    if fraction == 0 or (fraction < 1 and mode != "part"):
        sys.exit(REJECTED)
    if mode != "plain":
        with open(os.path.join(feedback, "score.txt"), "w") as file:
            file.write(repr(float(worth) * float(fraction)))
    sys.exit(ACCEPTED)


def check(entry: str) -> NoReturn:
    _judge(
        entry,
        lambda new_inputs, given, answer: new_inputs["check"](given, _text(sys.stdin.buffer.read()), answer),
    )


def interact(entry: str) -> NoReturn:
    def talk(new_inputs: dict[str, Any], given: str, answer: str) -> Any:
        sys.stdin = open(0, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
        sys.stdout = open(1, "w", encoding="utf-8", buffering=1, closefd=False)  # noqa: SIM115
        try:
            return new_inputs["interact"](given, answer)
        except (EOFError, BrokenPipeError):
            return False, "the program ended before the conversation did"
        finally:
            # Python's own last flush into a closed pipe would change the exit status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    _judge(entry, talk)


def validate(entry: str) -> NoReturn:
    try:
        _run(entry, sys.argv[1:], "__main__")
    except SystemExit as end:
        if end.code not in (0, None):
            print(end.code, file=sys.stderr)
            sys.exit(REJECTED)
    sys.exit(ACCEPTED)
