"""What a file is, by its name."""

from enum import Enum, auto
from functools import lru_cache
from posixpath import splitext

from judge.base.archives import SUFFIXES, is_archive
from judge.base.clutter import is_system_file
from judge.languages import Languages

_FROM_TOOLS = {
    *("node_modules", "venv", "site-packages", "cmakefiles", "icon\\x0d"),
    *("module-info.java", "package-info.java", "gradle-wrapper.jar", "maven-wrapper.jar"),
}
_FOREIGN_SOURCES = {
    *(".adb", ".asm", ".bas", ".clj", ".cs", ".d", ".dart", ".erl", ".ex", ".f", ".f90", ".fs", ".glo"),
    *(".groovy", ".hs", ".ipynb", ".jl", ".kt", ".lisp", ".lua", ".m", ".ml", ".nim", ".php", ".pl"),
    *(".r", ".rb", ".rkt", ".sb3", ".scala", ".scm", ".sml", ".swift", ".ts", ".vb", ".zig"),
}
_FOREIGN_ARCHIVES = {".rar", ".7z", ".gz", ".bz2", ".xz", ".zst", ".zipx", ".jar", ".cab", ".ace"}


class FileKind(Enum):
    SOURCE = auto()
    COMPANION = auto()  # part of a program, but never one alone: a header
    ARCHIVE = auto()
    FOREIGN_SOURCE = auto()  # in a language that is not configured
    FOREIGN_ARCHIVE = auto()  # one that cannot be opened, such as .rar
    OTHER = auto()

    @property
    def may_be_work(self) -> bool:
        return self not in (FileKind.COMPANION, FileKind.OTHER)


def is_clutter(name: str, languages: Languages) -> bool:
    """What systems, editors and build tools leave behind. A hidden source may still be a submission."""
    if is_system_file(name) or name.lower() in _FROM_TOOLS:
        return True
    if name.startswith((".#", "~$", "cmake-build-")) or name.endswith("~"):
        return True
    return name.startswith(".") and not name.startswith("..") and not kind_of(name, languages).may_be_work


@lru_cache(maxsize=1024)
def source_name(name: str, languages: Languages) -> str:
    """The name without the `.txt` that an editor or a mail program added."""
    base, extension = splitext(name.rstrip(" ."))
    if extension.lower() == ".txt" and (languages.detect(base) or languages.is_companion(base)):
        return base
    return base + extension


@lru_cache(maxsize=1024)
def kind_of(name: str, languages: Languages) -> FileKind:
    if is_archive(name):
        return FileKind.ARCHIVE
    name = source_name(name, languages)
    if languages.detect(name):
        return FileKind.SOURCE
    if languages.is_companion(name):
        return FileKind.COMPANION
    extension = splitext(name)[1].lower()
    if extension in _FOREIGN_SOURCES:
        return FileKind.FOREIGN_SOURCE
    return FileKind.FOREIGN_ARCHIVE if extension in _FOREIGN_ARCHIVES else FileKind.OTHER


@lru_cache(maxsize=1024)
def stem_of(name: str, languages: Languages) -> str:
    """`totem` of `totem.py.txt`, `totem.py.py` and `totem.tar.gz`; `first.last` of `first.last.py`."""
    suffix = next((suffix for suffix in SUFFIXES if name.lower().endswith(suffix)), None)
    stem = name[: -len(suffix)] if suffix else splitext(source_name(name, languages))[0]
    if (language := languages.detect(stem)) and (suffix or language == languages.detect(name)):
        return splitext(stem)[0]
    return stem or name
