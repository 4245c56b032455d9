"""Cases that a remote worker has been given, and what becomes of them when it answers or is lost."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from judge.executors.cluster.messages import BatchResult
from judge.executors.queue import JobQueue, Place, QueuedJob
from judge.model.job import Build, Case, Outcome, Verdict

MAX_CASES = 200
MAX_WORKERS_LOST = 4  # a job that is there each time a worker dies may be the cause


class Batch:
    """It ends once, by `record` or `put_back`. A later call of either does nothing."""

    def __init__(self, queue: JobQueue, entry: QueuedJob, place: Place, seconds: float) -> None:
        """Takes cases for about `seconds` of one core, from a job that was taken for `place`."""
        fitting = 1 + int(seconds / entry.case_s) if entry.case_s else MAX_CASES
        self.job = replace(entry.job, cases=tuple(queue.take_cases(entry, min(fitting, MAX_CASES))))
        self.seconds = seconds
        self._queue = queue
        self._entry = entry
        self._place = place
        self._is_open = True

    def _end(self, unused: Sequence[Case]) -> None:
        self._is_open = False
        self._queue.release(self._entry, unused)

    def _fail(self, message: str) -> None:
        self._queue.built(self._entry, Build(Verdict.JE, message), self._place)
        for case in self.job.cases:
            if not self._entry.ended:
                self._queue.judged(self._entry, case, Outcome(Verdict.JE, message=message))
        self._end(())

    def record(self, result: BatchResult, places: Collection[Place]) -> None:
        """A JE stands only when a second machine agrees, or there is no other among `places`."""
        if not self._is_open:
            return
        entry, build, cases = self._entry, result.build, self.job.cases
        entry.workers_lost = 0
        can_move = entry.avoid in (None, self._place) and any(place != self._place for place in places)
        if build.failure and (entry.built or build.failure is Verdict.JE):
            if can_move:
                entry.avoid, entry.home = self._place, None
                self._end(cases)
            elif entry.built:
                self._fail(f"the program was built on one machine, but on another: {build.message}")
            else:
                self._fail(build.message)
            return
        self._queue.built(entry, build, self._place)
        if result.outcomes:
            entry.case_s = result.seconds / len(result.outcomes)
        again = []
        for case, outcome in zip(cases, result.outcomes, strict=False):
            if outcome.verdict is Verdict.JE and can_move:
                entry.avoid, entry.home = self._place, None
                again.append(case)
            else:
                self._queue.judged(entry, case, outcome)
        self._end([*again, *cases[len(result.outcomes) :]])

    def put_back(self, *, worker_died: bool = False) -> None:
        if not self._is_open:
            return
        self._entry.workers_lost += worker_died
        if worker_died and self._entry.workers_lost >= MAX_WORKERS_LOST:
            self._fail(f"{MAX_WORKERS_LOST} workers in a row were lost while they had this program")
        else:
            self._end(self.job.cases)
