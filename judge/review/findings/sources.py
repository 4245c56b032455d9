"""A student's own files, under the names by which compilers and runtimes know them."""

import builtins
import functools
import re
from collections.abc import Iterable
from posixpath import basename

from judge.base.encoding import decode
from judge.base.text import visible
from judge.languages import crashes, java
from judge.model.facts import Crash
from judge.model.job import Program
from judge.model.problem import Problem
from judge.model.results import Finding
from judge.store import Store

Place = tuple[str, int]  # a file and a line
NOWHERE: Place = "", 0

_LONGEST_LINE = 1000
_CALLED = re.compile(r"(\w+)\(")
_SEEKS_STRING_END = r"\b(?:for|while)\b.*\]\s*!=\s*'\\0'\s*[;)]"
# Names that tell nothing of a test, though a source need not hold them.
_STANDARD_NAMES = {
    *dir(builtins),
    *"""ArithmeticException ArrayIndexOutOfBoundsException ClassCastException ConcurrentModificationException
    EmptyStackException FileNotFoundException IllegalArgumentException IllegalStateException
    IllegalFormatConversionException IndexOutOfBoundsException InputMismatchException IOException
    NegativeArraySizeException NoSuchElementException NullPointerException NumberFormatException
    OutOfMemoryError StackOverflowError StringIndexOutOfBoundsException UnsupportedOperationException
    JSONDecodeError StatisticsError InvalidOperation DivisionByZero UnsupportedOperation Empty
    Error RangeError ReferenceError bad_alloc invalid_argument logic_error main""".split(),
}


def _whole(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}(?!\w)"


class Sources:
    def __init__(self, store: Store, problem: Problem, program: Program) -> None:
        """`program` is as it was graded, without the problem's grader."""
        built = {file.digest: file.name for file in problem.as_built(program).files}
        self._problem = problem
        self.texts: dict[str, str] = {}
        self._own: dict[str, str] = {}
        for file in (file for file in program.files if file.digest in built):
            data, name = store.read(file.digest), built[file.digest]
            self.texts[file.name] = decode(data)
            name = java.file_name(name, data) if program.language == "java" else name
            self._own |= dict.fromkeys((name.casefold(), basename(name).casefold()), file.name)

    @functools.cached_property
    def _called(self) -> set[str]:
        """The functions that calls and unit tests ask for."""
        return {
            name for test in self._problem.tests for name in _CALLED.findall(test.case.call + test.source)
        }

    def place(self, places: Iterable[Place]) -> Place:
        """The first that is in the student's own code."""
        for path, line in places:
            file = self._own.get(path.casefold()) or self._own.get(basename(path).casefold())
            if file and 0 < line <= self.texts[file].count("\n") + 1:
                return file, line
        return NOWHERE

    def search(self, pattern: str) -> list[Place]:
        return [
            (file, number)
            for file, text in self.texts.items()
            for number, line in enumerate(text.split("\n"), 1)
            if re.search(pattern, line.partition("//")[0][:_LONGEST_LINE])
        ]

    def has_name(self, name: str, place: Place) -> bool:
        return bool(name and re.search(_whole(name), self.line(place)))

    def line(self, place: Place) -> str:
        return (
            self.texts[place[0]].split("\n")[place[1] - 1][:_LONGEST_LINE] if place[0] in self.texts else ""
        )

    def finding(
        self, code: str, says: str, name: str, place: Place, test: str = "", detail: str = ""
    ) -> Finding:
        """A program can put a test's data where a name should be, so an unknown name is left out."""
        is_known = name and (name in _STANDARD_NAMES or self.search(_whole(name)) or name in self._called)
        message = says.replace("{name}", f" `{visible(name)}`" if is_known else "")
        return Finding(code, message, visible(place[0]), place[1], test, detail)

    def of_crash(self, crash: Crash, test: str) -> Finding:
        code, says, place = crash.code, crash.says, self.place(crash.places)
        if code == "out-of-bounds" and re.search(_SEEKS_STRING_END, self.line(place)):
            code, says = "unterminated-string", crashes.sentence("c", "unterminated-string")
        return self.finding(code, says, crash.name, place, test, crash.detail)
