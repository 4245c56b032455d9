"""The Markdown of statements, read in one way for reports and for exports."""

from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def statement_parser(render_formula: Callable[[str, dict[str, Any]], str] | None = None) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.use(dollarmath_plugin, renderer=render_formula, allow_labels=False, double_inline=True)
