import pytest

from tests.authoring.problem import FILES
from tests.authoring.whole_runs import PROBLEMS
from tests.support import write_tree


@pytest.fixture
def problem(tmp_path):
    """Writes problems/most, with changes; None leaves a file out."""

    def write(changes=None):
        files = {name: text for name, text in (FILES | (changes or {})).items() if text is not None}
        return write_tree(tmp_path / "problems/most", files)

    return write


@pytest.fixture
def assignment(tmp_path):
    """Writes one problem of whole_runs.py, with more lines in problem.yaml and other files."""

    def write(name, more="", changes=None):
        files = PROBLEMS[name] | {"problem.yaml": PROBLEMS[name]["problem.yaml"] + more} | (changes or {})
        kept = {path: text for path, text in files.items() if text is not None}
        return write_tree(tmp_path / "problems" / name, kept)

    return write
