"""Whether the machine, and not the program, may have made a build or a run fail."""

import math
import os
import shutil
import signal
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.base.errors import JudgeError
from judge.languages.toolchain import Toolchain
from judge.model.facts import Facts
from judge.model.job import MIB, Limits
from judge.sandbox import Box, RunSpec, inherited
from judge.sandbox.spec import STACK_MARGIN
from judge.tasks.machine import Machine

_ROOM_FOR_ONE_FILE = 64 * 1024
_LARGEST_STATIC_DATA = 2048 * MIB
# As an administrator, or a guard against low memory, sends them. A program seldom sends itself one.
_OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT)


@dataclass(frozen=True, slots=True)
class Run:
    """A finished run of a compiler or a submission."""

    toolchain: Toolchain
    box: Box
    spec: RunSpec
    facts: Facts
    check_build: Callable[[], object] = lambda: None  # raises if the built program has gone


def check(machine: Machine, run: Run) -> None:
    """Call it after a failure, while the box is open. Raises JudgeError with the machine's fault."""
    if machine.has_changed(run.toolchain):
        raise JudgeError(f"{run.toolchain.tool} was changed or removed during the grading; grade again")
    run.check_build()
    if machine.sandbox.mode != "namespaces":  # there the working folder is in memory, with room of its own
        _check_disk(machine, run)
    _check_inherited_limits(run)


def _check_disk(machine: Machine, run: Run) -> None:
    """A program may have deleted what it could not finish, so all that it may write must fit."""
    allowed = run.spec.file_bytes or run.spec.memory_bytes + run.spec.output_bytes
    needed = allowed if run.facts.used_files else _ROOM_FOR_ONE_FILE
    beside = Path(run.box.workdir).parent
    try:
        if (free := shutil.disk_usage(beside).free) < needed:
            raise OSError(0, f"only {free // MIB} MB are free, and it may write {allowed // MIB} MB")
        # Only a real attempt meets a quota, a lack of inodes, or a disk that has turned read-only.
        with tempfile.TemporaryFile(dir=beside) as file:
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, needed)
    except OSError as error:
        raise JudgeError(
            f"the disk of {machine.store.root.parent} may have been too full for the program "
            f"({error.strerror}). Free some space, or set JUDGE_CACHE_DIR, and grade again"
        ) from None


def _check_inherited_limits(run: Run) -> None:
    facts = run.facts
    limit, name = inherited.address_space()
    # Static data that does not fit ends a program with SIGSEGV before it can ask for anything.
    wanted = max(facts.address_space_wanted, _LARGEST_STATIC_DATA * (facts.signal == signal.SIGSEGV))
    # The stack and the heap grow unannounced, as far as the memory limit.
    if limit < math.inf and wanted + run.spec.memory_bytes + STACK_MARGIN > limit:
        raise JudgeError(
            f"judge was started under `{name}` of {limit // MIB:,.0f} MB, so the program may have got less "
            f"memory than the problem allows. {inherited.ADVICE}"
        )
    if facts.threads_wanted:
        left, name = inherited.threads_left()
        # The other workers' programs may have held as many just then.
        if facts.threads_wanted * (os.cpu_count() or 1) > left:
            raise JudgeError(
                f"judge was started under a low `{name}`, so the program may have been unable to start a "
                "thread. " + inherited.ADVICE
            )


def was_killed(facts: Facts) -> bool:
    return not facts.stopped and facts.signal in _OUTSIDE_SIGNALS


def was_disturbed(facts: Facts, limits: Limits, *, passed: bool) -> bool:
    """Whether other work on the machine may have decided the run."""
    was_queued = facts.waited_s > facts.cpu_s
    if passed:  # one that spins until a clock says stop uses less CPU time on a busy machine
        return was_queued and facts.wall_s > limits.wall_s
    if facts.stopped == "wall":
        # An idle program does not queue for a core, but the interactor or the disk that it waits for may.
        return facts.waited_s > 0.05 * facts.wall_s or os.getloadavg()[0] > (os.cpu_count() or 1) + 1
    if facts.stopped == "starved" or was_killed(facts):
        return True
    # Sharing a core costs CPU time too, as the caches are lost at each turn. It also leaves less
    # time to a program that searches until its clock nears the limit.
    return was_queued and facts.wall_s > 0.8 * limits.time_s
