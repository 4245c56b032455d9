from pathlib import Path

import pytest

from judge.intake import collect
from tests.intake.downloads import PROBLEMS
from tests.support import write_tree


@pytest.fixture
def take(tmp_path, store, languages):
    """Writes the files, then collects the PATHs (by default `class`)."""

    def run(files, *paths, problems=PROBLEMS, **options):
        write_tree(tmp_path, files)
        roots = [Path(tmp_path, path) for path in paths or ["class"]]
        intake = collect(roots, problems, store, languages, **options)
        assert all(notice.code for notice in intake.notices)
        return intake

    return run
