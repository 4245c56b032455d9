"""Real Dask processes in a network namespace of their own, for the cluster's tests and benchmark.

By default Dask finds its own address by way of a public one. In here there is no route to any, and
every address is given explicitly.
"""

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import judge

OUTSIDE = "192.0.2.1"  # an address of the namespace that is not loopback

_HOLD = f"""
import fcntl, socket, struct, sys
SIOCSIFFLAGS, SIOCSIFADDR, UP = 0x8914, 0x8916, 1
with socket.socket() as s:
    fcntl.ioctl(s, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP))
    alias = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton("{OUTSIDE}"))
    fcntl.ioctl(s, SIOCSIFADDR, alias)
print("ready", flush=True)
sys.stdin.read()
"""
_PATIENCE_S = 120


class NoNamespace(Exception):
    pass


def wait_until(condition: Callable[[], object], what: object) -> None:
    deadline = time.monotonic() + _PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(0.03)


@dataclass
class Process:
    popen: subprocess.Popen[bytes]
    log: Path

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def expect(self, text: str) -> "Process":
        wait_until(lambda: text in self.output or self.popen.poll() is not None, f"'{text}' in {self.log}")
        if text not in self.output:
            raise RuntimeError(f"it ended without printing '{text}':\n{self.output}")
        return self

    def finish(self) -> int:
        return self.popen.wait(5 * _PATIENCE_S)

    def send(self, number: int) -> None:
        """To its whole process group, which holds a nanny's worker too."""
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, number)

    def kill(self) -> None:
        self.send(signal.SIGKILL)
        self.popen.wait()


class Lab:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.processes: list[Process] = []
        self._numbers = itertools.count()
        as_root = os.geteuid() == 0
        if not all(map(shutil.which, ("unshare", "nsenter", "setpriv"))):
            raise NoNamespace("util-linux is not installed")
        self._holder = subprocess.Popen(
            [
                "unshare",
                *([] if as_root else ["--user", "--map-root-user"]),
                "--net",
                sys.executable,
                "-c",
                _HOLD,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert self._holder.stdout
        if (said := self._holder.stdout.readline()) != b"ready\n":
            raise NoNamespace((said + self._holder.communicate()[0]).decode())
        user = [] if as_root else ["--user", "--preserve-credentials"]
        self._enter = ["nsenter", f"--target={self._holder.pid}", *user, "--net"]
        self._enter += ["setpriv", "--pdeathsig=KILL"]  # nothing outlives a test run that is killed
        # Workers must have the client's very code, even if the checkout is edited meanwhile.
        self.package = root / "package"
        shutil.copytree(Path(judge.__file__).parent, self.package / "judge")

    def start(
        self, words: Sequence[object], env: Mapping[str, object] | None = None, cwd: Path | None = None
    ) -> Process:
        log = self.root / f"{next(self._numbers)}.log"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DASK_")}
        variables = {
            **inherited,
            "PYTHONPATH": self.package,
            "DASK_CONFIG": self.root / "no-config",
            "DASK_TEMPORARY_DIRECTORY": self.root,
            **(env or {}),
        }
        with open(log, "wb") as output:
            popen = subprocess.Popen(
                [*self._enter, *map(str, words)],
                env={name: str(value) for name, value in variables.items()},
                cwd=cwd or self.root,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.processes.append(Process(popen, log))
        return self.processes[-1]

    def new_address(self, scheme: str = "tcp", host: str = "127.0.0.1") -> str:
        return f"{scheme}://{host}:{10000 + next(self._numbers)}"

    def _dask(self, command: str) -> list[str]:
        return [sys.executable, "-m", "dask", command, "--no-dashboard", "--dashboard-address=127.0.0.1:0"]

    def scheduler(self, address: str, *options: object, env: Mapping[str, object] | None = None) -> Process:
        return self.start([*self._dask("scheduler"), f"--host={address}", *options], env)

    def worker(
        self,
        address: str,
        machine: str,
        *options: object,
        host: str = "127.0.0.1",
        env: Mapping[str, object] | None = None,
        setup: str = ":",
        through: Sequence[str] = (),
    ) -> Process:
        """Its host name is `machine`. `setup` is a shell command run first, among its own mounts.

        `through` is a command that starts it, such as one that enters another network.
        """
        script = f'echo "$0" | "$1" -Sc "import socket; socket.sethostname(input())" && {setup} && exec "$@"'
        words = [*self._dask("worker"), address, f"--host={host}", *options]
        variables = {"JUDGE_CACHE_DIR": self.root / f"cache-{machine}", **(env or {})}
        return self.start(
            [*through, "unshare", "--uts", "--mount", "sh", "-c", script, machine, *words], variables
        )

    def judge(self, *words: object, cwd: Path, env: Mapping[str, object] | None = None) -> Process:
        return self.start(
            [sys.executable, "-m", "judge", *words], {"JUDGE_CACHE_DIR": cwd / "cache", **(env or {})}, cwd
        )

    def close(self) -> None:
        for process in self.processes:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
        self._holder.communicate()
