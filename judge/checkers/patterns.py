"""Look for a text or a regular expression in an output."""

from typing import BinaryIO

from judge.base.text import excerpt, one_line
from judge.checkers import github, regexes, vpl
from judge.model.job import CONTAINS, GITHUB_REGEX, REGEX, VPL, Comparison, Judgement, Verdict

_SHOWN = 80


def check(kind: str, pattern: str) -> None:
    """Raises ValueError if it is no pattern of that kind."""
    if kind == REGEX:
        regexes.compiled(pattern)
    elif kind == GITHUB_REGEX:
        regexes.compiled(github.translated(pattern))
    elif kind == VPL:
        vpl.check(pattern.encode())


def _bytes_of(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def text_of(file: BinaryIO) -> str:
    return _bytes_of(file).replace(b"\r\n", b"\n").decode(errors="replace")


def _fault(comparison: Comparison, output: BinaryIO, answer: BinaryIO, shown: str) -> str:
    if comparison.kind == VPL:
        return vpl.fault(_bytes_of(output), _bytes_of(answer))
    printed, wanted = text_of(output), text_of(answer)
    if comparison.kind == CONTAINS:
        is_found = wanted.casefold() in printed.casefold() if comparison.ignore_case else wanted in printed
        return "" if is_found else f"the output does not contain '{shown}'"
    if comparison.kind == GITHUB_REGEX:
        is_found = regexes.finds(github.translated(wanted), github.trimmed(printed))
    else:
        is_found = regexes.finds(wanted, printed, ignore_case=comparison.ignore_case)
    return "" if is_found else f"nothing in the output matches the regex '{shown}'"


def search(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    """None if it is found."""
    shown = one_line(excerpt(text_of(answer), _SHOWN))
    try:
        fault = _fault(comparison, output, answer, shown)
    except (TimeoutError, MemoryError):
        message = f"did not finish on this output in {regexes.MATCH_S} s. Write a simpler one"
        return Judgement(Verdict.JE, message=f"the regex '{shown}' {message}")
    return Judgement(Verdict.WA, message=fault) if fault else None
