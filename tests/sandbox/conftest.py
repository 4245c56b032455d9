import subprocess
from pathlib import Path

import pytest

# How a machine is made to look: the calls that it refuses, its environment, and the mode to be chosen.
MACHINES = {
    "namespaces": ("nothing", {}, "namespaces"),
    "docker": ("unshare", {}, "landlock"),
    "linux-5.13": ("unshare", {"JUDGE_LANDLOCK_VERSION": "1"}, "landlock"),
}


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    for name in ("refuse", "misbehave"):
        source = Path(__file__).with_name(f"{name}.c")
        subprocess.run(["gcc", "-O1", "-pthread", "-o", folder / name, source], check=True)
    return folder
