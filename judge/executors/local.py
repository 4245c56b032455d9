"""Run jobs on this machine. Workers are threads: the work and its timing happen in their launchers."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import TypeVar

from judge.executors.base import Recorder, ends_job
from judge.executors.ordering import header_first
from judge.model.job import Case, Job, Program
from judge.model.results import MachineInfo
from judge.tasks import Machine, Worker
from judge.tasks.build.header import headers_of
from judge.tasks.case import run_case, try_build

T = TypeVar("T")
R = TypeVar("R")


@dataclass(eq=False)
class _Work:
    job: Job
    sink: Recorder
    cases: deque[Case]
    workers: int = 0


class LocalExecutor:
    def __init__(self, machine: Machine, workers: int) -> None:
        self._machine = machine
        self._count = workers
        self._idle: list[Worker] = []
        self._changed = threading.Condition()
        self._waiting: deque[_Work] = deque()
        self._running: list[_Work] = []  # built, and open to any worker with nothing else to do
        self._building: set[Program] = set()
        self._finished: deque[Recorder] = deque()
        self._draining = False
        self._failed = False

    def _on_workers(self, count: int, loop: Callable[[Worker], None]) -> None:
        errors: list[BaseException] = []
        ended = threading.Semaphore(0)

        def serve(worker: Worker) -> None:
            try:
                loop(worker)
            except BaseException as error:
                errors.append(error)
                worker.close_boxes()
                self._give_up()
            finally:
                self._idle.append(worker)
                ended.release()

        self._failed = False
        for worker in [self._idle.pop() if self._idle else Worker(self._machine) for _ in range(count)]:
            threading.Thread(target=serve, args=(worker,), daemon=True).start()
        try:
            while count:
                ended.acquire()
                count -= 1
        except KeyboardInterrupt:
            self._give_up()
            self._machine.stop()
            # Bounded: a worker may be queued behind another judge's run.
            while count and ended.acquire(timeout=2):
                count -= 1
            raise
        if errors:
            raise errors[0]

    def _give_up(self) -> None:
        with self._changed:
            self._failed = True
            self._changed.notify_all()

    def map(self, function: Callable[[Worker, T], R], items: Iterable[T]) -> list[R]:
        pending = deque(enumerate(items))
        results: dict[int, R] = {}

        def loop(worker: Worker) -> None:
            while not self._failed:
                try:
                    index, item = pending.popleft()
                except IndexError:
                    return
                results[index] = function(worker, item)

        self._on_workers(min(self._count, len(pending)), loop)
        return [results[index] for index in range(len(results))]

    def submit(self, job: Job, recorder: Recorder) -> None:
        with self._changed:
            # A job that follows from another goes first, while its program's box is still open.
            (self._waiting.appendleft if self._draining else self._waiting.append)(
                _Work(job, recorder, deque(job.cases))
            )
            self._changed.notify_all()

    def completed(self) -> Generator[Recorder, None, None]:
        while self._waiting:
            self._drain()
            while self._finished:
                yield self._finished.popleft()

    def _drain(self) -> None:
        if not self._waiting:
            return
        ordered, header_users = header_first(self._machine, self._waiting, lambda work: work.job.program)
        self._waiting = deque(ordered)
        for language, compiles in header_users.items():
            headers_of(self._machine).expect(language, compiles)
        self._draining = True
        try:
            self._on_workers(self._count, self._serve_jobs)
        finally:
            self._draining = False
            self._waiting.clear()
            self._running.clear()
            self._building.clear()

    def _take(self) -> _Work | None:
        with self._changed:
            while not self._failed:
                work = next((work for work in self._waiting if work.job.program not in self._building), None)
                if work is not None:
                    self._waiting.remove(work)
                    self._building.add(work.job.program)
                elif self._running:
                    work = max(self._running, key=lambda work: len(work.cases))
                    work = work if work.cases else None
                elif not self._building:
                    return None
                if work is not None:
                    work.workers += 1
                    return work
                self._changed.wait()
        return None

    def _serve_jobs(self, worker: Worker) -> None:
        while work := self._take():
            if work not in self._running:
                self._build(worker, work)
            self._run_cases(worker, work)
            with self._changed:
                work.workers -= 1
                if not work.workers and not self._failed:
                    self._running.remove(work)
                    self._finished.append(work.sink)
                    self._changed.notify_all()

    def _build(self, worker: Worker, work: _Work) -> None:
        build = try_build(worker, work.job.program)
        with self._changed:
            self._building.discard(work.job.program)
            self._running.append(work)
            if build.failure:
                work.cases.clear()
            if not self._failed:
                work.sink.built(build)
            self._changed.notify_all()

    def _run_cases(self, worker: Worker, work: _Work) -> None:
        while not self._failed:
            try:
                case = work.cases.popleft()
            except IndexError:
                return
            outcome = run_case(worker, work.job, case)
            with self._changed:
                if ends_job(work.job, outcome):
                    work.cases.clear()
                if not self._failed:
                    work.sink.judged(case, outcome)

    def machines(self) -> tuple[MachineInfo, ...]:
        return (self._machine.info(),)

    def warnings(self) -> list[str]:
        return []

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
