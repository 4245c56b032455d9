"""How GitHub Classroom's autograder compares outputs. It is written in JavaScript."""

import re

_SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|k<\w+>|[0-9]+|.)"
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?(?:[:=!]|<[=!]|<\w+>)?|(?:[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})\??\+?|.",
    re.DOTALL,
)
_MEMBER = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_OUTSIDE = {"^": r"\A", "$": r"\Z", ".": "[^\n\r\u2028\u2029]", "{": r"\{", "[]": "(?!)", "[^]": "(?s:.)"}


def trimmed(text: str) -> str:
    return text.strip(_SPACES)


def _escape(token: str) -> str:
    """JavaScript reads an escape that it does not know, such as \\A, as the letter itself."""
    if token == r"\c":
        raise ValueError(r"\c is not supported. Write the character as \xNN.")
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    return token if len(token) > 2 or token[1] in "bBdDsSwWfnrtv0123456789" else re.escape(token[1])


def _member(token: str) -> str:
    return _escape(token) if len(token) > 1 else token if token == "-" else re.escape(token)


def _part(token: str) -> str:
    if token in _OUTSIDE:
        return _OUTSIDE[token]
    if token == "(?" or (len(token) > 1 and token[0] in "*+?{" and token.endswith("+")):
        raise ValueError(f"this is not a regular expression in JavaScript, which has no '{token}' there.")
    if len(token) > 1 and token[0] == "[":
        start = "[^" if token[1] == "^" else "["
        return start + "".join(map(_member, _MEMBER.findall(token[len(start) : -1]))) + "]"
    return _escape(token) if len(token) > 1 and token[0] == "\\" else token


def translated(pattern: str) -> str:
    """A JavaScript regex with no flags, as Python writes it. Raises ValueError."""
    return "(?a)" + "".join(map(_part, _TOKEN.findall(pattern)))
