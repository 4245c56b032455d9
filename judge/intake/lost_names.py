"""Detects a program that cannot be built because the platform dropped its files' names, as eClass does."""

import re
import sys

from judge.intake.uploads import Upload
from judge.languages.sources import INCLUDE

_IMPORT = r"^[ \t]*(?:import|from)[ \t]+(\w+)"
# How a source asks for a file by its name. Java and Go find a class or a function in any file.
_IMPORT_BY_NAME = {
    "c": INCLUDE,
    "cpp": INCLUDE,
    "python": _IMPORT,
    "pypy": _IMPORT,
    "javascript": r"""(?:\brequire\(|\bfrom)[ \t]*["']\./([^"'\n]+)""",
    "pascal": r"(?i)\buses\s([^;]{1,300});",
    "rust": r"^[ \t]*(?:pub )?mod (\w+);",
}


def folder_of(upload: Upload) -> str:
    """The author's folder of numbered files that holds it, if it is one of those."""
    folder = upload.path.rpartition("/")[0]
    return folder if not upload.stem and folder.rpartition("/")[2] == upload.handin.author.folder else ""


def lost_name(source: Upload, language: str, text: str, others: list[Upload]) -> str:
    """What the source asks for by name, if that may be a numbered file beside it."""
    if not (folder := folder_of(source)) or not (pattern := _IMPORT_BY_NAME.get(language)):
        return ""
    beside = [
        other
        for other in others
        if other is not source and folder_of(other) == folder and other.problem in (None, source.problem)
    ]
    for name in re.findall(pattern, text, re.MULTILINE):
        if pattern == _IMPORT and name in sys.stdlib_module_names:
            continue
        file = name.lower() if pattern == INCLUDE else source.extension
        if any(file.endswith(other.extension) for other in beside):
            return " ".join(name.split())
    return ""
