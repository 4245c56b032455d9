"""A box kept by the C launcher: one process that isolates itself once and then starts each program."""

import array
import contextlib
import functools
import os
import re
import signal
import socket
import subprocess
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from judge.base.errors import JudgeError
from judge.model.facts import Facts, Stop
from judge.sandbox import inherited, seccomp, syscalls
from judge.sandbox.exposure import Exposure
from judge.sandbox.loader import loader_of
from judge.sandbox.scratch import ScratchFolder
from judge.sandbox.spec import (
    ALL_ADDRESS_SPACE,
    MAX_THREADS,
    STACK_MARGIN,
    BoxSpec,
    LauncherDied,
    RunSpec,
    SandboxFailed,
)

LAUNCHER = Path(os.environ.get("JUDGE_LAUNCHER") or Path(__file__).with_name("judge-launcher"))

_KEY = int.from_bytes(os.urandom(8)) >> 1
_SANDBOX_ID = 1000
_SPARE_ID = 65534
_DEVICE_LINKS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}
_filter_lock = threading.Lock()


@functools.cache
def _filter(processes: bool) -> int:
    return seccomp.compile_filter(syscalls.rules(processes, _KEY))


def _encode(items: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{item}\0" for item in items))


@functools.lru_cache(maxsize=256)
def _run_request(spec: RunSpec, processes: bool, count_tasks: bool) -> bytes:
    if any("\0" in word for word in (*spec.argv, *spec.env, spec.output_file)):
        raise JudgeError("a program's argument holds a NUL character")
    fields = {
        "cpu_us": round(spec.cpu_s * 1e6),
        "wall_us": round(spec.wall_s * 1e6),
        "memory": spec.memory_bytes,
        "output": spec.output_bytes,
        "file_size": spec.file_bytes or spec.output_bytes + 1,
        "stack": spec.memory_bytes + STACK_MARGIN,
        # Few descriptors bound the memory that can hide in pipes.
        "open_files": 1024 if processes else 64,
        "threads": MAX_THREADS,
        "tasks": 4 * MAX_THREADS if count_tasks else 0,
        "output_file": spec.output_file,
        "ignore_sigpipe": int(spec.ignore_sigpipe),
    }
    return _encode(
        ["run"]
        + [f"{key}={value}" for key, value in fields.items()]
        + [f"arg={word}" for word in spec.argv]
        + [f"env={pair}" for pair in spec.env]
    )


def _tasks_are_counted_apart() -> bool:
    """Before Linux 5.14, RLIMIT_NPROC counts all of the user's processes, not only the box's."""
    return [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]


class LaunchedBox:
    def __init__(self, mode: str, box_spec: BoxSpec, exposure: Exposure, scratch_root: Path) -> None:
        if not LAUNCHER.exists():
            raise JudgeError(
                "the part of judge that starts programs was not built: "
                "install judge again on Linux, with gcc present"
            )
        namespaces = mode == "namespaces"
        self.closed = False
        self._processes = box_spec.processes
        self._count_tasks = namespaces and _tasks_are_counted_apart()
        self._watches = inherited.may_refuse_requests()
        self._program_folder = box_spec.program
        self._command = ""
        self._dirty = False
        self._scratch_fd = -1
        self._folder = None if namespaces else ScratchFolder(scratch_root)
        self.workdir = str(self._folder.path) if self._folder else "/box"
        self.program = "/program" if namespaces else str(box_spec.program)
        self._channel, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            # Its own session keeps Ctrl-C from it; it ends when the channel closes.
            self.launcher = subprocess.Popen(
                [str(LAUNCHER), mode],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env={},
                start_new_session=True,
            )
        try:
            self._configure(box_spec, exposure, self._map_user() if namespaces else [])
        except BaseException:
            self.close()
            raise

    def _map_user(self) -> list[str]:
        """Under root, programs run as a spare user, since root ignores limits and owns files."""
        self._receive()
        proc = Path(f"/proc/{self.launcher.pid}")
        if os.geteuid() == 0:
            with contextlib.suppress(PermissionError):
                for name, own in (("uid_map", 0), ("gid_map", os.getegid())):
                    (proc / name).write_text(f"1 {own} 1\n{_SANDBOX_ID} {_SPARE_ID} 1\n")
                return [f"user={_SANDBOX_ID}", "drop_groups=1"]
        try:
            (proc / "setgroups").write_text("deny")
            (proc / "uid_map").write_text(f"{_SANDBOX_ID} {os.geteuid()} 1\n")
            (proc / "gid_map").write_text(f"{_SANDBOX_ID} {os.getegid()} 1\n")
        except OSError as error:
            if self.launcher.poll() is not None:
                raise LauncherDied("its launcher died") from None
            raise JudgeError(f"cannot map a user into the namespace: {error.strerror}") from None
        return [f"user={_SANDBOX_ID}"]

    def _configure(self, box_spec: BoxSpec, exposure: Exposure, items: list[str]) -> None:
        items += [
            f"processes={int(box_spec.processes)}",
            f"key={_KEY}",
            f"watch_requests={int(self._watches)}",
            f"scratch={self.workdir}",
            f"scratch_bytes={box_spec.scratch_bytes}",
            f"scratch_files={box_spec.given_files + (16384 if box_spec.processes else 1024)}",
            f"landlock_version={os.environ.get('JUDGE_LANDLOCK_VERSION', 0)}",
        ]
        mounts = [(path, str(path)) for path in exposure.paths]
        if box_spec.program:
            mounts.append((box_spec.program, self.program))
        for source, target in mounts:
            items += [f"read={source}", f"read_at={target}"]
        for link, to in exposure.links.items():
            items += [f"link={link}", f"link_to={to}"]
        for name, number in _DEVICE_LINKS.items():
            items += [f"link=/dev/{name}", f"link_to=/proc/self/fd{number}"]
        with _filter_lock:
            program = _filter(box_spec.processes)
        self._send(_encode(items), [program])
        self._receive_scratch()

    def _send(self, message: bytes, fds: Sequence[int] = ()) -> None:
        try:
            socket.send_fds(self._channel, [message], fds)
        except OSError as error:
            kind = LauncherDied if isinstance(error, ConnectionError) else SandboxFailed
            raise self._broken(f"its launcher cannot be reached ({error.strerror})", kind) from None

    def _checked(self, reply: bytes) -> bytes:
        if not reply:
            raise self._broken("its launcher died", LauncherDied)
        if reply.startswith(b"error "):
            raise self._broken(self._explained(reply[6:].decode(errors="replace")))
        return reply

    def _explained(self, error: str) -> str:
        if not error.startswith("cannot start the program: "):
            return error
        file = Path(self._command)
        if self._program_folder and file.is_relative_to(self.program):
            file = self._program_folder / file.relative_to(self.program)
        if error.endswith(("No such file or directory", "Permission denied")) and (loader := loader_of(file)):
            return (
                f"{error}. {file.name} is started by {loader}. If the sandbox hides that, list "
                f"{Path(loader).parent} under `expose` in languages.yaml"
            )
        return f"{error} ({self._command})"

    def _receive(self) -> bytes:
        try:
            return self._checked(self._channel.recv(1024))
        except OSError:
            return self._checked(b"")

    def _receive_scratch(self) -> None:
        # Not socket.recv_fds, which drops its flags: children would inherit the descriptor.
        try:
            reply, rights, _, _ = self._channel.recvmsg(1024, socket.CMSG_SPACE(4), socket.MSG_CMSG_CLOEXEC)
        except OSError:
            reply = b""
        self._checked(reply)
        if self._scratch_fd >= 0:
            os.close(self._scratch_fd)
        self._scratch_fd = array.array("i", rights[0][2])[0]
        self._dirty = False

    def _broken(self, reason: str, kind: type[SandboxFailed] = SandboxFailed) -> SandboxFailed:
        if not self.closed:
            self._end_session()
        self.close()
        return kind(reason)

    def _end_session(self) -> None:
        """Kills what a dead launcher left running. It is not reaped yet, so its id was not reused."""
        for entry in os.listdir("/proc"):
            with contextlib.suppress(ValueError, OSError):
                if os.getsid(int(entry)) == self.launcher.pid:
                    os.killpg(os.getpgid(int(entry)), signal.SIGKILL)

    @property
    def scratch(self) -> Path:
        self._dirty = True
        return Path(f"/proc/self/fd/{self._scratch_fd}")

    def clean(self) -> None:
        if self._dirty:
            if self._folder:
                self._folder.renew()
            self._send(b"clean")
            self._receive_scratch()

    def start(self, spec: RunSpec, stdin: int, stdout: int, stderr: int) -> None:
        self._command = spec.argv[0]
        self._send(_run_request(spec, self._processes, self._count_tasks), (stdin, stdout, stderr))

    def fileno(self) -> int:
        return self._channel.fileno()

    def stop(self) -> None:
        with contextlib.suppress(OSError):
            self._channel.send(b"stop")

    def wait(self) -> Facts:
        _, *numbers, stopped = self._receive().decode().split(" ")
        status, cpu_us, wall_us, waited_us, memory, output, space, threads, watched, touched = map(
            int, numbers
        )
        if self._watches and not watched:  # this kernel does not let us see, so assume the worst
            space, threads = ALL_ADDRESS_SPACE, MAX_THREADS
        self._dirty |= bool(touched)
        exited = os.WIFEXITED(status)
        return Facts(
            exit_code=os.WEXITSTATUS(status) if exited else None,
            signal=0 if exited else os.WTERMSIG(status),
            stopped=cast(Stop, stopped),
            cpu_s=cpu_us / 1e6,
            wall_s=wall_us / 1e6,
            memory_bytes=memory,
            output_bytes=output,
            waited_s=waited_us / 1e6,
            used_files=bool(touched),
            address_space_wanted=space,
            threads_wanted=threads,
        )

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self._channel.close()
        if self._scratch_fd >= 0:
            os.close(self._scratch_fd)
        self.launcher.wait()
        if self._folder:
            self._folder.close()
