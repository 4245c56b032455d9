"""Bytes become text here. UTF-8 and a byte-order mark are certain; chardet guesses the rest."""

import codecs
import re
from collections.abc import Sequence
from itertools import islice

# Each further candidate makes chardet misread more short files in these.
_CODE_PAGES = ("cp1252", "cp1253")
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")  # UTF-32's mark starts like UTF-16's
_MARKS = {"\ufeff".encode(name): name for name in _UNICODE}
_NOT_ASCII = re.compile(rb"[A-Za-z]?[\x80-\xff]+[A-Za-z]?")


def guess_encoding(data: bytes, candidates: Sequence[str]) -> str:
    import chardet  # 0.2 s and 35 MB with its models, which a class that writes UTF-8 never needs

    found = chardet.detect(
        data, include_encodings=candidates, no_match_encoding=candidates[0], compat_names=False
    )
    return found["encoding"] or candidates[0]  # None: not text at all


def guess_code_page(data: bytes, candidates: Sequence[str] = _CODE_PAGES) -> str:
    """Shows chardet only what the code pages read differently, with the letter on either side.

    Given a whole file, it lets English keywords and headers outweigh a few Greek words. It scores
    pairs of bytes, so the pieces are joined by a sign that belongs to no language.
    """
    pieces = (match[0] for match in islice(_NOT_ASCII.finditer(data), 5000))
    return guess_encoding(b"~".join(pieces), candidates)


def marked_encoding(data: bytes) -> str:
    """The encoding that a byte-order mark states, if there is one. It decodes the mark as U+FEFF."""
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")


def is_utf8(data: bytes, *, whole: bool = True) -> bool:
    try:
        codecs.utf_8_decode(data, "strict", whole)
    except UnicodeError:
        return False
    return True


def encoding_of(data: bytes, *, whole: bool = True) -> str:
    """`whole=False` is for the start of a file, which may end in the middle of a character."""
    return marked_encoding(data) or ("utf-8" if is_utf8(data, whole=whole) else guess_code_page(data))


def decode(data: bytes, *, whole: bool = True) -> str:
    return data.decode(encoding_of(data, whole=whole), "replace").removeprefix("\ufeff")


def normalise(data: bytes) -> bytes:
    """The clean file: no byte-order mark, UTF-16 as UTF-8, LF line ends. Binary data is left alone."""
    if (encoding := marked_encoding(data)) not in ("", "utf-8"):
        try:
            data = data.decode(encoding)[1:].encode()
        except UnicodeError:
            return data
    if b"\0" in data:
        return data
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" not in data:
        return data
    if b"\n" not in data:
        return data.replace(b"\r", b"\n")
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").removesuffix(b"\r")
