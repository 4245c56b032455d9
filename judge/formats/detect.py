"""Tell a package's format from the files at its top."""

import os
import re
from pathlib import Path

from judge.base.encoding import normalise
from judge.formats.native.directory import SETTINGS_NAMES

# Each of the other judges' formats, with the file that marks it.
FOREIGN_FORMATS = {"kattis": "problem.yaml", "polygon": "problem.xml", "dmoj": "init.yml", "cms": "task.yaml"}
_KATTIS_FOLDERS = {"data", "problem_statement", "submissions", "input_validators"}


def _names(folder: Path) -> dict[str, str]:
    return {name.lower(): name for name in os.listdir(folder)}


def _has_key(settings: Path, key: bytes) -> bool:
    with open(settings, "rb") as file:
        return re.search(rb"(?m)^%s\b" % key, normalise(file.read(1 << 20))) is not None


def is_native(folder: Path) -> bool:
    """Decided without parsing, so that a broken problem.yaml still gets our own message."""
    names = _names(folder)
    settings = next((folder / names[name] for name in SETTINGS_NAMES if name in names), None)
    if settings is None or not settings.is_file():
        return False
    is_foreign = any(name in names for name in FOREIGN_FORMATS.values() if name not in SETTINGS_NAMES)
    if not is_foreign and not _KATTIS_FOLDERS & names.keys():
        return "tests" in names or not _has_key(settings, rb"problem_format_version")
    if "tests" not in names:
        return _has_key(settings, rb"(tests|unit_tests|groups)")
    if not is_foreign and "data" not in names:
        return True
    # Kattis has a problem.yaml too, but keeps its limits under `limits`.
    return _has_key(settings, rb"(time|memory)_limit")


def format_of(folder: Path, *, allow_unfinished: bool = True) -> str | None:
    """`native` or one of FOREIGN_FORMATS. Half a problem counts as ours: loading it says what is missing."""
    if is_native(folder):
        return "native"
    has_kattis_folder = any((folder / name).is_dir() for name in _KATTIS_FOLDERS)
    for name, settings in FOREIGN_FORMATS.items():
        if (folder / settings).is_file() and (name != "kattis" or has_kattis_folder):
            return name
    parts = {"tests", "problem.yaml.txt", "statement.md", *SETTINGS_NAMES}
    return "native" if allow_unfinished and parts & _names(folder).keys() else None
