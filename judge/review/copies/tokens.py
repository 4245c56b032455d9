"""A source's tokens, without what a copy can change for free: names, texts, comments and layout.

Pygments' lexers are too slow for a whole class. One regular expression cuts the text, and the language's
lexer is only asked which marks start a comment and which words are keywords.
"""

import functools
import re
from collections.abc import Iterator

from pygments.token import Comment, Keyword, Name, Operator

from judge.base import lexing

_COMMENTS = {  # a sample, and the pattern of such comments
    "/* x */": r"/\*.*?(?:\*/|\Z)",
    "(* x *)": r"\(\*.*?(?:\*\)|\Z)",
    "{- x -}": r"\{-.*?(?:-\}|\Z)",
    "{ x }": r"\{[^}]*\}?",
    **{f"{mark} x": rf"{mark}[^\n]*" for mark in ("//", "#", "--", "%", ";", "!", "'")},
}
_DOCSTRING = r'""".*?(?:"""|\Z)' + r"|'''.*?(?:'''|\Z)"
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n]){0,200}+'"""
_LAYOUT = {*"{};(),", "begin", "end", "public", "private", "protected", "static", "final", "const"}
_NAME, _TEXT = "name", "text"


class Tokeniser:
    def __init__(self, lexer: str, extension: str) -> None:
        self._lex = functools.partial(lexing.tokens, lexer_name=lexer, extension=extension)
        comments = [pattern for sample, pattern in _COMMENTS.items() if self._is_comment(sample)]
        self._pattern = re.compile(rf"(?:{'|'.join([*comments, _DOCSTRING])})|({_STRING}|\w+|\S)", re.DOTALL)
        self.shape = functools.cache(self._shape)

    def _is_comment(self, sample: str) -> bool:
        kinds = [kind for kind, text in self._lex(f"{sample}\n") or () if text.strip()]
        return bool(kinds) and all(kind in Comment and kind not in Comment.Preproc for kind in kinds)

    def _shape(self, token: str) -> str:
        """What is left of it in a copy. Empty for layout."""
        if token[0] in "\"'":
            return _TEXT
        if token.lower() in _LAYOUT:
            return ""
        if not (token[0].isalpha() or token[0] == "_"):
            return token
        kind = next((kind for kind, _ in self._lex(f"{token} \n") or ()), Name)
        if kind in Keyword.Type:
            return "type"
        return token.lower() if kind in Keyword or kind in Operator.Word else _NAME

    def tokens(self, text: str) -> list[str]:
        return [token for token in self._pattern.findall(text) if token and self.shape(token)]

    def lines(self, text: str) -> Iterator[int]:
        """Of each of `tokens`, from 1."""
        line, position = 1, 0
        for found in self._pattern.finditer(text):
            if found[1] and self.shape(found[1]):
                line, position = line + text.count("\n", position, found.start()), found.start()
                yield line


tokeniser = functools.cache(Tokeniser)
