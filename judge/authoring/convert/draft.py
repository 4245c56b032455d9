"""The files of a package that is being written."""

import os
import re
import shutil
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path, PurePosixPath

import yaml

from judge.base.encoding import normalise
from judge.base.errors import UserError
from judge.grading import Engine
from judge.model.job import Digest, Program
from judge.model.problem import Problem


@dataclass
class Draft:
    engine: Engine
    problem: Problem
    name: str
    target: str
    notes: list[str] = field(default_factory=list)
    files: dict[str, Digest] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    _taken: set[str] = field(default_factory=set)

    def refuse(self, feature: str) -> UserError:
        return UserError(
            f"{self.problem.path}: not converted: the {self.target} format cannot hold {feature}."
        )

    def unused_path(self, folder: str, stem: str, suffix: str = "") -> str:
        """A path with a plain name that is not yet taken, even on a disk that ignores letter case."""
        plain = re.sub(r"[^A-Za-z0-9_.-]+", "-", stem).strip(".-")[:100] or "unnamed"
        path, number = f"{folder}/{plain}{suffix}", 1
        while path.lower() in self._taken:
            number += 1
            path = f"{folder}/{plain}-{number}{suffix}"
        self._taken.add(path.lower())
        return path.removeprefix("/")

    def add(self, name: str, content: bytes | str) -> None:
        self.files[name] = self.engine.store.put(content.encode() if isinstance(content, str) else content)

    def add_yaml(self, name: str, data: object) -> None:
        text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
        # A mapping of scalars alone would come out on one line.
        self.add(name, yaml.safe_dump(data, sort_keys=False, allow_unicode=True) if text[0] == "{" else text)

    def add_files(self, folder: str, program: Program) -> None:
        self.files |= {f"{folder}/{file.name}": file.digest for file in program.files}

    def add_program(self, folder: str, stem: str, program: Program) -> str:
        """As one file where its name does not matter, else as a folder. Returns its path."""
        if len(program.files) == 1 and program.language not in ("java", "pascal", ""):
            path = self.unused_path(folder, stem, PurePosixPath(program.files[0].name).suffix)
            self.files[path] = program.files[0].digest
        else:
            self.add_files(path := self.unused_path(folder, stem), program)
        return path

    def source(self, program: Program) -> bytes:
        return b"\n".join(self.engine.store.read(file.digest) for file in program.files)

    def has_binary_tests(self) -> bool:
        """Whether a test would change if it were read as text."""
        digests = {digest for test in self.problem.tests for digest in (test.case.input, test.case.answer)}
        return self._has_binary(digests)

    def has_binary_data(self) -> bool:
        return self._has_binary(
            {file.digest for each in self.problem.working_files.values() for file in each}
        )

    def _has_binary(self, digests: set[Digest]) -> bool:
        return any(normalise(data) != data for data in map(self.engine.store.read, digests))

    def save(self, folder: Path) -> None:
        for name in (*self.files, *self.links):
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if name in self.files:
                shutil.copyfile(self.engine.store.path(self.files[name]), path)
            else:
                path.symlink_to(os.path.relpath(folder / self.links[name], path.parent))


def decimal(number: Fraction | float) -> int | float:
    return int(number) if number == int(number) else float(number)
