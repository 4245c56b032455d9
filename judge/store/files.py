"""Files by digest. Several processes may share one store without locks."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import BinaryIO

from judge.base.atomic import write_atomically
from judge.base.errors import JudgeError, UserError
from judge.model.job import Digest
from judge.store.journal import Journal
from judge.store.pruning import mark_used

_SECRET_BYTES = 32
_READ_ONLY = 0o444  # what keeps a program from reopening its input for writing


class MissingFile(JudgeError):
    pass


def default_root() -> Path:
    if chosen := os.environ.get("JUDGE_CACHE_DIR"):
        return Path(chosen)
    import platformdirs  # late: slow to import, and not always needed

    return platformdirs.user_cache_path("judge")


class Store:
    def __init__(self, root: Path | None = None) -> None:
        # A folder of our own, closed to other users: it holds hidden tests.
        self.root = (root or default_root()).expanduser().resolve() / "v1"
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._files = str(self.folder("files"))
            self._journals = str(self.folder("journals"))
        except OSError as error:
            raise UserError(
                f"{self.root.parent}: the cache cannot be made ({error.strerror}). "
                "Set JUDGE_CACHE_DIR to a folder that you can write to."
            ) from None
        self._secret = self._load_secret()
        self._verified: dict[Digest, tuple[str, int]] = {}  # path and size

    def _load_secret(self) -> bytes:
        """Files are named by a keyed digest: under Landlock a program can ask whether a path exists,
        and so could test guesses at a hidden answer. Losing the key only makes the files be put again.
        """
        path = self.root / "secret"
        with contextlib.suppress(OSError):
            if len(secret := path.read_bytes()) == _SECRET_BYTES:
                return secret
        write_atomically(path, os.urandom(_SECRET_BYTES), mode=0o600)
        return path.read_bytes()

    def _path_of(self, digest: Digest) -> str:
        return (
            f"{self._files}/{hashlib.blake2b(digest.encode(), key=self._secret, digest_size=20).hexdigest()}"
        )

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(exist_ok=True)
        return path

    def journal(self, key: str) -> Journal:
        return Journal(f"{self._journals}/{key}")

    def put(self, data: bytes) -> Digest:
        digest = hashlib.sha256(data).hexdigest()
        if digest in self._verified:
            return digest
        path = self._path_of(digest)
        try:
            # No rename is needed: a process that reads it half written sees a wrong digest and replaces it.
            with open(path, "xb") as file:
                file.write(data)
                os.fchmod(file.fileno(), _READ_ONLY)
        except FileExistsError:
            if not self.has(digest):
                write_atomically(Path(path), data, mode=_READ_ONLY)
        self._verified[digest] = path, len(data)
        return digest

    def has(self, digest: Digest) -> bool:
        """Whether the file is here and intact. Each is read through once in a process."""
        if digest in self._verified:
            return True
        path = self._path_of(digest)
        try:
            with open(path, "rb", buffering=0) as file:
                status = os.fstat(file.fileno())
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    return False
                if status.st_mode & 0o777 != _READ_ONLY:
                    os.fchmod(file.fileno(), _READ_ONLY)
        except OSError:
            return False
        mark_used(path)
        self._verified[digest] = path, status.st_size
        return True

    def keep(self, digest: Digest) -> None:
        """Count the file as used, without reading it."""
        mark_used(self._path_of(digest))

    def _find(self, digest: Digest) -> tuple[str, int]:
        if not self.has(digest):
            raise MissingFile(f"file {digest[:12]} is missing from the cache, or damaged; grade again")
        return self._verified[digest]

    def path(self, digest: Digest) -> Path:
        return Path(self._find(digest)[0])

    def open(self, digest: Digest) -> BinaryIO:
        return open(self._find(digest)[0], "rb", buffering=0)

    def read(self, digest: Digest, limit: int = -1) -> bytes:
        with self.open(digest) as file:
            return file.read(min(limit, self.size(digest)))

    def size(self, digest: Digest) -> int:
        return self._find(digest)[1]
