"""A box is one open sandbox, which runs one program after another. These types describe it and its runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from judge.base.errors import JudgeError
from judge.model.facts import Facts
from judge.model.job import MIB

MAX_THREADS = 128
# Above the memory limit, so that deep recursion ends as MLE rather than as a crash.
STACK_MARGIN = 64 * MIB
ALL_ADDRESS_SPACE = 1 << 47


class SandboxFailed(JudgeError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"the sandbox failed: {self.reason}"


class LauncherDied(SandboxFailed):
    """Neither the program nor the set-up is known to be at fault, so the run is worth trying again."""


@dataclass(frozen=True, slots=True)
class BoxSpec:
    """What the programs in a box can see and do. It is fixed for the box's life."""

    expose: tuple[Path, ...] = ()  # read-only, beside the system's libraries
    program: Path | None = None  # read-only, at Box.program
    processes: bool = False  # compilers and setters' tools may start processes; submissions may not
    scratch_bytes: int = 512 * MIB
    given_files: int = 0  # files and folders that the judge puts there, beside those that a program may make


@dataclass(frozen=True, slots=True)
class RunSpec:
    argv: tuple[str, ...]
    env: tuple[str, ...]  # NAME=VALUE
    cpu_s: float
    wall_s: float
    memory_bytes: int
    output_bytes: int
    file_bytes: int = 0  # the largest file it may write; 0: just over output_bytes
    output_file: str = ""  # a file in the scratch folder that counts as output, not as memory
    ignore_sigpipe: bool = False


class Box(Protocol):
    """Runs one program at a time. A JudgeError from it leaves it closed."""

    program: str  # BoxSpec.program, as programs see it
    workdir: str  # the scratch folder, as programs see it
    closed: bool

    @property
    def scratch(self) -> Path:
        """The scratch folder, as the judge sees it, until the next clean()."""

    def clean(self) -> None:
        """Give the next run an empty scratch folder."""

    def start(self, spec: RunSpec, stdin: int, stdout: int, stderr: int) -> None: ...

    def fileno(self) -> int:
        """Readable once the run has ended."""

    def stop(self) -> None:
        """End the run early; wait() still reports it. Safe from any thread."""

    def wait(self) -> Facts: ...

    def close(self) -> None: ...
