"""Source code as HTML lines, coloured by a handful of classes."""

import functools
import time
from html import escape
from typing import Any

from markupsafe import Markup
from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

from judge.base.text import visible

# Lexers are regular expressions, and slow on huge tables or minified lines: those stay plain.
MAX_CHARS = 64_000
MAX_LINE = 1_000
MAX_CPU_S = 1.0  # many unclosed comments make some lexers quadratic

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


@functools.cache
def _lexer(name: str, extension: str) -> Lexer | None:
    try:
        return lexers.get_lexer_by_name(name, stripnl=False)
    except ClassNotFound:
        pass
    try:
        return lexers.get_lexer_for_filename(f"source.{extension}", stripnl=False)
    except ClassNotFound:
        return None


def _coloured(text: str, lexer: Lexer) -> str | None:
    parts: list[str] = []
    deadline = time.process_time() + MAX_CPU_S
    for token, value in lexer.get_tokens(text):
        if len(parts) % 256 == 0 and time.process_time() > deadline:
            return None
        escaped = escape(value, quote=False)
        if name := _class_of(token):
            start = f"<i class={name}>"
            escaped = start + escaped.replace("\n", f"</i>\n{start}") + "</i>"
        parts.append(escaped)
    return "".join(parts)


@functools.lru_cache(maxsize=2048)
def highlight(text: str, lexer_name: str, extension: str) -> Markup:
    """One <span> a line, which the style sheet numbers. An empty `lexer_name` leaves the text plain."""
    lines = visible(text).removesuffix("\n").split("\n")
    fits = len(text) <= MAX_CHARS and max(map(len, lines)) <= MAX_LINE
    lexer = _lexer(lexer_name, extension.lower()) if lexer_name and fits else None
    if lexer and (coloured := _coloured("\n".join(lines) + "\n", lexer)):
        lines = coloured.split("\n")[: len(lines)]
    else:
        lines = [escape(line, quote=False) for line in lines]
    return Markup("".join(f"<span>{line}\n</span>" for line in lines))
