"""What the harness itself costs: for a test, a checker, a comparison and a start."""

import functools
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import workloads
from benchmarks.peers import Peers
from benchmarks.timing import JUDGE, Trial, grade, in_turns, run, show
from judge.checkers import compare
from judge.model.job import Comparison, Verdict

ROOT = Path(__file__).resolve().parent.parent
CHECKER = "def check(input, output, answer):\n    return output.split() == answer.split()\n"


def spawn(words: list[str], input: Path, output: Path, times: int) -> float:
    """Seconds for one bare start and wait, with input and output in files."""
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, str(input), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, str(output), os.O_WRONLY | os.O_CREAT, 0o600),
    ]
    started = time.perf_counter()
    for _ in range(times):
        os.waitpid(os.posix_spawn(words[0], words, {}, file_actions=actions), 0)
    return (time.perf_counter() - started) / times


def _trivial_sources(programs: int) -> dict[str, str]:
    return {f"c-{number}.c": f"{workloads.TRIVIAL_C}int author = {number};\n" for number in range(programs)}


def _ours(root: Path, programs: int, few: int, many: int, checker: str = "") -> Trial:
    """The cost of one more run: the difference between two whole gradings from an empty cache."""
    for count in (few, many):
        problem = workloads.write_problem(root / f"{count}/problems/sum", workloads.sum_tests(count))
        workloads.write_files(problem, {"checker.py": checker} if checker else {})
        workloads.write_submissions(root / f"{count}/submissions", "sum", _trivial_sources(programs))

    def trial() -> float:
        small, large = (grade(root / str(count), "-j", 1, cold=True).seconds for count in (few, many))
        return (large - small) / (many - few) / programs

    return trial


def one_more_test(root: Path) -> None:
    workloads.write_files(root, {"sum.c": workloads.TRIVIAL_C, "input": "1 2\n"})
    run(["gcc", "-O2", "-no-pie", "-o", "sum", "sum.c"], root)
    few, many = (Peers(root / f"peers-{n}", workloads.sum_tests(n), _trivial_sources(1)) for n in (20, 220))
    times = in_turns(
        {
            "bare posix_spawn": functools.partial(
                spawn, [str(root / "sum")], root / "input", root / "output", 2000
            ),
            "judge, one program": _ours(root / "one", 1, 100, 2100),
            "judge, each of 10 programs": _ours(root / "ten", 10, 30, 430),
            "BAPCtools, one program": lambda: (many.bapctools(1) - few.bapctools(1)) / 200,
            "problemtools, one program": lambda: (many.problemtools(1) - few.problemtools(1)) / 200,
        },
        rounds=5,
    )
    for name, seconds in times.items():
        show(name, f"{seconds * 1000:.2f} ms", seconds / times["bare posix_spawn"], "a bare spawn")


def python_checker(root: Path) -> None:
    start = functools.partial(spawn, [sys.executable, "-c", "pass"], Path(os.devnull), Path(os.devnull), 50)
    trials: dict[str, Trial] = {
        "start": start,
        "tokens": _ours(root / "tokens", 1, 50, 1050),
        "checker": _ours(root / "checker", 1, 50, 1050, CHECKER),
    }
    times = in_turns(trials, rounds=3)
    extra = times["checker"] - times["tokens"]
    show(
        "checker.py instead of tokens, a test",
        f"{extra * 1000:.2f} ms",
        extra / times["start"],
        "a Python start",
    )


def _compare(output: Path, answer: Path) -> float:
    started = time.perf_counter()
    with open(output, "rb", buffering=0) as given, open(answer, "rb", buffering=0) as wanted:
        verdict = compare(Comparison(), given, wanted).verdict
    if verdict is not Verdict.AC:
        sys.exit("the comparison is wrong")
    return time.perf_counter() - started


def _cpu_of(program: Path, input: Path) -> float:
    with (
        open(input, "rb") as source,
        subprocess.Popen([program], stdin=source, stdout=subprocess.DEVNULL) as child,
    ):
        used = os.wait4(child.pid, 0)[2]
        child.returncode = 0
    return used.ru_utime + used.ru_stime


def comparison(root: Path) -> None:
    import tracemalloc

    numbers = random.Random(1)
    words = [str(number) for number in numbers.sample(range(1, 500_001), 500_000)]
    places = " ".join(str(numbers.randint(1, index)) for index in range(1, 500_001))
    spaced, lined = " ".join(words) + "\n", " \n".join(words)
    files = {"answer": spaced, "same": spaced, "lines": lined, "ranking.in": f"500000\n{places}\n"}
    workloads.write_files(root, files | {"huge-answer": spaced * 18, "huge": f"{lined} " * 18})
    run(["g++", "-O2", "-static", "-o", "ranking", ROOT / "problems/ranking/solutions/reference.cpp"], root)
    cmp = ["/usr/bin/cmp", str(root / "same"), str(root / "answer")]
    trials: dict[str, Trial] = {
        "cmp": lambda: spawn(cmp, Path(os.devnull), Path(os.devnull), 1),
        "same": lambda: _compare(root / "same", root / "answer"),
        "ranking": lambda: _cpu_of(root / "ranking", root / "ranking.in"),
        "lines": lambda: _compare(root / "lines", root / "answer"),
    }
    times = in_turns(trials, rounds=21)
    show("500,000 numbers, identical", f"{times['same'] * 1000:.1f} ms", times["same"] / times["cmp"], "cmp")
    show(
        "spaced differently",
        f"{times['lines'] * 1000:.1f} ms",
        times["lines"] / times["ranking"],
        "the ranking reference",
    )
    tracemalloc.start()
    _compare(root / "huge", root / "huge-answer")
    size = (root / "huge").stat().st_size >> 20
    show(
        f"peak memory for {size} MB spaced differently",
        f"{tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB",
    )
    tracemalloc.stop()


def start_up(root: Path) -> None:
    samples = [
        (run([sys.executable, "-c", "pass"], root).seconds, run([JUDGE, "--help"], root).seconds)
        for _ in range(41)
    ]
    bare, ours = map(statistics.median, zip(*samples, strict=True))
    show("judge --help", f"{ours * 1000:.0f} ms", ours / bare, "a bare Python start")
