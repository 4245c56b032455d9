import fcntl
import shutil
from pathlib import Path

from benchmarks.cluster_lab import OUTSIDE, wait_until
from judge.tasks.machine import physical_cores
from tests.cluster.support import SUM, all_tests, ended, grade, joined, results, start_worker, write_class
from tests.support import write_tree

CLOCKED = """#include <stdio.h>
#include <time.h>
#include <unistd.h>
int author = %d;
static void now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); printf("%%ld.%%09ld ", t.tv_sec, t.tv_nsec); }
int main(void) { now(); usleep(200000); now(); }
"""  # noqa: E501
BORDERLINE = "#include <time.h>\n" + SUM.replace("printf", "while (clock() < CLOCKS_PER_SEC * 0.46); printf")


def test_unlike_workers_are_left_out_and_the_doctor_shows_why(lab, address, tmp_path, without_judge):
    write_class(tmp_path, {"right": SUM})
    shutil.copytree(lab.package, tmp_path / "edited")
    with open(tmp_path / "edited/judge/scoring/verdict.py", "a") as source:
        # It also loads slowly, as on a busy machine, and sends no heartbeat meanwhile.
        source.write("import time\ntime.sleep(4)\n")
    gcc = f'#!/bin/sh\n[ "$1" = --version ] && echo "gcc 4.8" || exec {shutil.which("gcc")} "$@"\n'
    (write_tree(tmp_path, {"old/bin/gcc": gcc}) / "old/bin/gcc").chmod(0o755)
    # The client's definitions are the ones that count, and few languages keep the doctor quick.
    absent = "cpp pypy java javascript rust go pascal".split()
    write_tree(tmp_path, {"problems/languages.yaml": "".join(f"{id}: {{tool: absent}}\n" for id in absent)})
    joined(
        start_worker(lab, address, "bare", env=without_judge),
        start_worker(lab, address, "edited", env={"PYTHONPATH": tmp_path / "edited"}),
        start_worker(lab, address, "exposed", env={"JUDGE_LAUNCHER": tmp_path / "absent"}),
        start_worker(lab, address, "old", env={"PATH": f"{tmp_path}/old/bin:/usr/bin:/bin"}),
        start_worker(lab, address, "outside", host=OUTSIDE),
    )
    reasons = {
        "bare": "is not installed there",
        "edited": "install the same version there and restart the worker",
        "exposed": "no sandbox works there",
        "old": "its C is 'gcc 4.8', not '",
        "outside": "not encrypted",
    }

    def assert_explained(output):
        for name, reason in reasons.items():
            assert any(f"{name} (tcp" in line and reason in line for line in output.splitlines()), output

    refused = ended(grade(lab, address, tmp_path, "--cluster-wait=1"), 2)
    assert_explained(refused.partition("no usable worker for 1 s")[2])
    assert not (tmp_path / "report").exists()

    joined(start_worker(lab, address, "sound"))
    assert_explained(ended(grade(lab, address, tmp_path)))
    assert_explained("\n".join(notice["message"] for notice in results(tmp_path)["notices"]))
    assert {(test["machine"], test["verdict"]) for test in all_tests(tmp_path)} == {("sound", "AC")}

    shown = ended(lab.judge("doctor", "--cluster", address, cwd=tmp_path), 1)
    assert_explained(shown)
    rows = {
        line.split()[0]: " ".join(line.split()[2:])
        for line in shown.partition("worker  ")[2].splitlines()[1:7]
    }
    assert rows["sound"].startswith(f"ok sound {physical_cores()} ")
    assert 1 <= float(rows["sound"].split()[4]) < 10
    assert rows["old"].startswith("not for c old")
    assert rows["bare"].startswith("left out")


def test_processes_with_spare_threads_run_one_program_to_a_core(lab, address, tmp_path):
    cores = physical_cores()
    write_class(tmp_path, {f"clocked-{n}": CLOCKED % n for n in range(3 * cores + 2)}, tests=2)
    joined(*(lab.worker(address, "crowded", "--no-nanny", f"--nthreads={2 * cores}") for _ in range(2)))
    ended(grade(lab, address, tmp_path))
    spans = [tuple(map(float, test["output"].split())) for test in all_tests(tmp_path)]
    most = max(sum(start <= moment < end for start, end in spans) for moment, _ in spans)
    assert min(2, cores) <= most <= cores


def test_a_borderline_run_waits_for_the_machine_to_empty(lab, address, tmp_path):
    write_class(tmp_path, {"borderline": BORDERLINE}, tests=1, time_limit="0.5 s")
    joined(start_worker(lab, address, "shared"))
    locks = lab.root / "cache-shared/v1/locks"
    locks.mkdir(parents=True)

    def is_waiting():
        lines = Path("/proc/locks").read_text().splitlines()
        return any("->" in line and "WRITE" in line and f":{inode} " in line for line in lines)

    with open(locks / "room", "w") as room:
        fcntl.flock(room, fcntl.LOCK_SH)  # as another process does while its program runs
        inode = (locks / "room").stat().st_ino
        client = grade(lab, address, tmp_path)
        wait_until(lambda: is_waiting() or client.popen.poll() is not None, "the rerun")
        assert client.popen.poll() is None, client.output
    ended(client)
    (test,) = all_tests(tmp_path)
    assert (test["verdict"], [run["alone"] for run in test["runs"]]) == ("AC", [False, True])
