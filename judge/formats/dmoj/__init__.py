"""DMOJ problems, described by init.yml."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from judge.formats.foreign.package import Package
    from judge.languages import Languages
    from judge.model.problem import Problem
    from judge.store import Store


def detect(path: Path) -> bool:
    return (path / "init.yml").is_file()


def read(package: "Package") -> "Problem":
    from judge.formats.dmoj.loader import translate

    return translate(package)


def load(path: Path, store: "Store", languages: "Languages") -> "Problem":
    from judge.formats.foreign.package import Package

    return read(Package(path, store, languages, path))
