"""The Executor for a cluster. Its work happens on an event loop in a thread of its own."""

import asyncio
import contextlib
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterable
from pathlib import Path
from typing import Any, TypeVar

from judge.base.errors import JudgeError, UserError
from judge.executors.base import Recorder
from judge.executors.cluster.batches import Backlog
from judge.executors.cluster.dispatch import Dispatcher
from judge.executors.cluster.doctor import WorkerCheck, check_workers
from judge.executors.cluster.messages import SessionConfig
from judge.executors.cluster.pool import WorkerPool
from judge.executors.cluster.settings import Settings
from judge.executors.cluster.shipping import programs_of
from judge.executors.cluster.workers import unlike_cpus
from judge.executors.ordering import header_first
from judge.executors.register import Register
from judge.model.job import Job
from judge.model.results import MachineInfo
from judge.tasks import Machine

T = TypeVar("T")


class ClusterExecutor:
    def __init__(
        self, machine: Machine, settings: Settings, private: Iterable[Path], say: Callable[[str], None]
    ) -> None:
        """Connects, or raises UserError. `machine` is the reference that workers must match."""
        self._machine = machine
        self._settings = settings
        self._say = say
        self._said: dict[str, None] = {}
        self._closed = False
        secrets = (machine.store.root, *private, *filter(None, (settings.key, settings.cert)))
        terms = SessionConfig(
            tuple(machine.languages), machine.fresh, machine.shortcuts, tuple(map(Path.resolve, secrets))
        )
        self._fleet = WorkerPool(settings, terms, Register(machine.store, machine.info()), self._say_once)
        self._backlog = Backlog()
        self._dispatcher = Dispatcher(settings, self._fleet, self._backlog, machine, self._say_once)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="cluster", daemon=True).start()
        self._await(self._fleet.connect())

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said[message] = None
            self._say(message)

    def _await(self, work: Coroutine[Any, Any, T]) -> T:
        if self._closed:
            work.close()
            raise UserError("the connection to the cluster has ended. Run the same command to continue.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        except BaseException:
            future.cancel()
            self.close()
            raise

    def submit(self, job: Job, recorder: Recorder) -> None:
        for language in {program.language for program in programs_of(job)} - {"", *self._fleet.versions}:
            self._fleet.versions[language] = self._machine.toolchain(language).version
        self._backlog.add(job, recorder)

    def completed(self) -> Generator[Recorder, None, None]:
        while self._backlog:
            self._drain()
            while self._backlog.finished:
                yield self._backlog.finished.popleft()

    def _drain(self) -> None:
        if self._backlog:
            ordered, self._dispatcher.header_users = header_first(
                self._machine, self._backlog.waiting, lambda entry: entry[0].program
            )
            self._backlog.waiting = deque(ordered)
            self._await(self._dispatcher.drain())

    def check_workers(self) -> list[WorkerCheck]:
        versions = {}
        for language in self._machine.languages:
            with contextlib.suppress(JudgeError):
                versions[language.id] = self._machine.toolchain(language.id).version
        return self._await(check_workers(self._fleet, versions, self._settings.wait_s))

    def machines(self) -> tuple[MachineInfo, ...]:
        return tuple(sorted(self._dispatcher.used, key=lambda machine: machine.name))

    def warnings(self) -> list[str]:
        """All that was said of workers that were left out or lost."""
        return [*self._said, *filter(None, [self.unlike_cpus()])]

    def unlike_cpus(self) -> str:
        return unlike_cpus(self._fleet.times)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            try:
                asyncio.run_coroutine_threadsafe(self._fleet.close(), self._loop).result()
            finally:
                self._loop.call_soon_threadsafe(self._loop.stop)
