"""Kattis and ICPC packages: legacy, 2023-07-draft and 2025-09."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from judge.formats.foreign.package import Package
    from judge.languages import Languages
    from judge.model.problem import Problem
    from judge.store import Store


def detect(path: Path) -> bool:
    marks = ("data", "problem_statement", "submissions", "input_validators")
    return (path / "problem.yaml").is_file() and any((path / mark).is_dir() for mark in marks)


def read(package: "Package") -> "Problem":
    from judge.formats.kattis.loader import translate

    return translate(package)


def load(path: Path, store: "Store", languages: "Languages") -> "Problem":
    from judge.formats.foreign.package import Package

    return read(Package(path, store, languages, path))
