"""Keeps the thousands of inputs that a search tries out of the shared cache."""

import hashlib
import os
from collections.abc import Collection

from judge.base.atomic import write_atomically
from judge.model.job import Digest
from judge.sandbox.scratch import ScratchFolder
from judge.store import Journal, Store


class ScratchStore(Store):
    """The shared cache until `switch_to_scratch`; after that, new files go to a temporary folder.

    Nothing is ever removed from the shared part, where another judge may be relying on it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._scratch: ScratchFolder | None = None
        self._in_scratch: set[Digest] = set()

    def switch_to_scratch(self) -> None:
        # Beside the sandbox's own folders, so that the next judge removes it if this one is killed.
        self._scratch = ScratchFolder(self.folder("scratch"))

    def forget_all_but(self, kept: Collection[Digest]) -> None:
        """Only while no program is running."""
        for digest in self._in_scratch.difference(kept):
            self._in_scratch.remove(digest)
            os.unlink(self._verified.pop(digest)[0])

    def close(self) -> None:
        if self._scratch:
            self._scratch.close()

    def journal(self, key: str) -> Journal:
        if self._scratch and not (self.folder("journals") / key).exists():
            return Journal(os.devnull)
        return super().journal(key)

    def put(self, data: bytes) -> Digest:
        if not self._scratch:
            return super().put(data)
        digest = hashlib.sha256(data).hexdigest()
        if not self.has(digest):
            write_atomically(self._scratch.path / digest, data, mode=0o444)
            self._verified[digest] = str(self._scratch.path / digest), len(data)
            self._in_scratch.add(digest)
        return digest
