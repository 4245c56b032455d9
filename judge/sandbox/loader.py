"""Why a program that exists cannot be started: the kernel says only "No such file" of its loader."""

import struct
from pathlib import Path

_INTERPRETER_SEGMENT = 3


def loader_of(program: Path) -> str:
    """The file that starts a 64-bit executable or a script. Empty if there is none, or we cannot tell."""
    try:
        with open(program, "rb") as file:
            start = file.read(4096)
            if start.startswith(b"#!"):
                return start[2:].split()[0].decode()
            table, size, count = struct.unpack_from("=32xQ14xHH", start)
            for index in range(count if start.startswith(b"\x7fELF\2") else 0):
                kind, place, length = struct.unpack_from("=I4xQ16xQ", start, table + index * size)
                if kind == _INTERPRETER_SEGMENT:
                    file.seek(place)
                    return file.read(min(length, 4096)).rstrip(b"\0").decode()
    except (OSError, ValueError, IndexError, OverflowError, struct.error):
        pass
    return ""
