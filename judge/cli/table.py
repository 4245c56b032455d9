"""Aligned columns for a terminal or a pipe. A cell is never wrapped, cut or read as markup."""

import unicodedata
from collections.abc import Container, Sequence

from judge.base.text import one_line
from judge.cli.terminal import BOLD, COLOURS, has_colours, styled


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def print_table(rows: Sequence[Sequence[str]], right: Container[int] = (), indent: int = 0) -> None:
    """The first row is the heading. On a terminal, a cell that ends in a verdict gets its colour."""
    colourful = has_colours()
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = []
        for column, cell in enumerate(row):
            gap = " " * (widths[column] - _width(cell))
            style = BOLD if not number else column and COLOURS.get(cell.rstrip().rpartition(" ")[2])
            shown = styled(cell, style) if colourful and style else cell
            padded.append(gap + shown if column in right else shown + gap)
        print(" " * indent + "  ".join(padded).rstrip())
