"""List a file's pytest and unittest tests from its source, with nothing run."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import PurePosixPath

from judge.formats.native.unit_tests.methods import Method, TestClass, ancestry

_DISABLING = re.compile(r"(?:\w+\.)*(?:skip|xfail|expectedFailure)(?:\(\))?")
_FRAMEWORKS = ("pytest", "_pytest")


def _decorators(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> list[str]:
    """Without their arguments. One that has a condition does not always apply, so it is left out."""
    names = []
    for each in node.decorator_list:
        name = ast.unparse(each.func if isinstance(each, ast.Call) else each)
        if not (isinstance(each, ast.Call) and each.args and name.endswith("xfail")):
            names.append(name)
    return names


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With those under `try:` and `with`, which also run as the file is imported."""
    for node in body:
        yield from _statements(node.body) if isinstance(node, ast.Try | ast.With) else [node]


def _says_not_a_test(body: list[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Assign) and ast.unparse(node) == "__test__ = False" for node in body)


def read(name: str, text: str) -> list[TestClass]:
    """Raises SyntaxError."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    classes: list[TestClass] = []

    def visit(body: list[ast.stmt], owner: TestClass) -> None:
        classes.append(owner)
        for node in _statements(body):
            if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                continue
            decorators = _decorators(node)
            is_disabled = any(map(_DISABLING.fullmatch, decorators))
            if isinstance(node, ast.ClassDef):
                bases = tuple(ast.unparse(base).rpartition(".")[2] for base in node.bases)
                is_collected = owner.is_collected and not _says_not_a_test(node.body)
                inner = TestClass(
                    (*owner.path, node.name), bases, is_collected, is_disabled or owner.is_disabled
                )
                visit(node.body, inner)
            elif node.name.startswith("test") and not any(each.endswith("fixture") for each in decorators):
                first = min(each.lineno for each in (node, *node.decorator_list))
                span = starts[first - 1], starts[node.end_lineno or first] - 1
                owner.methods.append(Method(node.name, name, *span, is_disabled))

    visit(ast.parse(text, name).body, TestClass(()))
    return classes


def mark_collected(classes: Iterable[TestClass], by_name: Mapping[str, TestClass]) -> None:
    """pytest runs the classes named Test..., and every unittest.TestCase."""
    for each in classes:
        is_case = any(base.endswith("TestCase") for one in ancestry(each, by_name) for base in one.bases)
        each.is_collected &= not each.path or each.path[-1].startswith("Test") or is_case


def blank(source: str) -> str:
    """What stands in for a method: its class may have no other statement."""
    return source[: len(source) - len(source.lstrip())] + "pass" + "\n" * source.count("\n")


def missing_imports(sources: Mapping[str, str], data_files: Iterable[str]) -> set[str]:
    """The modules that the tests import and the problem does not supply."""
    supplied = {
        part for name in (*sources, *data_files) for part in PurePosixPath(name).with_suffix("").parts
    }
    imported: set[str] = set()
    for node in (node for text in sources.values() for node in ast.walk(ast.parse(text))):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            imported.add(node.module)
    # The tests in test_queue.py are for the student's queue.py, not for Python's.
    standard = sys.stdlib_module_names - _subjects(sources)
    return {name for name in imported if "." not in name} - supplied - standard - {*_FRAMEWORKS}


def _subjects(files: Iterable[str]) -> set[str]:
    return {re.sub(r"^tests?_?|_?tests?$", "", PurePosixPath(name).stem) for name in files}


def tested_module(missing: set[str], files: Iterable[str], problem: str) -> str | None:
    """Which of the missing imports is the student's. Raises ValueError if that is not clear."""
    likely = missing & {*_subjects(files), problem.replace("-", "_")} or set(missing)
    if len(likely) > 1:
        raise ValueError(
            f"the unit tests import {' and '.join(sorted(likely))}. Say which is the student's file, "
            f"as in 'submission_name: {min(likely)}.py', and list any helper of yours under 'unit_tests'."
        )
    return f"{likely.pop()}.py" if likely else None
