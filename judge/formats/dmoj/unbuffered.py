"""DMOJ runs an interactor with no output buffer, so many never flush."""

from dataclasses import replace

from judge.formats.foreign.package import Package
from judge.model.job import Program

_C = b"""\
#include <stdio.h>

__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
"""
_PYTHON = """\
import io, os, runpy, sys

raw = os.fdopen(1, "wb", 0)
sys.stdout = raw if str is bytes else io.TextIOWrapper(raw, "utf-8", write_through=True)
runpy.run_path(os.path.join(os.path.dirname(__file__), {entry!r}), run_name="__main__")
"""


def unbuffered(package: Package, program: Program) -> Program:
    if program.language in ("c", "cpp"):
        return replace(program, files=program.files + package.files({f"_unbuffered.{program.language}": _C}))
    if program.language in ("python", "pypy", "python2"):
        entry = f"unbuffered_{program.entry}"
        start = package.files({entry: _PYTHON.format(entry=program.entry).encode()})
        return replace(program, files=program.files + start, entry=entry)
    return program
