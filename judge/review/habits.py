"""Find the row of habits.yaml that explains a lost score."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.base import yamlfile
from judge.grading import Evaluation, Graded
from judge.languages.messages import among, errors_in, names_in
from judge.model.job import Build
from judge.store import Store

_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_LONGEST_LINE = 1000


@dataclass(frozen=True, slots=True)
class Habit:
    kind: str
    name: str
    message: str
    evidence: str
    test: str


@dataclass(frozen=True, slots=True)
class _Row:
    says: str
    kind: str = "compiler-habit"
    languages: tuple[str, ...] = ()
    error: str = ""
    undefined: str = ""
    warning: str = ""
    source: str = ""


@functools.cache
def _rows() -> tuple[_Row, ...]:
    return yamlfile.load(Path(__file__).with_name("habits.yaml")).validate(tuple[_Row, ...])


def _name(match: re.Match[str]) -> str:
    return next(filter(None, match.groups()), "")


def _last_line(match: re.Match[str]) -> str:
    start = match.string.rfind("\n", 0, match.end()) + 1
    return match.string[start : match.end() + 200].partition("\n")[0].strip()


def error_lines(evaluation: Evaluation) -> Iterator[tuple[str, str]]:
    """Each line of the compiler's errors, and of what is known of a failing run, with its test."""
    outcomes = evaluation.score.outcomes.items()
    failed = ((name, f"{one.stderr}\n{one.message}") for name, one in outcomes if one.fraction < 1)
    for test, text in [("", errors_in(evaluation.build.output)), *failed]:
        for line in text.splitlines():
            yield test, line.strip()[:_LONGEST_LINE]


def _signs(row: _Row, errors: Iterable[str], built: Build, source: str) -> Iterator[tuple[str, str]]:
    """The {name} of each line that fits the row, with that line."""
    if row.undefined:
        yield from ((name, line) for line in errors for name in among(names_in(line), row.undefined))
    elif row.error:
        yield from ((_name(match), line) for line in errors if (match := re.search(row.error, line)))
    elif not built.failure:
        pattern, text = (row.warning, built.output) if row.warning else (row.source, source)
        yield from ((_name(match), _last_line(match)) for match in re.finditer(pattern, text))


def find(store: Store, graded: Graded) -> Habit | None:
    program = graded.submission.program
    text = b"\n".join(store.read(file.digest) for file in program.files).decode(errors="replace")
    source = _STRING_OR_COMMENT.sub(r"\1", text)
    tests: dict[str, str] = {}  # tests often fail in the same words
    for test, line in error_lines(graded.evaluation):
        tests.setdefault(line, test)
    for row in _rows():
        if row.languages and program.language not in row.languages:
            continue
        sign = next(_signs(row, tests, graded.evaluation.build, source), None)
        if sign and re.search(row.source, source):
            name, line = sign
            message = row.says.format(name=name, problem=graded.problem.id)
            return Habit(row.kind, name, message, line, tests.get(line, ""))
    return None
