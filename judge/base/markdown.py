"""The Markdown of statements, read in one way for reports and for exports."""

from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_block_dollar

_read_display = math_block_dollar(allow_labels=False, allow_blank_lines=True)


def _display_formula(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Looks no further than the next `$$`. The plugin alone reads to the end for each unclosed one."""
    if not state.src.startswith("$$", state.bMarks[first] + state.tShift[first]):
        return False
    later = (n for n in range(first + 1, end) if "$$" in state.src[state.bMarks[n] : state.eMarks[n]])
    return _read_display(state, first, next(later, first) + 1, silent)


def statement_parser(render_formula: Callable[[str, dict[str, Any]], str] | None = None) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, renderer=render_formula, allow_labels=False, double_inline=True)
    parser.block.ruler.at("math_block", _display_formula)
    return parser
