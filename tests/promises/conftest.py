import shutil
import subprocess
import sys

import pytest

from tests.promises.sets import RELEASES


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    """One release's recorded set, unpacked. Tests must not change it."""
    top = tmp_path_factory.mktemp("release")
    subprocess.run([sys.executable, "-m", "tarfile", "--extract", RELEASES[request.param], top], check=True)
    return top


@pytest.fixture
def folder(release, tmp_path):
    """A copy of the teacher's folder as the release left it. The `judge` fixture runs in it."""
    return shutil.copytree(release / "folder", tmp_path, dirs_exist_ok=True)
