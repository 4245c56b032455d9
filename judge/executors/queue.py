"""The jobs that wait or run, and the rule for who takes which. Local and remote workers use the same one.

A case is always in one place: with its job here, with one worker, or recorded.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable, Collection, Generator, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue

from judge.base.errors import JudgeError
from judge.executors.base import Recorder, ends_job
from judge.model.job import Build, Case, Job, Outcome, Program
from judge.tasks import Machine
from judge.tasks.build.header import opens_with_header

Place = Hashable  # where a program is ready to run: a local worker's boxes, or a remote machine's cache


@dataclass(eq=False, slots=True)
class QueuedJob:
    job: Job
    recorder: Recorder | None  # None once the job is abandoned
    cases: deque[Case]  # those that no worker has taken
    home: Place | None = None  # where its program is built
    avoid: Place | None = None  # where it got a JE, which another place should check
    workers: int = 0  # how many have it now
    built: bool = False
    ended: bool = False  # no more cases may start
    case_s: float = 0  # what a case takes, if known
    workers_lost: int = 0  # in a row, while they had it


def _uses_header(machine: Machine, program: Program) -> bool:
    language = machine.languages.get(program.language)
    if language is None or not language.header:
        return False
    try:
        return opens_with_header(
            language, {file.name: machine.store.read(file.digest) for file in program.files}
        )
    except JudgeError:  # its build will say what is wrong
        return False


class JobQueue:
    """One thread submits jobs and reads `completed`. Workers may call the rest from any thread."""

    def __init__(self, *, keep_order: bool) -> None:
        """With `keep_order`, a job that stops on failure has one worker at a time."""
        self.waiting: deque[QueuedJob] = deque()
        self.unfinished = 0
        self._keep_order = keep_order
        self._started: list[QueuedJob] = []  # with the follow-up jobs; these go before any that waits
        self._homes: dict[Program, Place] = {}
        self._building: set[Program] = set()  # a second job of such a program would only wait for the build
        self._is_running = False
        self._lock = threading.Lock()
        self._events: SimpleQueue[Recorder | BaseException | None] = SimpleQueue()

    def submit(self, job: Job, recorder: Recorder) -> None:
        with self._lock:
            entry = QueuedJob(job, recorder, deque(job.cases), self._homes.get(job.program))
            (self._started if self._is_running else self.waiting).append(entry)
            self.unfinished += 1

    def put_header_first(self, machine: Machine) -> Counter[str]:
        """Start the precompiled header's build first, and do the work that does not need it meanwhile.

        Returns, by language, the number of programs that could use a header.
        """
        with self._lock:
            programs = {entry.job.program for entry in self.waiting}
            users = {program for program in programs if _uses_header(machine, program)}
            later = [entry for entry in self.waiting if entry.job.program in users]
            others = [entry for entry in self.waiting if entry.job.program not in users]
            self.waiting = deque(later[:1] + others + later[1:])
        return Counter(program.language for program in users)

    def completed(self, dispatch: Callable[[], object]) -> Generator[Recorder, None, None]:
        """See Executor.completed. Calls `dispatch` whenever an idle worker may have something to take."""
        self._is_running = True
        try:
            while self.unfinished:
                dispatch()
                event = self._events.get()
                if isinstance(event, BaseException):
                    raise event
                if event is not None:
                    self.unfinished -= 1
                    yield event
        finally:
            self.abandon()

    def wake(self, ended: Future[None] | None = None) -> None:
        """Makes `completed` dispatch again, or raise the exception of a future that has ended."""
        self._events.put(ended.exception() if ended and not ended.cancelled() else None)

    def abandon(self) -> None:
        """Forgets every job. What a worker reports of one later is not recorded."""
        with self._lock:
            for entry in self._started:
                entry.recorder, entry.ended = None, True
            self._started, self.waiting, self._building = [], deque(), set()
            self._events, self.unfinished, self._is_running = SimpleQueue(), 0, False

    def _can_start(self, entry: QueuedJob) -> bool:
        if not entry.workers:
            return entry.job.program not in self._building
        in_order = self._keep_order and entry.job.stop_on_failure
        return entry.built and bool(entry.cases) and not entry.ended and not in_order

    def _choose(self, place: Place, places: Collection[Place]) -> QueuedJob | None:
        ready = [e for e in self._started if self._can_start(e) and (e.avoid != place or len(places) == 1)]
        for entry in ready:
            if not entry.workers and (entry.home == place or entry.home not in places):
                return entry
        if new := next(filter(self._can_start, self.waiting), None):
            self.waiting.remove(new)
            self._started.append(new)
            return new
        # Nothing new is left: help with the job that has most to go, preferably one that is built here.
        return max(ready, key=lambda e: (e.home == place, len(e.cases) * (e.case_s or 1)), default=None)

    def take(self, place: Place, places: Collection[Place]) -> QueuedJob | None:
        """A job for a worker at `place`, one of the `places` that are usable now. `release` must follow."""
        with self._lock:
            if entry := self._choose(place, places):
                entry.workers += 1
                if entry.job.program not in self._homes:
                    self._building.add(entry.job.program)
            return entry

    def take_cases(self, entry: QueuedJob, most: int) -> list[Case]:
        with self._lock:
            return [] if entry.ended else [entry.cases.popleft() for _ in range(min(most, len(entry.cases)))]

    def built(self, entry: QueuedJob, build: Build, place: Place) -> None:
        """Only a job's first build is recorded."""
        with self._lock:
            entry.home = self._homes[entry.job.program] = place
            self._building.discard(entry.job.program)
            if entry.recorder is not None and not entry.built:
                entry.recorder.built(build)
                entry.built, entry.ended = True, bool(build.failure)

    def judged(self, entry: QueuedJob, case: Case, outcome: Outcome) -> None:
        with self._lock:
            if entry.recorder is not None:
                entry.recorder.judged(case, outcome)
                entry.ended |= ends_job(entry.job, outcome)

    def release(self, entry: QueuedJob, unused: Sequence[Case] = ()) -> None:
        """A worker lets go of a job, and returns the cases that it took but has no outcome for."""
        with self._lock:
            entry.workers -= 1
            entry.cases.extendleft(reversed(unused))
            self._building.discard(entry.job.program)
            is_done = entry.built and not entry.workers and (entry.ended or not entry.cases)
            if is_done and entry.recorder is not None:
                self._started.remove(entry)
                self._events.put(entry.recorder)
