import fcntl
import signal
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from judge.executors.local import LocalExecutor
from judge.model.job import MIB, Case, Job, Limits
from judge.tasks import Machine
from tests.support import SUM_C, SUM_PROBLEM, wait_until, write_tree


class Record(list):
    def built(self, build):
        self.append(build.failure or "built")

    def judged(self, case, outcome):
        self.append(outcome.verdict)


@pytest.fixture
def executor(store, languages):
    with closing(LocalExecutor(Machine(store, languages), 2)) as opened:
        yield opened


@pytest.fixture
def job(store, languages):
    def make(source=SUM_C, tests=1):
        program = languages.program({"sum.c": source.encode()}, store, language="c")
        cases = tuple(Case(store.put(b"%d 0\n" % n), store.put(b"%d\n" % n)) for n in range(tests))
        return Job(program, cases, Limits(100, 64 * MIB))

    return make


def sleeping(microseconds):
    return "#include <unistd.h>\n" + SUM_C.replace("int a, b;", f"int a, b; usleep({microseconds});")


def test_a_caller_may_map_and_submit_between_yields(executor, job):
    records = [Record() for _ in range(4)]
    for record in records[:3]:
        executor.submit(job(tests=5), record)
    finished = []
    for record in executor.completed():
        finished.append(id(record))
        assert record == ["built", *["AC"] * 5]
        assert executor.map(lambda _, number: -number, range(9)) == [-number for number in range(9)]
        if len(finished) == 1:
            executor.submit(job(tests=5), records[3])
    assert sorted(finished) == sorted(map(id, records))


def test_an_idle_worker_helps_with_the_last_job(executor, job):
    threads = set()

    class Threads(Record):
        def judged(self, case, outcome):
            threads.add(threading.get_ident())

    executor.submit(job(sleeping(50_000), tests=10), Threads())
    assert len(list(executor.completed())) == 1
    assert len(threads) == 2


def test_a_run_that_was_abandoned_is_never_recorded(executor, job):
    executor.submit(job(sleeping(60_000_000)), slow := Record())
    executor.submit(job(), quick := Record())
    with closing(executor.completed()) as completed:
        assert next(completed) is quick
        wait_until(lambda: slow)
    executor.submit(job(), later := Record())
    assert [record is later for record in executor.completed()] == [True]
    executor.close()  # kills the slow run
    assert slow == ["built"]


def test_an_exception_on_a_worker_reaches_the_caller(executor, job):
    class Unwritable(Record):
        def judged(self, case, outcome):
            raise OSError("the disk is full")

    executor.submit(job(), Unwritable())
    with pytest.raises(OSError, match="full"):
        next(executor.completed())
    with pytest.raises(ZeroDivisionError):
        executor.map(lambda _, number: 1 / number, [1, 0, *range(1, 500)])
    assert executor.map(lambda _, number: number, [1, 2]) == [1, 2]


@pytest.mark.parametrize("pipe_closed", [False, True])
def test_ctrl_c_does_not_wait_for_another_judge(tmp_path, monkeypatch, pipe_closed):
    write_tree(tmp_path / "problems/sum", SUM_PROBLEM)
    write_tree(tmp_path, {"class/right/sum.c": SUM_C, "cache/v1/locks/room": ""})
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path / "cache"))
    with open(tmp_path / "cache/v1/locks/room") as room:
        fcntl.flock(room, fcntl.LOCK_EX)  # as a judge does that is suspended during a rerun
        words = [sys.executable, "-m", "judge", "grade", "class"]
        with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as judge:
            try:
                locks = Path("/proc/locks")
                wait_until(
                    lambda: any("->" in s and f" {judge.pid} " in s for s in locks.read_text().split("\n"))
                )
                if pipe_closed:  # as when the same Ctrl-C ends `tee`
                    judge.stderr.close()
                judge.send_signal(signal.SIGINT)
                assert judge.wait(45) == 130
            finally:
                judge.kill()
            assert pipe_closed or "Finished work is kept" in judge.stderr.read()
