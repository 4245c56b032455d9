"""Reads zips and tarballs that cannot be trusted.

No name leads outside the archive, no link is followed on the disk, and limits apply to the bytes
that are really unpacked, not to stated sizes. An archive inside an archive is not opened.
"""

import bz2
import gzip
import io
import lzma
import posixpath
import stat
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, Literal, Self, cast

from judge.base.archive_names import confine, decode_name, encoding_of_names
from judge.base.errors import UserError
from judge.base.text import one_line
from judge.model.job import MIB

SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_MAX_LINK_HOPS = 16
_MAX_NAME = 4096
_UTF8_FLAG, _ENCRYPTED_FLAG, _UNICODE_PATH_FIELD = 0x800, 0x1, 0x7075
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(OSError, EOFError, ValueError, OverflowError, IndexError, NotImplementedError, RecursionError),
)

Kind = Literal["file", "folder", "link", "special"]


class ArchiveError(UserError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{one_line(name)}: {reason}.")
        self.reason = reason


@dataclass(frozen=True, slots=True)
class ArchiveLimits:
    max_bytes: int  # all that is unpacked
    max_files: int
    max_file_bytes: int | None = None  # a larger file is listed, but cannot be read


@dataclass(frozen=True, slots=True)
class Entry:
    name: str  # relative, NFC, with forward slashes and no `..`; two entries may have one name
    kind: Kind
    size: int
    executable: bool = False
    escaped: bool = False  # the stored name was absolute or held `..`
    had_nul: bool = False  # the stored name held one
    target: str = ""  # of a link, relative to the link's own folder
    handle: Any = field(default=None, compare=False, repr=False)


def is_archive(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def _size(limit: int) -> str:
    return f"{limit // MIB:,} MB" if limit >= MIB else f"{limit:,} bytes"


class _Guarded:
    """A stream that refuses the huge reads and seeks that a hostile header would ask of it."""

    def __init__(self, stream: Any, max_read: int, max_position: int, refusal: ArchiveError) -> None:
        self._stream, self._refusal = stream, refusal
        self.max_read, self._max_position = max_read, max_position

    def read(self, size: int = -1) -> bytes:
        if size > self.max_read or self._stream.tell() > self._max_position:
            raise self._refusal
        return cast(bytes, self._stream.read(size))

    def seek(self, offset: int, whence: int = 0) -> int:
        if offset > self._max_position:
            raise self._refusal
        return cast(int, self._stream.seek(offset, whence))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _stored_name(info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _UTF8_FLAG:
        return info.orig_filename.encode()
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:
        tag, length = struct.unpack("<HH", extra[:4])
        if tag == _UNICODE_PATH_FIELD and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):
            return extra[9 : 4 + length]
        extra = extra[4 + length :]
    return raw


class Archive:
    """An open zip or tarball, told apart by content. Every failure is an ArchiveError."""

    def __init__(self, source: Path | bytes, limits: ArchiveLimits, name: str = "") -> None:
        self.name = name or (str(source) if isinstance(source, Path) else "the archive")
        self.entries: list[Entry] = []
        self.encoding = ""  # the code page guessed for names that are not UTF-8
        self._limits = limits
        self._max_file = min(limits.max_bytes, limits.max_file_bytes or limits.max_bytes)
        self._unpacked = 0
        self._zip: zipfile.ZipFile | None = None
        self._too_big = self._error(f"it unpacks to more than {_size(limits.max_bytes)}")
        self._too_many = self._error(f"it holds more than {limits.max_files:,} files")
        with ExitStack() as self._opened:
            try:
                stream: IO[bytes] = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
            except OSError as error:
                raise self._error(f"it cannot be read ({error.strerror})") from None
            self._opened.enter_context(stream)
            with self._damage(self.name, "it is damaged, or not a zip or tarball"):
                start = stream.read(6)
                stream.seek(0)
                if start.startswith(b"PK"):
                    self._list_zip(stream)
                else:
                    self._list_tar(stream, start)
            self._keep_open = self._opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._keep_open.close()

    @property
    def is_zip(self) -> bool:
        """A zip's files are unpacked as they are read; a tarball's were when it was opened."""
        return self._zip is not None

    def _error(self, reason: str) -> ArchiveError:
        return ArchiveError(self.name, reason)

    @contextmanager
    def _damage(self, name: str, reason: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            detail = one_line(str(error))[:100] or "it ends too soon"
            raise ArchiveError(name, f"{reason} ({detail})") from None

    def _add(self, raw: bytes, entry: Entry) -> None:
        if len(raw) > _MAX_NAME:
            raise self._error(f"a name in it is longer than {_MAX_NAME:,} bytes")
        name, escaped = confine(decode_name(raw, self.encoding))
        if name:
            self.entries.append(replace(entry, name=name, escaped=escaped, had_nul=b"\0" in raw))

    def _list_zip(self, stream: IO[bytes]) -> None:
        # The directory is read in one piece, so its size bounds the memory that listing takes.
        guarded = _Guarded(stream, 65_536 + 512 * self._limits.max_files, 1 << 62, self._too_many)
        self._zip = self._opened.enter_context(zipfile.ZipFile(cast(IO[bytes], guarded)))
        guarded.max_read = 1 << 62
        infos = self._zip.infolist()
        if len(infos) > self._limits.max_files:
            raise self._too_many
        names = [_stored_name(info) for info in infos]
        self.encoding = encoding_of_names(names)
        for raw, info in zip(names, infos, strict=True):
            mode = info.external_attr >> 16
            entry = Entry("", "file", info.file_size, bool(mode & 0o100), handle=info)
            if raw.endswith((b"/", b"\\")):
                entry = Entry("", "folder", 0)
            elif stat.S_ISLNK(mode):
                try:
                    target = self.read(entry) if entry.size <= _MAX_NAME else b""
                except ArchiveError:
                    target = b""  # leads nowhere
                entry = Entry("", "link", 0, target=decode_name(target, self.encoding))
            self._add(raw, entry)

    def _list_tar(self, stream: Any, start: bytes) -> None:
        """A compressed tarball can only be read forwards, so its files are set aside in one pass."""
        for magic, opener in ((b"\x1f\x8b", gzip.open), (b"BZh", bz2.open), (b"\xfd7zXZ", lzma.open)):
            if start.startswith(magic):
                stream = self._opened.enter_context(cast(Any, opener)(stream))
        headers = 2048 * self._limits.max_files + MIB
        guarded = cast(IO[bytes], _Guarded(stream, MIB, self._limits.max_bytes + headers, self._too_big))
        self._spool = self._opened.enter_context(tempfile.SpooledTemporaryFile(4 * MIB))  # noqa: SIM115
        found: list[tuple[bytes, Entry]] = []
        with tarfile.open(fileobj=guarded, mode="r:", encoding="utf-8", errors="surrogateescape") as tar:
            for info in tar:
                if len(found) >= self._limits.max_files:
                    raise self._too_many
                found.append((info.name.encode(errors="surrogateescape"), self._tar_entry(tar, info)))
            # tarfile takes a damaged or missing header for the end, which would drop files in silence.
            guarded.seek(tar.offset)
            if guarded.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("it breaks off before its end")
        while guarded.read(MIB):  # the checksum comes last
            pass
        self.encoding = encoding_of_names(raw for raw, _ in found)
        for raw, entry in found:
            self._add(raw, entry)

    def _tar_entry(self, tar: tarfile.TarFile, info: tarfile.TarInfo) -> Entry:
        if info.size < 0:
            raise ValueError("a file's size is negative")
        if info.isdir():
            return Entry("", "folder", 0)
        if info.issym() or info.islnk():
            to_root = "../" * confine(info.name)[0].count("/") if info.islnk() else ""
            target = decode_name(info.linkname.encode(errors="surrogateescape"), "")
            return Entry("", "link", 0, target=to_root + target)
        if not info.isreg() or info.issparse():
            return Entry("", "special", 0)
        position = self._spool.tell()
        if info.size <= self._max_file:
            if position + info.size > self._limits.max_bytes:
                raise self._too_big
            contents = cast(IO[bytes], tar.extractfile(info))
            while chunk := contents.read(MIB // 2):
                self._set_aside(chunk)
        return Entry("", "file", info.size, bool(info.mode & 0o100), handle=position)

    def _set_aside(self, chunk: bytes) -> None:
        try:
            self._spool.write(chunk)
            self._spool.flush()
        except OSError as error:  # not an ArchiveError, which would blame whoever made the archive
            with suppress(OSError):
                self._spool.close()
            raise UserError(
                f"{one_line(self.name)} cannot be unpacked into the folder for temporary files "
                f"({error.strerror}). Free some space there, or set TMPDIR to another folder."
            ) from None

    def read(self, entry: Entry) -> bytes:
        """A file's bytes: never more than `entry.size`, whatever the archive holds."""
        where = f"{self.name}/{entry.name}"
        if entry.kind != "file":
            raise ArchiveError(where, "it is not a plain file")
        if entry.size > self._max_file:
            raise ArchiveError(where, f"it unpacks to more than {_size(self._max_file)}")
        if self._unpacked + entry.size > self._limits.max_bytes:
            raise self._too_big
        self._unpacked += entry.size
        if self._zip is None:
            self._spool.seek(entry.handle)
            return self._spool.read(entry.size)
        if entry.handle.flag_bits & _ENCRYPTED_FLAG:
            raise ArchiveError(where, "it is locked with a password; zip it again without one")
        # zipfile bounds what comes out of Deflate alone.
        if entry.handle.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ArchiveError(where, "it is compressed by a method other than Deflate; zip it again")
        with self._damage(where, "it is damaged"), self._zip.open(entry.handle) as file:
            data = file.read(entry.size + 1)
            if len(data) != entry.size:
                raise EOFError
            return data

    def files(self) -> dict[str, Entry]:
        """Every file by name, with links resolved. Refuses repeated names, devices and paths that escape."""
        named: dict[str, Entry] = {}
        for entry in self.entries:
            if entry.escaped:
                raise self._error(f"the name of {one_line(entry.name)} leads outside the archive")
            if entry.had_nul:
                raise self._error(f"the name of {one_line(entry.name)} holds a NUL character")
            if entry.kind == "special":
                raise self._error(f"{one_line(entry.name)} is not a plain file")
            if entry.kind != "folder" and named.setdefault(entry.name, entry) is not entry:
                raise self._error(f"it holds {one_line(entry.name)} twice")
        folders = {entry.name for entry in self.entries if entry.kind == "folder"}
        for _ in range(_MAX_LINK_HOPS):
            links = [(name, entry) for name, entry in named.items() if entry.kind == "link"]
            if not links:
                return named
            for name, link in links:
                self._resolve(named, folders, name, link)
        raise self._error("its links go round in a circle")

    def _resolve(self, named: dict[str, Entry], folders: set[str], name: str, link: Entry) -> None:
        """Replaces the link by what it names, unless that lies behind a link still to be resolved."""
        target = posixpath.normpath(posixpath.join(posixpath.dirname(link.name), link.target))
        if target in named:
            named[name] = named[target]
            return
        inside = {
            name + other[len(target) :]: named[other] for other in named if other.startswith(target + "/")
        }
        if not inside and target not in folders:
            if any(str(parent) in named for parent in Path(target).parents):
                return
            raise self._error(f"the link {one_line(name)} leads to nothing inside the archive")
        del named[name]
        named.update(inside)
        if len(named) > self._limits.max_files:
            raise self._too_many


def read_archive(source: Path | bytes, limits: ArchiveLimits) -> dict[str, bytes]:
    """Every file of a small archive, by name."""
    with Archive(source, limits) as archive:
        return {path: archive.read(entry) for path, entry in archive.files().items()}


def unpack(source: Path, destination: Path, limits: ArchiveLimits) -> None:
    """Writes the files into a new or empty folder. Links become copies, so nothing lands outside."""
    with Archive(source, limits) as archive:
        for name, entry in archive.files().items():
            path, data = destination / name, archive.read(entry)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with open(path, "xb") as file:
                    file.write(data)
                path.chmod(0o755 if entry.executable else 0o644)
            except OSError as error:
                reason = f"{one_line(name)} cannot be unpacked ({error.strerror})"
                raise ArchiveError(archive.name, reason) from None
