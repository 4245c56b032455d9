"""Preloaded by a Dask worker that plays a machine of many cores, each passing one test a second.

No program runs, so what is left to measure is the scheduler, the client and their messages.
"""

import os
import threading
from dataclasses import replace
from fractions import Fraction
from typing import Any

from judge.executors.cluster import session
from judge.executors.cluster.messages import SessionInfo
from judge.model.job import Build, Outcome, Verdict


class _Clock(threading.local):
    seconds = 0.0


def dask_setup(worker: object) -> None:
    cores, clock, real_info = int(os.environ["STAND_IN_CORES"]), _Clock(), session.Session.info

    def info(self: session.Session) -> SessionInfo:
        names = frozenset(f"{os.getpid()}-{core}" for core in range(cores))
        return replace(real_info(self), cores=names, slots=cores)

    def run_case(*_: object) -> Outcome:
        clock.seconds += 1
        return Outcome(Verdict.AC, Fraction(1), cpu_s=1.0, wall_s=1.0, memory_bytes=1 << 20, exit_code=0)

    patched: Any = session
    patched.monotonic = lambda: clock.seconds
    patched.Session.info = info
    patched.try_build = lambda *_: Build()
    patched.run_case = run_case
