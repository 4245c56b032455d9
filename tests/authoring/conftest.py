import pytest

from tests.authoring.problem import FILES
from tests.support import write_tree


@pytest.fixture
def problem(tmp_path):
    """Writes problems/most, with changes; None leaves a file out."""

    def write(changes=None):
        files = {name: text for name, text in (FILES | (changes or {})).items() if text is not None}
        return write_tree(tmp_path / "problems/most", files)

    return write
