"""How Moodle's Virtual Programming Lab compares outputs. The expected text's form picks the way."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from judge.base.text import excerpt, one_line
from judge.checkers import regexes

_NEXT = "\noutput="  # between alternatives, as in VPL's own file
_TOLERANCE = 1e-4
_LONG = 1 << 63
_NUMBER_LIKE = re.compile(rb"[-+.0-9][-+.0-9eE]*")
_WORD = re.compile(rb"[0-9A-Za-z\x80-\xff]+")
# What C++ streams read to its end. They read an unfinished number, such as a lone minus sign, as 0.
_INTEGER = re.compile(rb"[-+]?([0-9]*)")
_REAL = re.compile(rb"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]*)?|\.)")
_REGEX_TOKEN = re.compile(
    rb"\\.|\[\^?+\]?+(?:\[:[a-z]+:\]|[^\]])*+\]|(?:[*+?]|\{[0-9]*,?[0-9]*\})+|.", re.DOTALL
)
_QUANTIFIER = re.compile(rb"[*+?]|\{[0-9]*,?[0-9]*\}")
_ESCAPES = {b"<": rb"\m", b">": rb"\M", b"`": rb"\A", b"'": rb"\Z"}


def joined(alternatives: Sequence[str]) -> str:
    if any(_NEXT in each for each in alternatives):
        raise ValueError("an expected output cannot hold a line that starts with 'output='.")
    return _NEXT.join(alternatives)


def alternatives(answer: bytes) -> list[bytes]:
    return answer.split(_NEXT.encode())


def _number(text: bytes) -> int | float | None:
    if found := _INTEGER.fullmatch(text):
        size = int(found[1].lstrip(b"0")[:20] or 0)
        return max(-size, -_LONG) if text.startswith(b"-") else min(size, _LONG - 1)
    if text == b"." or not _REAL.fullmatch(text):
        return None
    return float(text) if re.search(rb"[0-9]\.?$", text) else 0.0


def _numbers(text: bytes) -> Iterator[int | float]:
    return (value for found in _NUMBER_LIKE.finditer(text) if (value := _number(found[0])) is not None)


def _is_close(wanted: float, found: float) -> bool:
    if isinstance(wanted, int):
        return isinstance(found, int) and found == wanted
    return abs((wanted - found) / wanted if wanted else found) < _TOLERANCE


def _listed(items: Iterable[object]) -> str:
    text = " ".join(each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in items)
    return f"'{one_line(excerpt(text, 80))}'"


def _numbers_fault(output: bytes, expected: bytes) -> str:
    wanted, at_end = list(_numbers(expected)), expected.lstrip().startswith(b"*")
    found = deque(_numbers(output), len(wanted) + (not at_end))
    if len(found) == len(wanted) and all(map(_is_close, wanted, found)):
        return ""
    more = "more numbers, ending in " * (len(found) > len(wanted))
    return f"expected the {'last ' * at_end}numbers to be {_listed(wanted)}, found {more}{_listed(found)}"


def _words_fault(output: bytes, expected: bytes) -> str:
    wanted = _WORD.findall(expected.lower())
    found = list(deque((word[0] for word in _WORD.finditer(output.lower())), len(wanted)))
    return (
        "" if found == wanted else f"expected the last words to be {_listed(wanted)}, found {_listed(found)}"
    )


def _exact_fault(output: bytes, quoted: bytes) -> str:
    at_end = quoted.startswith(b"*")
    wanted = quoted[1 + at_end : -1]
    found = output.removesuffix(b"\n") if wanted and not wanted.endswith(b"\n") else output
    if wanted in (output, found) or (at_end and found.endswith(wanted)):
        return ""
    return f"the output must {'end with' if at_end else 'be'} exactly {_listed([wanted])}"


def _bracket(token: bytes, by_lines: bool) -> bytes:
    """Between brackets, POSIX gives a backslash no meaning."""
    start = b"[^" if token[1:2] == b"^" else b"["
    if re.search(rb"\[[.=]", token[1:]):
        raise ValueError("[. .] and [= =] are not supported in a regex. Write the character itself.")
    members = re.sub(rb"(\[:[a-z]+:\])|[\\\[\]]", lambda m: m[1] or b"\\" + m[0], token[len(start) : -1])
    whole = start + members + b"]"
    return rb"(?:(?!\n)%b)" % whole if by_lines and start == b"[^" else whole


def _translated(slashed: bytes) -> bytes:
    """A POSIX extended regex with VPL's flags, as Python writes it."""
    pattern, _, flags = slashed[1:].rpartition(b"/")
    if unknown := flags.translate(None, b"im "):
        raise ValueError(f"'{one_line(unknown[:10])}' is not a flag of a VPL regex, which has only i and m.")
    by_lines = b"m" in flags
    plain = {} if by_lines else {b".": b"(?s:.)", b"^": rb"\A", b"$": rb"\Z"}
    parts = [b""]
    for token in _REGEX_TOKEN.findall(pattern):
        if token == b"{" or (_QUANTIFIER.match(token) and parts[-1] in (b"", b"(", b"|")):
            raise ValueError(f"this is not a POSIX regular expression: '{token.decode()}' repeats nothing.")
        if quantifiers := _QUANTIFIER.match(token) and _QUANTIFIER.findall(token):
            if len(quantifiers) > 1 and token not in (b"*?", b"+?", b"??"):
                raise ValueError(f"'{token.decode()}' is not supported in a regex. Add parentheses.")
            parts.append(quantifiers[0] if len(quantifiers) == 1 or token == b"??" else b"*")
        elif len(token) > 1 and token.startswith(b"["):
            parts.append(_bracket(token, by_lines))
        elif len(token) > 1:  # glibc reads \d as d, and \n as n
            sign = token[1:]
            parts.append(token if sign in b"wWsSbB123456789" else _ESCAPES.get(sign, re.escape(sign)))
        else:
            parts.append(plain.get(token, token))
    return b"(?i)" * (b"i" in flags) + b"".join(parts)


def _is_regex(expected: bytes) -> bool:
    return re.match(rb"/(?:.+/|/.)", expected.strip(), re.DOTALL) is not None


def _fault(output: bytes, expected: bytes) -> str:
    bare = expected.strip()
    if re.fullmatch(rb'".*"|\*".+"', bare, re.DOTALL):
        return _exact_fault(output, bare)
    if _is_regex(bare):
        return "" if regexes.finds(_translated(bare), output) else f"nothing matches {_listed([bare])}"
    if all(_number(word) is not None for word in bare.replace(b"*", b" ").split()):
        return _numbers_fault(output, expected)
    return _words_fault(output, expected)


def check(answer: bytes) -> None:
    """Raises ValueError if VPL would refuse it, or we cannot match it as VPL does."""
    for expected in filter(_is_regex, alternatives(answer)):
        regexes.compiled(_translated(expected.strip()))


def fault(output: bytes, answer: bytes) -> str:
    """Empty if the output matches any of the alternatives. Raises TimeoutError."""
    output = output.replace(b"\r", b"" if b"\n" in output else b"\n")
    faults = [_fault(output, expected) for expected in alternatives(answer)]
    return faults[0] + " (or another of the allowed outputs)" * (len(faults) > 1) if all(faults) else ""
