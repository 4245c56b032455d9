"""Machines that refuse one mode, or both."""

import json

import pytest

from tests.support import SUM_C, SUM_PROBLEM, require, write_tree

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    write_tree(tmp_path / "problems/sum", SUM_PROBLEM)
    hog = "import time\nheld = b'x' * (200 << 20)\ntime.sleep(1)\n"
    sources = {"right/sum.c": SUM_C, "hog/sum.py": hog, "sleeper/sum.py": "import time; time.sleep(20)"}
    return write_tree(tmp_path / "class", sources).parent


def test_a_set_up_that_fails_halfway_falls_back(judge, compiled, working_modes):
    require("landlock" in working_modes, "Landlock")
    done = judge("doctor", through=[compiled / "refuse", "mount"], env={"PATH": "/nowhere"})
    assert "Sandbox:  Landlock" in done.stdout
    assert "not namespaces: cannot" in done.stdout


def test_with_no_sandbox_grading_is_refused_with_the_options(judge, folder, compiled):
    done = judge("grade", "class", through=[compiled / "refuse", "unshare,landlock"], status=2)
    assert all(
        word in done.stderr for word in ("namespaces:", "landlock:", "virtual machine", "--no-sandbox")
    )
    assert not (folder / "reports").exists()


def test_no_sandbox_grades_and_marks_every_page(judge, folder, compiled):
    done = judge(
        "grade", "class", "--no-sandbox", through=[compiled / "refuse", "unshare,landlock"], status=0
    )
    results = json.loads((folder / "reports/class/results.json").read_text())
    assert {s["author"]: s["verdict"] for s in results["submissions"]} == {
        "right": "AC",
        "hog": "MLE",
        "sleeper": "TLE",
    }
    assert results["sandbox"] == "none"
    assert "NO SANDBOX" in done.stdout
    pages = list((folder / "reports/class").rglob("*.html"))
    assert len(pages) > 3
    assert all("Graded with no sandbox" in page.read_text() for page in pages)


def test_results_from_outside_the_sandbox_are_not_reused_inside_it(judge, folder):
    judge("grade", "class/right", "--no-sandbox", env={"JUDGE_CACHE_DIR": str(folder / "cache")}, status=0)
    done = judge("grade", "class/right", env={"JUDGE_CACHE_DIR": str(folder / "cache")}, status=0)
    assert "2 tests run, 0 from the cache" in done.stdout


def test_a_missing_launcher_is_named(judge, folder):
    done = judge("grade", "class", env={"JUDGE_LAUNCHER": str(folder / "absent")}, status=2)
    assert "that starts programs was not built" in done.stderr


def test_a_python_built_for_an_old_c_library_grades(judge, folder):
    write_tree(folder, {"site/sitecustomize.py": "import os\nvars(os).pop('memfd_create', None)\n"})
    done = judge("grade", "class/right", "--fresh", env={"PYTHONPATH": str(folder / "site")}, status=0)
    assert "AC  100/100" in done.stdout
