"""Writes an export. It may replace an earlier export, but no other file."""

import hashlib
import os
from itertools import count
from pathlib import Path

from judge.base.atomic import write_atomically
from judge.base.errors import UserError
from judge.store import Store


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Destination:
    def __init__(self, path: Path, is_default: bool) -> None:
        """A file with an export's default name is taken for one, even if the cache has forgotten it."""
        self.path = path
        # In the cache, not in the report: the next export to this path may come from another report.
        self._journal = Store().journal("exports")
        self._key = _digest(os.fsencode(path.resolve()))
        self._last = self._journal.get(self._key, str)
        if os.path.lexists(path) and not path.is_file():
            raise UserError(f"{path}: is not an ordinary file. Give another --out.")
        if path.exists() and path.stat().st_size and not (is_default or self._last):
            raise UserError(
                f"{path}: already exists, and judge overwrites only its own earlier exports. "
                "Give another --out, or remove the file."
            )

    def write(self, data: bytes) -> Path | None:
        """Returns where the earlier file was kept, if it may hold the user's edits."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        old = self.path.read_bytes() if self.path.exists() else b""
        kept = None
        if old not in (b"", data) and _digest(old) != self._last:
            names = (self.path.with_stem(f"{self.path.stem}-kept-{number}") for number in count(1))
            kept = next(name for name in names if not os.path.lexists(name))
            write_atomically(kept, old, mode=self.path.stat().st_mode & 0o777, durable=True)
        write_atomically(self.path, data, durable=True)
        self._journal.put(self._key, _digest(data))
        return kept
