"""Whole processes, timed in turns so that a change in the machine's speed touches all alike."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

JUDGE = Path(sys.executable).with_name("judge")

Trial = Callable[[], float]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str


def run(words: Sequence[object], cwd: Path, env: Mapping[str, str] | None = None) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, words)),
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{words[0]} ended with status {process.returncode}:\n{output[-3000:]}")
    return Run(time.perf_counter() - started, used.ru_maxrss / 1024, output)


def grade(root: Path, *flags: object, cold: bool = False, all_accepted: bool = True) -> Run:
    """Grades root/submissions. `cold` starts with no cache and no report."""
    if cold:
        shutil.rmtree(root / "cache", ignore_errors=True)
    if cold or "--fresh" in flags:
        shutil.rmtree(root / "reports", ignore_errors=True)
    done = run([JUDGE, "grade", "submissions", *flags], root, {"JUDGE_CACHE_DIR": str(root / "cache")})
    graded = [line.split()[-2] for line in done.output.splitlines() if line.startswith("[")]
    if all_accepted and set(graded) != {"AC"}:
        sys.exit(f"a benchmark's submission was not accepted:\n{done.output[-3000:]}")
    return done


def verdicts_by_author(root: Path) -> dict[str, list[str]]:
    submissions = json.loads((root / "reports/submissions/results.json").read_bytes())["submissions"]
    return {each["author"]: [test["verdict"] for test in each["tests"]] for each in submissions}


def in_turns(trials: Mapping[str, Trial], rounds: int) -> dict[str, float]:
    """Each trial's median."""
    samples: dict[str, list[float]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            samples[name].append(trial())
    return {name: statistics.median(values) for name, values in samples.items()}


def show(label: str, value: str, ratio: float | None = None, of: str = "") -> None:
    print(f"  {label:<48}{value:>12}" + ("" if ratio is None else f"  {ratio:6.2f} x {of}"), flush=True)
