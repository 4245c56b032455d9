import compileall
import importlib.util

import pytest

from benchmarks.cluster_lab import Lab, NoNamespace
from tests.cluster.cable import Cable
from tests.support import require, write_tree


@pytest.fixture(scope="session")
def whole_lab(tmp_path_factory):
    require(importlib.util.find_spec("distributed"), "Dask (the extra `cluster`)")
    try:
        lab = Lab(tmp_path_factory.mktemp("lab"))
    except NoNamespace as error:
        require(False, f"support for network namespaces ({error})")
    compileall.compile_dir(lab.package, quiet=1)  # once, not in each of the many processes
    yield lab
    lab.close()


@pytest.fixture(scope="session")
def without_judge(tmp_path_factory):
    """The environment of a process that has Dask but cannot import judge."""
    stub = {"judge/__init__.py": "raise ModuleNotFoundError(\"No module named 'judge'\")\n"}
    return {"PYTHONPATH": write_tree(tmp_path_factory.mktemp("bare"), stub)}


@pytest.fixture(scope="session")
def shared_address(whole_lab, without_judge):
    address = whole_lab.new_address()
    whole_lab.scheduler(address, env=without_judge).expect("Scheduler at")
    return address


@pytest.fixture
def lab(whole_lab):
    """What a test starts ends with it."""
    earlier = len(whole_lab.processes)
    yield whole_lab
    for process in whole_lab.processes[earlier:]:
        process.kill()


@pytest.fixture
def address(shared_address, lab):
    """A running scheduler with no worker."""
    return shared_address


@pytest.fixture
def cable(lab):
    cable = Cable(lab)
    yield cable
    cable.remove()
