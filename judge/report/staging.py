"""Replacing the files of a report folder together, and nothing else in it.

A new report is built in a hidden folder inside the old one, so the report's folder can be a mount
point or someone's working directory. Renaming `staging` to `ready` commits it. A few renames then
put it in place; each can be repeated, so whoever opens the folder next finishes a swap cut short.
"""

import contextlib
import fcntl
import itertools
import os
import shutil
import signal
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judge.base.codec import DecodeError, from_json, to_json

HIDDEN_FOLDER = ".judge-report"
_MANIFEST = "manifest.json"
_PAGE_MARK = b'<meta name="generator" content="judge">'

Stamp = tuple[int, int]  # size and modification time


@dataclass(frozen=True)
class Manifest:
    """What the last write left, so that it can be told from what a teacher added."""

    fingerprint: str = ""  # of all that the files were made from
    created: str = ""
    files: dict[str, Stamp] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)  # of the files that people edit: the sheets


def stamp(path: Path) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def free_name(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not os.path.lexists(name))


def read_manifest(out: Path) -> Manifest:
    try:
        return from_json((out / HIDDEN_FOLDER / _MANIFEST).read_bytes(), Manifest)
    except (OSError, DecodeError, UnicodeError):
        return Manifest()


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Waits for any other writer, and clears up after one that died."""
    (out / HIDDEN_FOLDER).mkdir(parents=True, exist_ok=True)
    with open(out / HIDDEN_FOLDER / "lock", "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _finish(out)
        shutil.rmtree(out / HIDDEN_FOLDER / "staging", ignore_errors=True)
        yield


def recover(out: Path) -> None:
    if (out / HIDDEN_FOLDER / "ready").exists():
        with locked(out):
            pass


class StagedReport:
    """The next report, until it is committed. Use it only while `locked`."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.root = out / HIDDEN_FOLDER / "staging"
        self.files: dict[str, Stamp] = {}

    def __enter__(self) -> "StagedReport":
        for part in ("new", "old", "history"):
            (self.root / part).mkdir(parents=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def add_folder(self, name: str) -> None:
        (self.root / "new" / name).mkdir()

    def add(self, name: str, data: bytes, *, durable: bool = False) -> None:
        try:
            with open(self.root / "new" / name, "xb") as file:
                file.write(data)
                file.flush()
                if durable:
                    os.fsync(file.fileno())
                status = os.fstat(file.fileno())
        except OSError as error:
            error.filename = str(self.out / name)
            raise
        self.files[name] = status.st_size, status.st_mtime_ns

    def keep(self, label: str, names: list[str]) -> None:
        """Copies files of the present report, to become history/LABEL."""
        (self.out / "history").mkdir(exist_ok=True)
        (self.root / "history" / label).mkdir()
        for name in names:
            shutil.copyfile(self.out / name, self.root / "history" / label / name)

    def commit(self, fingerprint: str, created: str, digests: Mapping[str, str]) -> None:
        manifest = Manifest(fingerprint, created, self.files, dict(digests))
        (self.root / _MANIFEST).write_bytes(to_json(manifest))
        with _uninterrupted():
            self.root.rename(self.root.with_name("ready"))
            _finish(self.out)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back. Masking would not do: another thread could still take the signal."""
    held: list[int] = []
    handlers = {}
    with contextlib.suppress(ValueError):  # not the main thread, which alone is interrupted
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            handlers[number] = signal.signal(number, lambda received, _: held.append(received))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _finish(out: Path) -> None:
    ready = out / HIDDEN_FOLDER / "ready"
    if (ready / _MANIFEST).exists():
        for kept in (ready / "history").iterdir():
            (out / "history").mkdir(exist_ok=True)
            kept.rename(free_name(out / "history" / kept.name))
        for new in sorted((ready / "new").iterdir(), key=lambda path: (not path.is_dir(), path.name)):
            target = out / new.name
            if os.path.lexists(target) and (new.is_dir() or _is_folder(target)):
                target.rename(free_name(ready / "old" / new.name))
            new.replace(target)
        _return_others_files(out, ready / "old")
        (ready / _MANIFEST).replace(out / HIDDEN_FOLDER / _MANIFEST)
    if ready.exists():
        shutil.rmtree(ready)


def _return_others_files(out: Path, old: Path) -> None:
    """Moves back what lay in the replaced folders but was not ours."""
    ours = read_manifest(out).files
    for replaced in old.iterdir():
        if not (_is_folder(replaced) and _is_folder(out / replaced.name)):
            replaced.rename(free_name(out / replaced.name))
            continue
        for path in replaced.iterdir():
            name = f"{replaced.name}/{path.name}"
            if not (name in ours if ours else _is_page(path)):
                path.rename(free_name(out / name))


def _is_page(path: Path) -> bool:
    """For a report that was copied without its hidden folder."""
    if path.suffix != ".html" or not path.is_file():
        return False
    with open(path, "rb") as file:
        return _PAGE_MARK in file.read(512)
