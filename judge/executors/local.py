"""Run jobs on this machine. Workers are threads: the work and its timing happen in their launchers."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from judge.executors.base import Recorder
from judge.executors.queue import JobQueue, QueuedJob
from judge.model.job import Job
from judge.model.results import MachineInfo
from judge.tasks import Machine, Worker
from judge.tasks.build.header import headers_of
from judge.tasks.case import run_case, try_build

T = TypeVar("T")
R = TypeVar("R")


class LocalExecutor:
    def __init__(self, machine: Machine, workers: int) -> None:
        self._machine = machine
        # Cases are taken one at a time and never returned, so those before a failure always run.
        self._queue = JobQueue(keep_order=False)
        self._pool = ThreadPoolExecutor(workers)
        self._workers = [Worker(machine) for _ in range(workers)]
        self._idle = list(self._workers)
        self._pending: set[Future[Any]] = set()

    def _start(self, function: Callable[[Worker, T], R], item: T, chosen: Worker | None = None) -> Future[R]:
        def run() -> R:
            worker = chosen or self._idle.pop()  # there are as many workers as threads
            try:
                return function(worker, item)
            except BaseException:
                worker.close_boxes()
                raise
            finally:
                self._idle.append(worker)

        future = self._pool.submit(run)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def map(self, function: Callable[[Worker, T], R], items: Iterable[T]) -> list[R]:
        """Shares the threads with any jobs that are running."""
        futures = [self._start(function, item) for item in items]
        if wait(futures, return_when=FIRST_EXCEPTION).not_done:
            wait([future for future in reversed(futures) if not future.cancel()])
        # An item is cancelled only after another has failed, so this raises that failure.
        return [future.result() for future in futures if not future.cancelled()]

    def submit(self, job: Job, recorder: Recorder) -> None:
        self._queue.submit(job, recorder)

    def completed(self) -> Generator[Recorder, None, None]:
        for language, compiles in self._queue.put_header_first(self._machine).items():
            headers_of(self._machine).expect(language, compiles)
        yield from self._queue.completed(self._dispatch)

    def _dispatch(self) -> None:
        # The last to become idle chooses first: a follow-up job is most likely for its program.
        for worker in self._idle[::-1]:
            if entry := self._queue.take(worker, self._workers):
                self._idle.remove(worker)
                self._start(self._run_job, entry, worker).add_done_callback(self._queue.wake)

    def _run_job(self, worker: Worker, entry: QueuedJob) -> None:
        if not entry.built:
            self._queue.built(entry, try_build(worker, entry.job.program), worker)
            if self._idle:
                self._queue.wake()  # they may now help with this job
        while cases := self._queue.take_cases(entry, 1):
            self._queue.judged(entry, cases[0], run_case(worker, entry.job, cases[0]))
        self._queue.release(entry)

    def machines(self) -> tuple[MachineInfo, ...]:
        return (self._machine.info(),)

    def warnings(self) -> list[str]:
        return []

    def close(self) -> None:
        """Ends any run that is under way, as after Ctrl-C."""
        self._queue.abandon()  # first, so that a run that is stopped is not recorded as a crash
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._machine.stop()
        wait(list(self._pending), timeout=2)  # a worker may be waiting behind another judge's run
        while self._idle:
            self._idle.pop().close()
