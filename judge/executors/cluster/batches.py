"""What is left to run, and the count that hands each test to its sink exactly once.

A case is always in one place: its job's queue, one lease, or the sink. A lease is either settled or
returned, and whatever comes for it later is dropped.
"""

from collections import deque
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace

from judge.executors.base import Recorder, ends_job
from judge.executors.cluster.messages import BatchResult
from judge.model.job import Build, Case, Job, Outcome, Verdict

RemoteCache = Hashable  # workers that share a cache, and so their files and builds

MAX_CASES = 200  # in one lease
MAX_LOSSES = 4  # a job that is there each time a worker dies may be the cause


@dataclass(eq=False, slots=True)
class Work:
    job: Job
    sink: Recorder
    cases: deque[Case]
    home: RemoteCache | None = None  # where it was last built
    doubted: RemoteCache | None = None  # where it first got a JE
    built: bool = False
    ended: bool = False  # no case may start any more
    leases: int = 0
    losses: int = 0
    case_s: float = 0

    @property
    def can_start(self) -> bool:
        if self.leases:
            # The order of cases decides which failure stops a job, so such a job is never split.
            return self.built and bool(self.cases) and not self.job.stop_on_failure
        return True


@dataclass(eq=False, slots=True)
class Lease:
    work: Work
    site: RemoteCache
    job: Job  # with the leased cases alone
    open: bool = True


class Backlog:
    def __init__(self) -> None:
        self.waiting: deque[tuple[Job, Recorder]] = deque()
        self.finished: deque[Recorder] = deque()
        self._started: list[Work] = []  # about as many as there are leases, as these go first
        self._finishing_at: RemoteCache | None = None

    def __bool__(self) -> bool:
        return bool(self.waiting or self._started)

    def add(self, job: Job, sink: Recorder) -> None:
        if self._finishing_at is None:
            self.waiting.append((job, sink))
        else:  # it follows from a job that has just finished, where its program is built
            self._started.append(Work(job, sink, deque(job.cases), home=self._finishing_at))

    def _choose(self, site: RemoteCache, sites: Collection[RemoteCache]) -> Work | None:
        ready = [
            work for work in self._started if work.can_start and (work.doubted != site or len(sites) == 1)
        ]
        for work in ready:
            if not work.leases and (work.home == site or work.home not in sites):
                return work
        if self.waiting:
            job, sink = self.waiting.popleft()
            self._started.append(Work(job, sink, deque(job.cases)))
            return self._started[-1]
        # Nothing new is left: help with the job that has most to go, at best one that is built here.
        return max(ready, key=lambda work: (work.home == site, len(work.cases) * work.case_s), default=None)

    def lease(self, site: RemoteCache, sites: Collection[RemoteCache], seconds: float) -> Lease | None:
        """Cases for about `seconds` of a core at `site`, one of the `sites` that are usable now."""
        work = self._choose(site, sites)
        if work is None:
            return None
        fitting = 1 + int(seconds / work.case_s) if work.case_s else MAX_CASES
        cases = tuple(work.cases.popleft() for _ in range(min(fitting, MAX_CASES, len(work.cases))))
        work.leases += 1
        return Lease(work, site, replace(work.job, cases=cases))

    def _close(self, lease: Lease, unused: Iterable[Case]) -> None:
        work = lease.work
        lease.open = False
        work.leases -= 1
        work.cases.extendleft(reversed(list(unused)))
        if work.ended:
            work.cases.clear()
        if work.built and not work.cases and not work.leases:
            self._started.remove(work)
            self._finishing_at = lease.site
            try:
                self.finished.append(work.sink)
            finally:
                self._finishing_at = None

    def _take_build(self, work: Work, build: Build) -> None:
        work.built = True
        work.ended = bool(build.failure)
        work.sink.built(build)

    def _take_outcome(self, work: Work, case: Case, outcome: Outcome) -> None:
        work.ended |= ends_job(work.job, outcome)
        work.sink.judged(case, outcome)

    def _fail(self, lease: Lease, message: str) -> None:
        work = lease.work
        if not work.built:
            self._take_build(work, Build(Verdict.JE, message))
        for case in lease.job.cases:
            if not work.ended:
                self._take_outcome(work, case, Outcome(Verdict.JE, message=message))
        self._close(lease, ())

    def settle(self, lease: Lease, answer: BatchResult, sites: Collection[RemoteCache]) -> None:
        """A JE stands only when a second machine agrees, or there is no other to ask."""
        if not lease.open:
            return
        work, build = lease.work, answer.build
        work.losses = 0
        can_move = work.doubted in (None, lease.site) and any(site != lease.site for site in sites)
        if build.failure and (work.built or build.failure is Verdict.JE):
            if can_move:
                work.doubted, work.home = lease.site, None
                self._close(lease, lease.job.cases)
            elif work.built:
                self._fail(lease, f"the program was built on one machine, but on another: {build.message}")
            else:
                self._fail(lease, build.message)
            return
        work.home = lease.site
        if not work.built:
            self._take_build(work, build)
        if answer.outcomes:
            work.case_s = answer.seconds / len(answer.outcomes)
        again = []
        for case, outcome in zip(lease.job.cases, answer.outcomes, strict=False):
            if outcome.verdict is Verdict.JE and can_move:
                work.doubted, work.home = lease.site, None
                again.append(case)
            else:
                self._take_outcome(work, case, outcome)
        self._close(lease, [*again, *lease.job.cases[len(answer.outcomes) :]])

    def give_back(self, lease: Lease, *, worker_died: bool = False) -> None:
        if not lease.open:
            return
        lease.work.losses += worker_died
        if worker_died and lease.work.losses >= MAX_LOSSES:
            self._fail(lease, f"{MAX_LOSSES} workers in a row were lost while they had this program")
        else:
            self._close(lease, lease.job.cases)
