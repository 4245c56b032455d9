"""Findings in what a compiler says: its first error, and the warnings that predict a failure."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.base import yamlfile
from judge.base.text import excerpt
from judge.languages.crashes import Cause, name_in
from judge.languages.messages import errors_in
from judge.model.results import Finding
from judge.review.findings.sources import NOWHERE, Sources

_SHOWN = 200
_LONGEST_LINE = 1000
_WARNING = re.compile(r"(?m)^(?:\./)?([^:\n]+):(\d{1,9}):\d+: warning: (.*)")
_NOT_LINKED = re.compile(r"undefined reference to .(\w+)")


@dataclass(frozen=True, slots=True)
class _Warning(Cause):
    doubtful: bool = False
    leads: bool = False
    unless_line: str = ""


@dataclass(frozen=True, slots=True)
class _Table:
    formats: tuple[str, ...]
    errors: tuple[Cause, ...]
    harmless: str
    warnings: tuple[_Warning, ...]


@dataclass(frozen=True, slots=True)
class Warned:
    finding: Finding
    name: str
    doubtful: bool
    leads: bool


@functools.cache
def _table() -> _Table:
    return yamlfile.load(Path(__file__).with_name("compiler.yaml")).validate(_Table)


def _cut(output: str) -> str:
    return "\n".join(line[:_LONGEST_LINE] for line in output.split("\n"))


def first_error(sources: Sources, output: str) -> Finding | None:
    errors = errors_in(_cut(output))
    for form in _table().formats:
        for error in re.finditer(form, errors, re.MULTILINE):
            place = sources.place([(error["file"].removeprefix("./"), int(error["line"]))])
            if place == NOWHERE:
                continue
            said = excerpt(" ".join(error["said"].split()), _SHOWN)
            for cause in _table().errors:
                if match := re.search(cause.pattern, errors[error.start("said") :][: 2 * _SHOWN]):
                    return sources.finding(cause.code, cause.says, name_in(match), place, detail=said)
            return sources.finding("compile-error", f"It does not compile: {said.rstrip('.')}.", "", place)
    if missing := _NOT_LINKED.search(errors):
        says = "It does not compile: the function{name} is not defined. Check its spelling."
        place = next(iter(sources.search(rf"\b{missing[1]}\s*\(")), NOWHERE)
        return sources.finding("undefined-name", says, missing[1], place, detail=missing[0])
    return None


def warnings(sources: Sources, output: str) -> Iterator[Warned]:
    """In the order of the table."""
    found = [
        (sources.place([(file, int(line))]), said) for file, line, said in _WARNING.findall(_cut(output))
    ]
    found = [
        (place, said) for place, said in found if place != NOWHERE and not re.match(_table().harmless, said)
    ]
    for row in _table().warnings:
        for place, said in found:
            match = re.search(row.pattern, said)
            if match and not (row.unless_line and re.search(row.unless_line, sources.line(place))):
                finding = sources.finding(
                    row.code, row.says, name_in(match), place, "", excerpt(said, _SHOWN)
                )
                yield Warned(finding, name_in(match), row.doubtful, row.leads)
