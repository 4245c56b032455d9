"""The files of another judge's package, and the side file, judge.yaml, that adds what it lacks."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from judge.base import yamlfile
from judge.base.clutter import is_clutter
from judge.base.encoding import decode, normalise
from judge.base.errors import UserError, unsupported
from judge.base.yamlnode import Node
from judge.formats import lfs, links
from judge.formats.foreign.python2 import is_python2
from judge.formats.grader_data import working_files
from judge.formats.native.schema import Keys
from judge.formats.native.values import Memory, Number, Seconds, Size, check_name_length
from judge.languages import Languages, ProgramError
from judge.model.job import MIB, Digest, File, Limits, Program
from judge.model.problem import Problem
from judge.store import Store

SIDE_FILE = "judge.yaml"
_IMAGES = (".png", ".jpg", ".jpeg", ".svg")
_MAX_DEPTH = 32
_PATH = re.compile(rb"[\w.-][\w./+-]{0,1000}")


class SideKeys(Keys):
    """A 0 is a number that the file does not set."""

    time_limit: Seconds = 0
    memory_limit: Memory = 0
    output_limit: Size = 0
    full_score: Number = Fraction(0)
    grade_without: Any = None


class Unrunnable(Exception):
    """A program of the package that cannot be built here. The message says why."""


class Unreadable(UserError):
    """A file that the package names is missing, or is a link that may not be followed."""


@dataclass
class Package:
    """Names are relative to the package and use forward slashes."""

    root: Path
    store: Store
    languages: Languages
    origin: Path  # the folder or the zip, as the user knows it
    boundary: links.Boundary
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)  # replace {{name}} in programs
    skips_validators: str = ""  # why the input validators cannot be run

    @property
    def id(self) -> str:
        return Path(os.path.abspath(self.root)).name

    def where(self, name: str) -> str:
        return str(self.origin / name)

    def error(self, name: str, message: str) -> UserError:
        return UserError(f"{self.where(name)}: {message}")

    def refuse(self, name: str, feature: str, fix: str = "") -> UserError:
        return self.error(name, unsupported(feature, fix))

    def has(self, name: str) -> bool:
        return os.path.isfile(self.root / name)

    def has_folder(self, name: str) -> bool:
        return os.path.isdir(self.root / name)

    def path(self, name: str) -> Path:
        if (real := self.boundary.follow(self.root / name)) is None:
            raise Unreadable(f"{self.where(name)}: leads outside the package. {links.FIX}")
        return real

    def names(self, folder: str) -> list[str]:
        """What a folder holds, sorted by character, without hidden files and editors' leftovers."""
        if not self.has_folder(folder):
            return []
        if folder.count("/") > _MAX_DEPTH:
            raise self.error(folder, f"nested over {_MAX_DEPTH} folders deep. Does a link lead in a circle?")
        found = sorted(os.listdir(self.path(folder)))
        kept = (n for n in found if not is_clutter(n) and n[0] not in "-#" and n[-1] != "~")
        return [f"{folder}/{name}" for name in kept]

    def walk(self, name: str) -> list[str]:
        if not self.has_folder(name):
            return [name] if os.path.lexists(self.root / name) else []
        return [file for child in self.names(name) for file in self.walk(child)]

    def read(self, name: str) -> bytes:
        try:
            data = self.path(name).read_bytes()
        except OSError as error:
            raise Unreadable(f"{self.where(name)}: cannot be read ({error.strerror}).") from None
        self._refuse_placeholder(name, data)
        return data

    def _refuse_placeholder(self, name: str, data: bytes) -> None:
        """An LFS pointer, or a link saved as text, would fail every program if it were read as a test."""
        if lfs.is_pointer(data):
            raise self.error(name, lfs.REFUSAL)
        if _PATH.fullmatch(data):
            own, target = PurePosixPath(name), PurePosixPath(data.decode())
            if (
                own.suffix == target.suffix
                and (own.suffix or b"/" in data)
                and self.has(str(own.parent / target))
            ):
                raise self.error(
                    name,
                    f"holds only the path {target}: it was a link that got saved as text, which happens on "
                    "Windows. Use the package's zip without unpacking it, or put a copy of that file in its "
                    "place.",
                )

    def text(self, name: str) -> str:
        return decode(normalise(self.read(name)))

    def put(self, name: str) -> Digest:
        return self.store.put(normalise(self.read(name)))

    def with_constants(self, data: bytes) -> bytes:
        if not self.constants:
            return data
        values = {key.encode(): value.encode() for key, value in self.constants.items()}
        return re.sub(rb"\{\{([\w.]+)\}\}", lambda found: values.get(found[1], found[0]), data)

    def yaml(self, name: str) -> Node:
        """A missing file reads as an empty one."""
        data = self.with_constants(self.read(name)) if os.path.lexists(self.root / name) else b""
        return yamlfile.parse(data, self.origin / name)

    def images(self, folder: str) -> tuple[File, ...]:
        names = (name for name in self.walk(folder) if name.lower().endswith(_IMAGES))
        return tuple(File(name[len(folder) + 1 :], self.store.put(self.read(name))) for name in names)

    def sources(self, name: str) -> dict[str, bytes]:
        """A program's files, by their names inside it. Stray binaries are no part of it."""
        base = name if self.has_folder(name) else str(PurePosixPath(name).parent)
        files = {
            str(PurePosixPath(file).relative_to(base)): normalise(self.read(file))
            for file in self.walk(name) or [name]
        }
        return {file: self.with_constants(data) for file, data in files.items() if b"\0" not in data}

    def files(self, sources: Mapping[str, bytes]) -> tuple[File, ...]:
        return tuple(File(name, self.store.put(data)) for name, data in sorted(sources.items()))

    def program(self, sources: Mapping[str, bytes], language: str = "", entry: str = "") -> Program:
        if not language and any(is_python2(name, data) for name, data in sources.items()):
            language = "python2"
        if language and self.languages.get(language) is None:
            raise Unrunnable(
                f"{'Python 2' if language == 'python2' else language} is not a language that judge knows"
            )
        if not language and not any(self.languages.detect(name, data) for name, data in sources.items()):
            kinds = sorted({PurePosixPath(name).suffix or name for name in sources})
            raise Unrunnable(
                f"judge knows no language for {', '.join(kinds)}" if kinds else "it has no source"
            )
        try:
            return self.languages.program(sources, self.store, language=language or None, entry=entry or None)
        except ProgramError as error:
            raise Unrunnable(str(error).rstrip(".")) from None

    def required_program(
        self, name: str, sources: Mapping[str, bytes], language: str = "", entry: str = ""
    ) -> Program:
        """A program without which nothing can be graded."""
        try:
            return self.program(sources, language, entry)
        except Unrunnable as reason:
            fix = "Add its language in languages.yaml, or translate it."
            raise self.refuse(name, f"this program, since {reason}", fix) from None

    def optional_program(
        self, name: str, sources: Mapping[str, bytes], language: str = "", entry: str = ""
    ) -> Program | None:
        """A labelled solution or an input validator: grading can do without it."""
        try:
            return self.program(sources, language, entry)
        except Unrunnable as reason:
            self.left_out.append(f"{name}: {reason}")
            return None

    @contextmanager
    def optional(self, name: str) -> Iterator[None]:
        """Leaves out an input validator that has a file that cannot be read: no grade depends on it."""
        try:
            yield
        except Unreadable as reason:
            self.left_out.append(f"{name}: {str(reason).rstrip('.')}")

    def known_languages(self, source: Node, allowed: Sequence[str]) -> tuple[str, ...]:
        """Those of a package's allowed languages that exist here. PyPy is a Python too."""
        wanted = (*allowed, "pypy") if "python" in allowed else allowed
        known = tuple(dict.fromkeys(name for name in wanted if self.languages.get(name)))
        if allowed and not known:
            raise source.refuse(
                f"a problem that allows only {', '.join(allowed)}", "Add such a language in languages.yaml."
            )
        return known

    def side_file(self) -> Path:
        """judge.yaml inside a folder, or NAME.judge.yaml beside a zip so that it need not be repacked."""
        stem = self.origin.stem if self.origin.is_file() else self.id
        beside = Path(os.path.normpath(self.origin / "..")) / f"{stem}.{SIDE_FILE}"
        use_beside = beside.is_file() or (self.origin.is_file() and not self.has(SIDE_FILE))
        return beside if use_beside else self.origin / SIDE_FILE

    def limits(self, time_s: float | None, memory_bytes: int | None, output_bytes: int) -> Limits:
        """The package's limits, with the side file's laid over them."""
        side = self.side_keys
        time_s, memory_bytes = side.time_limit or time_s, side.memory_limit or memory_bytes
        if time_s is None or memory_bytes is None:
            examples = (("'time_limit: 2 s'", time_s), ("'memory_limit: 256 MB'", memory_bytes))
            missing = [line for line, value in examples if value is None]
            raise UserError(
                f"{self.origin}: the package does not state its limits. "
                f"Write them in {self.side_file()}, a line each, such as {' and '.join(missing)}."
            )
        limits = Limits(time_s, memory_bytes, side.output_limit or output_bytes)
        if not (0.001 <= limits.time_s <= 600 and MIB <= limits.memory_bytes <= 64 << 30):
            raise UserError(
                f"{self.origin}: its limits ({limits.time_s:g} s, {limits.memory_bytes / MIB:g} MB) must be "
                "from 1 ms to 600 s and from 1 MB to 64 GB. Fix them, or set other limits in "
                f"{self.side_file()}."
            )
        return limits

    @cached_property
    def _side(self) -> Node:
        path = self.side_file()
        if path == self.origin / SIDE_FILE:
            return self.yaml(SIDE_FILE)
        return yamlfile.load(path) if path.is_file() else yamlfile.parse(b"", path)

    @property
    def side_keys(self) -> SideKeys:
        return self._side.validate(SideKeys)

    def refuse_unless_waived(self, key: str, where: str, feature: str, consequence: str) -> None:
        """Refuses a feature unless the side file lists its key under `grade_without`."""
        if key not in self._side["grade_without"].words():
            fix = (
                f"To grade without it ({consequence}), write 'grade_without: [{key}]' in {self.side_file()}."
            )
            raise UserError(f"{where}: {unsupported(feature, fix)}")
        self.notes.append(f"Graded without {feature}, as {self.side_file()} allows: {consequence}.")

    def finish(self, problem: Problem) -> Problem:
        if self.side_keys.full_score and problem.format != "polygon":
            raise self._side["full_score"].error("only a Polygon package takes full_score. Remove it.")
        # These files are made only while grading, when a failure would look like the student's.
        names = [problem.task.input_file, problem.task.output_file, *problem.submission_names.values()]
        names += [file.name for grader in problem.graders.values() for file in grader.files]
        try:
            for name in filter(None, names):
                check_name_length(name)
        except ValueError as error:
            raise UserError(f"{self.origin}: {error}") from None
        if problem.max_score <= 0:
            raise UserError(f"{self.origin}: no test is worth any points. Give some of them points.")
        return replace(
            problem,
            working_files=working_files(problem.graders, self.languages),
            notes=tuple(dict.fromkeys(self.notes)),
            left_out=tuple(self.left_out),
        )
