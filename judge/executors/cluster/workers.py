"""What the client knows of each remote worker, and of the caches and cores that workers share."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from judge.executors.cluster.connection import RemoteSession
from judge.model.job import Digest
from judge.model.results import MachineInfo

UNLIKE_FROM = 1.2  # the slowest machine's time over the fastest's


@dataclass(eq=False)
class RemoteCache:
    files: set[Digest] = field(default_factory=set)  # known to be there
    sending: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(eq=False)
class AdmittedWorker:
    """A worker's part in the grading, from its admission until it is lost or left out."""

    listed: "ListedWorker"
    session: RemoteSession
    machine: MachineInfo  # under the name that its results carry
    cache: RemoteCache
    batches: int = 0
    died: bool = False  # it vanished while the scheduler stayed


@dataclass(eq=False)
class ListedWorker:
    """A worker that the scheduler lists."""

    address: str
    name: str
    threads: int
    heartbeat: float = 0  # by the scheduler's clock, so only a change in it means anything
    heard_at: float = 0
    reason: str = ""  # why it is left out
    relied_on: bool = False  # it was admitted, and the user has not been told otherwise
    faults: int = 0  # since its last good batch
    retry_at: float = 0
    tasks: set[asyncio.Task[None]] = field(default_factory=set)

    @property
    def is_on_first_try(self) -> bool:
        return bool(self.tasks) and not self.reason

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"


class CoreGroup:
    """The workers under one running kernel. They may be in containers, each with its own host name."""

    def __init__(self, workers: list[AdmittedWorker]) -> None:
        self.workers = workers
        pairs = {(core, worker.cache) for worker in workers for core in worker.session.info.cores}
        self.cores = len({core for core, _ in pairs})
        self.shares_locks = len(pairs) == self.cores  # the locks on a core are in a cache
        self.slots = min(self.cores, sum(worker.session.info.slots for worker in workers))

    def has_room(self, worker: AdmittedWorker, *, spare: bool) -> bool:
        """With `spare`, one more batch may wait on each worker, so that no core idles between messages."""
        extra = int(spare and self.shares_locks)
        in_group = sum(each.batches for each in self.workers)
        return worker.batches < worker.session.info.slots + extra and in_group < self.cores + extra * len(
            self.workers
        )


def core_groups(workers: Iterable[AdmittedWorker]) -> list[CoreGroup]:
    by_boot = defaultdict(list)
    for worker in workers:
        by_boot[worker.session.info.boot].append(worker)
    return list(map(CoreGroup, by_boot.values()))


def unlike_cpus(times: Mapping[MachineInfo, float | None]) -> str:
    """A warning if the machines' CPUs differ in model or in measured time; else nothing."""
    measured = [seconds for seconds in times.values() if seconds]
    fastest = min(measured, default=1)
    if len({machine.cpu for machine in times}) < 2 and max(measured, default=1) < UNLIKE_FROM * fastest:
        return ""
    by_model: dict[tuple[float, str], list[str]] = {}
    for machine, seconds in times.items():
        by_model.setdefault((round((seconds or 0) / fastest, 1), machine.cpu), []).append(machine.name)
    parts = [
        f"{f'{ratio:.1f}' if ratio else 'not measured'} on {', '.join(sorted(names))} ({cpu})"
        for (ratio, cpu), names in sorted(by_model.items())
    ]
    return (
        "The machines' CPUs differ, so a program near its time limit may pass on one machine and fail on "
        f"another. Relative time for the same work: {'; '.join(parts)}. For a contest, use only machines of "
        "the same speed."
    )
