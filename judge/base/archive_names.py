"""File names as archivers store them, turned into the names that people typed."""

import re
import unicodedata
from collections.abc import Iterable

# What Windows writes without saying so. The first wins a tie.
_CODE_PAGES = ("cp437", "cp737", "cp1253")
_GREEK = "\u0386-\u03ce"
_UNLIKELY = re.compile(
    f"(?=[^\\x00-\\x7f{_GREEK}À-ÖØ-öø-ÿ]"  # box drawing and symbols
    f"|[{_GREEK}][A-Za-zÀ-ÿ]|[A-Za-zÀ-ÿ][{_GREEK}]"  # two alphabets in one word
    "|[À-ÿ]{2}"
    "|[ά-ώ][Ά-Ϋ]|[a-zß-ÿ][À-Þ]"  # a capital inside a word
    "|[άέήίόύώΆΈΉΊΌΎΏ][α-ω]*[άέήίόύώ]"  # two accents
    f"|ς[{_GREEK}])"
)


def _is_utf8(raw: bytes) -> bool:
    try:
        raw.decode()
    except UnicodeError:
        return False
    return True


def guess_encoding(names: Iterable[bytes]) -> str:
    """The code page in which the names that are not UTF-8 look most like words; empty if all are."""
    sample = b"/".join(name for name in names if not _is_utf8(name))[:20_000]
    if not sample:
        return ""
    return min(_CODE_PAGES, key=lambda page: len(_UNLIKELY.findall(sample.decode(page, "replace"))))


def decode_name(raw: bytes, encoding: str) -> str:
    """Composed (NFC), as macOS does not store it."""
    text = raw.decode() if _is_utf8(raw) else raw.decode(encoding or _CODE_PAGES[0], "replace")
    return unicodedata.normalize("NFC", text)


def confine(name: str) -> tuple[str, bool]:
    """A relative path with forward slashes and no `..`, and whether the name pointed outside."""
    name = name.replace("\\", "/").replace("\0", "")
    relative = re.sub(r"^(?:[A-Za-z]:)?/+", "", name)
    parts = [part for part in relative.split("/") if part not in ("", ".")]
    return "/".join(part for part in parts if part != ".."), relative != name or ".." in parts
