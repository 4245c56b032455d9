"""Whatever happens to the machines, each test is counted once and no student pays."""

import os
import shutil
import signal
import time

import psutil

from benchmarks.cluster_lab import wait_until
from judge.store import Store
from tests.cluster.cable import FAR, NEAR
from tests.cluster.support import (
    SUM,
    all_tests,
    assert_each_counted_once,
    ended,
    grade,
    joined,
    results,
    sleeper,
    start_worker,
    tally,
    write_class,
    write_sleepers,
)
from tests.support import write_tree


def machines(root):
    return {test["machine"] for test in all_tests(root)}


def programs_under(worker):
    found = []
    for process in psutil.Process(worker.popen.pid).children(recursive=True):
        try:
            found += [process] if process.name() == ".program" else []
        except psutil.NoSuchProcess:
            continue
    return found


def is_sleeping_under(worker):
    """Only a test's own program runs for so long."""
    return any(each.create_time() + 1.5 < time.time() for each in programs_under(worker))


def test_a_worker_is_killed_and_another_joins_late(lab, address, tmp_path):
    write_sleepers(tmp_path)
    first = start_worker(lab, address, "killed", "--nthreads=1")
    client = grade(lab, address, tmp_path).expect("[1/")
    first.kill()
    client.expect("is gone")
    start_worker(lab, address, "late")
    assert_each_counted_once(tmp_path, ended(client), 12)
    assert machines(tmp_path) == {"killed", "late"}
    assert "killed (tcp" in str(results(tmp_path)["notices"])


def test_a_worker_that_freezes_loses_its_tests_and_may_come_back(lab, address, tmp_path):
    write_sleepers(tmp_path)
    worker = joined(start_worker(lab, address, "cut-off", "--nthreads=1"))
    client = grade(lab, address, tmp_path, "--cluster-wait=10").expect("[1/")
    worker.send(signal.SIGSTOP)
    client.expect("has stopped answering")
    worker.send(signal.SIGCONT)  # the results of the batch that it held now come too late
    assert_each_counted_once(tmp_path, ended(client), 12)


def across(cable, lab, root):
    """A grading under way, on one worker beyond the cable."""
    write_sleepers(root)
    address = lab.new_address(host=NEAR)
    lab.scheduler(address)
    joined(start_worker(lab, address, "far", "--nthreads=1", host=FAR, through=cable.far_side))
    return address, grade(lab, address, root, "--cluster-wait=12", "--trusted-network").expect("[1/")


def test_the_tests_of_a_worker_whose_cable_is_cut_go_to_another(lab, cable, tmp_path):
    address, client = across(cable, lab, tmp_path)
    cable.cut()
    start_worker(lab, address, "near")
    assert_each_counted_once(tmp_path, ended(client), 12)
    assert machines(tmp_path) == {"far", "near"}
    assert "has stopped answering" in client.output


def test_a_worker_goes_on_when_its_cable_is_mended(lab, cable, tmp_path):
    _, client = across(cable, lab, tmp_path)
    cable.cut()
    client.expect("has stopped answering")
    cable.mend()
    assert_each_counted_once(tmp_path, ended(client), 12)


def test_the_scheduler_is_restarted(lab, tmp_path):
    write_sleepers(tmp_path)
    address = lab.new_address()
    scheduler = lab.scheduler(address)
    start_worker(lab, address, "before", "--nthreads=1")
    client = grade(lab, address, tmp_path).expect("[1/")
    scheduler.kill()
    client.expect("was lost")
    lab.scheduler(address)
    start_worker(lab, address, "after")  # a stock worker ends with its scheduler
    assert_each_counted_once(tmp_path, ended(client), 12)
    assert machines(tmp_path) == {"before", "after"}


def test_a_scheduler_that_freezes_does_not_hang_the_grading(lab, tmp_path):
    write_sleepers(tmp_path)
    address = lab.new_address()
    scheduler = lab.scheduler(address)
    joined(start_worker(lab, address, "stranded", "--nthreads=1"))
    client = grade(lab, address, tmp_path, "--cluster-wait=2").expect("[1/")
    scheduler.send(signal.SIGSTOP)
    assert "no scheduler answered" in ended(client, 2).partition("was lost")[2]


