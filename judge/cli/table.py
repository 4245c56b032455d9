"""Aligned columns for a terminal or a pipe. A cell is never wrapped, cut or read as markup."""

import os
import sys
import unicodedata
from collections.abc import Container, Sequence

from judge.base.text import one_line

_COLOURS = {"AC": 32, "ok": 32, "PA": 33, "JE": 35, "pending": 35, "missing": 33, "broken": 31}
_COLOURS |= dict.fromkeys(("WA", "TLE", "MLE", "OLE", "RE", "CE"), 31)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def print_table(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> None:
    """The first row is the heading. On a terminal, a cell that ends in a verdict gets its colour."""
    colourful = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = []
        for column, cell in enumerate(row):
            gap = " " * (widths[column] - _width(cell))
            style = 1 if not number else column and _COLOURS.get(cell.rstrip().rpartition(" ")[2])
            shown = f"\x1b[{style}m{cell}\x1b[0m" if colourful and style else cell
            padded.append(gap + shown if column in right else shown + gap)
        print("  ".join(padded).rstrip())
