"""Read a traceback or a sanitizer's report: what went wrong, and where."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base import yamlfile
from judge.base.text import excerpt
from judge.model.facts import Crash

_REPORT_CHARACTERS = 16_000
_DETAIL_CHARACTERS = 300
_LONGEST_LINE = 400
_MAX_FILES = 20


@dataclass(frozen=True, slots=True)
class Cause:
    """A row of crashes.yaml, or of a table like it."""

    code: str
    pattern: str
    says: str


@dataclass(frozen=True, slots=True)
class _Runtime:
    languages: tuple[str, ...]
    error: str
    frame: str
    causes: tuple[Cause, ...]
    innermost_last: bool = False
    last_error: bool = False


@functools.cache
def _runtimes() -> dict[str, _Runtime]:
    listed = yamlfile.load(Path(__file__).with_name("crashes.yaml")).validate(tuple[_Runtime, ...])
    return {language: runtime for runtime in listed for language in runtime.languages}


def sentence(language: str, code: str) -> str:
    return next(cause.says for cause in _runtimes()[language].causes if cause.code == code)


def name_in(match: re.Match[str]) -> str:
    return next(filter(None, match.groups()), "")


def _places(frames: Iterable[re.Match[str]]) -> tuple[tuple[str, int], ...]:
    lines: dict[str, int] = {}
    for frame in frames:
        file, line = filter(None, frame.groups())
        lines.setdefault(file.removeprefix("./"), int(line))
    return tuple(lines.items())[:_MAX_FILES]


def read_crash(language: str, stderr: str) -> Crash | None:
    """`language` is the id of a built-in one. `stderr` is without the sandbox's own paths."""
    if (runtime := _runtimes().get(language)) is None:
        return None
    # A program chooses what it writes there, and short lines bound the cost of every pattern.
    text = "\n".join(line[:_LONGEST_LINE] for line in stderr.split("\n"))
    errors = list(re.finditer(runtime.error, text, re.MULTILINE))
    if not errors:
        return None
    crash = _read(runtime, text, errors[-1 if runtime.last_error else 0])
    if crash and crash.code == "reads-past-end" and not runtime.last_error and errors[1:]:
        return replace(crash, then=_read(runtime, text, errors[1]))
    return crash


def _read(runtime: _Runtime, text: str, error: re.Match[str]) -> Crash | None:
    if runtime.innermost_last:
        report, trace = error["detail"], text[max(0, error.end() - _REPORT_CHARACTERS) :]
    else:
        report = trace = text[error.start() : error.start() + _REPORT_CHARACTERS]
    frames = list(re.finditer(runtime.frame, trace, re.MULTILINE))
    places = _places(reversed(frames) if runtime.innermost_last else frames)
    for cause in runtime.causes:
        if match := re.search(cause.pattern, report):
            detail = excerpt(error["detail"].strip(), _DETAIL_CHARACTERS)
            return Crash(cause.code, cause.says, name_in(match), detail, places)
    return None
