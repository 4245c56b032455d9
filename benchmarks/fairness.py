"""Do programs near the time limit keep their verdict while other processes keep every core busy?"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import grade, show, verdicts_by_author

GRADINGS = 200
LIMIT_S = 0.2
# A fixed amount of work, not a look at the clock: it slows down when the machine does.
WORK = """#include <stdio.h>
int main(void) {
    unsigned long long state = 1;
    int a, b;
    for (long i = 0; i < STEPS; i++) state = (state ^ state >> 7) * 6364136223846793005ULL + 1;
    if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b + !state);
}
"""
HOG = "import time\nend = time.monotonic() + 1800\nwhile time.monotonic() < end: pass\n"


def _write(root: Path, tests: int, limit_s: float, steps: dict[str, int]) -> Path:
    problem = workloads.write_problem(root / "problems/sum", workloads.sum_tests(tests))
    (problem / "problem.yaml").write_text(f"time_limit: {limit_s}\nmemory_limit: 64\n")
    sources = {f"{author}.c": WORK.replace("STEPS", str(count)) for author, count in steps.items()}
    workloads.write_submissions(root / "submissions", "sum", sources)
    return root


def busy_machine(root: Path) -> None:
    trial_steps = 100_000_000
    grade(_write(root / "tuning", 15, 10, {"trial": trial_steps}), "-j", 1)
    (trial,) = json.loads((root / "tuning/reports/submissions/results.json").read_bytes())["submissions"]
    at_limit = trial_steps * LIMIT_S / statistics.median(test["cpu_s"] for test in trial["tests"])
    _write(root, 1, LIMIT_S, {"under": round(0.8 * at_limit), "over": round(1.25 * at_limit)})
    # Sessions of their own, like the launchers', so that the scheduler gives each a full share.
    hogs = [
        subprocess.Popen([sys.executable, "-c", HOG], start_new_session=True) for _ in os.sched_getaffinity(0)
    ]
    verdicts: dict[str, list[str]] = {"under": [], "over": []}
    try:
        for _ in range(GRADINGS):
            grade(root, "--fresh", all_accepted=False)
            for author, (verdict,) in verdicts_by_author(root).items():
                verdicts[author].append(verdict)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    show(f"0.8 times a limit of {LIMIT_S} s: AC", f"{verdicts['under'].count('AC')} of {GRADINGS}")
    show("1.25 times the limit: TLE", f"{verdicts['over'].count('TLE')} of {GRADINGS}")
