"""Descriptors to hand to a sandboxed program."""

import ctypes
import os
import sys
import tempfile
from typing import BinaryIO, Self

_LIBC = ctypes.CDLL(None, use_errno=True)
_MFD_CLOEXEC = 1
_CHUNK_BYTES = 1 << 20


def pipe() -> tuple[int, int]:
    """A pipe that the sandbox's user may also reopen as /dev/stdin or /dev/stdout."""
    reader, writer = os.pipe()
    if sys.platform == "linux":
        os.fchmod(reader, 0o666)
    return reader, writer


def memory_file(name: str) -> int:
    """A descriptor of a new file in memory. Linux only."""
    # Not os.memfd_create: a Python built for an old C library, such as conda's, leaves it out.
    descriptor: int = _LIBC.memfd_create(name.encode(), _MFD_CLOEXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


class Capture:
    """A nameless file for a program's output. The program can write it but never read it back."""

    def __init__(self) -> None:
        self.file: BinaryIO
        if sys.platform == "linux":
            reader = memory_file("output")
            self.file = open(reader, "rb", buffering=0)  # noqa: SIM115
            os.fchmod(reader, 0o222)
            self.writer = os.open(f"/proc/self/fd/{reader}", os.O_WRONLY)
        else:
            self.writer, name = tempfile.mkstemp()
            self.file = open(name, "rb", buffering=0)  # noqa: SIM115
            os.unlink(name)

    def size(self) -> int:
        return os.fstat(self.writer).st_size

    def head(self, limit: int) -> bytes:
        return os.pread(self.file.fileno(), min(limit, self.size()), 0)

    def tail(self, limit: int) -> bytes:
        return os.pread(self.file.fileno(), limit, max(0, self.size() - limit))

    def count(self, byte: bytes) -> int:
        starts = range(0, self.size(), _CHUNK_BYTES)
        return sum(os.pread(self.file.fileno(), _CHUNK_BYTES, start).count(byte) for start in starts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.writer)
        self.file.close()