def test_the_client_is_killed_and_resumes(lab, address, tmp_path):
    write_sleepers(tmp_path)
    start_worker(lab, address, "steady", "--nthreads=1")
    grade(lab, address, tmp_path).expect("[1/").kill()
    output = ended(grade(lab, address, tmp_path))
    assert_each_counted_once(tmp_path, output, 12)
    assert 3 <= tally(output)[1] < 12


def test_the_runs_on_the_workers_end_with_the_client(lab, address, tmp_path):
    write_class(tmp_path, {"patient": sleeper(0, 200)}, tests=1, time_limit="200 s")
    worker = start_worker(lab, address, "interrupted")
    for number in (signal.SIGINT, signal.SIGKILL):
        client = grade(lab, address, tmp_path)
        wait_until(lambda: is_sleeping_under(worker), "a run")
        client.send(number)
        if number == signal.SIGINT:
            assert "Finished work is kept" in ended(client, 130)
        wait_until(lambda: not programs_under(worker), "the run to end")
    assert not any(b'"verdict"' in path.read_bytes() for path in (tmp_path / "cache/v1/journals").iterdir())


def test_a_full_disk_moves_the_work(lab, address, tmp_path):
    write_class(tmp_path, {"right": SUM}, tests=1)
    write_tree(tmp_path, {"problems/sum/tests/0.in": b"0 1\n" + b"0123456789abcde\n" * 2_500_000})
    (disk := tmp_path / "disk").mkdir()
    mount = f"mount -t tmpfs -o size=36m tmpfs {disk}"
    start_worker(lab, address, "cramped", env={"JUDGE_CACHE_DIR": disk}, setup=mount)
    client = grade(lab, address, tmp_path).expect("No space left on device")
    start_worker(lab, address, "roomy")
    assert_each_counted_once(tmp_path, ended(client), 1)
    assert machines(tmp_path) == {"roomy"}


def test_a_disk_that_never_answers_does_not_hang_the_grading(lab, address, tmp_path):
    write_class(tmp_path, {"right": SUM}, tests=1)
    store = Store(lab.root / "cache-stuck")
    path = store.path(store.put(b"0 1\n"))
    path.unlink()
    os.mkfifo(path)  # opening it blocks, while the worker's heartbeat goes on
    joined(start_worker(lab, address, "stuck"))
    output = ended(grade(lab, address, tmp_path, "--cluster-wait=1"), 2)
    assert "is left out: it is stuck" in output
    assert not (tmp_path / "report").exists()


def test_a_compiler_that_breaks_midway_costs_no_student(lab, address, tmp_path):
    write_sleepers(tmp_path, authors=6, tests=2, seconds=0.15)
    # The compiler's own file stays as it is: what breaks is something that it needs.
    real = os.path.realpath(shutil.which("gcc"))  # a link's folder may not be in the sandbox
    gcc = f'#!/bin/sh\n[ -e {tmp_path}/kit/whole ] && exec {real} "$@"\nexit 1\n'
    (write_tree(tmp_path, {"kit/bin/gcc": gcc, "kit/whole": ""}) / "kit/bin/gcc").chmod(0o755)
    start_worker(lab, address, "breaking", "--nthreads=1", env={"PATH": f"{tmp_path}/kit/bin:/usr/bin:/bin"})
    write_tree(tmp_path, {"problems/languages.yaml": 'c: {version: "{tool} -dumpfullversion"}\n'})
    client = grade(lab, address, tmp_path).expect("[1/")
    (tmp_path / "kit/whole").unlink()
    client.expect("is left out: C fails in the sandbox even on a known good program")
    start_worker(lab, address, "whole")
    assert_each_counted_once(tmp_path, ended(client), 12)
    assert machines(tmp_path) == {"breaking", "whole"}


def test_a_broken_checker_is_a_judge_error_and_no_fault_of_the_workers(lab, address, tmp_path):
    write_class(tmp_path, {"right": SUM}, tests=2)
    write_tree(tmp_path, {"problems/sum/checker.py": "def check(input, output, answer):\n    return 1 / 0\n"})
    start_worker(lab, address, "blameless")
    client = grade(lab, address, tmp_path)
    assert client.finish() == 1, client.output
    assert "left out" not in client.output
    (submission,) = results(tmp_path)["submissions"]
    assert (submission["verdict"], submission["score"]) == ("JE", None)
