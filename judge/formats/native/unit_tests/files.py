"""The teacher's files of unit tests, and the suites that are made of them."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path, PurePosixPath

from judge.base.encoding import decode, normalise
from judge.base.errors import UserError
from judge.base.yamlnode import Location
from judge.formats.native.directory import Directory
from judge.formats.native.unit_tests import junit, python
from judge.formats.native.unit_tests.methods import Method, TestClass, methods_of
from judge.languages.legacy import CODING_LINE
from judge.model.job import File, Suite

MAX_SOURCE_BYTES = 4 << 20
_ENDINGS = (".py", ".java", ".jar")


@dataclass(frozen=True, slots=True)
class Listed:
    """One test. Its method may be inherited from another file."""

    file: str
    id: str
    method: Method
    is_disabled: bool


class TestFiles:
    __test__ = False

    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._texts: dict[str, str] = {}  # by the path from the problem's top
        self._classes: dict[str, list[TestClass]] = {}
        self._jars: dict[str, File] = {}
        self.tests: dict[str, list[Listed]] = {}

    def add(self, name: str, at: Location) -> list[str]:
        """Reads a file, or those of a folder. Returns their paths."""
        directory = self._directory
        found = directory.named_files(name, at)
        usable = {name: path for name, path in found.items() if path.suffix.lower() in _ENDINGS}
        if not usable:
            raise directory.error(
                at, f"'{name}' is not a .py or .java file. Unit tests are pytest, unittest or JUnit."
            )
        for each, path in usable.items():
            self._read(each, path)
            for folder in PurePosixPath(each).parents if path.suffix.lower() == ".py" else ():
                for own in ("conftest.py", *["__init__.py"] * bool(folder.parts)):
                    if (directory.root / folder / own).is_file():
                        self._read(*directory.named_files(str(folder / own), at).popitem())
        return list(usable)

    def _read(self, name: str, path: Path) -> None:
        if name in self._texts or name in self._jars:
            return
        if path.suffix.lower() == ".jar":
            self._jars[name] = File(name, self._directory.store.put(self._directory.read(path)))
            return
        data = normalise(self._directory.read(path, MAX_SOURCE_BYTES))
        if _is_java(name):
            self._texts[name] = junit.enabled(decode(data))
            self._classes[name] = junit.read(name, self._texts[name])
            return
        try:
            # It is stored as UTF-8, so a line that names another encoding must go.
            text = decode_source(data) if CODING_LINE.match(data) else decode(data)
            self._texts[name] = re.sub(r"\A((?:.*\n)?[ \t]*#.*)coding[:=]", r"\1", text)
            self._classes[name] = python.read(name, self._texts[name])
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line, why = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
            raise UserError(f"{path}:{line}: is not valid Python ({why}).") from None

    def list_tests(self) -> None:
        """Call it when all are read: a class may inherit from one in another file."""
        everywhere = {
            each.path[-1]: each for classes in self._classes.values() for each in classes if each.path
        }
        for name, classes in self._classes.items():
            by_name = everywhere | {each.path[-1]: each for each in classes if each.path}
            if not _is_java(name):
                python.mark_collected(classes, by_name)
            found = () if name.endswith("conftest.py") else methods_of(classes, by_name)
            listed = [Listed(name, *each) for each in found]
            self.tests[name] = sorted(listed, key=lambda test: (test.method.file == name, test.method.start))

    def origin(self, method: Method) -> str:
        line = self._texts[method.file].count("\n", 0, method.start) + 1
        return f"{self._directory.root / method.file}:{line}"

    def source(self, method: Method) -> str:
        text = self._texts[method.file]
        line_start = text.rfind("\n", 0, method.start) + 1
        indent = re.sub(r"\S", " ", text[line_start : method.start])
        return textwrap.dedent(indent + text[method.start : method.end]).strip("\n")

    def suite(self, tests: Sequence[Listed], *, is_sample: bool) -> Suite:
        """Of tests from one file. A program can read its suite, so a sample's holds no other test."""
        store, own = self._directory.store, tests[0].file
        words = set(re.findall(r"\w+", self._texts[own]))
        others = [
            name
            for name in self._texts
            if name != own
            and _is_java(name) == _is_java(own)
            and (not self.tests[name] or PurePosixPath(name).stem in words)
        ]
        kept = {test.method for test in tests}
        texts = {name: self._only(name, kept) if is_sample else self._texts[name] for name in (own, *others)}
        files = [File(name, store.put(text.encode())) for name, text in texts.items()]
        ids = store.put("\n".join(test.id for test in tests).encode())
        if not _is_java(own):
            return Suite("pytest", tuple(files), ids)
        framework = junit.framework_of(self._texts[name] for name in {own, *(each.file for each in kept)})
        return Suite(framework, (*files, *self._jars.values()), ids)

    def _only(self, name: str, kept: set[Method]) -> str:
        text, parts, end = self._texts[name], [], 0
        blank = junit.blank if _is_java(name) else python.blank
        hidden = {method for each in self._classes[name] for method in each.methods} - kept
        for method in sorted(hidden, key=lambda method: method.start):
            parts += [text[end : method.start], blank(text[method.start : method.end])]
            end = method.end
        return "".join([*parts, text[end:]])


def _is_java(name: str) -> bool:
    return name.lower().endswith(".java")
