"""Preloaded by a Dask worker that plays a machine of many cores, each passing one test a second.

No program runs, so what is left to measure is the scheduler, the client and their messages.
"""

import os
import threading
from dataclasses import replace
from fractions import Fraction
from typing import Any

from judge.executors.cluster import station
from judge.executors.cluster.messages import Profile
from judge.model.job import Build, Outcome, Verdict


class _Clock(threading.local):
    seconds = 0.0


def dask_setup(worker: object) -> None:
    cores, clock, real_profile = int(os.environ["STAND_IN_CORES"]), _Clock(), station.Station.profile

    def profile(self: station.Station) -> Profile:
        names = frozenset(f"{os.getpid()}-{core}" for core in range(cores))
        return replace(real_profile(self), cores=names, slots=cores)

    def run_case(*_: object) -> Outcome:
        clock.seconds += 1
        return Outcome(Verdict.AC, Fraction(1), cpu_s=1.0, wall_s=1.0, memory_bytes=1 << 20, exit_code=0)

    patched: Any = station
    patched.monotonic = lambda: clock.seconds
    patched.Station.profile = profile
    patched.Station._build = lambda *_: Build()
    patched.Station._run_case = run_case
