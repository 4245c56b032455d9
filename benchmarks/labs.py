"""Classes as courses have them, each beside its floor: the bare compiles and runs, two at a time."""

import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import workloads
from benchmarks.peers import Peers, bare_commands
from benchmarks.timing import Trial, grade, in_turns, show, verdicts_by_author

_LAB = 562


def _floor(root: Path, language: str, sources: Mapping[str, str], inputs: list[Path]) -> float:
    compile, start = bare_commands(root / "peers/python/bin/python")[language]
    shutil.rmtree(root / "floor", ignore_errors=True)

    def one(name: str) -> None:
        source = "Main.java" if language == "java" else name
        folder = workloads.write_files(root / "floor" / name, {source: sources[name]})
        names = {"files": source, "mainfile": source, "binary": "./program", "path": ".", "mainclass": "Main"}
        subprocess.run(shlex.split(compile.format(**names)), cwd=folder, check=True, capture_output=True)
        for input in inputs:
            with open(input, "rb") as stdin, open(folder / "output", "wb") as stdout:
                words = shlex.split(start.format(**names))
                may_crash = name.startswith("wrong")
                subprocess.run(
                    words, cwd=folder, stdin=stdin, stdout=stdout, stderr=stdout, check=not may_crash
                )

    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(one, sources))
    return time.perf_counter() - started


def _write(root: Path, tests: workloads.Tests, sources: Mapping[str, str]) -> list[Path]:
    """Returns the inputs."""
    problem = workloads.write_problem(root / "problems/task", tests)
    workloads.write_submissions(root / "submissions", "task", sources)
    return sorted(problem.glob("tests/*.in"))


def _grade_lab(root: Path, programs: int) -> tuple[float, float]:
    done = grade(root, "-j", 2, cold=True, all_accepted=False)
    wrong = sum(set(verdicts) != {"AC"} for verdicts in verdicts_by_author(root).values())
    if wrong != len(range(0, programs, 5)):
        sys.exit(f"{wrong} programs failed, and a fifth should")
    return done.seconds, done.peak_mb


def c_lab(root: Path) -> None:
    sources = workloads.lab_sources(_LAB)
    inputs = _write(root, workloads.LAB_TESTS, sources)
    peers = Peers(root / "peers", workloads.LAB_TESTS, sources)
    trials: dict[str, Trial] = {
        "compiling alone": lambda: _floor(root, "c", sources, []),
        "compiles and runs": lambda: _floor(root, "c", sources, inputs),
        "judge": lambda: _grade_lab(root, _LAB)[0],
    }
    times = in_turns(trials, rounds=3) | {"BAPCtools": peers.bapctools(2)}
    for name, seconds in times.items():
        show(name, f"{seconds:.1f} s", seconds / times["compiling alone"], "compiling alone")
    blocks = sum(path.stat().st_blocks for path in (root / "cache").rglob("*"))
    show("the cache, for each program", f"{blocks / 2 / _LAB:.0f} KB")


def large_lab(root: Path) -> None:
    for programs in (_LAB, 10 * _LAB):
        _write(root / str(programs), workloads.LAB_TESTS, workloads.lab_sources(programs))
    (before, _), (large, peak_mb), (after, _) = (
        _grade_lab(root / str(programs), programs) for programs in (_LAB, 10 * _LAB, _LAB)
    )
    show(f"{10 * _LAB:,} programs", f"{large:.1f} s", 2 * large / (before + after), f"{_LAB} programs")
    show("peak memory of the harness", f"{peak_mb:.0f} MB")


def _one_language(root: Path, language: str, sources: Mapping[str, str]) -> None:
    tests = workloads.distinct_tests(20)
    inputs = _write(root, tests, sources)
    peers = Peers(root / "peers", tests, sources)
    trials: dict[str, Trial] = {
        "floor": lambda: _floor(root, language, sources, inputs),
        "judge": lambda: grade(root, "-j", 2, cold=True).seconds,
    }
    times = in_turns(trials, rounds=2) | {"BAPCtools": peers.bapctools(2)}
    for name, seconds in times.items():
        show(name, f"{seconds:.1f} s", seconds / times["floor"], "the floor")


def java_class(root: Path) -> None:
    _one_language(root, "java", workloads.java_sources(60))


def python_class(root: Path) -> None:
    _one_language(root, "python3", workloads.python_sources(60))
