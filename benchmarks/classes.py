"""Whole classes: beside the other judges, graded again, on more workers, and ten times the size."""

import re
import shutil
import time
from pathlib import Path

from benchmarks import workloads
from benchmarks.peers import Peers
from benchmarks.timing import Trial, grade, in_turns, show


def a_class(root: Path) -> None:
    workloads.write_class(root)
    peers = Peers(root / "peers", workloads.distinct_tests(), workloads.class_sources())
    trials: dict[str, Trial] = {
        "BAPCtools": lambda: peers.bapctools(2),
        "BAPCtools again": lambda: peers.bapctools(2, cold=False),
        "problemtools": lambda: peers.problemtools(2),
        "cold": lambda: grade(root, "-j", 2, cold=True).seconds,
        "one worker": lambda: grade(root, "-j", 1, "--fresh").seconds,
        "header": lambda: grade(root, "-j", 2, "--fresh").seconds,
        "again": lambda: grade(root, "-j", 2).seconds,
    }
    times = in_turns(trials, rounds=3)
    for name in ("BAPCtools", "BAPCtools again", "problemtools"):
        show(name, f"{times[name]:.1f} s")
    for name, label in (("cold", "judge, from an empty cache"), ("header", "judge, with the header cached")):
        show(label, f"{times[name]:.2f} s", times["BAPCtools"] / times[name], "as fast as BAPCtools")
        show("", "", times["problemtools"] / times[name], "as fast as problemtools")
    show(
        "judge again, unchanged",
        f"{times['again']:.2f} s",
        times["again"] / times["cold"],
        "the run from an empty cache",
    )
    show("", "", times["again"] / times["header"], "the run with the header cached")
    show(
        "judge, one worker",
        f"{times['one worker']:.2f} s",
        times["one worker"] / times["header"],
        "two workers",
    )
    workloads.write_files(root / "problems/distinct/tests", {"31.in": "1\n7\n", "31.ans": "7\n"})
    added = grade(root, "-j", 2)
    show(
        f"one test added: {re.findall(r'[0-9,]+ tests run', added.output)[0]} for 20 programs",
        f"{added.seconds:.2f} s",
    )


def _write_school(root: Path, authors: int) -> Path:
    """Distinct C programs; every third is wrong on some tests, so the pages have something to show."""
    for problem in ("first", "second", "third"):
        workloads.write_problem(root / "problems" / problem, workloads.sum_tests(30))
        sources = {
            f"author-{n}.c": workloads.TRIVIAL_C.replace(
                "a + b", f"a + b + (a % 7 == {n % 7}) * {n + 1}" if n % 3 == 0 else "a + b"
            )
            + f"int {problem} = {n};\n"
            for n in range(authors)
        }
        workloads.write_submissions(root / "submissions", problem, sources)
    return root


def _open_and_sort(page: Path) -> None:
    chromium = shutil.which("chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        chromium = None
    if chromium is None:
        show("the report in a browser", "needs chromium")
        return
    painted = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        ).new_page()
        started = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate(painted)
        opened = time.perf_counter()
        tab.evaluate("document.querySelector('th button').click()")
        tab.evaluate(painted)
        show("its scoreboard opens in Chromium in", f"{opened - started:.2f} s")
        show("and sorts in", f"{time.perf_counter() - opened:.2f} s")


def scale(root: Path) -> None:
    usual, large = _write_school(root / "usual", 60), _write_school(root / "large", 600)
    before, big, after = (
        grade(folder, "-j", 2, cold=True, all_accepted=False) for folder in (usual, large, usual)
    )
    small = (before.seconds + after.seconds) / 2
    again = grade(large, "-j", 2, all_accepted=False)
    show("60 authors, 3 problems, 30 tests", f"{small:.1f} s")
    show("600 authors", f"{big.seconds:.1f} s", big.seconds / small, "60 authors")
    show("600 authors again, unchanged", f"{again.seconds:.1f} s")
    show("peak memory of the harness", f"{max(big.peak_mb, again.peak_mb):.0f} MB")
    _open_and_sort(large / "reports/submissions/index.html")
