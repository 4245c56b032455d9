"""Every call that the client makes to Dask. All traffic passes through the scheduler."""

import asyncio
import concurrent.futures
import contextlib
import logging
import operator
import pickle
import pkgutil
import ssl
import warnings
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

import distributed
from dask.task_spec import Task

from judge.base.errors import UserError
from judge.base.text import one_line
from judge.executors.cluster import remote
from judge.executors.cluster.messages import SessionInfo, WorkerFault
from judge.executors.cluster.settings import Settings, check_tls_files, scheduler_address

dask: Any = distributed  # most of its client is untyped


class ConnectionLost(Exception):
    """No reply came, from the scheduler or from a worker."""


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(error.__cause__) if error.__cause__ else error


def _describe(error: BaseException) -> str:
    """For people. Dask may begin the text with a connection's repr, which is left off."""
    return one_line(str(_root_cause(error)).rpartition(">: ")[2][:300]) or "no reply"


@contextlib.contextmanager
def _network_errors() -> Iterator[None]:
    """Dask raises OSError for a broken connection, and cancels its futures when it loses the scheduler."""
    try:
        yield
    except asyncio.CancelledError:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise ConnectionLost("the scheduler dropped the request") from None
    except (OSError, concurrent.futures.CancelledError, dask.KilledWorker) as error:
        raise ConnectionLost(_describe(error)) from error


def _unwrap(reply: Any) -> Any:
    if isinstance(reply, OSError | WorkerFault):
        raise reply
    if isinstance(reply, Exception):
        raise WorkerFault(_describe(reply))
    return reply


def _security(settings: Settings, address: str) -> Any:
    if not address.startswith("tls://"):
        return dask.Security()
    given = {
        "tls_ca_file": settings.ca_file,
        "tls_client_cert": settings.cert,
        "tls_client_key": settings.key,
    }
    security = dask.Security(
        require_encryption=True, **{name: str(path) for name, path in given.items() if path}
    )
    check_tls_files(security.tls_ca_file, security.tls_client_cert, security.tls_client_key)
    return security


class Connection:
    def __init__(self, settings: Settings) -> None:
        self.address = scheduler_address(settings)
        self._settings = settings
        self._security = _security(settings, self.address)
        self._client: Any = None
        self._scheduler_id = ""
        # Every fault that matters is reported once, in our own words.
        for name in ("distributed", "distributed.client", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module=r"distributed\b")

    async def open(self) -> None:
        """Raises UserError if no scheduler answers in time."""
        deadline = monotonic() + self._settings.wait_s
        while True:
            await self.close()
            # Short tries: within one, Dask waits ever longer before it dials again.
            timeout_s = max(1, min(5, deadline - monotonic()))
            self._client = dask.Client(
                self.address,
                asynchronous=True,
                name="judge",
                security=self._security,
                timeout=timeout_s,
                set_as_default=False,
                direct_to_workers=False,
            )
            try:
                async with asyncio.timeout(timeout_s + 1):
                    await self._client
            except Exception as error:  # a worker or a web server at the address makes Dask raise anything
                if isinstance(cause := _root_cause(error), ssl.SSLCertVerificationError):
                    raise UserError(
                        f"{self.address}: the scheduler's certificate is not accepted "
                        f"({cause.verify_message}). Give --tls-ca-file the certificate of the authority "
                        "that signed it."
                    ) from None
                if monotonic() >= deadline:
                    raise UserError(
                        f"no scheduler answered at {self.address} within {self._settings.wait_s:g} s "
                        f"({_describe(error)}). Check that `dask scheduler` runs there, with the same "
                        "protocol and certificate authority. "
                        "Finished work is kept: run the same command to continue."
                    ) from None
                await asyncio.sleep(0.2)
            else:
                self._scheduler_id = self._client.scheduler_info()["id"]
                return

    async def workers(self) -> dict[str, dict[str, Any]]:
        """What the scheduler says of each worker, by address."""
        with _network_errors():
            async with asyncio.timeout(self._settings.silence_s):
                # Only a blocking call lists the workers.
                info = await asyncio.to_thread(self._client.scheduler_info, n_workers=-1)
                if info.get("id") != self._scheduler_id:
                    raise ConnectionLost("the connection was broken")
                await self._client.nthreads()  # raises where `scheduler_info` gives its last answer again
        return dict(info["workers"])

    async def run(self, worker: str, function: Callable[..., Any], *args: object) -> Any:
        """Calls a function on a worker at once, without queueing behind its tasks."""
        with _network_errors():
            replies = await self._client.run(function, *args, workers=[worker], on_error="return")
            return _unwrap(replies[worker])

    def submit(self, worker: str, function: Callable[..., Any], *args: object, priority: int = 0) -> Any:
        """Returns Dask's future. The worker finds the function by name, so the scheduler needs no judge."""
        found = Task(None, pkgutil.resolve_name, f"{function.__module__}:{function.__name__}")
        return self._client.submit(
            operator.call, found, *args, workers=[worker], priority=priority, pure=False
        )

    async def result(self, future: Any) -> Any:
        with _network_errors():
            if error := await future.exception():
                raise error
            while True:
                # Dask joins fetches into one request, which one frozen worker holds up and a cancellation
                # would end for all. So a fetch is never cancelled, and a slow one is made again.
                fetch = asyncio.ensure_future(future.result())
                if (await asyncio.wait([fetch], timeout=self._settings.silence_s))[0]:
                    return _unwrap(fetch.result())

    async def close(self) -> None:
        if self._client is not None:
            with contextlib.suppress(OSError):
                await self._client.close(timeout=2)


class RemoteSession:
    """A Session on a worker. Dask keeps it for as long as this client holds the future that opened it."""

    info: SessionInfo

    def __init__(self, connection: Connection, worker: str, *args: object) -> None:
        """`args` are those of Session. Await `opened` before any call."""
        self._connection = connection
        self._worker = worker
        self._future = connection.submit(worker, remote.open_session, pickle.dumps(args), priority=1)

    async def opened(self) -> None:
        self.info = await self._connection.result(self._future)

    def _message(self, method: Callable[..., Any], args: tuple[object, ...]) -> bytes:
        """Bytes, which the scheduler passes on unopened."""
        if self._future.cancelled():
            raise ConnectionLost("the scheduler dropped the request")
        return pickle.dumps((self.info.id, method, args))

    async def call(self, method: Callable[..., Any], *args: object) -> Any:
        return await self._connection.run(self._worker, remote.call_in_thread, self._message(method, args))

    async def call_as_task(self, method: Callable[..., Any], *args: object) -> Any:
        future = self._connection.submit(self._worker, remote.call, self._message(method, args))
        try:
            return await self._connection.result(future)
        finally:
            future.release()

    def close(self) -> None:
        self._future.release()
