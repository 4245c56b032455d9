"""An append-only file of named values.

Each entry is one checksummed line written by one call, so writers need no lock, and a line
torn by a crash or a full disk is simply not there. The last entry of a name counts.
"""

import os
import zlib
from typing import TypeVar

from judge.base import codec
from judge.store.pruning import mark_used

T = TypeVar("T")


class Journal:
    def __init__(self, path: str) -> None:
        self._path = path
        self._entries: dict[str, bytes] | None = None

    def _load(self) -> dict[str, bytes]:
        try:
            with open(self._path, "rb") as file:
                lines = file.read().split(b"\n")
        except OSError:
            return {}
        mark_used(self._path)
        entries = {}
        for line in lines:
            if line and line[:8] == b"%08x" % zlib.crc32(line[9:]):
                name, _, value = line[9:].partition(b" ")
                entries[name.decode()] = value
        return entries

    def get(self, name: str, kind: type[T]) -> T | None:
        if self._entries is None:
            self._entries = self._load()
        try:
            return codec.from_json(self._entries[name], kind) if name in self._entries else None
        except codec.DecodeError:
            return None

    def put(self, name: str, value: object) -> None:
        """`name` holds no white space."""
        encoded = codec.to_json(value)
        body = b"%s %s" % (name.encode(), encoded)
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            # The leading newline ends any torn line before this one.
            os.write(descriptor, b"\n%08x %s\n" % (zlib.crc32(body), body))
        finally:
            os.close(descriptor)
        if self._entries is not None:
            self._entries[name] = encoded
