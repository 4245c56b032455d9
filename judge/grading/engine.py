"""Runs work for everything above this layer: from the cache if it can, else on an executor."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import Self, TypeVar

from judge.base.progress import counting
from judge.executors.base import Executor, Recorder
from judge.executors.local import LocalExecutor
from judge.grading.cache import CachedJob, JobResult, RunCounts
from judge.model.job import Job
from judge.store.pruning import prune
from judge.tasks import Machine, Worker
from judge.tasks.machine import physical_cores

T = TypeVar("T")
R = TypeVar("R")

# Work in stages: `result = yield job` runs a job. While one plan waits, the jobs of the others run.
Plan = Generator[Job, JobResult, T]


class Engine:
    def __init__(self, machine: Machine, workers: int | None = None) -> None:
        self.machine, self.store, self.languages = machine, machine.store, machine.languages
        self.workers = workers or physical_cores()
        self.counts = RunCounts()
        self._local = LocalExecutor(self.machine, self.workers)
        self.executor: Executor = self._local  # where jobs go; `map` and `worker` are always local
        self.worker = Worker(machine)  # for the calling thread

    def map(self, function: Callable[[Worker, T], R], items: Iterable[T]) -> list[R]:
        """Call the function for each item, on this machine's workers. Nothing is cached."""
        listed = list(items)

        def call(worker: Worker, item: T) -> R:
            result = function(worker, item)
            advance()
            return result

        with counting(len(listed)) as advance:
            return self._local.map(call, listed)

    def run_plans(self, plans: Sequence[Plan[T]]) -> list[T]:
        """What each plan returns. The plans themselves run on the calling thread."""
        returned: dict[int, T] = {}
        waiting: dict[Recorder, tuple[int, JobResult]] = {}

        def resume(index: int, result: JobResult | None) -> None:
            """Until the plan ends, or yields a job that the cache cannot answer."""
            while True:
                try:
                    job = next(plans[index]) if result is None else plans[index].send(result)
                except StopIteration as end:
                    returned[index] = end.value
                    advance()
                    return
                cached = CachedJob(self.machine, job, self.counts)
                result = cached.result
                if cached.remainder:
                    waiting[cached] = index, result
                    self.executor.submit(cached.remainder, cached)
                    return

        with counting(len(plans)) as advance:
            for index in range(len(plans)):
                resume(index, None)
            with closing(self.executor.completed()) as completed:
                for recorder in completed:
                    resume(*waiting.pop(recorder))
        return [returned[index] for index in range(len(plans))]

    def run_jobs(self, jobs: Iterable[Job]) -> list[JobResult]:
        def only(job: Job) -> Plan[JobResult]:
            return (yield job)

        return self.run_plans([*map(only, jobs)])

    def close(self) -> None:
        if self.executor is not self._local:
            self.executor.close()
        self._local.close()
        self.worker.close()
        if self.counts.ran or self.counts.reused:
            prune(self.store.root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
