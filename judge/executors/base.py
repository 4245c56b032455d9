"""What grading asks of an executor."""

from collections.abc import Generator
from typing import Protocol

from judge.model.job import Build, Case, Job, Outcome, Verdict
from judge.model.results import MachineInfo


class Recorder(Protocol):
    """Takes one job's results. Calls may come from any thread, but an executor makes one at a time."""

    def built(self, build: Build) -> None:
        """Comes first. After a failed build no case is judged."""

    def judged(self, case: Case, outcome: Outcome) -> None:
        """Once for each case that ran."""


class Executor(Protocol):
    def submit(self, job: Job, recorder: Recorder) -> None: ...

    def completed(self) -> Generator[Recorder, None, None]:
        """Run the jobs, and yield each one's recorder as it finishes. Closing early abandons the rest.

        A job submitted between two yields goes before those that wait.
        """

    def machines(self) -> tuple[MachineInfo, ...]: ...

    def warnings(self) -> list[str]:
        """What the teacher should know of the machines, such as a worker that was lost."""

    def close(self) -> None: ...


def ends_job(job: Job, outcome: Outcome) -> bool:
    """Whether the cases after this one need not run."""
    return job.stop_on_failure and outcome.verdict not in (Verdict.AC, Verdict.PA)
