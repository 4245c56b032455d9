"""Bytes become text here. UTF-8 and a byte-order mark are certain; the rest is stated, or chardet's guess."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice

# Western, Central European, Cyrillic, Greek. Each further candidate makes chardet misread more short files.
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253")
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")  # UTF-32's mark starts like UTF-16's
_MARKS = {"\ufeff".encode(name): name for name in _UNICODE}
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_SAMPLE_WORDS = 2000
_stated = ContextVar("encoding", default="")


@contextmanager
def stated_encoding(name: str) -> Iterator[None]:
    """Within this, the calling thread reads every file that is not Unicode so. An empty name: guess."""
    token = _stated.set(name)
    try:
        yield
    finally:
        _stated.reset(token)


def current_encoding() -> str:
    """The one that is stated; empty if none is."""
    return _stated.get()


def is_guess(encoding: str) -> bool:
    """Whether another code page might be the right one."""
    return encoding in CODE_PAGES and not _stated.get()


def guess_encoding(sample: bytes, candidates: Sequence[str]) -> str:
    import chardet  # 0.2 s and 35 MB with its models, which a class that writes UTF-8 never needs

    found = chardet.detect(
        sample, include_encodings=candidates, no_match_encoding=candidates[0], compat_names=False
    )
    return found["encoding"] or candidates[0]  # None: not text at all


def non_ascii_words(data: bytes) -> list[bytes]:
    """The first of the words that code pages read differently."""
    words = (word[0] for line in io.BytesIO(data) if not line.isascii() for word in _WORD.finditer(line))
    return [*islice((word for word in words if not word.isascii()), _SAMPLE_WORDS)]


def marked_encoding(data: bytes) -> str:
    """The encoding that a byte-order mark states, if there is one. It decodes the mark as U+FEFF."""
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")


def is_utf8(data: bytes, *, whole: bool = True) -> bool:
    try:
        return data.isascii() or bool(codecs.utf_8_decode(data, "strict", whole))
    except UnicodeError:
        return False


def encoding_of(data: bytes, *, whole: bool = True) -> str:
    """`whole=False` is for the start of a file, which may end in the middle of a character.

    Binary data counts as UTF-8, so that nothing converts it.
    """
    if marked := marked_encoding(data):
        return marked
    if b"\0" in data:  # repeated, since chardet takes anything under five characters for binary
        return guess_encoding(data[:4096] * 5, _UNICODE)
    if is_utf8(data, whole=whole):
        return "utf-8"
    # Only these words: in a whole source, English keywords outweigh a few Greek ones.
    return _stated.get() or guess_encoding(b" ".join(non_ascii_words(data)), CODE_PAGES)


def decode(data: bytes, *, whole: bool = True) -> str:
    return data.decode(encoding_of(data, whole=whole), "replace").removeprefix("\ufeff")


def to_utf8(data: bytes, encoding: str) -> bytes:
    """The clean file, from this encoding. A byte that it does not define becomes U+FFFD."""
    return normalise(data.decode(encoding, "replace").encode())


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
