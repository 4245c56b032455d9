"""What keeps the code readable in one direction. The order of the layers is in pyproject.toml."""

import ast
import graphlib
import re
import shutil
import textwrap

import grimp

from judge.tasks.kinds.table import KINDS
from tests.support import ROOT, SUM_PROBLEM, write_tree


def test_no_import_circle():
    """Imports inside a function or under TYPE_CHECKING count like any other."""
    graph = grimp.build_graph("judge", exclude_type_checking_imports=False, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # a CycleError names the circle
    assert order.index("judge.tasks.case") < order.index("judge.pipeline")


def test_only_the_table_tells_the_kinds_of_task_apart():
    """Foreign formats are exempt, as their own words for kinds are the same as ours."""
    names = set(KINDS) - {"batch"}  # which is compared only to leave out a default
    exempt = ("formats/kattis/", "formats/dmoj/", "authoring/convert/kattis")
    found = [
        f"{path}:{node.lineno}"
        for path in (ROOT / "judge").rglob("*.py")
        if not any(part in path.as_posix() for part in exempt)
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Compare | ast.MatchValue)
        and any(isinstance(part, ast.Constant) and part.value in names for part in ast.walk(node))
    ]
    assert not found


def test_the_documented_module_and_row_make_a_kind_of_task(judge, tmp_path):
    page = (ROOT / "docs/architecture.md").read_text()
    module, row = map(textwrap.dedent, re.findall(r"(?s)```python\n(.*?) *```", page))
    kinds = (
        shutil.copytree(ROOT / "judge", tmp_path / "judge") / "tasks/kinds"
    )  # `python -m` prefers this copy
    table = (kinds / "table.py").read_text()
    table = table.replace("KINDS = {", f"from judge.tasks.kinds import arguments\nKINDS = {{{row}")
    write_tree(kinds, {"arguments.py": module, "table.py": table})
    adds = "import sys\nprint(sum(map(int, sys.argv[1:])))"
    files = {
        "problem.yaml": SUM_PROBLEM["problem.yaml"] + "kind: arguments\n",
        "solutions/reference.py": adds,
    }
    write_tree(tmp_path / "problems/sum", SUM_PROBLEM | files | {"tests/unanswered.in": "5 6\n"})
    write_tree(tmp_path / "class", {"right/sum.py": adds, "reads-stdin/sum.py": "print(input())"})
    output = judge("grade", "class", status=0, new_python=True).stdout
    assert "right  sum  AC  100/100" in output
    assert "reads-stdin  sum  RE  0/100" in output
