"""What a DMOJ checker expects to find: importing this file provides the `dmoj` modules."""

from __future__ import annotations

import json
import sys
import types
from collections.abc import Callable
from typing import Any, NoReturn

# A result is cached by the output alone, so a checker cannot be told about the submission.
_UNAVAILABLE = (
    "submission_source",
    "submission_language",
    "execution_time",
    "case_position",
    "batch",
    "problem_id",
    "case",
    "result",
)
_used: list[str] = []


class CheckerResult:
    def __init__(
        self, passed: bool, points: float, feedback: str | None = None, extended_feedback: str | None = None
    ) -> None:
        self.passed, self.points = passed, points
        self.feedback, self.extended_feedback = feedback, extended_feedback


class InternalError(Exception):
    pass


def utf8bytes(value: str | bytes | None) -> bytes | None:
    return value.encode() if isinstance(value, str) else value


def utf8text(value: str | bytes | None, errors: str = "strict") -> str | None:
    return value.decode("utf-8", errors) if isinstance(value, bytes) else value


def standard(process_output: str | bytes, judge_output: str | bytes, **_: object) -> bool:
    found, wanted = (
        list(filter(None, map(bytes.split, (utf8bytes(data) or b"").splitlines())))
        for data in (process_output, judge_output)
    )
    return found == wanted


class _Unavailable:
    """A checker may name such an argument, but any use of it is a judge error."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _refuse(self, *_: object) -> NoReturn:
        _used.append(self._name)  # in case the checker swallows the exception
        raise InternalError(self._name)

    __getattr__ = __getitem__ = __bool__ = __len__ = __str__ = __bytes__ = __float__ = __index__ = _refuse
    __eq__ = __lt__ = __gt__ = __le__ = __ge__ = __hash__ = __contains__ = _refuse


class _RefuseOtherModules:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name.startswith("dmoj."):
            raise ImportError(f"{name} is a part of DMOJ that this judge does not provide")


def _provide(name: str, **contents: object) -> None:
    module = sys.modules[name] = types.ModuleType(name)
    module.__dict__.update(contents, __path__=[])
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def check(
    function: Callable[..., object],
    given: bytes,
    output: bytes,
    answer: bytes,
    request: dict[str, Any],
    refused: type[Exception],
) -> dict[str, Any]:
    full = request["point_value"]
    options = {name: json.loads(value) for name, _, value in (arg.partition("=") for arg in request["args"])}
    known = {"judge_input": given, "point_value": full, "binary_data": False}
    known.update({name: _Unavailable(name) for name in _UNAVAILABLE})
    try:
        returned = function(output, answer, **{**options, **known})
    except UnicodeDecodeError:
        returned = CheckerResult(False, 0, "the output is not valid UTF-8")
    finally:
        if _used:
            raise refused(f"uses {_used[0]}, which this judge does not give to a DMOJ checker")
    if isinstance(returned, bool):
        returned = CheckerResult(returned, full if returned else 0)
    if not isinstance(returned, CheckerResult) or not isinstance(returned.points, (int, float)):
        raise refused(f"returned {repr(returned)[:80]}; it must return True, False or a CheckerResult")
    passed = bool(returned.passed)
    return {
        "score": repr(returned.points / full if full else int(passed)),
        "passed": passed,
        "message": "\n".join(
            str(part)[:4000] for part in (returned.feedback, returned.extended_feedback) if part
        ),
    }


_provide("dmoj")
_provide("dmoj.result", CheckerResult=CheckerResult)
_provide("dmoj.error", InternalError=InternalError)
_provide("dmoj.utils")
_provide("dmoj.utils.unicode", utf8bytes=utf8bytes, utf8text=utf8text)
_provide("dmoj.checkers", CheckerResult=CheckerResult)
_provide("dmoj.checkers.standard", check=standard)
sys.meta_path.insert(0, _RefuseOtherModules)
