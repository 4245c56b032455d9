"""`--no-sandbox`: no isolation at all, and psutil as the monitor."""

import contextlib
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil

from judge.base.errors import JudgeError
from judge.model.facts import Facts, Stop
from judge.sandbox.scratch import ScratchFolder
from judge.sandbox.spec import ALL_ADDRESS_SPACE, STACK_MARGIN, BoxSpec, RunSpec

_POLL_S = 0.003
_IDLE_AFTER_S = 0.25
_PATIENCE = 10
_LONG_AGO = 1_000_000_000
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def _limited(spec: RunSpec) -> list[str]:
    """A shell sets the limits, because code between fork and exec is unsafe beside threads."""
    script = (
        f"ulimit -Ss {(spec.memory_bytes + STACK_MARGIN) // 1024} 2>/dev/null || ulimit -Ss $(ulimit -Hs); "
        f"ulimit -c 0; ulimit -t {int(spec.cpu_s) + 2}; "
        f"ulimit -f {(spec.file_bytes or spec.output_bytes) // 512 + 1}; "
        + ("trap '' PIPE; " if spec.ignore_sigpipe else "")
        + 'exec "$@"'
    )
    return ["/bin/sh", "-c", script, "sh", *spec.argv]


class _Run(threading.Thread):
    def __init__(self, spec: RunSpec, folder: Path, fds: tuple[int, int, int], done: int) -> None:
        super().__init__(daemon=True)
        self.spec = spec
        self.folder = folder
        self.done = done
        self.cancelled = False
        self.facts: Facts | None = None
        self.memory = self.output = 0
        self.cpu_s = self.idle_s = self.waited_s = 0.0
        self.started = self.busy_at = self.polled_at = time.monotonic()
        env = dict(pair.split("=", 1) for pair in spec.env)
        self.child = subprocess.Popen(
            _limited(spec),
            stdin=fds[0],
            stdout=fds[1],
            stderr=fds[2],
            cwd=folder,
            env=env,
            start_new_session=True,
        )
        self.outputs = [os.dup(fd) for fd in fds[1:] if os.path.isfile(fd)]

    def measure_output(self) -> None:
        sizes = [os.fstat(fd).st_size for fd in self.outputs]
        if self.spec.output_file:
            with contextlib.suppress(OSError):
                sizes.append((self.folder / self.spec.output_file).stat().st_size)
        self.output = max([self.output, *sizes])

    def note_idleness(self, process: psutil.Process, cpu: float) -> None:
        """A program that is runnable, or has just used CPU time, is waiting for a core and not idle."""
        now = time.monotonic()
        with contextlib.suppress(psutil.Error):
            # Only Linux says "running" of just the runnable ones.
            is_runnable = sys.platform == "linux" and process.status() == psutil.STATUS_RUNNING
            if cpu > self.cpu_s or is_runnable:
                self.busy_at = now
            self.waited_s += is_runnable * (now - self.polled_at - (cpu - self.cpu_s))
        self.idle_s += (now - self.polled_at) * (now - self.busy_at > _IDLE_AFTER_S)
        self.cpu_s, self.polled_at = cpu, now

    def limit_reached(self, family: list[psutil.Process]) -> Stop:
        cpu = 0.0
        memory = 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                cpu += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
        self.memory = max(self.memory, memory)
        self.measure_output()
        self.note_idleness(family[0], cpu)
        limits: dict[Stop, bool] = {
            "cancelled": self.cancelled,
            "cpu": cpu > self.spec.cpu_s,
            "memory": memory > self.spec.memory_bytes,
            "output": self.output > self.spec.output_bytes,
            "wall": cpu + self.idle_s > self.spec.wall_s,
            "starved": time.monotonic() - self.started > _PATIENCE * self.spec.wall_s,
        }
        return next((name for name, reached in limits.items() if reached), "")

    def end_group(self) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.child.pid, signal.SIGKILL)

    def watch(self) -> Facts:
        family = [psutil.Process(self.child.pid)]
        stopped: Stop = ""
        polls = 0
        while not (ended := os.wait4(self.child.pid, 0 if stopped else os.WNOHANG))[0]:
            time.sleep(_POLL_S)
            polls += 1
            if polls % 20 == 0:  # listing children reads every process of the machine
                with contextlib.suppress(psutil.Error):
                    family[1:] = family[0].children(recursive=True)
            if stopped := self.limit_reached(family):
                self.end_group()
        _, status, used = ended
        code = self.child.returncode = os.waitstatus_to_exitcode(status)
        self.measure_output()
        # A child's recorded peak starts at its parent's, so it says something only above ours.
        if used.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
            self.memory = max(self.memory, used.ru_maxrss * _RSS_UNIT)
        return Facts(
            exit_code=code if code >= 0 else None,
            signal=max(0, -code),
            stopped=stopped,
            cpu_s=used.ru_utime + used.ru_stime,
            wall_s=time.monotonic() - self.started,
            memory_bytes=self.memory,
            output_bytes=self.output,
            waited_s=self.waited_s,
            used_files=self.folder.stat().st_mtime != _LONG_AGO,
            address_space_wanted=ALL_ADDRESS_SPACE,  # nothing watches its requests
        )

    def run(self) -> None:
        try:
            self.facts = self.watch()
        finally:
            self.end_group()
            for fd in self.outputs:
                os.close(fd)
            os.write(self.done, b".")


class UnconfinedBox:
    def __init__(self, box_spec: BoxSpec, scratch_root: Path) -> None:
        self._folder = ScratchFolder(scratch_root)
        self._ended, self._done = os.pipe()
        self._run: _Run | None = None
        self.program = str(box_spec.program)
        self.workdir = str(self._folder.path)
        self.closed = False

    @property
    def scratch(self) -> Path:
        return self._folder.path

    def clean(self) -> None:
        self._folder.renew()

    def start(self, spec: RunSpec, stdin: int, stdout: int, stderr: int) -> None:
        if not os.access(spec.argv[0], os.X_OK):
            self.close()
            raise JudgeError(f"cannot start {spec.argv[0]}")
        os.utime(self._folder.path, (_LONG_AGO, _LONG_AGO))  # so that any change shows
        self._run = _Run(spec, self._folder.path, (stdin, stdout, stderr), self._done)
        self._run.start()

    def fileno(self) -> int:
        return self._ended

    def stop(self) -> None:
        if self._run:
            self._run.cancelled = True

    def wait(self) -> Facts:
        os.read(self._ended, 1)
        if self._run is None or self._run.facts is None:
            self.close()
            raise JudgeError("the monitor lost sight of the program")
        return self._run.facts

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        if self._run:
            self.stop()
            self._run.join()
        os.close(self._ended)
        os.close(self._done)
        self._folder.close()
