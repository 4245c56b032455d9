"""Keep every admitted core busy with batches from the queue, and record their results."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from judge.executors.cluster import libraries
from judge.executors.cluster.batches import Batch
from judge.executors.cluster.messages import BatchRequest, BatchResult
from judge.executors.cluster.pool import WorkerPool, time_limit
from judge.executors.cluster.session import Session
from judge.executors.cluster.shipping import files_of, in_groups
from judge.executors.cluster.workers import AdmittedWorker, CoreGroup, core_groups
from judge.executors.queue import JobQueue
from judge.model.job import MIB, Digest, Job
from judge.model.results import MachineInfo
from judge.store import Store
from judge.tasks import Machine, memcheck

_SMALL_SOURCE_BYTES = 128 * 1024
_TRANSFERS_AT_ONCE = 8
_SECONDS_A_MIB = 5  # allowed for a transfer, on a slow network


def batch_seconds(slots: int, plenty: bool) -> float:
    """Long batches spare the scheduler; short ones lose less to a fault and share out the last jobs."""
    return min(30, max(2, slots / 15) if plenty else max(0.3, slots / 40))


def _longest_case_s(store: Store, job: Job) -> float:
    tools_s = max((tool.limits.wall_s for case in job.cases for tool in job.tools_for(case)), default=0)
    # One unit test may wait for all of its suite.
    suites = {case.unit_test.suite.methods for case in job.cases if case.unit_test}
    runs = max((len(store.read(methods).splitlines()) for methods in suites), default=job.task.passes)
    return (job.limits.wall_s + tools_s) * runs + memcheck.LONGEST_S * any(
        case.memcheck for case in job.cases
    )


class Dispatcher:
    def __init__(
        self, pool: WorkerPool, queue: JobQueue, machine: Machine, say: Callable[[str], None]
    ) -> None:
        self.used: set[MachineInfo] = set()
        self.header_users: Counter[str] = Counter()
        self._pool = pool
        self._queue = queue
        self._machine = machine
        self._store = machine.store
        self._say = say
        self._transfers = asyncio.Semaphore(_TRANSFERS_AT_ONCE)
        self._ended: list[tuple[AdmittedWorker, Batch]] = []

    async def _send(self, worker: AdmittedWorker, digests: set[Digest]) -> None:
        cache = worker.cache
        if digests <= cache.files:
            return
        async with cache.sending:
            if unknown := sorted(digests - cache.files):
                missing = await self._pool.call(worker, Session.missing_files, unknown)
                async with self._transfers if missing else contextlib.nullcontext():
                    for files in in_groups(self._store, missing):
                        extra_s = _SECONDS_A_MIB * (sum(map(len, files.values())) // MIB)
                        await self._pool.call(worker, Session.store_files, files, extra_s=extra_s)
                cache.files.update(unknown)

    async def _run(self, worker: AdmittedWorker, batch: Batch, cores: int, header_users: int) -> None:
        job, store = batch.job, self._store
        # A small new source goes with the batch, which is cheaper than asking whether it is there.
        new = {file.digest for file in job.program.files} - worker.cache.files
        inline = new if sum(map(store.size, new)) <= _SMALL_SOURCE_BYTES else set()
        await self._send(worker, files_of(job) - inline)
        request = BatchRequest(
            job, batch.seconds, self._pool.versions, [*map(store.read, inline)], header_users
        )
        # At worst, a rerun from every core goes before ours.
        seconds = 900 + 4 * _longest_case_s(store, job) * cores
        async with time_limit(seconds, f"a batch of tests did not come back in {seconds:.0f} s"):
            result: BatchResult = await worker.session.call_as_task(Session.run_batch, request)
        worker.cache.files |= inline
        worker.listed.faults = 0
        for output in result.outputs:
            store.put(output)
        name = worker.machine.name
        if result.absent:
            for library in await asyncio.to_thread(libraries.installed, self._machine, result.absent):
                self._say(libraries.blame_machine(result, library, name))
        result.outcomes = [
            each if each.machine == name else replace(each, machine=name) for each in result.outcomes
        ]
        self.used.add(worker.machine)
        batch.record(result, {each.cache for each in self._pool.admitted.values()})

    def _start(self, worker: AdmittedWorker, batch: Batch, group: CoreGroup, groups: int) -> None:
        worker.batches += 1
        header_users = self.header_users[batch.job.program.language] // groups
        task = self._pool.start(worker.listed, self._run(worker, batch, group.cores, header_users))
        task.add_done_callback(lambda _: self._ended.append((worker, batch)))

    def step(self) -> None:
        """Puts back the batches that gave no result, then gives one to each free core."""
        while self._ended:
            worker, batch = self._ended.pop()
            worker.batches -= 1
            batch.put_back(worker_died=worker.died)
        workers = self._pool.admitted.values()
        if len({worker.machine for worker in workers} | self._pool.times.keys()) > 1:
            self._pool.measure()
        groups, caches = core_groups(workers), {worker.cache for worker in workers}
        slots = sum(group.slots for group in groups)
        members = sorted(((w, group) for group in groups for w in group.workers), key=lambda x: x[0].batches)
        for spare in (False, True):
            for worker, group in members:
                while group.has_room(worker, spare=spare):
                    # Near the end, a batch that waits on one machine could have started on another.
                    plenty = len(self._queue.waiting) >= slots
                    if spare and not plenty:
                        return
                    if not (entry := self._queue.take(worker.cache, caches)):
                        break
                    batch = Batch(self._queue, entry, worker.cache, batch_seconds(slots, plenty))
                    self._start(worker, batch, group, len(groups))
