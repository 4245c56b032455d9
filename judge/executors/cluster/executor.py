"""The Executor for a cluster. Its work happens on an event loop in a thread of its own."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Generator, Iterable
from pathlib import Path
from typing import Any, TypeVar

from judge.base.errors import JudgeError, UserError
from judge.executors.base import Recorder
from judge.executors.cluster.dispatch import Dispatcher
from judge.executors.cluster.doctor import WorkerCheck, check_workers
from judge.executors.cluster.messages import SessionConfig
from judge.executors.cluster.pool import WorkerPool
from judge.executors.cluster.settings import Settings
from judge.executors.cluster.shipping import programs_of
from judge.executors.cluster.workers import unlike_cpus
from judge.executors.queue import JobQueue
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
        self._say = say
        self._said: list[str] = []
        self._closed = False
        secrets = (machine.store.root, *private, *filter(None, (settings.key, settings.cert)))
        config = SessionConfig(
            tuple(machine.languages), machine.fresh, machine.shortcuts, tuple(map(Path.resolve, secrets))
        )
        self._pool = WorkerPool(settings, config, Register(machine.store, machine.info()), self._say_once)
        # A batch can come back unfinished, so a later one might report a failure that is not the first.
        self._queue = JobQueue(keep_order=True)
        self._dispatcher = Dispatcher(self._pool, self._queue, machine, self._say_once)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="cluster", daemon=True).start()
        self._await(self._pool.connection.open())

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.append(message)
            self._say(message)

    def _await(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        except BaseException:
            future.cancel()
            self.close()
            raise

    def submit(self, job: Job, recorder: Recorder) -> None:
        if self._closed:
            raise UserError("the connection to the cluster has ended. Run the same command to continue.")
        for language in {program.language for program in programs_of(job)} - {"", *self._pool.versions}:
            # A new dict, as the event loop may be reading the old one.
            self._pool.versions = self._pool.versions | {language: self._machine.toolchain(language).version}
        self._queue.submit(job, recorder)

    def completed(self) -> Generator[Recorder, None, None]:
        if not self._queue.unfinished:
            return
        self._dispatcher.header_users = self._queue.put_header_first(self._machine)
        watching = asyncio.run_coroutine_threadsafe(self._pool.watch(self._dispatcher.step), self._loop)
        watching.add_done_callback(self._queue.wake)
        try:
            yield from self._queue.completed(lambda: self._loop.call_soon_threadsafe(self._pool.changed.set))
        except Exception:
            self.close()
            raise
        finally:
            watching.cancel()
        self._await(self._finish_checks())

    async def _finish_checks(self) -> None:
        """Admissions and timings that are under way may add to the warnings."""
        if tasks := self._pool.tasks:
            await asyncio.wait(tasks, timeout=5)

    def check_workers(self) -> list[WorkerCheck]:
        versions = {}
        for language in self._machine.languages:
            with contextlib.suppress(JudgeError):
                versions[language.id] = self._machine.toolchain(language.id).version
        return self._await(check_workers(self._pool, versions))

    def machines(self) -> tuple[MachineInfo, ...]:
        return tuple(sorted(self._dispatcher.used, key=lambda machine: machine.name))

    def unlike_cpus(self) -> str:
        return unlike_cpus(self._pool.times)

    def warnings(self) -> list[str]:
        return list(filter(None, [*self._said, self.unlike_cpus()]))

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._queue.abandon()
            asyncio.run_coroutine_threadsafe(self._pool.close(), self._loop).result()
