"""What grading asks of an executor."""

from typing import Protocol

from judge.model.job import Build, Case, Job, Outcome, Verdict
from judge.model.results import MachineInfo


class Recorder(Protocol):
    """Takes one job's results. Calls may come from any thread, but an executor makes one at a time."""

    def built(self, build: Build) -> None:
        """Comes first. After a failed build no case is judged."""

    def judged(self, case: Case, outcome: Outcome) -> None:
        """Once for each case that ran."""

    def finished(self) -> None:
        """Comes last. It may submit more jobs."""


class Executor(Protocol):
    def submit(self, job: Job, sink: Recorder) -> None: ...

    def drain(self) -> None:
        """Return when every job has finished, also those submitted meanwhile."""

    def machines(self) -> tuple[MachineInfo, ...]: ...

    def close(self) -> None: ...


def ends_job(job: Job, outcome: Outcome) -> bool:
    """Whether the cases after this one need not run."""
    return job.stop_on_failure and outcome.verdict not in (Verdict.AC, Verdict.PA)
