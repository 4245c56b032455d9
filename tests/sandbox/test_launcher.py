"""A box by itself. CI also runs this folder against a launcher built with AddressSanitizer and UBSan."""

import os
import select
import signal
import uuid
from dataclasses import replace

import psutil
import pytest

from judge.base.errors import JudgeError
from judge.model.job import MIB
from judge.sandbox import BoxSpec, Capture, RunSpec, Sandbox, pipe
from tests.support import processes_with, require, wait_until

SPEC = RunSpec((), ("PATH=/usr/bin:/bin",), cpu_s=5, wall_s=20, memory_bytes=256 * MIB, output_bytes=MIB)


@pytest.fixture
def box(mode, tmp_path):
    opened = Sandbox(mode, tmp_path).open(BoxSpec(processes=True, scratch_bytes=16 * MIB))
    yield opened
    opened.close()


def start(box, script, output, **changes):
    with open(os.devnull, "rb") as nothing:
        box.start(replace(SPEC, argv=("/bin/sh", "-c", script), **changes), nothing.fileno(), output, output)


def run(box, script, **changes):
    with Capture() as output:
        start(box, script, output.writer, **changes)
        return box.wait(), output.head(1000).decode()


def marker():
    """A length of sleep that no other process has among its arguments."""
    return f"90.{uuid.uuid4().int % 10**12}"


def test_exit_status_and_signal(box):
    assert run(box, "echo hello; exit 3")[0].exit_code == 3
    facts, _ = run(box, "kill -SEGV $$")
    assert (facts.exit_code, facts.signal) == (None, signal.SIGSEGV)


def test_many_runs_leak_no_descriptor(box):
    before = psutil.Process().num_fds()
    for number in range(300):
        assert run(box, f"echo {number} > file; cat file")[1] == f"{number}\n"
        box.clean()
    assert psutil.Process().num_fds() == before
    assert run(box, "ls -A; echo /proc/self/fd/*")[1].count("/fd/") == 4  # its three, and the listing's own


def test_children_count_towards_cpu_time(box):
    facts, _ = run(
        box, "spin() { i=0; while [ $i -lt 3000000 ]; do i=$((i+1)); done; }; spin & spin & wait", cpu_s=0.3
    )
    assert facts.stopped == "cpu"


def test_the_kernel_s_own_cpu_limit_leaves_room_for_its_rough_count(box):
    assert 60 <= int(run(box, "ulimit -t", cpu_s=30)[1]) < 90


def test_children_count_towards_memory(box):
    hold = "(x=$(head -c 20000000 /dev/urandom | tr -c a a); sleep 3)"
    assert run(box, f"{hold} & {hold} & {hold} & {hold} & wait", memory_bytes=70 * MIB)[0].stopped == "memory"


def test_a_bounded_fork_bomb_is_stopped(box):
    sleep = marker()
    assert (
        run(box, f"for i in $(seq 300); do sleep {sleep} & done; wait", memory_bytes=4096 * MIB)[0].stopped
        == "threads"
    )
    assert not processes_with(sleep)


def test_a_background_child_ends_with_the_run(box):
    sleep = marker()
    with Capture() as output:
        start(box, f"sleep {sleep} & while [ ! -e go ]; do sleep 0.01; done", output.writer)
        wait_until(lambda: processes_with(sleep))
        (box.scratch / "go").touch()
        assert box.wait().exit_code == 0
    assert not processes_with(sleep)


def test_the_scratch_folder_is_capped(box):
    facts, _ = run(box, "for i in $(seq 60); do head -c 1000000 /dev/urandom > $i; done; sleep 1")
    assert facts.stopped == "scratch"


def test_a_program_cannot_stop_its_launcher(box):
    facts, output = run(
        box, "kill -STOP $PPID; kill -KILL $PPID; cat /proc/$PPID/mem /proc/$PPID/maps; echo on"
    )
    assert (facts.exit_code, output[-3:]) == (0, "on\n")
    assert "judge-launcher" not in output


def test_stop_ends_the_run_and_a_late_stop_is_harmless(box):
    with Capture() as output:
        start(box, "sleep 10", output.writer)
        box.stop()
        assert box.wait().stopped == "cancelled"
    box.stop()
    assert run(box, "sleep 0.1; echo next")[1] == "next\n"


def test_a_pipe_ends_when_the_program_closes_it(box):
    reader, writer = pipe()
    start(box, "echo said > /dev/stdout; exec >&- 2>&-; sleep 10", writer)
    os.close(writer)
    with open(reader, "rb") as lines:
        assert lines.read() == b"said\n"
    assert not select.select([box], [], [], 0)[0]


def test_a_program_that_cannot_start_is_our_fault(box):
    with Capture() as output, pytest.raises(JudgeError, match="cannot start the program"):
        box.start(replace(SPEC, argv=("/absent",)), output.writer, output.writer, output.writer)
        box.wait()
    assert box.closed


def test_too_many_arguments_are_refused(box):
    with Capture() as output, pytest.raises(JudgeError, match="too long"):
        box.start(replace(SPEC, argv=("/bin/true",) * 5000), output.writer, output.writer, output.writer)
        box.wait()


@pytest.mark.parametrize("how", ["killed", "closed"])
def test_nothing_outlives_the_launcher(box, how):
    sleep = marker()
    with Capture() as output:
        start(box, f"sleep {sleep} & sleep {sleep}", output.writer)
        wait_until(lambda: len(processes_with(sleep)) == 2)
        if how == "killed":
            os.kill(box.launcher.pid, signal.SIGKILL)
            with pytest.raises(JudgeError, match="launcher died"):
                box.wait()
        box.close()
    wait_until(lambda: not processes_with(sleep))


@pytest.mark.parametrize("mode", ["namespaces"], indirect=True)
def test_process_numbers_carry_nothing_to_the_next_run(box):
    require(os.path.exists("/proc/sys/kernel/ns_last_pid"), "a kernel with checkpoint support")
    assert run(box, "echo $$; (true); (true)")[1] == run(box, "echo $$")[1]
