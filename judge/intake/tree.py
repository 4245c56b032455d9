"""Folders and archives as one kind of tree. A folder is listed, and a file read, only when asked for."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from judge.base.archive_names import decode_name, encoding_of_names
from judge.base.archives import Archive, ArchiveError, Entry, is_archive
from judge.base.errors import UserError
from judge.base.text import natural_key, one_line
from judge.intake import limits
from judge.model.job import MIB

_REFUSALS = {"link": "it is a link, and links are never followed", "special": "it is not an ordinary file"}


class Unreadable(Exception):
    """One author's file cannot be read. The text completes "Not graded: ..."."""


@dataclass(eq=False)
class Node:
    """A file or a folder, on the disk or in an archive."""

    name: str
    path: str  # from the PATH that the teacher gave; unique
    size: int = 0
    reader: Callable[[], bytes] | None = None  # files only
    lister: Callable[[], list["Node"]] | None = None  # folders only
    refusal: str = ""  # why it can be neither read nor listed
    guesses: list[str] = field(default_factory=list)
    is_teachers: bool = False  # the teacher's problems or reports, which lie among the submissions

    @property
    def is_folder(self) -> bool:
        return self.lister is not None

    @property
    def is_archive(self) -> bool:
        return self.reader is not None and is_archive(self.name)

    @cached_property
    def children(self) -> list["Node"]:
        """Empty, with `refusal` set, if the folder cannot be listed."""
        try:
            found = self.lister() if self.lister else []
        except OSError as error:
            self.refusal = f"the folder cannot be read ({error.strerror})"
            return []
        return sorted(found, key=lambda node: natural_key(node.path))

    def read(self) -> bytes:
        if self.reader is None:
            raise Unreadable(self.refusal or "it is not a file")
        if self.size > limits.MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {limits.MAX_FILE_BYTES // MIB} MB")
        try:
            return self.reader()
        except ArchiveError as error:
            raise Unreadable(error.reason) from None
        except OSError as error:
            raise Unreadable(f"it cannot be read ({error.strerror})") from None


class _Siblings:
    """Makes the nodes of one folder, telling apart those that have one name."""

    def __init__(self, parent: str) -> None:
        self._prefix = f"{parent}/" if parent else ""
        self._seen: Counter[str] = Counter()

    def node(self, name: str) -> Node:
        name = one_line(name)
        self._seen[name] += 1
        return Node(name, self._prefix + name + (f"#{self._seen[name]}" if self._seen[name] > 1 else ""))


def _read_file(path: Path, size: int) -> bytes:
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        data = file.read(size + 1)
    if len(data) != size:
        raise Unreadable("it changed while it was being read; grade again")
    return data


def _from_disk(node: Node, path: Path, ours: Collection[Path] = ()) -> Node:
    try:
        status = path.lstat()
    except OSError as error:
        node.refusal = f"it cannot be read ({error.strerror})"
        return node
    if stat.S_ISDIR(status.st_mode):
        node.lister = partial(_list_folder, path, node.path, ours)
    elif stat.S_ISREG(status.st_mode):
        node.size, node.reader = status.st_size, partial(_read_file, path, status.st_size)
    else:
        node.refusal = _REFUSALS["link" if stat.S_ISLNK(status.st_mode) else "special"]
    return node


def _list_folder(path: Path, shown: str, ours: Collection[Path]) -> list[Node]:
    names = sorted(os.listdir(os.fsencode(path)))
    encoding, siblings = encoding_of_names(names), _Siblings(shown)
    nodes = []
    for name in names:
        child = path / os.fsdecode(name)
        nodes.append(node := _from_disk(siblings.node(decode_name(name, encoding)), child, ours))
        node.is_teachers = child in ours
    return nodes


def _list_entries(archive: Archive, entries: list[Entry], start: int, shown: str) -> list[Node]:
    """One level of the archive: `start` is where that level begins in the entries' names."""
    siblings, nodes = _Siblings(shown), []
    folders: dict[str, list[Entry]] = {}
    for entry in entries:
        name, slash, _ = entry.name[start:].partition("/")
        if slash or entry.kind == "folder":
            folders.setdefault(name, []).extend([entry] if slash else [])
            continue
        nodes.append(node := siblings.node(name))
        if entry.kind == "file":
            node.size, node.reader = entry.size, partial(archive.read, entry)
        else:
            node.refusal = _REFUSALS[entry.kind]
        if entry.escaped:
            node.guesses.append("its path pointed outside the archive, and was read as a path inside it")
    for name, inside in folders.items():
        nodes.append(node := siblings.node(name))
        node.lister = partial(_list_entries, archive, inside, start + len(name) + 1, node.path)
    return nodes


def _from_archive(archive: Archive, name: str, shown: str) -> Node:
    """The node's size is the memory that opening it took, which counts towards the author's limit."""
    unpacked = 0 if archive.is_zip else sum(entry.size for entry in archive.entries)
    node = Node(name, shown, unpacked + limits.BYTES_PER_ENTRY * len(archive.entries))
    node.lister = partial(_list_entries, archive, archive.entries, 0, shown)
    if archive.encoding:
        node.guesses.append(
            f"The file names in this archive are not UTF-8, and were read as {archive.encoding}."
        )
    return node


def open_archive(node: Node, opened: ExitStack) -> Node:
    """An archive that was handed in, as a folder."""
    try:
        archive = opened.enter_context(Archive(node.read(), limits.UPLOAD, node.path))
    except ArchiveError as error:
        raise Unreadable(error.reason) from None
    return _from_archive(archive, node.name, node.path)


def name_on_disk(path: Path) -> str:
    raw = os.fsencode(os.path.basename(os.path.abspath(path)))
    return one_line(decode_name(raw, encoding_of_names([raw])))


def open_path(path: Path, shown: str, opened: ExitStack, ours: Collection[Path]) -> Node:
    """A PATH of the command line. It may be a link to a folder or a download, but not to a source."""
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise UserError(
            f"{one_line(str(path))}: {error.strerror}. Give a folder, a download or a source file."
        ) from None
    name = name_on_disk(path)
    if stat.S_ISREG(mode) and is_archive(name):
        try:
            return _from_archive(opened.enter_context(Archive(path, limits.DOWNLOAD)), name, shown)
        except ArchiveError as error:
            raise UserError(f"{error} Download it again, or unpack it and grade the folder.") from None
    if stat.S_ISDIR(mode):
        return _from_disk(Node(name, shown), path.resolve(), ours)
    return _from_disk(Node(name, one_line(str(path))), path)
