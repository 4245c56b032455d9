"""Colours and layout for what commands print."""

import os
import sys

from judge.base.text import one_line, visible
from judge.model.job import MIB, Difference, Outcome

BOLD = 1
COLOURS = {"AC": 32, "ok": 32, "PA": 33, "JE": 35, "pending": 35, "missing": 33, "broken": 31}
COLOURS |= dict.fromkeys(("WA", "TLE", "MLE", "OLE", "RE", "CE"), 31)
_WORD_COLOURS = COLOURS | {"SKIP": 2, "note": 36, "warning": 33, "fault": 31}


def has_colours() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, style: int) -> str:
    return f"\x1b[{style}m{text}\x1b[0m"


def coloured(word: str, width: int = 0) -> str:
    """A verdict or a finding's level, in its colour on a terminal."""
    return styled(word.ljust(width), _WORD_COLOURS[word]) if has_colours() else word.ljust(width)


def indented(data: bytes | str, indent: int = 4, max_lines: int = 25, width: int = 160) -> str:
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


def difference_lines(difference: Difference) -> list[str]:
    lines = []
    for label, (before, part, after) in (("expected", difference.expected), ("got", difference.actual)):
        lead = one_line(before.rpartition("\n")[2][-40:])
        lines.append(f"{label:<10}{lead}{one_line(part)}{one_line(after.partition(chr(10))[0][:40])}")
        lines.append(" " * (10 + len(lead)) + "^" * max(1, len(one_line(part))))
    return lines


def time_and_memory(outcome: Outcome) -> str:
    return f"{outcome.cpu_s:5.2f} s {outcome.memory_bytes / MIB:6.1f} MB"
