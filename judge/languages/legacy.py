"""Stored files that are not UTF-8: which they are, and a program's UTF-8 form."""

import re
from collections.abc import Iterable
from dataclasses import replace

from judge.base.encoding import encoding_of, is_utf8, non_ascii_words, to_utf8
from judge.model.job import Digest, Program
from judge.store import Store

# Python reads such a file by itself, in the encoding that it names. A C directive is no such line.
CODING_LINE = re.compile(
    rb"\A(?:.*\n)?[ \t]*#(?![ \t]*(?:include|define|ifn?def|pragma)\b).*coding[:=][ \t]*(?!(?i:utf))[-\w.]+"
)


def is_legacy(data: bytes) -> bool:
    """A code page, or UTF-16 with no mark; binary data is neither."""
    return encoding_of(data) != "utf-8" if b"\0" in data else not is_utf8(data)


def encodings_of(store: Store, digests: Iterable[Digest]) -> dict[Digest, str]:
    """Of the legacy files among these. Those in a code page share one guess: each may hold a single word."""
    found: dict[Digest, str] = {}
    words: list[bytes] = []
    for digest in dict.fromkeys(digests):
        if is_legacy(data := store.read(digest)):
            found[digest] = encoding_of(data) if b"\0" in data else ""
            words += [] if found[digest] else non_ascii_words(data)
    code_page = encoding_of(b" ".join(words))
    return {digest: encoding or code_page for digest, encoding in found.items()}


def file_encodings(store: Store, program: Program) -> dict[str, str]:
    """By name, for those of a program's files that were handed in as legacy text."""
    saved = {file.name: file.original or file.digest for file in program.files}
    found = encodings_of(
        store, (each for each in saved.values() if not CODING_LINE.match(store.read(each, 999)))
    )
    return {name: found[digest] for name, digest in saved.items() if digest in found}


def in_utf8(store: Store, program: Program) -> Program:
    encodings = file_encodings(store, program)
    files = (
        replace(
            file, digest=store.put(to_utf8(store.read(file.original or file.digest), encodings[file.name]))
        )
        if file.name in encodings
        else file
        for file in program.files
    )
    return replace(program, files=tuple(files)) if encodings else program
