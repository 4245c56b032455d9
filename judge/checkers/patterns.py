"""Look for a text or a regular expression in an output."""

from typing import TYPE_CHECKING, BinaryIO

from judge.base.text import excerpt, one_line
from judge.model.job import CONTAINS, Comparison, Judgement, Verdict

if TYPE_CHECKING:
    import regex

MATCH_S = 2
_SHOWN = 80


def compile_pattern(pattern: str, *, ignore_case: bool = False) -> "regex.Pattern[str]":
    """Raises ValueError if it is no pattern."""
    import regex  # unlike `re`, it can stop a search; imported late, as few problems need it

    try:
        return regex.compile(pattern, regex.MULTILINE | regex.IGNORECASE * ignore_case)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"this is not a regular expression: {error}.") from None


def _text(file: BinaryIO) -> str:
    file.seek(0)
    return file.read().replace(b"\r\n", b"\n").decode(errors="replace")


def search(comparison: Comparison, output: BinaryIO, answer: BinaryIO) -> Judgement | None:
    """None if it is found."""
    printed, wanted = _text(output), _text(answer)
    shown = one_line(excerpt(wanted, _SHOWN))
    if comparison.kind == CONTAINS:
        is_found = wanted.casefold() in printed.casefold() if comparison.ignore_case else wanted in printed
        return None if is_found else Judgement(Verdict.WA, message=f"the output does not contain '{shown}'")
    try:
        pattern = compile_pattern(wanted, ignore_case=comparison.ignore_case)
        if pattern.search(printed, timeout=MATCH_S, concurrent=True):
            return None
    except (TimeoutError, MemoryError):
        message = f"the regex '{shown}' did not finish on this output in {MATCH_S} s. Write a simpler one"
        return Judgement(Verdict.JE, message=message)
    return Judgement(Verdict.WA, message=f"nothing in the output matches the regex '{shown}'")
