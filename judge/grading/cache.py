"""The results of earlier runs. Each new one is stored as it comes, so an interrupted grading loses none."""

from dataclasses import dataclass, field, replace

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.executors.base import ends_job
from judge.model.job import Build, Case, Job, Outcome, Program, Tool, Verdict
from judge.tasks import Machine
from judge.tasks.build.builder import build_key


@dataclass
class JobResult:
    build: Build = field(default_factory=Build)
    outcomes: dict[Case, Outcome] = field(default_factory=dict)


@dataclass
class RunCounts:
    ran: int = 0
    reused: int = 0


class CachedJob:
    """A job's `result` so far, and the `remainder` that must still run, if any.

    It is the executor's Recorder for that remainder. A JE or a disturbed run is never cached.
    """

    def __init__(self, machine: Machine, job: Job, counts: RunCounts) -> None:
        self.result = JobResult()
        self.remainder: Job | None = None
        self._machine = machine
        self._counts = counts
        try:
            self._open_journal(job)
            self.remainder = self._take_cached(job)
        except JudgeError as error:
            self.result.build = Build(Verdict.JE, str(error))

    def _program_key(self, program: Program, tool: bool) -> object:
        return build_key(self._machine, program, tool) if program.language else program

    def _tool_key(self, tool: object) -> object:
        if not isinstance(tool, Tool):
            return None
        return self._machine.once(("key", tool.program), lambda: self._program_key(tool.program, True))

    def _open_journal(self, job: Job) -> None:
        """One journal holds a program's results under one problem's settings, by case."""
        tools = self._tool_key(job.checker), self._tool_key(job.task.interactor)
        settings = replace(job, cases=(), stop_on_failure=False)
        key = key_of(self._machine.settings_key, settings, self._program_key(job.program, False), tools)
        self._journal = self._machine.store.journal(key)
        self._keys = {case: key_of(case, self._tool_key(case.checker))[:32] for case in job.cases}

    def _take_cached(self, job: Job) -> Job | None:
        build = None if self._machine.fresh else self._journal.get("build", Build)
        if build is None:
            return replace(job, cases=tuple(self._keys))
        self.result.build = build
        missing = []
        for case, key in () if build.failure else self._keys.items():
            outcome = self._journal.get(key, Outcome)
            output = outcome and job.keep_output and outcome.output_digest
            if outcome is None or (output and not self._machine.store.has(output)):
                missing.append(case)
                continue
            if outcome.output_digest:  # review may want it one day
                self._machine.store.keep(outcome.output_digest)
            self.result.outcomes[case] = outcome
            self._counts.reused += 1
            if ends_job(job, outcome):
                break
        return replace(job, cases=tuple(missing)) if missing else None

    def built(self, build: Build) -> None:
        self.result.build = build
        if build.failure is not Verdict.JE:
            self._journal.put("build", build)

    def judged(self, case: Case, outcome: Outcome) -> None:
        self.result.outcomes[case] = outcome
        self._counts.ran += 1
        if outcome.verdict is not Verdict.JE and not outcome.disturbed:
            self._journal.put(self._keys[case], outcome)
