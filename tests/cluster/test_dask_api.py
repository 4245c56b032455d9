"""The cluster uses only what Dask documents, so that a new release of Dask does not break it."""

import ast
import importlib
import importlib.util
import inspect
import re
from pathlib import Path

import pytest

import judge
from tests.support import require

PACKAGE = Path(judge.__file__).parent
# In the modules that import Dask, its objects are known by these names.
CLASSES = {"client": "Client", "future": "Future", "worker": "Worker", "security": "Security"}


def dask_imports(tree):
    """Pairs of a module and a name taken from it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                pair = (
                    (node.module or "", alias.name) if isinstance(node, ast.ImportFrom) else (alias.name, "")
                )
                if pair[0].partition(".")[0] in ("dask", "distributed"):
                    yield pair


def is_exported(module, name):
    return "._" not in module and (not name or name in importlib.import_module(module).__all__)


def is_documented(class_name, name):
    """A method or property with a docstring, an argument of the constructor, or a listed parameter."""
    kind = getattr(importlib.import_module("distributed"), class_name)
    return not name.startswith("_") and (
        name in inspect.signature(kind).parameters
        or re.search(rf"^{name} ?:", inspect.getdoc(kind), re.MULTILINE)
        or (hasattr(kind, name) and inspect.getdoc(getattr(kind, name)))
    )


def undocumented(tree):
    found = {f"{module}.{name}" for module, name in dask_imports(tree) if not is_exported(module, name)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value).rpartition(".")[2].lstrip("_")
            if (owner in ("dask", "distributed") and not is_exported("distributed", node.attr)) or (
                owner in CLASSES and not is_documented(CLASSES[owner], node.attr)
            ):
                found.add(f"{owner}.{node.attr}")
    return found


@pytest.fixture(autouse=True)
def has_dask():
    require(importlib.util.find_spec("distributed"), "Dask (the extra `cluster`)")


def test_two_modules_use_dask_and_only_its_documented_names():
    texts = {path: path.read_text() for path in PACKAGE.rglob("*.py")}
    trees = {path: ast.parse(text) for path, text in texts.items() if re.search("dask|distributed", text)}
    users = {path.name: tree for path, tree in trees.items() if any(dask_imports(tree))}
    assert {name: undocumented(tree) for name, tree in users.items()} == {
        "connection.py": set(),
        "remote.py": set(),
    }


@pytest.mark.parametrize(
    "code",
    [
        "self._client.scheduler.identity()",
        "client.status",
        "future._state",
        "worker.state.nthreads",
        "distributed.scheduler",
        "from dask._task_spec import Task",
    ],
)
def test_the_check_finds_dasks_internals(code):
    assert undocumented(ast.parse(code))
