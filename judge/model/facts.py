"""What the sandbox saw of one run. It holds no verdict."""

from dataclasses import dataclass
from typing import Literal

# starved: the machine was too busy to give the program its CPU time. cancelled: the judge ended it.
Stop = Literal["", "cpu", "wall", "memory", "output", "scratch", "threads", "starved", "cancelled"]


@dataclass(frozen=True, slots=True)
class Crash:
    """What a traceback or a sanitizer's report says. The program may have forged any of it but `says`."""

    code: str
    says: str  # a sentence of ours, in which {name} stands for `name`
    name: str = ""  # of a variable or an exception
    detail: str = ""  # in the runtime's own words
    places: tuple[tuple[str, int], ...] = ()  # the innermost line in each file, the innermost file first
    then: "Crash | None" = None  # the next report, where the program went on after this one


@dataclass(frozen=True, slots=True)
class Facts:
    exit_code: int | None = 0  # None when a signal ended it
    signal: int = 0
    stopped: Stop = ""  # the limit at which the sandbox ended it
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_bytes: int = 0  # peak resident memory, with scratch files
    output_bytes: int = 0  # the largest of standard output, standard error and the output file
    waited_s: float = 0.0  # time in the queue for a core, to within 50 ms
    used_files: bool = False  # the working folder has held a file
    # The most that it asked for, granted or not. Watched only if an inherited limit may refuse it.
    address_space_wanted: int = 0
    threads_wanted: int = 0
    out_of_memory: bool = False  # the language's runtime said so as it gave up
    uncaught: bool = False  # the runtime said that an exception or a panic ended it
    thread_died: Literal["", "exception", "memory"] = ""  # as the runtime said; the program went on
    crash: Crash | None = None
