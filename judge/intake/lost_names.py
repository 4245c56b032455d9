"""Detects a program that cannot be built because the platform dropped its files' names, as eClass does."""

import sys

from judge.intake.programs import Source
from judge.intake.uploads import Upload


def folder_of(upload: Upload) -> str:
    """The author's folder of numbered files that holds it, if it is one of those."""
    folder = upload.path.rpartition("/")[0]
    return folder if not upload.stem and folder.rpartition("/")[2] == upload.handin.author.folder else ""


def _asked_for(source: Source) -> list[str]:
    """The files that it asks for by name. Java and Go find a class or a function in any file."""
    outline, extension = source.outline, source.upload.extension
    if source.language in ("c", "cpp"):
        return sorted(outline.paths)
    if source.language == "javascript":
        return sorted(path.removesuffix(extension) + extension for path in outline.paths if path[0] == ".")
    if source.language in ("python", "pypy"):
        return sorted(name + extension for name in outline.packages - sys.stdlib_module_names)
    return (
        sorted(name + extension for name in outline.packages) if source.language in ("rust", "pascal") else []
    )


def lost_name(source: Source, others: list[Upload]) -> str:
    """What the source asks for by name, if that may be a numbered file beside it."""
    own = source.upload
    if not (folder := folder_of(own)):
        return ""
    endings = tuple(
        other.extension
        for other in others
        if other is not own and folder_of(other) == folder and other.problem in (None, own.problem)
    )
    return " or ".join(name for name in _asked_for(source) if name.lower().endswith(endings))
