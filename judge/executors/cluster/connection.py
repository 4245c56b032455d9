"""The connection to the scheduler. All traffic passes through it; the client never dials a worker."""

import asyncio
import contextlib
import itertools
import logging
import operator
import pkgutil
import ssl
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import distributed
from dask.task_spec import Task

from judge.base.errors import UserError
from judge.base.text import one_line
from judge.executors.cluster import remote
from judge.executors.cluster.settings import Settings, check_tls_files, scheduler_address

_dask: Any = distributed  # most of its client is untyped


class ConnectionLost(Exception):
    """No reply came, from the scheduler or from a worker."""


@dataclass(frozen=True)
class Sighting:
    name: str
    heartbeat: float  # by the scheduler's clock, so only a change in it means anything


def _describe(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return one_line(str(error).rpartition(">: ")[2][:300]) or "no reply"


@contextlib.contextmanager
def _losing() -> Iterator[None]:
    """Dask reports a lost peer by many kinds of exception, a cancellation among them."""
    try:
        yield
    except asyncio.CancelledError:
        task = asyncio.current_task()
        if task and task.cancelling():
            raise
        raise ConnectionLost("the scheduler dropped the request") from None
    except Exception as error:
        raise ConnectionLost(_describe(error)) from error


def _security(settings: Settings, address: str) -> Any:
    if not address.startswith("tls://"):
        return _dask.Security()
    given = {
        "tls_ca_file": settings.ca_file,
        "tls_client_cert": settings.cert,
        "tls_client_key": settings.key,
    }
    security = _dask.Security(
        require_encryption=True, **{name: str(path) for name, path in given.items() if path}
    )
    check_tls_files(security.tls_ca_file, security.tls_client_cert, security.tls_client_key)
    return security


class Connection:
    def __init__(self, settings: Settings) -> None:
        self.address = scheduler_address(settings)
        self._security = _security(settings, self.address)
        self._patience_s = settings.silence_s
        self._client: Any = None
        self._scheduler_id = ""
        self._numbers = itertools.count()
        # Every fault that matters is told once, in our own words.
        for name in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module=r"distributed\b")

    @property
    def is_open(self) -> bool:
        return self._client is not None

    async def open(self, timeout_s: float) -> None:
        try:
            with _losing():
                self._client = _dask.Client(
                    self.address,
                    asynchronous=True,
                    name="judge",
                    security=self._security,
                    timeout=timeout_s,
                    set_as_default=False,
                    direct_to_workers=False,
                )
                async with asyncio.timeout(timeout_s + 1):
                    await self._client
            self._scheduler_id = ""
        except ConnectionLost as lost:
            await self.close()
            cause: BaseException | None = lost
            while cause and not isinstance(cause, ssl.SSLCertVerificationError):
                cause = cause.__cause__ or cause.__context__
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise UserError(
                    f"{self.address}: the scheduler's certificate is not accepted ({cause.verify_message}). "
                    "Give as --tls-ca-file the authority that signed it."
                ) from None
            raise

    async def workers(self) -> dict[str, Sighting]:
        with _losing():
            async with asyncio.timeout(self._patience_s):
                identity = await self._client.scheduler.identity(n_workers=-1)
        if identity.get("type") != "Scheduler" and "workers" not in identity:
            raise UserError(
                f"{self.address} is not a Dask scheduler. Give the address that `dask scheduler` prints."
            )
        if self._client.status != "running" or self._scheduler_id not in ("", identity["id"]):
            raise ConnectionLost("the connection was broken")
        self._scheduler_id = identity["id"]
        return {
            address: Sighting(str(worker["name"]), worker["last_seen"])
            for address, worker in identity["workers"].items()
        }

    async def call(self, worker: str, function: Callable[..., Any], *args: object) -> Any:
        with _losing():
            return (await self._client.run(function, *args, workers=[worker]))[worker]

    async def run_task(self, worker: str, session: str, message: bytes) -> bytes:
        key = f"judge-{session}{next(self._numbers):08x}"
        with _losing():
            client = self._client
            # The worker looks the function up by name, so the scheduler needs no judge of its own.
            perform = Task(None, pkgutil.resolve_name, f"{remote.__name__}:{remote.perform.__name__}")
            future = client.submit(operator.call, perform, session, message, key=key, workers=[worker])
            try:
                if error := await future.exception():
                    raise error
                # Client.gather pools requests, so that one frozen worker would hold up the others' results.
                reply: bytes = (await client.scheduler.gather(keys=[key]))["data"][key]
                return reply
            finally:
                future.release()

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            with contextlib.suppress(ConnectionLost), _losing():
                async with asyncio.timeout(2):
                    await client.close()
