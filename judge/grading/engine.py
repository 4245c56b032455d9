"""The one door to running programs: everything above this layer goes through an Engine."""

import functools
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Self, TypeVar

from judge.executors.base import Executor
from judge.executors.local import LocalExecutor
from judge.grading import preparation
from judge.grading.evaluation import Evaluating, Evaluation, Progress, make_job
from judge.grading.jobs import JobResult, JobRun, RunCounts
from judge.languages import Languages
from judge.model.job import Case, Digest, Job, Program
from judge.model.problem import Problem
from judge.store import Store
from judge.tasks import Machine, Worker, artifacts
from judge.tasks.machine import physical_cores

T = TypeVar("T")
R = TypeVar("R")


class Engine:
    def __init__(
        self,
        store: Store,
        languages: Languages,
        *,
        workers: int | None = None,
        sandboxed: bool = True,
        private: Iterable[Path] = (),
        fresh: bool = False,
        shortcuts: bool = True,
    ) -> None:
        self.store = store
        self.languages = languages
        self.workers = workers or physical_cores()
        self.machine = Machine(
            store, languages, sandboxed=sandboxed, private=private, fresh=fresh, shortcuts=shortcuts
        )
        self.counts = RunCounts()
        self._local = LocalExecutor(self.machine, self.workers)
        self.executor: Executor = self._local  # where jobs go; `map` and `worker` are always local
        self._own_workers: dict[int, Worker] = {}

    @property
    def worker(self) -> Worker:
        """A worker for the calling thread."""
        thread = threading.get_ident()
        if thread not in self._own_workers:
            self._own_workers[thread] = Worker(self.machine)
        return self._own_workers[thread]

    def map(self, function: Callable[[Worker, T], R], items: Iterable[T]) -> list[R]:
        return self._local.map(function, items)

    def prepare(self, problem: Problem, check_pins: bool = True) -> Problem:
        return preparation.prepare(self, problem, check_pins)

    def make_answer(self, worker: Worker, problem: Problem, input: Digest) -> Digest:
        return preparation.make_answer(worker, problem, input)

    def job(self, problem: Problem, program: Program, cases: Iterable[Case]) -> Job:
        return make_job(problem, program, cases)

    def run_jobs(self, jobs: Iterable[Job]) -> list[JobResult]:
        runs = [JobRun(self.machine, job, self.counts) for job in jobs]
        for run in runs:
            run.start(self.executor)
        self.executor.drain()
        return [run.result for run in runs]

    def evaluate(
        self, entries: Sequence[tuple[Problem, Program]], progress: Progress | None = None
    ) -> list[Evaluation]:
        """Problems must be prepared. Identical programs are built and run once."""
        twins: dict[tuple[int, Program], list[int]] = {}
        for index, (problem, program) in enumerate(entries):
            twins.setdefault((id(problem), program), []).append(index)
        evaluations: dict[int, Evaluation] = {}

        def done(indexes: list[int], evaluation: Evaluation) -> None:
            for index in indexes:
                evaluations[index] = evaluation
                if progress:
                    progress(index, evaluation)

        for indexes in twins.values():
            on_done = functools.partial(done, indexes)
            Evaluating(self.machine, self.executor, self.counts, *entries[indexes[0]], on_done).advance()
        self.executor.drain()
        return [evaluations[index] for index in range(len(entries))]

    def close(self) -> None:
        self.executor.close()
        self._local.close()
        while self._own_workers:
            self._own_workers.popitem()[1].close()
        if self.counts.ran:
            artifacts.prune(self.store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
