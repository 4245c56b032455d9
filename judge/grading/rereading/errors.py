"""What a failed build or import says about the program's files, in the words of the built-in toolchains."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from judge.model.job import Build, Outcome, Verdict

_NAME = r"([^\n'\"`]{1,200})"
_MISSING_MODULE = re.compile(rf"No module named '([\w.]{{1,200}})'|Cannot find (?:module|package) '{_NAME}'")
_MISSING_FILE = re.compile(
    rf"fatal error: '?{_NAME}(?:: No such file|' file not found)"
    rf"|file not found for module `{_NAME}`|couldn't read `?{_NAME}`?: No such file"
    rf"|Can't find unit (\w+)|Cannot open include file \"{_NAME}\""
    rf"|cannot find package \"{_NAME}\"|package (\S+) is not in (?:GOROOT|std)"
)
_MISSING_CRATE = re.compile(r"(?:unresolved import|undeclared crate or module|unlinked crate) `(\w+)")
_MISSING_SYMBOL = re.compile(
    r"undefined (?:reference to [`']|symbol: )(?:\w+ for )?([\w:~]+)"
    r"|symbol: +(?:class|variable) (\w+)|error: package (\w+) does not exist"
    r"|: undefined: (\w+)|has no field or method (\w+)|missing method (\w+)"
    r"|function (main) is undeclared|`(main)` function not found|no class has a method [\w ]+ (main)\("
)
_SECOND_START = re.compile(r"multiple definition of [`']main'|duplicate symbol: main\b|\bmain redeclared")
_SEVERAL_FOLDERS = "named files must all be in one directory"
_FILE = re.compile(r"(?<![^\s/:(])([^\s/:(]{1,200}\.[\w+]{1,9})(?::(\d+|\(\.)|\((\d+))")
_REMARK = re.compile(r"(?i)\b(?:warning|note):")


def _names(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for match in pattern.finditer(text) for name in match.groups() if name))


@dataclass(frozen=True)
class Errors:
    """Two are equal if the toolchain found the same faults."""

    files: tuple[str, ...]  # that were not found, as the program asks for them
    crates: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    blamed: frozenset[str] = frozenset()  # the names of files with errors, without their folders
    lines: frozenset[tuple[str, str]] = frozenset()  # the same, where a line's number is given
    second_start: bool = False
    several_folders: bool = False
    is_build: bool = False


def errors_of(build: Build, outcomes: Iterable[Outcome]) -> Errors | None:
    """None unless the build or an import failed."""
    if build.failure is not Verdict.CE:
        text = "\n".join(outcome.stderr for outcome in outcomes if outcome.verdict is Verdict.RE)
        modules = _names(_MISSING_MODULE, text)
        return Errors(modules) if modules else None
    text = f"{build.message}\n{build.output}"
    places = [
        (name, line or column)
        for said in text.splitlines()
        if not _REMARK.search(said)
        for name, line, column in _FILE.findall(said)
    ]
    return Errors(
        _names(_MISSING_FILE, text),
        _names(_MISSING_CRATE, text),
        _names(_MISSING_SYMBOL, text),
        frozenset(name for name, _ in places),
        frozenset((name, line) for name, line in places if line.isdigit()),
        bool(_SECOND_START.search(text)),
        _SEVERAL_FOLDERS in text,
        is_build=True,
    )
