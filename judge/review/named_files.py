"""A program that uses files where the task has streams, or the reverse, or files of other names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from judge.model.job import Program, Task
from judge.store import Store

_FILE_NAME = re.compile(
    rb"""(?<=["'])(?P<folder>[^"'\n]{0,200}[/\\])?(?P<name>\w[\w.-]{0,59}\.(?:in|inp|out|ans|txt|dat))(?=["'])""",
    re.IGNORECASE,
)
_WRITES = re.compile(rb"""^["']\s*,\s*["'][wa]""")
_MAX_NAMES = 2


def _without_folders(program: Program, store: Store) -> Program:
    """`C:/Users/me/input.txt` exists on one computer only."""
    files = (
        replace(file, digest=store.put(_FILE_NAME.sub(rb"\g<name>", store.read(file.digest))))
        for file in program.files
    )
    return replace(program, files=tuple(files))


def _options(expected: str | None, named: list[str]) -> list[str | None]:
    return [expected] if expected in named else [*list(dict.fromkeys(named))[:_MAX_NAMES], None]


def other_files(
    program: Program, task: Task, store: Store
) -> Iterator[tuple[Program, tuple[str | None, str | None], str]]:
    """Each input and output that the program may have meant, with the source lines that say so."""
    inputs: list[str] = []
    outputs: list[str] = []
    lines: list[bytes] = []
    for file in program.files:
        source = store.read(file.digest)
        for match in _FILE_NAME.finditer(source):
            name = match["name"].decode()
            writes = _WRITES.match(source[match.end() : match.end() + 20]) or re.search(
                r"(?i)out|\.ans", name
            )
            (outputs if writes and not name.lower().endswith(".in") else inputs).append(name)
            if len(lines) < 2 * _MAX_NAMES:
                start = source.rfind(b"\n", 0, match.start()) + 1
                lines.append(source[start : match.end() + 80].partition(b"\n")[0].strip())
    local = _without_folders(program, store) if lines else program
    evidence = b"\n".join(dict.fromkeys(lines)).decode(errors="replace")
    for files in product(_options(task.input_file, inputs), _options(task.output_file, outputs)):
        if files != (task.input_file, task.output_file) or local != program:
            yield local, files, evidence


def describe(files: tuple[str | None, str | None], task: Task) -> str:
    def place(name: str | None, stream: str) -> str:
        return f"the file {name}" if name else f"standard {stream}"

    faults = [
        f"{verb} {place(used, stream)} instead of {place(expected, stream)}"
        for verb, stream, used, expected in (
            ("reads", "input", files[0], task.input_file),
            ("writes", "output", files[1], task.output_file),
        )
        if used != expected
    ]
    return " and ".join(faults) or "looks for its files in another folder"
