"""Follow the scheduler's list of workers: admit those that match the client, and drop those that fail."""

import asyncio
import contextlib
import functools
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine
from time import monotonic
from typing import Any

from judge.base.errors import UserError
from judge.base.identity import code_identity
from judge.base.text import one_line
from judge.executors.cluster import remote
from judge.executors.cluster.connection import Connection, ConnectionLost, RemoteSession
from judge.executors.cluster.messages import SessionConfig, WorkerFault
from judge.executors.cluster.session import Session
from judge.executors.cluster.settings import Settings
from judge.executors.cluster.workers import AdmittedWorker, ListedWorker, RemoteCache, core_groups
from judge.executors.register import Register
from judge.model.results import MachineInfo

_MAX_FAULTS = 3
_RETRY_S = 10
_POLL_S = 0.5
_LOADING_S = 30  # a worker sends no heartbeat while it first imports judge
COMPILING_S = 300  # enough to wait for a core and compile a program in each language


@contextlib.asynccontextmanager
async def time_limit(seconds: float, reason: str) -> AsyncIterator[None]:
    """A dead disk, or a lock that is never released, stops a call but not the worker's heartbeat."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise WorkerFault(reason) from None


class WorkerPool:
    """Lives on one event loop."""

    def __init__(
        self, settings: Settings, config: SessionConfig, register: Register, say: Callable[[str], None]
    ) -> None:
        self.connection = Connection(settings)
        self.listed: dict[str, ListedWorker] = {}
        self.admitted: dict[ListedWorker, AdmittedWorker] = {}
        self.versions: dict[str, str] = {}  # of the languages in use, on the client
        self.times: dict[MachineInfo, float | None] = {}  # for `health.measure`
        self.changed = asyncio.Event()
        self._settings = settings
        self._config = config
        self._register = register
        self._say = say
        self._identity = code_identity()
        self._caches: defaultdict[tuple[str, str], RemoteCache] = defaultdict(RemoteCache)
        self._machines: dict[tuple[str, str, str], MachineInfo] = {}
        self._error: BaseException | None = None

    @property
    def tasks(self) -> set[asyncio.Task[None]]:
        return {task for worker in self.listed.values() for task in worker.tasks}

    def start(self, worker: ListedWorker, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """The task is cancelled if the worker is dropped, and the worker is dropped if the task fails."""
        task = asyncio.create_task(work)
        worker.tasks.add(task)
        task.add_done_callback(functools.partial(self._task_ended, worker))
        return task

    def _task_ended(self, worker: ListedWorker, task: asyncio.Task[None]) -> None:
        self.changed.set()
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, WorkerFault | ConnectionLost):
            self._error = self._error or error
        elif task not in worker.tasks:
            return  # the worker has been dropped already
        elif isinstance(error, WorkerFault):
            self._leave_out(worker, one_line(str(error)).rstrip("."), _RETRY_S, report=True)
        elif error:
            # Not reported the first time: the next poll shows whether the worker is gone.
            self._leave_out(worker, f"it did not answer ({error})", 2, report=bool(worker.reason))
        worker.tasks.discard(task)

    def _leave_out(self, worker: ListedWorker, reason: str, wait_s: float, *, report: bool) -> None:
        worker.faults += worker in self.admitted
        for_good = worker.faults >= _MAX_FAULTS
        worker.reason, worker.retry_at = reason, float("inf") if for_good else monotonic() + wait_s
        if report or for_good:
            worker.relied_on = False
            self._say(f"Worker {worker} is left out: {reason}.")
        self._drop(worker)

    def _lose(self, worker: ListedWorker, how: str) -> None:
        if worker.relied_on:
            worker.relied_on = False
            self._say(f"Worker {worker} {how}. Its unfinished tests are run again.")
        self._drop(worker, died=True)

    def _drop(self, worker: ListedWorker, *, died: bool = False) -> None:
        if admitted := self.admitted.pop(worker, None):
            admitted.died = died
            admitted.session.close()
            admitted.cache.files.clear()  # its fault may be a cache that was deleted
        while worker.tasks:
            worker.tasks.pop().cancel()

    async def call(
        self, worker: AdmittedWorker, method: Callable[..., Any], *args: object, extra_s: float = 0
    ) -> Any:
        """Calls a method of the worker's Session. `extra_s` allows for one that is known to be slow."""
        seconds = self._settings.stall_s + extra_s
        reason = (
            f"it is stuck: a request had no reply in {seconds:g} s. Check its disk and any other "
            "judge there; if it is only slow, raise --cluster-wait"
        )
        async with time_limit(seconds, reason):
            return await worker.session.call(method, *args)

    async def _open_session(self, worker: ListedWorker) -> RemoteSession:
        if not self._settings.allows(worker.address):
            raise WorkerFault("the connection to it is not encrypted; use TLS, or add --trusted-network")
        try:
            identity = await self.connection.run(worker.address, remote.identify)
        except WorkerFault as fault:  # it could not even load the function
            raise WorkerFault(f"judge {self._identity} is not installed there ({fault})") from None
        if identity != self._identity:
            raise WorkerFault(
                f"it has judge {identity}, not {self._identity}; "
                "install the same version there and restart the worker"
            )
        session = RemoteSession(self.connection, worker.address, self._config, worker.threads)
        try:
            await session.opened()
            await session.call(Session.check_languages, self.versions, bool(worker.reason))
        except BaseException:
            session.close()
            raise
        return session

    async def _admit(self, worker: ListedWorker) -> None:
        async with time_limit(
            COMPILING_S, f"it took over {COMPILING_S} s to try its compilers and interpreters"
        ):
            session = await self._open_session(worker)
        info = session.info
        key = info.boot, info.machine.name, info.machine.sandbox
        if key not in self._machines:
            self._machines[key] = self._register.enter(
                info.machine, {m.name for m in self._machines.values()}
            )
        cache = self._caches[info.boot, info.cache]
        self.admitted[worker] = AdmittedWorker(worker, session, self._machines[key], cache)
        worker.relied_on, worker.reason, worker.heard_at = True, "", monotonic()
        for group in core_groups(self.admitted.values()):
            if not group.shares_locks:
                names = ", ".join(sorted({each.machine.name for each in group.workers}))
                self._say(
                    f"The workers on {names} share cores but not a cache, so other programs may slow down a "
                    "test that is run again near its time limit. Give them the same JUDGE_CACHE_DIR."
                )

    def measure(self) -> None:
        """Start timing each machine that has not been timed."""

        async def measure(worker: AdmittedWorker) -> None:
            self.times[worker.machine] = await self.call(worker, Session.measure, extra_s=COMPILING_S)

        for worker in self.admitted.values():
            if worker.machine not in self.times:
                self.times[worker.machine] = None
                self.start(worker.listed, measure(worker))

    def _update(self, listed: dict[str, dict[str, Any]]) -> None:
        now = monotonic()
        for address in self.listed.keys() - listed.keys():
            self._lose(self.listed.pop(address), "is gone")
        for address, seen in listed.items():
            worker = self.listed.setdefault(
                address, ListedWorker(address, str(seen["name"]), seen["nthreads"])
            )
            if seen["last_seen"] != worker.heartbeat:
                worker.heartbeat, worker.heard_at = seen["last_seen"], now
            is_loading = worker.is_on_first_try and worker not in self.admitted
            if now - worker.heard_at > max(self._settings.silence_s, _LOADING_S if is_loading else 0):
                worker.reason = worker.reason or "it has stopped answering"
                self._lose(worker, "has stopped answering")
            elif worker not in self.admitted and not worker.tasks and now >= worker.retry_at:
                self.start(worker, self._admit(worker))
        self.changed.set()

    async def _poll(self) -> None:
        usable_at = monotonic()
        while True:
            try:
                self._update(await self.connection.workers())
            except ConnectionLost:
                self._say(
                    f"The scheduler at {self.connection.address} was lost. Waiting for it to come back."
                )
                self._drop_all()
                await self.connection.open()
                usable_at = monotonic()
                continue
            is_first_try = any(worker.is_on_first_try for worker in self.listed.values())
            if self.admitted:
                usable_at = monotonic()
            elif monotonic() - usable_at > self._settings.wait_s and not is_first_try:
                raise self._no_worker()
            await asyncio.sleep(_POLL_S * (1 + len(self.listed) / 50))

    def _no_worker(self) -> UserError:
        address = self.connection.address
        reasons = [f"\n  {worker}: {worker.reason}" for worker in self.listed.values() if worker.reason]
        more = [f"\n  and {len(reasons) - 10} more"] if len(reasons) > 10 else []
        return UserError(
            f"the scheduler at {address} had no usable worker for {self._settings.wait_s:g} s."
            + "".join(reasons[:10] + more)
            + f"\nStart one with `dask worker {address}`. "
            "Finished work is kept: run the same command to continue."
        )

    async def watch(self, step: Callable[[], object]) -> None:
        """Follows the scheduler, and calls `step` after each change, until it returns something true."""
        polling = asyncio.create_task(self._poll())
        polling.add_done_callback(lambda _: self.changed.set())
        try:
            while not step():
                await self.changed.wait()
                self.changed.clear()
                if self._error:
                    raise self._error
                if polling.done():
                    polling.result()
        finally:
            polling.cancel()

    def _drop_all(self) -> None:
        while self.listed:
            self._drop(self.listed.popitem()[1])

    async def close(self) -> None:
        """Dask then drops the sessions, which ends their runs."""
        self._drop_all()
        await self.connection.close()
