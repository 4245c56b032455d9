"""The arguments, data files and call that are given to `judge run` or `judge add-test`."""

import ast
import os
from collections.abc import Sequence
from pathlib import Path

from judge.authoring.candidates import read_limited
from judge.authoring.run_keys import given_keys
from judge.base.encoding import normalise
from judge.base.errors import UserError
from judge.checkers.returned import read_literal
from judge.formats.native import values
from judge.model.job import Case, File
from judge.model.problem import Problem
from judge.store import Store
from judge.tasks.kinds.table import kind_of


def _text(option: str, text: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        raise UserError(f"{option}: holds bytes that are not UTF-8. Give such data as a file.") from None
    return text


def _arguments(line: str) -> tuple[str, ...]:
    try:
        return values.arguments(_text("--args", line)) if line.strip() else ()
    except ValueError as error:
        raise UserError(f"--args {line}: {error}") from None


def _data_file(store: Store, problem: Problem, path: Path) -> File:
    """Named by its path in the problem, else by the path as typed, else by its last part."""
    if not os.path.lexists(path) and os.path.lexists(problem.path / path):
        path = problem.path / path
    whole, home = Path(os.path.abspath(path)), Path(os.path.abspath(problem.path))
    name = Path(path.name) if path.is_absolute() or ".." in path.parts else path
    name = whole.relative_to(home) if whole.is_relative_to(home) else name
    if path.is_dir():
        raise UserError(f"{path}: is a folder. Give each file its own --file.")
    data = read_limited(path)
    return File(_text("--file", name.as_posix()), store.put(data if problem.binary else normalise(data)))


def _expression(call: str) -> str:
    try:
        ast.parse(_text("--call", call).strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise UserError(f"--call: '{call:.60}' is not a Python expression, such as add(2, 3).") from None
    return call.strip()


def given_case(
    store: Store, problem: Problem, line: str | None, paths: Sequence[Path], call: str | None = None
) -> Case:
    """With no input and no answer yet."""
    files: dict[str, File] = {}
    for path in paths:
        file = _data_file(store, problem, path)
        if files.setdefault(file.name, file) != file:
            raise UserError(f"{path}: another --file is also called {file.name}. Rename one.")
    case = Case(
        "",
        "",
        arguments=_arguments(line or ""),
        data_files=tuple(files[name] for name in sorted(files) if files[name] not in problem.data_files),
        call="" if call is None else _expression(call),
    )
    if key := next((key for key in given_keys(case) if key not in kind_of(problem.task).test_keys), None):
        raise UserError(f"{problem.path}: in this kind of problem, a test cannot have '{key}'.")
    return case


def returned_value(text: str) -> bytes:
    try:
        if read_literal(_text("--returns", text)) is not ...:
            return text.strip().encode()
    except ValueError:
        pass
    raise UserError(
        f"--returns: '{text:.60}' is not a Python literal. A string needs its own quotes: \"'a'\"."
    )


def exception_name(text: str) -> str:
    try:
        return values.exception_name(text)
    except ValueError as error:
        raise UserError(f"--raises: {error}") from None
