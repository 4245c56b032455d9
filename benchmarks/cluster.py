"""What a cluster costs on the same cores, and how many cores one scheduler can feed.

python -m benchmarks.cluster
"""

import argparse
import shutil
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import workloads
from benchmarks.cluster_lab import Lab, NoNamespace, Process

TARGET = 1.15
_TESTS = 50
_STAND_INS, _CORES_EACH = 2, 250


def _timed(lab: Lab, root: Path, cache: str, *options: str) -> float:
    started = time.monotonic()
    judge = lab.judge(
        "grade", "submissions", "--fresh", *options, cwd=root, env={"JUDGE_CACHE_DIR": root / cache}
    )
    status = judge.popen.wait()
    seconds = time.monotonic() - started
    if status or "600 tests run" not in judge.output or judge.output.count("AC  100/100") != 20:
        sys.exit(f"the class was not graded as expected:\n{judge.output}")
    shutil.rmtree(root / "reports")
    return seconds


def compare_class(lab: Lab, rounds: int) -> bool:
    root = lab.root / "class"
    workloads.write_class(root)
    address = lab.new_address()
    worker = lab.worker(address, "worker", env={"JUDGE_CACHE_DIR": root / "worker"})
    dask = [lab.scheduler(address), worker.expect("Registered to")]

    def locally() -> float:
        for process in dask:  # even idle, they would take CPU time from the local run
            process.send(signal.SIGSTOP)
        seconds = _timed(lab, root, "local")
        for process in dask:
            process.send(signal.SIGCONT)
        time.sleep(1)
        return seconds

    met = True
    for name, empty in (("class, empty caches", True), ("class, header cached", False)):
        pairs = []
        for _ in range(rounds):
            for cache in ("local", "client", "worker") if empty else ():
                shutil.rmtree(root / cache, ignore_errors=True)
            pairs.append((locally(), _timed(lab, root, "client", "--cluster", address)))
        local, remote = map(statistics.median, zip(*pairs, strict=True))
        ratio = statistics.median(second / first for first, second in pairs)
        met &= ratio <= TARGET
        verdict = "met" if ratio <= TARGET else "MISSED"
        print(f"{name}: local {local:.2f} s, cluster {remote:.2f} s, {ratio:.2f} times ({TARGET} {verdict})")
    for process in dask:
        process.kill()
    return met


def _cpu_seconds(process: Process) -> float:
    return sum(psutil.Process(process.popen.pid).cpu_times()[:2])


def _peak_mb(process: Process) -> int:
    return (
        int(Path(f"/proc/{process.popen.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024
    )


def find_ceiling(lab: Lab, submissions: int) -> None:
    root = lab.root / "round"
    workloads.write_problem(root / "problems/sum", workloads.sum_tests(_TESTS))
    sources = {f"author-{n}.c": f"int author = {n};\n{workloads.TRIVIAL_C}" for n in range(submissions)}
    workloads.write_submissions(root / "submissions", "sum", sources)
    address = lab.new_address()
    scheduler = lab.scheduler(address)
    options = "--no-nanny", "--nthreads=1", f"--preload={Path(__file__).with_name('cluster_stand_in.py')}"
    env = {"STAND_IN_CORES": _CORES_EACH}
    for worker in [lab.worker(address, f"stand-in-{n}", *options, env=env) for n in range(_STAND_INS)]:
        worker.expect("Registered to")

    client = lab.judge("grade", "submissions", "--cluster", address, cwd=root)
    scheduler.expect("Receive client connection")
    watched = scheduler, client
    started, before = time.monotonic(), [_cpu_seconds(process) for process in watched]
    while f"[{submissions}/{submissions}]" not in client.output:
        if client.popen.poll() is not None:
            sys.exit(f"the round was not graded:\n{client.output[-2000:]}")
        time.sleep(0.25)
    tests = submissions * _TESTS
    print(
        f"{tests:,} tests on {_STAND_INS * _CORES_EACH} stand-in cores: "
        f"{tests / (time.monotonic() - started):,.0f} a second, up to the last result"
    )
    for name, process, earlier in zip(("scheduler", "client"), watched, before, strict=True):
        rate = tests / (_cpu_seconds(process) - earlier)
        print(f"  {name}: {rate:,.0f} tests a CPU second, peak {_peak_mb(process)} MB")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="of each comparison; 0 skips them")
    parser.add_argument("--submissions", type=int, default=2000, help=f"of {_TESTS} tests each; 0 skips them")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="judge-cluster-") as folder:
        try:
            lab = Lab(Path(folder))
        except NoNamespace as error:
            sys.exit(f"this benchmark needs a network namespace: {error}")
        try:
            met = not args.rounds or compare_class(lab, args.rounds)
            if args.submissions:
                find_ceiling(lab, args.submissions)
        finally:
            lab.close()
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
