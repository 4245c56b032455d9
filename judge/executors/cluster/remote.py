"""The functions that Dask calls on a worker.

`identify` must keep its name and return plain text in every release: it is how unlike versions meet.
"""

import asyncio
import pickle
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from distributed import get_worker

from judge.base.errors import JudgeError, UserError
from judge.base.identity import code_identity
from judge.executors.cluster.messages import SessionInfo, WorkerFault
from judge.executors.cluster.session import Session

_LOADED = code_identity()
_sessions: dict[str, Session] = {}


async def identify() -> str:
    on_disk = await asyncio.to_thread(code_identity)
    return _LOADED if on_disk == _LOADED else f"{_LOADED}, replaced on disk since the worker started"


def _reply(work: Callable[[], object]) -> object:
    """A fault is returned, not raised: Dask would log the arguments, which hold hidden tests."""
    try:
        return work()
    except OSError as error:
        return WorkerFault(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (WorkerFault, JudgeError, UserError) as error:
        return WorkerFault(str(error))
    except Exception as error:
        return WorkerFault(f"the judge failed there: {error!r}")


def _close(session: str) -> None:
    threading.Thread(target=_sessions.pop(session).close, daemon=True).start()  # not on Dask's event loop


def open_session(message: bytes) -> object:
    """A task. Dask drops its result when the client lets go of it, even by dying; the session then ends."""
    worker: Any = get_worker()  # its Security is untyped
    secrets = worker.local_directory, worker.security.tls_worker_key, worker.security.tls_worker_cert
    private = [Path(path) for path in secrets if path and "\n" not in path]

    def start() -> SessionInfo:
        config, threads = pickle.loads(message)
        session = Session(config, threads, private)
        info = session.info()
        _sessions[info.id] = session
        weakref.finalize(info, _close, info.id).atexit = False
        return info

    return _reply(start)


def call(message: bytes) -> object:
    """Calls a method of a session."""
    session_id, method, args = pickle.loads(message)
    session = _sessions.get(session_id)
    return _reply(lambda: method(session, *args)) if session else ConnectionError("it restarted")


async def call_in_thread(message: bytes) -> object:
    return await asyncio.to_thread(call, message)
