"""Built programs in the cache: a folder named after its contents, checked before it is trusted."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from judge.base.atomic import write_atomically
from judge.base.codec import key_of
from judge.model.job import Build, File
from judge.store import Store
from judge.store.pruning import mark_used


@dataclass(frozen=True, slots=True)
class Artifact:
    build: Build
    files: tuple[File, ...] = ()
    entry: str = ""
    main: str = ""  # the class to start, in a language that has one

    def folder(self, store: Store) -> Path:
        return store.root / "builds" / key_of(self.files)[:32]


def place(folder: Path, name: str) -> Path:
    """The path for a file below `folder`, with parents that the sandbox's user can enter."""
    for parent in reversed(Path(name).parents[:-1]):
        (folder / parent).mkdir(exist_ok=True)
        (folder / parent).chmod(0o777)
    return folder / name


def save(
    store: Store, key: str, build: Build, files: Mapping[str, bytes], entry: str = "", main: str = ""
) -> Artifact:
    listed = tuple(File(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files))
    artifact = Artifact(build, listed, entry, main)
    folder = artifact.folder(store)
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)
    mark_used(folder)
    for file in listed:
        if not _is_intact(folder, file):
            write_atomically(place(folder, file.name), files[file.name], mode=0o555)
    store.journal(key).put("artifact", artifact)
    return artifact


def _is_intact(folder: Path, file: File) -> bool:
    try:
        with open(folder / file.name, "rb") as opened:
            is_runnable = os.fstat(opened.fileno()).st_mode & 0o555 == 0o555
            return is_runnable and hashlib.file_digest(opened, "sha256").hexdigest() == file.digest
    except OSError:
        return False


def load(store: Store, key: str) -> Artifact | None:
    artifact = store.journal(key).get("artifact", Artifact)
    if artifact is None or artifact.build.failure:
        return artifact
    folder = artifact.folder(store)
    if not all(_is_intact(folder, file) for file in artifact.files):
        return None
    mark_used(folder)
    return artifact
