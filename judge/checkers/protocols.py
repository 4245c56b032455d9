"""How each judge calls a checker or an interactor, and what the reply means."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from judge.base.errors import JudgeError
from judge.checkers.marks import failed, judgement_for, number, share
from judge.model.job import Case, Judgement, Tool

INPUT, OUTPUT, ANSWER, FEEDBACK = "input.txt", "output.txt", "answer.txt", "feedback/"
NEXT_PASS = "nextpass.in"
FROM_PROGRAM, TO_PROGRAM = "from-program.fifo", "to-program.fifo"  # a CMS manager's two pipes
FIFO_IO = "fifo_io"  # among a CMS manager's arguments: the program too opens its pipes by name

_PLACES = {"{input}": INPUT, "{output}": OUTPUT, "{answer}": ANSWER}
_CHECKER_ARGUMENTS = {
    "kattis": (INPUT, ANSWER, FEEDBACK),
    "cms": (INPUT, ANSWER, OUTPUT),
    "dmoj-peg": (ANSWER, OUTPUT, INPUT),
}
_INTERACTOR_ARGUMENTS = {
    "kattis": (INPUT, ANSWER, FEEDBACK),
    "testlib": (INPUT, OUTPUT, ANSWER),
    "dmoj-testlib": (INPUT, OUTPUT, ANSWER),
    "cms": (FROM_PROGRAM, TO_PROGRAM),
}
_TESTLIB_STATUS = re.compile(
    rb"^(ok|wrong answer|wrong output format|unexpected eof|FAIL|points|partially correct \((\d{1,9})\))"
    rb"(?: |$)",
    re.MULTILINE,
)
# Python, Java, Node and Go end an uncaught error with status 1 or 2, which would read as a rejection.
_UNCAUGHT = re.compile(
    rb'^(Traceback \(most recent call last\):|\w*(Syntax|Indentation|Tab)Error: |Exception in thread "'
    rb"|Node\.js v\d|goroutine \d+ \[)",
    re.MULTILINE,
)
_CMS_STOCK = {
    b"translate:success": b"Output is correct",
    b"translate:partial": b"Output is partially correct",
    b"translate:wrong": b"Output isn't correct",
}


@dataclass(frozen=True, slots=True)
class Reply:
    """What a tool left when it exited by itself."""

    exit_code: int
    stdout: bytes = b""
    stderr: bytes = b""
    feedback: Mapping[str, bytes] = field(default_factory=dict)  # Kattis's feedback folder
    interactive: bool = False


def arguments(tool: Tool, case: Case, interactive: bool = False) -> list[str]:
    given = [word for word in (*tool.args, *case.checker_args) if (tool.protocol, word) != ("cms", FIFO_IO)]
    if any(place in word for place in _PLACES for word in tool.args):
        return [re.sub("|".join(_PLACES), lambda place: _PLACES[place[0]], word) for word in given]
    if interactive:
        return [*_INTERACTOR_ARGUMENTS.get(tool.protocol, (INPUT, ANSWER)), *given]
    return [*_CHECKER_ARGUMENTS.get(tool.protocol, (INPUT, OUTPUT, ANSWER)), *given]


def named(tool: Tool, interactive: bool = False) -> str:
    return f"the {'interactor' if interactive else 'checker'} {tool.program.entry}"


def interpret(tool: Tool, case: Case, reply: Reply) -> Judgement:
    try:
        return _READERS[tool.protocol](tool, case, reply)
    except JudgeError as error:
        details = reply.feedback.get("judgemessage.txt", b"") + reply.stderr
        return failed(f"{named(tool, reply.interactive)} {error}", details)


def _expect(reply: Reply, codes: tuple[int, ...], protocol: str) -> None:
    if reply.exit_code not in codes:
        allowed = " or ".join(map(str, codes))
        raise JudgeError(f"exited with status {reply.exit_code}; {protocol} allows {allowed}")


def _scaled(score: Fraction, tool: Tool, case: Case) -> Fraction:
    if tool.scale != "points":
        return share(score, 100 if tool.scale == "percent" else 1)
    # On a test that is worth nothing, such as a sample, any score above 0 passes.
    return share(score, case.full_score) if case.full_score else Fraction(score > 0)


def _judge(tool: Tool, case: Case, reply: Reply) -> Judgement:
    _expect(reply, (0,), "the judge protocol")
    # An interactor's standard output belongs to the program.
    said = reply.stderr.strip().rpartition(b"\n")[2] if reply.interactive else reply.stdout
    if not said.strip():
        place = "last line of standard error" if reply.interactive else "standard output"
        raise JudgeError(
            f"wrote no score on its {place}; if it was written for another judge, set `protocol`"
        )
    score, *message = said.split(None, 1)
    return judgement_for(_scaled(number(score), tool, case), b"".join(message))


def _testlib(tool: Tool, case: Case, reply: Reply) -> Judgement:
    # The first status is testlib's own; a later one could be the program's output, quoted.
    status = _TESTLIB_STATUS.search(reply.stderr)
    said = reply.stderr[status.end() :] if status else reply.stderr.strip() or reply.stdout
    if status and status[2]:
        # _pc(n) exits with n, so the status alone would read as any other verdict.
        score = Fraction(int(status[2]))
        return judgement_for(
            _scaled(score, tool, case) if tool.scale == "points" else share(score, 100), said
        )
    if reply.exit_code == 3:
        raise JudgeError("reported a fault in the problem (FAIL)")
    _expect(reply, (0, 1, 2, 4, 7, 8), "testlib")
    if reply.exit_code == 7:
        if not status or status[1] != b"points" or not said.strip():
            raise JudgeError("exited with status 7 but wrote no `points X` on standard error")
        points, *message = said.split(None, 1)
        fraction = _scaled(number(points), tool, case)
        if tool.protocol != "dmoj-testlib":
            return judgement_for(fraction, b"".join(message))
        # On DMOJ any points pass, even none; and none are full marks on a test that is worth nothing.
        is_unpriced = tool.scale == "points" and not case.full_score
        return judgement_for(1 if is_unpriced else fraction, b"".join(message), passed=True)
    if not status:
        _refuse_crash(reply)
    prefix = b"wrong output format: " if reply.exit_code > 1 and said.strip() else b""
    return judgement_for(reply.exit_code == 0, prefix + said)


def _refuse_crash(reply: Reply) -> None:
    if reply.exit_code and _UNCAUGHT.search(reply.stderr):
        raise JudgeError("crashed with an uncaught error")


def _kattis(tool: Tool, case: Case, reply: Reply) -> Judgement:
    _expect(reply, (42, 43), "the Kattis protocol")
    files = reply.feedback
    messages = files.get("teammessage.txt", b""), files.get("judgemessage.txt", b"") or reply.stderr
    scores = [name for name in ("score.txt", "score_multiplier.txt") if name in files]
    if reply.exit_code == 43:
        if extra := scores or ([NEXT_PASS] if NEXT_PASS in files else []):
            raise JudgeError(f"rejected the output but wrote {extra[0]}")
        return judgement_for(0, *messages)
    if len(scores) == 2:
        raise JudgeError("wrote both score.txt and score_multiplier.txt")
    if not scores or NEXT_PASS in files:
        return judgement_for(1, *messages)
    score = number(files[scores[0]].strip())
    if tool.scale == "points" and not case.full_score:
        return judgement_for(1, *messages)  # a sample, or a test that can only pass or fail
    if scores == ["score_multiplier.txt"]:
        return judgement_for(share(score), *messages, passed=True)
    fraction = share(score, case.full_score) if case.full_score else _scaled(score, tool, case)
    return judgement_for(fraction, *messages, passed=True)


def _cms(tool: Tool, case: Case, reply: Reply) -> Judgement:
    _expect(reply, (0,), "the CMS protocol")
    fraction = _scaled(number(reply.stdout.partition(b"\n")[0].strip()), tool, case)
    message, _, rest = reply.stderr.partition(b"\n")
    message = _CMS_STOCK.get(message.strip().replace(b": ", b":"), message)
    return judgement_for(fraction, message, re.sub(rb"(?m)^[ \t]*ADMIN_MESSAGE: *", b"", rest))


def _dmoj_default(tool: Tool, case: Case, reply: Reply) -> Judgement:
    _expect(reply, (0, 1), "DMOJ's default protocol")
    _refuse_crash(reply)
    if reply.interactive:
        return judgement_for(reply.exit_code == 0, reply.stderr)
    return judgement_for(reply.exit_code == 0, reply.stdout, reply.stderr)


def _dmoj_coci(tool: Tool, case: Case, reply: Reply) -> Judgement:
    if reply.exit_code != 7:
        return _testlib(tool, case, reply)
    partial = re.search(rb"^partial (\d+/\d+)$", reply.stderr, re.MULTILINE)
    if not partial:
        raise JudgeError("exited with status 7 but wrote no `partial A/B` on standard error")
    return judgement_for(share(number(partial[1])), reply.stdout, passed=True)


def _dmoj_peg(tool: Tool, case: Case, reply: Reply) -> Judgement:
    verdict = _dmoj_default(tool, case, reply)
    lines = reply.stdout.split(b"\n")
    for earned, possible in pairwise(lines):
        fraction = Fraction(0)
        with suppress(JudgeError, ZeroDivisionError):
            fraction = number(earned) / number(possible)
        if fraction > 0:
            return judgement_for(share(fraction))
    return verdict


_READERS: dict[str, Callable[[Tool, Case, Reply], Judgement]] = {
    "judge": _judge,
    "testlib": _testlib,
    "kattis": _kattis,
    "cms": _cms,
    "dmoj": _dmoj_default,
    "dmoj-default": _dmoj_default,
    "dmoj-testlib": _testlib,
    "dmoj-coci": _dmoj_coci,
    "dmoj-peg": _dmoj_peg,
}
