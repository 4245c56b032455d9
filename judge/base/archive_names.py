"""File names as archivers store them, turned into the names that people typed."""

import re
import unicodedata
from collections.abc import Iterable

from judge.base.encoding import guess_encoding, is_utf8

_CODE_PAGES = ("cp437", "cp737", "cp1253")  # what Windows writes without saying so
_NOT_ASCII = re.compile(rb"[A-Za-z]?[\x80-\xff]+[A-Za-z]?")  # the rest of a path is mostly English


def encoding_of_names(names: Iterable[bytes]) -> str:
    """The code page of the names that are not UTF-8; empty if all are."""
    others = b"/".join(name for name in names if not is_utf8(name))
    return guess_encoding(b"~".join(_NOT_ASCII.findall(others)), _CODE_PAGES) if others else ""


def decode_name(raw: bytes, encoding: str) -> str:
    """Composed (NFC), as macOS does not store it."""
    text = raw.decode() if is_utf8(raw) else raw.decode(encoding or _CODE_PAGES[0], "replace")
    return unicodedata.normalize("NFC", text)


def confine(name: str) -> tuple[str, bool]:
    """A relative path with forward slashes and no `..`, and whether the name pointed outside."""
    name = name.replace("\\", "/").replace("\0", "")
    relative = re.sub(r"^(?:[A-Za-z]:)?/+", "", name)
    parts = [part for part in relative.split("/") if part not in ("", ".")]
    return "/".join(part for part in parts if part != ".."), relative != name or ".." in parts
