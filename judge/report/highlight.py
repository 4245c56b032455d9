"""Source code as HTML lines, coloured by a handful of classes."""

import functools
from html import escape
from typing import Any

from markupsafe import Markup
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from judge.base.lexing import tokens
from judge.base.text import visible

_CLASSES = (
    (Comment.Preproc, "p"),
    (Comment.PreprocFile, "s"),
    (Comment, "c"),
    (Keyword.Type, "t"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (String, "s"),
    (Number, "n"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Builtin, "t"),
)


@functools.cache
def _class_of(token: Any) -> str:
    return next((name for kind, name in _CLASSES if token in kind), "")


def _coloured(found: list[tuple[Any, str]]) -> str:
    parts = []
    for token, value in found:
        escaped = escape(value, quote=False)
        if name := _class_of(token):
            start = f"<i class={name}>"
            escaped = start + escaped.replace("\n", f"</i>\n{start}") + "</i>"
        parts.append(escaped)
    return "".join(parts)


@functools.lru_cache(maxsize=2048)
def coloured_lines(text: str, lexer_name: str, extension: str) -> tuple[str, ...]:
    """The HTML of each line. An empty `lexer_name` leaves the text plain."""
    lines = visible(text).removesuffix("\n").split("\n")
    if found := tokens("\n".join(lines) + "\n", lexer_name, extension):
        return tuple(_coloured(found).split("\n")[: len(lines)])
    return tuple(escape(line, quote=False) for line in lines)


def highlight(text: str, lexer_name: str, extension: str) -> Markup:
    """One <span> a line, which the style sheet numbers."""
    return Markup("".join(f"<span>{line}\n</span>" for line in coloured_lines(text, lexer_name, extension)))
