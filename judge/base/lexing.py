"""Pygments' tokens, at a bounded cost."""

import functools
import time
from typing import Any

from pygments import lexers
from pygments.lexer import Lexer
from pygments.util import ClassNotFound

# Lexers are regular expressions, and slow on huge tables or minified lines.
MAX_CHARS = 64_000
MAX_LINE = 1_000
MAX_CPU_S = 1.0  # many unclosed comments make some lexers quadratic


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


def tokens(text: str, lexer_name: str, extension: str) -> list[tuple[Any, str]] | None:
    """Each token's type and text. None if there is no such lexer, or if the text would cost too much."""
    fits = len(text) <= MAX_CHARS and max(map(len, text.split("\n"))) <= MAX_LINE
    lexer = _lexer(lexer_name, extension.lower()) if lexer_name and fits else None
    if lexer is None:
        return None
    found: list[tuple[Any, str]] = []
    deadline = time.thread_time() + MAX_CPU_S
    for token in lexer.get_tokens(text):
        if len(found) % 256 == 0 and time.thread_time() > deadline:
            return None
        found.append(token)
    return found
