"""A library that the client has and a worker lacks."""

import pytest

from tests.cluster.support import SUM, ended, grade, joined, results, start_worker, write_class
from tests.support import write_tree

ADD = "print(sum(map(int, input().split())))\n"


@pytest.fixture
def bare(lab, address, tmp_path):
    """A class that uses a library, and a worker to which the library's folder is empty."""
    shelf = write_tree(tmp_path / "shelf", {"extra.h": "", "extra.py": ""})
    write_class(
        tmp_path, {"header": f"#include <extra.h>\n{SUM}", "no-header": f"#include <conio.h>\n{SUM}"}, tests=2
    )
    files = {
        "problems/languages.yaml": f"c: {{expose: {shelf}, env: {{CPATH: {shelf}}}}}\n"
        f"python: {{expose: {shelf}, env: {{PYTHONPATH: {shelf}}}}}\n",
        "class/module/sum.py": f"import extra\n{ADD}",
        "class/no-module/sum.py": f"import nowhere\n{ADD}",
        "class/pretends/sum.py": "raise ImportError(\"No module named 'math'\")\n",
    }
    write_tree(tmp_path, files)
    joined(start_worker(lab, address, "bare", setup=f"mount -t tmpfs tmpfs {shelf}"))


def verdicts(root):
    return {each["author"]: each["verdict"] for each in results(root)["submissions"]}


OWN_FAULTS = {"no-header": "CE", "no-module": "RE", "pretends": "RE"}


@pytest.mark.usefixtures("bare")
def test_the_grade_is_left_open_and_not_cached(lab, address, tmp_path):
    output = ended(grade(lab, address, tmp_path), 1)
    assert verdicts(tmp_path) == {"header": "JE", "module": "JE", **OWN_FAULTS}
    assert "bare lacks the library extra.h," in output
    assert "bare lacks the library extra," in output
    assert "left out" not in output

    ended(lab.judge("grade", "class", "--out=report", cwd=tmp_path))
    assert verdicts(tmp_path) == {"header": "AC", "module": "AC", **OWN_FAULTS}
