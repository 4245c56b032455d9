"""What the client knows of each worker, and of the caches and cores that workers share."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from judge.executors.cluster.messages import SessionInfo
from judge.model.job import Digest
from judge.model.results import MachineInfo

UNLIKE_FROM = 1.2  # the slowest machine's time over the fastest's


@dataclass(eq=False)
class RemoteCache:
    """One cache on one machine."""

    files: set[Digest] = field(default_factory=set)  # known to be there
    shipping: asyncio.Lock = field(default_factory=asyncio.Lock)


@dataclass(eq=False)
class CoreGroup:
    """One running kernel. It may hold several containers, each with a name of its own."""

    posts: list["AdmittedWorker"] = field(default_factory=list)
    cores: int = 0
    busy: int = 0
    locks_hold: bool = True  # False if workers share cores but not the cache, where the locks are

    def recount(self) -> None:
        owners: dict[str, set[RemoteCache]] = {}
        for post in self.posts:
            for core in post.profile.cores:
                owners.setdefault(core, set()).add(post.site)
        self.cores = len(owners)
        self.locks_hold = all(len(sites) == 1 for sites in owners.values())

    @property
    def slots(self) -> int:
        return min(self.cores, sum(post.profile.slots for post in self.posts))


@dataclass(eq=False)
class AdmittedWorker:
    """A worker's place in the grading, from its admission until it is lost or left out."""

    session: str
    profile: SessionInfo
    machine: MachineInfo  # under the name that its results carry
    host: CoreGroup
    site: RemoteCache
    languages: set[str]  # those found to match the client's
    died: bool = False  # it vanished while the scheduler stayed
    busy: int = 0

    def has_room(self, *, queue: bool) -> bool:
        """With `queue`, one batch more may wait there, so that no core idles while messages travel."""
        if queue and self.host.locks_hold:
            return self.busy <= self.profile.slots and self.host.busy < self.host.cores + len(self.host.posts)
        return self.busy < self.profile.slots and self.host.busy < self.host.cores


@dataclass(eq=False)
class ListedWorker:
    """A worker that the scheduler lists."""

    address: str
    name: str
    heartbeat: float
    heard_at: float
    post: AdmittedWorker | None = None
    joining: bool = False
    counted_on: bool = False  # it was admitted, and the user has not been told otherwise
    reason: str = ""  # why it is left out
    strikes: int = 0  # troubles since its last good batch
    retry_at: float = 0
    stale_session: str = ""  # to close when it next answers
    tasks: set[asyncio.Task[None]] = field(default_factory=set)

    def __str__(self) -> str:
        return self.address if self.name == self.address else f"{self.name} ({self.address})"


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
        "The CPUs are unlike, so a program near its time limit may pass on one machine and fail on another. "
        f"Relative time for the same work: {'; '.join(parts)}. For a contest, use like machines alone."
    )
