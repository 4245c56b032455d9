"""Keep every admitted core busy with batches from the backlog, and bring their results home."""

import asyncio
import contextlib
import functools
import pickle
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from judge.executors.cluster import libraries
from judge.executors.cluster.batches import Backlog, Lease
from judge.executors.cluster.messages import BatchRequest, BatchResult, WorkerFault
from judge.executors.cluster.pool import WorkerPool, unwrap
from judge.executors.cluster.session import Session
from judge.executors.cluster.settings import Settings
from judge.executors.cluster.shipping import files_of, parcels
from judge.executors.cluster.workers import AdmittedWorker, ListedWorker
from judge.model.job import Digest, Job
from judge.model.results import MachineInfo
from judge.tasks import Machine

_LOOK_EVERY_S = 0.5
_RIDING_BYTES = 128 * 1024
_PARCELS_AT_ONCE = 8


def batch_seconds(slots: int, plenty: bool) -> float:
    """Long batches spare the scheduler; short ones lose less to a fault and share out the last jobs."""
    return min(30, max(2, slots / 15) if plenty else max(0.3, slots / 40))


class Dispatcher:
    def __init__(
        self,
        settings: Settings,
        fleet: WorkerPool,
        backlog: Backlog,
        machine: Machine,
        say: Callable[[str], None],
    ) -> None:
        self.used: dict[MachineInfo, None] = {}
        self.header_users: Counter[str] = Counter()
        self._settings = settings
        self._fleet = fleet
        self._backlog = backlog
        self._machine = machine
        self._store = machine.store
        self._say = say
        self._parcels = asyncio.Semaphore(_PARCELS_AT_ONCE)

    async def _ship(self, member: ListedWorker, post: AdmittedWorker, digests: set[Digest]) -> None:
        site, ask = post.site, self._fleet.ask
        if digests <= site.files:
            return
        async with site.shipping:
            if unknown := sorted(digests - site.files):
                lacking = await ask(member, post.session, Session.lacks, unknown)
                async with self._parcels if lacking else contextlib.nullcontext():
                    for parcel in parcels(self._store, lacking):
                        await ask(member, post.session, Session.receive, parcel)
                site.files.update(unknown)

    def _riders(self, post: AdmittedWorker, job: Job) -> set[Digest]:
        """A new submission's source is cheaper to send than to ask about."""
        new = {file.digest for file in job.program.files} - post.site.files
        return new if sum(map(self._store.size, new)) <= _RIDING_BYTES else set()

    async def _run(self, member: ListedWorker, post: AdmittedWorker, job: Job, seconds: float) -> BatchResult:
        fleet = self._fleet
        if new := {id: version for id, version in fleet.versions.items() if id not in post.languages}:
            await fleet.ask(member, post.session, Session.match, new, False)
            post.languages.update(new)
        riders = self._riders(post, job)
        await self._ship(member, post, files_of(job) - riders)
        header_users = self.header_users[job.program.language] // len(fleet.hosts)
        batch = BatchRequest(job, seconds, tuple(map(self._store.read, riders)), header_users)
        # A stuck disk stops a batch but not the heartbeat. At worst, every core's rerun goes before ours.
        longest_s = 900 + 4 * job.limits.wall_s * job.task.passes * post.host.cores
        try:
            async with asyncio.timeout(longest_s):
                reply = await fleet.link.run_task(
                    member.address, post.session, pickle.dumps((Session.run, (batch,)))
                )
        except TimeoutError:
            raise WorkerFault(f"a batch of tests did not come back in {longest_s:.0f} s") from None
        answer: BatchResult = unwrap(reply)
        post.site.files |= riders
        return answer

    async def _fly(self, member: ListedWorker, post: AdmittedWorker, lease: Lease, seconds: float) -> None:
        answer = await self._run(member, post, lease.job, seconds)
        member.strikes = 0
        for output in answer.outputs.values():
            self._store.put(output)
        name = post.machine.name
        if answer.absent:
            for library in await asyncio.to_thread(libraries.installed, self._machine, answer.absent):
                self._say(libraries.excuse(answer, library, name))
        answer.outcomes = [
            each if each.machine == name else replace(each, machine=name) for each in answer.outcomes
        ]
        self.used[post.machine] = None
        self._backlog.settle(lease, answer, {post.site for _, post in self._fleet.posts})

    def _landed(self, post: AdmittedWorker, lease: Lease, _: object) -> None:
        """Runs however the flight ended, even if it was cancelled before it began."""
        post.busy -= 1
        post.host.busy -= 1
        try:
            self._backlog.give_back(lease, worker_died=post.died)
        except Exception as error:
            self._fleet.failure = self._fleet.failure or error

    def _fill(self) -> None:
        posts = sorted(self._fleet.posts, key=lambda entry: entry[1].busy)
        sites = {post.site for _, post in posts}
        slots = sum(host.slots for host in self._fleet.hosts)
        for queue in (False, True):
            for member, post in posts:
                while post.has_room(queue=queue):
                    # Near the end, a batch queued on one machine could have started on another.
                    plenty = len(self._backlog.waiting) >= slots
                    if queue and not plenty:
                        return
                    seconds = batch_seconds(slots, plenty)
                    lease = self._backlog.lease(post.site, sites, seconds)
                    if lease is None:
                        break
                    post.busy += 1
                    post.host.busy += 1
                    flight = self._fleet.spawn(
                        member, functools.partial(self._fly, member, post, lease, seconds)
                    )
                    flight.add_done_callback(functools.partial(self._landed, post, lease))

    async def _watch(self) -> None:
        fleet = self._fleet
        last_usable = monotonic()
        while True:
            connections = fleet.connections
            await fleet.look()
            is_first_try = any(member.joining and not member.reason for member in fleet.members.values())
            if fleet.posts or fleet.connections != connections:
                last_usable = monotonic()
            elif monotonic() - last_usable > self._settings.wait_s and not is_first_try:
                raise fleet.no_worker()
            await asyncio.sleep(_LOOK_EVERY_S * (1 + len(fleet.members) / 50))

    async def drain(self) -> None:
        fleet = self._fleet
        fleet.changed.clear()  # no batch goes out before the first look
        watcher = asyncio.create_task(self._watch())
        watcher.add_done_callback(lambda _: fleet.changed.set())
        try:
            while self._backlog:
                await fleet.changed.wait()
                fleet.changed.clear()
                if fleet.failure:
                    raise fleet.failure
                if watcher.done():
                    watcher.result()
                if len({post.machine for _, post in fleet.posts} | fleet.times.keys()) > 1:
                    fleet.measure()
                self._fill()
        finally:
            watcher.cancel()
        await fleet.settle(timeout_s=5)
