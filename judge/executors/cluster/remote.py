"""The functions that Dask calls on a worker.

`identify` must keep its name and return plain text in every release: it is how unlike versions meet.
"""

import asyncio
import pickle
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

from judge.base.errors import JudgeError, UserError
from judge.base.identity import code_identity
from judge.executors.cluster.messages import Forgotten, SessionConfig, SessionInfo, WorkerFault
from judge.executors.cluster.session import Session

# A client that was killed never says goodbye. One that is only slow is admitted again.
_FORGET_AFTER_S = 3600

_LOADED = code_identity()
_stations: dict[str, Session] = {}
_last_heard: dict[str, float] = {}


async def identify() -> str:
    on_disk = await asyncio.to_thread(code_identity)
    return _LOADED if on_disk == _LOADED else f"{_LOADED}, replaced on disk since the worker started"


def _reply(work: Callable[[], object]) -> bytes:
    """Trouble is returned, not raised: Dask would log the arguments, which hold hidden tests."""
    try:
        result = work()
    except (WorkerFault, Forgotten) as error:
        result = error
    except OSError as error:
        result = WorkerFault(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (JudgeError, UserError) as error:
        result = WorkerFault(str(error))
    except Exception as error:
        result = WorkerFault(f"the judge failed there: {error!r}")
    return pickle.dumps(result)


def _forget(session: str) -> None:
    _last_heard.pop(session, None)
    if station := _stations.pop(session, None):
        station.close()


def _forget_if_idle(session: str) -> None:
    loop = asyncio.get_running_loop()
    if session not in _last_heard:
        return
    if monotonic() - _last_heard[session] > _FORGET_AFTER_S:
        loop.run_in_executor(None, _forget, session)
    else:
        loop.call_later(_FORGET_AFTER_S / 10, _forget_if_idle, session)


async def open_station(session: str, message: bytes, dask_worker: Any) -> bytes:
    secrets = (
        dask_worker.local_directory,
        dask_worker.security.tls_worker_key,
        dask_worker.security.tls_worker_cert,
    )
    private = [Path(path) for path in secrets if path and "\n" not in path]

    def start() -> SessionInfo:
        terms: SessionConfig = pickle.loads(message)
        station = _stations[session] = Session(terms, dask_worker.state.nthreads, private)
        _last_heard[session] = monotonic()
        return station.profile()

    reply = await asyncio.to_thread(_reply, start)
    _forget_if_idle(session)
    return reply


async def close_station(session: str) -> None:
    await asyncio.to_thread(_forget, session)


def perform(session: str, message: bytes) -> bytes:
    """Calls a method of the session's station. As a task, it runs on one of the worker's own threads."""

    def call() -> object:
        if not (station := _stations.get(session)):
            raise Forgotten
        _last_heard[session] = monotonic()
        method, args = pickle.loads(message)
        return method(station, *args)

    return _reply(call)


async def perform_aside(session: str, message: bytes) -> bytes:
    """The same, without queueing behind tasks."""
    return await asyncio.to_thread(perform, session, message)
