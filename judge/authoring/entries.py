"""Add an entry under `tests:` in problem.yaml as text, so that the rest stays byte for byte as it is."""

import contextlib
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import yaml

from judge.base.encoding import encoding_of
from judge.formats.native.returned import literal_of

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def _root(text: str) -> Any:
    return yaml.compose(text, yaml.BaseLoader)


def quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).rstrip("\n")


def word(text: str) -> str:
    is_plain = re.fullmatch(r"-{0,2}\w[\w./+-]*", text, re.ASCII) and text != "null"
    return text if is_plain else quoted(text)


def number(value: Fraction) -> str:
    return str(float(value)) if value.denominator > 1 and 1000 % value.denominator == 0 else str(value)


def sequence(items: Iterable[str]) -> str:
    return f"[{', '.join(map(word, items))}]"


def mapping(written: Mapping[str, str]) -> str:
    """The values are already YAML."""
    return "{" + ", ".join(f"{word(key)}: {value}" for key, value in written.items()) + "}"


def python_value(literal: str) -> str:
    """As it is where YAML reads it alike, as with 5 or [1, 2]."""
    with contextlib.suppress(yaml.YAMLError, ValueError):
        (node,) = _root(f"[{literal}]").value
        if literal.isascii() and literal_of(node) == literal:
            return literal
    return f"!python {quoted(literal)}"


def _inserted(text: str, entries: Sequence[str]) -> str:
    ending = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    lines = _LINE.findall(text if text.endswith(("\r", "\n")) else text + ending)
    root = _root(text)
    top = " " * root.start_mark.column
    # Each key's lines end where the next key starts, or where the document ends.
    ends = [
        *(key.start_mark.line for key, _ in root.value[1:]),
        root.end_mark.line + bool(root.end_mark.column),
    ]
    for (key, tests), end in zip(root.value, ends, strict=True):
        if key.value == "tests":
            has_entries = isinstance(tests, yaml.MappingNode) and tests.value
            indent = " " * tests.value[0][0].start_mark.column if has_entries else f"{top}  "
            # Blank lines and outer comments introduce the next key.
            while re.fullmatch(rf"\s*| {{0,{len(indent) - 1}}}#.*\s*", lines[end - 1]):
                end -= 1
            return "".join([*lines[:end], *(indent + entry + ending for entry in entries), *lines[end:]])
    added = [f"{top}tests:{ending}", *(f"{top}  {entry}{ending}" for entry in entries)]
    return "".join([*lines[: ends[-1]], *added, *lines[ends[-1] :]])


def with_entries(data: bytes, entries: Sequence[str]) -> bytes | None:
    """The file with a line for each. None if, in its layout, such a line would not mean one more entry."""
    encoding = encoding_of(data)
    if not encoding.startswith("utf"):  # new letters could change the guess of its code page
        entries = [re.sub(r"[^\0-\x7f]", lambda letter: f"\\U{ord(letter[0]):08x}", each) for each in entries]
    with contextlib.suppress(yaml.YAMLError, UnicodeError, ValueError):
        old = data.decode(encoding)
        new = _inserted(old, entries)
        before, after, added = (yaml.load(each, yaml.BaseLoader) for each in (old, new, "\n".join(entries)))
        if old.encode(encoding) == data and after == before | {
            "tests": {**(before.get("tests") or {}), **added}
        }:
            return new.encode(encoding)
    return None
