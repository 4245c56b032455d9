"""Run some methods of a file of pytest or unittest tests: `run_pytest.py METHODS_FILE TEST_FILE MODULE_FILE`.

It reports in the events that tasks/unit_tests/events.py describes.
"""

import binascii
import importlib.machinery
import importlib.util
import os
import sys
import time
from collections import Counter
from typing import Any

_ASSERTIONS = ("assert ", "AssertionError", "Failed: ")
_LONGEST = 4000


class OwnPytest:
    """Finds judge's pytest, of which the sandbox shows the packages but not the folder that holds them."""

    def __init__(self) -> None:
        paths = os.environ["JUDGE_PYTEST"].split(os.pathsep)
        self.paths = {os.path.splitext(os.path.basename(path))[0]: path for path in paths}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if found := self.paths.get(name):
            source = found if found.endswith(".py") else os.path.join(found, "__init__.py")
            return importlib.util.spec_from_file_location(name, source)
        return None


class Plugin:
    def __init__(self, methods: list[str], module: str) -> None:
        self.methods, self.module = set(methods), module
        self.left: Counter[str] = Counter()  # a parametrized method is several items
        self.passed: set[str] = set()
        self.token = sys.stdin.readline().strip()
        self.events = os.dup(1)
        os.dup2(2, 1)

    def send(self, event: str, *texts: str) -> None:
        fields = (binascii.hexlify(text[:_LONGEST].encode(errors="replace")).decode() for text in texts)
        os.write(
            self.events, f"\n{' '.join([self.token, event, str(time.process_time()), *fields])}\n".encode()
        )

    @staticmethod
    def method_of(node_id: str) -> str:
        return node_id.partition("::")[2].partition("[")[0]

    def fail(self, scope: str, report: Any) -> None:
        crash = getattr(report.longrepr, "reprcrash", None)
        said = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E  ")]
        message = crash.message if crash else "".join(said[-1:]) or report.longreprtext
        event = "failed" if message.startswith(_ASSERTIONS) else "error"
        self.send(event, scope, message, report.longreprtext[-_LONGEST:])

    def show_student(self) -> None:
        """Only now, when pytest has imported what it needs, may the student's files hide other modules."""
        sys.path[:0] = [os.getcwd(), os.path.dirname(self.module)]
        sys.modules.pop(os.path.splitext(os.path.basename(self.module))[0], None)
        self.send("at", "")

    def pytest_load_initial_conftests(self) -> None:
        self.show_student()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.fail(self.method_of(report.nodeid), report)
        elif report.skipped:
            self.send("failed", self.method_of(report.nodeid), report.longrepr[2], "")

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items if self.method_of(item.nodeid) in self.methods]
        self.left.update(self.method_of(item.nodeid) for item in items)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.send("at", self.method_of(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        method = self.method_of(report.nodeid)
        # A mark on one of its parameters is the teacher's; any other skip may be the student's doing.
        is_marked = {"skip", "skipif", "xfail"} & {*report.keywords} and "[" in report.nodeid
        if report.failed:
            self.fail(method, report)
        elif report.skipped and not is_marked:
            reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "Skipped"
            self.send("failed", method, reason, "")
        elif report.passed and report.when == "call":
            self.passed.add(method)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        method = self.method_of(nodeid)
        self.left[method] -= 1
        if not self.left[method]:
            if method not in self.passed:
                self.send("failed", method, "Skipped", "")
            self.send("done", method)


def main() -> None:
    methods_file, test_file, entry = sys.argv[1:4]
    module = os.path.join(os.path.dirname(sys.path.pop(0)), entry)
    sys.meta_path.insert(0, OwnPytest())
    import unittest.mock  # noqa: F401  (before the student's files can stand in for it)

    import pytest

    with open(methods_file, encoding="utf-8") as file:
        plugin = Plugin(file.read().splitlines(), module)
    with open(".pytest.ini", "w", encoding="utf-8") as file:  # or pytest looks for one in the folders above
        file.write("[pytest]\n")
    options = "-c .pytest.ini --rootdir . --confcutdir . -qq -s --tb=short --no-summary --color=no"
    unused = "-p no:cacheprovider -p no:faulthandler -p no:warnings --continue-on-collection-errors"
    status = pytest.main([*options.split(), *unused.split(), f"./{test_file}"], [plugin])
    if status in (0, 1, 5):  # passed, failed, or found no tests
        plugin.send("end")
    os._exit(0)  # a thread that is still running must not keep the judge waiting


if __name__ == "__main__":
    main()
