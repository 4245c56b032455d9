"""The limits that judge itself was started under, as by `ulimit`. Every program inherits them.

Only hard limits matter: a soft one can be raised.
"""

import contextlib
import math
import os
import resource
from pathlib import Path

from judge.base.errors import UserError
from judge.model.job import MIB
from judge.sandbox.spec import MAX_THREADS

# Below these no compiler can be started, or a run within its own limits may be killed.
_NEEDED = (
    (resource.RLIMIT_NOFILE, "-n", 1024, "1,024 open files"),
    (resource.RLIMIT_FSIZE, "-f", 256 * MIB + 1, "files of more than 256 MB"),
    (resource.RLIMIT_CPU, "-t", 60, "60 s of CPU time"),
)
ADVICE = "Grade in a shell without that limit, or ask the machine's administrator to raise it"


def _hard(limit: int) -> float:
    hard = resource.getrlimit(limit)[1]
    return math.inf if hard == resource.RLIM_INFINITY else hard


def refuse_if_too_low() -> None:
    for limit, option, least, needed in _NEEDED:
        if _hard(limit) < least:
            raise UserError(f"`ulimit {option}` is too low: the sandbox needs {needed}. {ADVICE}.")


def address_space() -> tuple[float, str]:
    """The bytes that one process may reserve, used or not, and the limit's name."""
    return min((_hard(resource.RLIMIT_AS), "ulimit -v"), (_hard(resource.RLIMIT_DATA), "ulimit -d"))


def _container_threads_left() -> float:
    with contextlib.suppress(OSError, ValueError):
        most, now = (int(Path(f"/sys/fs/cgroup/pids.{name}").read_text()) for name in ("max", "current"))
        return most - now
    return math.inf


def threads_left() -> tuple[float, str]:
    """How many more threads this user may start, and the limit's name."""
    import psutil

    processes = (each.info for each in psutil.process_iter(["uids", "num_threads"]))
    own = sum(
        each["num_threads"] or 0 for each in processes if each["uids"] and each["uids"].real == os.getuid()
    )
    return min((_hard(resource.RLIMIT_NPROC) - own, "ulimit -u"), (_container_threads_left(), "pids.max"))


def may_refuse_requests() -> bool:
    """Whether a program that keeps to its own limits could be refused memory or a thread. Linux only."""
    everyones_threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    left = min(_hard(resource.RLIMIT_NPROC) - everyones_threads, _container_threads_left())
    return address_space()[0] < math.inf or left < MAX_THREADS * (os.cpu_count() or 1)
