"""Results as text for a terminal."""

import os
import sys
from collections.abc import Iterable

from judge.base.text import format_score, one_line, visible
from judge.model.job import MIB, Difference, Outcome
from judge.model.problem import Problem
from judge.scoring import Score

_COLOURS = {"AC": 32, "ok": 32, "PA": 33, "warning": 33, "note": 36, "SKIP": 2, "JE": 35}
_RED = 31


def painted(word: str, width: int = 0) -> str:
    """A verdict or a level, in its colour on a terminal."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return word.ljust(width)
    return f"\x1b[{_COLOURS.get(word, _RED)}m{word.ljust(width)}\x1b[0m"


def block(data: bytes | str, indent: int = 4, max_lines: int = 25, width: int = 160) -> str:
    """Somebody's text, indented, and cut to what a screen can show."""
    newline = "\n" if isinstance(data, str) else b"\n"
    total = data.count(newline) + (not data.endswith(newline))  # type: ignore[arg-type]
    lines = data.split(newline, max_lines)[: min(max_lines, total)]  # type: ignore[arg-type]
    shown = (
        [visible(line[:width]) + ("…" if len(line) > width else "") for line in lines]
        if data
        else ["(empty)"]
    )
    if total > max_lines:
        shown.append(f"… {total - max_lines:,} more lines")
    return "\n".join(" " * indent + line for line in shown)


def listed(names: Iterable[str], limit: int = 4) -> str:
    every = list(names)
    return ", ".join(every[:limit]) + (f" and {len(every) - limit} more" if len(every) > limit else "")


def difference_lines(difference: Difference) -> list[str]:
    lines = []
    for label, (before, part, after) in (("expected", difference.expected), ("got", difference.actual)):
        lead = one_line(before.rpartition("\n")[2][-40:])
        lines.append(f"{label:<10}{lead}{one_line(part)}{one_line(after.partition(chr(10))[0][:40])}")
        lines.append(" " * (10 + len(lead)) + "^" * max(1, len(one_line(part))))
    return lines


def message_of(outcome: Outcome) -> str:
    return one_line("; ".join(filter(None, (outcome.message.strip(), outcome.private_message.strip()))))


def verdict_and_message(outcome: Outcome) -> str:
    return ": ".join(filter(None, (outcome.verdict, message_of(outcome))))


def usage(outcome: Outcome) -> str:
    return f"{outcome.cpu_s:5.2f} s {outcome.memory_bytes / MIB:6.1f} MB"


def points(problem: Problem, score: Score) -> str:
    earned = "?" if score.points is None else format_score(score.points, problem.max_score)
    return f"{earned}/{format_score(problem.max_score)}"
