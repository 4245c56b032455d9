"""How pytest-xdist shares out the tests: a file to a worker, slow files first, `timed` tests last."""

import fcntl
import os
from pathlib import Path

import pytest

SLOW_FIXTURES = {"browser", "whole_lab"}


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    # More workers than cores, because many tests spend their time waiting.
    return (os.cpu_count() or 1) + 2


@pytest.hookimpl(tryfirst=True)  # before -m reads the marks
def pytest_collection_modifyitems(items):
    """The tests of a file stay together, because they share its fixtures and their worker's cache."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    quick_files = {item.path for item in items if not item.get_closest_marker("slow")}

    def turn(item):
        if item.get_closest_marker("timed"):
            return 3
        if item.get_closest_marker("xdist_group"):  # several files, so the longest to run
            return 0
        return 2 if item.path in quick_files else 1

    items.sort(key=turn)
    for item in items:
        if item.get_closest_marker("timed"):
            item.add_marker(pytest.mark.xdist_group("timed"))
        elif not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.location[0]))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A `timed` test runs while no other does. The lock is the parent of the workers' temporary folders."""
    if not hasattr(item.config, "workerinput"):
        return (yield)
    lock = os.open(Path(item.config.option.basetemp).parent, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX if item.get_closest_marker("timed") else fcntl.LOCK_SH)
        return (yield)
    finally:
        os.close(lock)
