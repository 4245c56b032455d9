"""Files by digest. Several processes may share one store without locks."""

import hashlib
import os
from pathlib import Path

from judge.base.atomic import write_atomically
from judge.base.errors import JudgeError, UserError
from judge.model.job import Digest
from judge.store.journal import Journal


class MissingFile(JudgeError):
    pass


def default_root() -> Path:
    if chosen := os.environ.get("JUDGE_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("judge")


class Store:
    def __init__(self, root: Path | None = None) -> None:
        # A folder of our own, closed to other users: it holds hidden tests.
        self.root = (root or default_root()).expanduser().resolve() / "v1"
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._files = self.folder("files")
            self._journals = self.folder("journals")
        except OSError as error:
            raise UserError(
                f"{self.root.parent}: the cache cannot be made ({error.strerror}). "
                "Set JUDGE_CACHE_DIR to a folder that you can write to."
            ) from None
        self._verified: dict[Digest, Path] = {}

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(exist_ok=True)
        return path

    def journal(self, key: str) -> Journal:
        return Journal(self._journals / key)

    def put(self, data: bytes) -> Digest:
        digest = hashlib.sha256(data).hexdigest()
        if not self.has(digest):
            # Read-only is what keeps a program from reopening its input for writing.
            write_atomically(self._files / digest, data, mode=0o444)
            self._verified[digest] = self._files / digest
        return digest

    def has(self, digest: Digest) -> bool:
        """Whether the file is here and intact. Each is read through once in a process."""
        if digest in self._verified:
            return True
        path = self._files / digest
        try:
            with open(path, "rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    return False
                if os.fstat(file.fileno()).st_mode & 0o777 != 0o444:
                    os.fchmod(file.fileno(), 0o444)
        except OSError:
            return False
        self._verified[digest] = path
        return True

    def path(self, digest: Digest) -> Path:
        if not self.has(digest):
            raise MissingFile(f"file {digest[:12]} is missing from the cache, or damaged; grade again")
        return self._verified[digest]

    def read(self, digest: Digest, limit: int = -1) -> bytes:
        with open(self.path(digest), "rb") as file:
            return file.read(limit)

    def size(self, digest: Digest) -> int:
        return self.path(digest).stat().st_size
