"""Tell a worker's own fault from a program's, and measure its speed."""

import contextlib
import shutil
from collections.abc import Iterable

from judge.base.errors import JudgeError
from judge.executors.cluster.messages import WorkerFault
from judge.languages import Languages
from judge.model.job import MIB, Limits
from judge.store import Store
from judge.tasks import Machine, Worker, probe
from judge.tasks.tools.programs import run_tool

_LEAST_FREE_BYTES = 32 * MIB

# A chain of arithmetic and cached memory reads that no compiler can shorten.
_TIMED_PROGRAM = b"""
#include <stdio.h>
static unsigned table[1 << 16];
int main(void) {
    unsigned x = 1;
    for (int i = 0; i < 20000000; i++) {
        x = x * 1664525u + 1013904223u + table[x >> 16];
        table[i & 65535] ^= x;
    }
    printf("%u\\n", x);
}
"""


def check_disk(store: Store) -> None:
    if shutil.disk_usage(store.root).free < _LEAST_FREE_BYTES:
        raise WorkerFault(f"the disk of its cache, {store.root.parent}, is full")


def check_toolchains(machine: Machine, languages: Iterable[str]) -> None:
    with contextlib.closing(Worker(machine)) as worker:
        for language in languages:
            probe.check_toolchain(worker, language, compiling=True)


def measure(worker: Worker) -> float | None:
    """CPU seconds for a fixed C program, the best of three; None where C does not work."""
    program = Languages.load().program({"timed.c": _TIMED_PROGRAM}, worker.store, language="c")
    try:
        runs = [run_tool(worker, program, limits=Limits(30, 256 * MIB)) for _ in range(3)]
    except JudgeError:
        return None
    return min((run.facts.cpu_s for run in runs if not run.failure), default=None)
