"""What the workers of one process share: the store, the sandbox, the toolchains and finished builds."""

import contextlib
import os
import resource
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.base.identity import code_identity
from judge.languages import Languages, toolchain
from judge.languages.toolchain import Toolchain
from judge.model.results import MachineInfo
from judge.sandbox import Box, BoxSpec, Sandbox
from judge.store import Store
from judge.tasks.admission import MemoryBudget

T = TypeVar("T")
_UNKNOWN: Any = object()


def own_cores() -> list[str]:
    """The physical cores that this process may use, each named by its hardware threads. Linux only."""
    cores = set()
    for cpu in os.sched_getaffinity(0):
        try:
            cores.add(Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text())
        except OSError:
            cores.add(str(cpu))
    return sorted(core.strip() for core in cores)


def physical_cores() -> int:
    """Two threads of one core would slow each other's runs, and a container may allow fewer still."""
    if not hasattr(os, "sched_getaffinity"):
        import psutil

        return psutil.cpu_count(logical=False) or 1
    cores = own_cores()
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(1, min(len(cores), quota // period))
    return len(cores)


def _cpu_model() -> str:
    with contextlib.suppress(OSError), open("/proc/cpuinfo") as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return os.uname().machine


def _allow_many_files() -> None:
    """Each worker keeps several boxes open, and the usual soft limit is as low as 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _stamp(path: Path) -> object:
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns, status.st_mode
    return None


class Machine:
    def __init__(
        self,
        store: Store,
        languages: Languages,
        *,
        sandboxed: bool = True,
        private: Iterable[Path] = (),
        fresh: bool = False,
        shortcuts: bool = True,
    ) -> None:
        _allow_many_files()
        self.store = store
        self.languages = languages
        self.fresh = fresh
        self.shortcuts = shortcuts
        self.name = os.uname().nodename
        self.sandbox = Sandbox.detect(
            store.folder("scratch"), (store.root, Path.home(), *private), sandboxed=sandboxed
        )
        # Part of every cache key: all that can change a result besides the job and the toolchain.
        self.settings_key = key_of(code_identity(), self.sandbox.mode, shortcuts)
        self.memory = MemoryBudget()
        self.stopping = False
        self._boxes: weakref.WeakSet[Box] = weakref.WeakSet()
        self._lock = threading.Lock()
        self._tool_stamps: dict[Path, object] = {}
        self._known: dict[Hashable, Any] = {}
        self._finding: dict[Hashable, threading.RLock] = {}

    def once(self, key: Hashable, make: Callable[[], T], *, wait: bool = True) -> T:
        """Make a value once, however many workers ask for it. An exception is not kept.

        Without `wait`, a worker makes the value itself even if another is already at it.
        """
        value: T = self._known.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            with self._finding.setdefault(key, threading.RLock()) if wait else contextlib.nullcontext():
                if (value := self._known.get(key, _UNKNOWN)) is _UNKNOWN:
                    value = self._known[key] = make()
        return value

    def forget(self, key: Hashable) -> None:
        self._known.pop(key, None)

    def toolchain(self, language: str) -> Toolchain:
        def find() -> Toolchain:
            found = toolchain.find(self.languages[language], self.store)
            self._tool_stamps.setdefault(found.tool, _stamp(found.tool))
            return found

        return self.once(("toolchain", language), find)

    def has_changed(self, found: Toolchain) -> bool:
        """Whether its compiler or interpreter was replaced since it was found, as by an upgrade."""
        return _stamp(found.tool) != self._tool_stamps[found.tool]

    def has_quick_start(self, language: str) -> bool:
        return self.shortcuts and bool(self.languages[language].quick_run)

    def open_box(self, box_spec: BoxSpec) -> Box:
        self.check_running()
        box = self.sandbox.open(box_spec)
        with self._lock:
            self._boxes.add(box)
        return box

    def check_running(self) -> None:
        if self.stopping:
            raise JudgeError("the judge is stopping")

    def stop(self) -> None:
        """End every run now, and start no more."""
        self.stopping = True
        with self._lock:
            for box in self._boxes:
                box.stop()

    def info(self) -> MachineInfo:
        system = os.uname()
        return MachineInfo(
            self.name, _cpu_model(), physical_cores(), f"{system.sysname} {system.release}", self.sandbox.mode
        )
