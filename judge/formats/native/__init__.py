"""Our own problem directory: problem.yaml, tests/, solutions/ and the setter's programs."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from judge.base.text import normalise
from judge.model.problem import Problem

if TYPE_CHECKING:
    from judge.languages import Languages
    from judge.store import Store

SETTINGS_NAMES = ("problem.yaml", "problem.yml")
_OTHER_FORMATS_SETTINGS = {"problem.xml", "init.yml", "task.yaml"}
_KATTIS_FOLDERS = {"data", "problem_statement", "submissions", "input_validators"}


def _names(folder: Path) -> dict[str, str]:
    return {name.lower(): name for name in os.listdir(folder)}


def _has_key(settings: Path, key: bytes) -> bool:
    with open(settings, "rb") as file:
        return re.search(rb"(?m)^%s\b" % key, normalise(file.read(1 << 20))) is not None


def detect(path: Path) -> bool:
    """Decided without parsing, so that a broken problem.yaml still gets our own message."""
    names = _names(path)
    settings = next((path / names[name] for name in SETTINGS_NAMES if name in names), None)
    if settings is None or not settings.is_file():
        return False
    is_foreign = bool(_OTHER_FORMATS_SETTINGS & names.keys())
    if not is_foreign and not _KATTIS_FOLDERS & names.keys():
        return "tests" in names or not _has_key(settings, rb"problem_format_version")
    if "tests" not in names:
        return False
    if not is_foreign and "data" not in names:
        return True
    # Kattis has a problem.yaml too, but keeps its limits under `limits`.
    return _has_key(settings, rb"(time|memory)_limit")


def is_unfinished(path: Path) -> bool:
    return not _names(path).keys().isdisjoint({"tests", "problem.yaml.txt", "statement.md", *SETTINGS_NAMES})


def load(path: Path, store: "Store", languages: "Languages") -> Problem:
    from judge.formats.native.loader import load_directory

    return load_directory(path, store, languages)
