"""One job against the cache: take what is known, run the rest, record each result as it comes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.executors.base import Executor, ends_job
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


class JobRun:
    """The executor's sink for one job. A JE or a disturbed run is not recorded, so it is tried again."""

    def __init__(
        self,
        machine: Machine,
        job: Job,
        counts: RunCounts,
        on_finish: Callable[[JobResult], None] | None = None,
    ) -> None:
        self.result = JobResult()
        self._machine = machine
        self._job = job
        self._counts = counts
        self._on_finish = on_finish

    def _built_as(self, program: Program, tool: bool) -> object:
        return build_key(self._machine, program, tool) if program.language else program

    def _tool_key(self, tool: object) -> object:
        if not isinstance(tool, Tool):
            return None
        return self._machine.once(("key", tool.program), lambda: self._built_as(tool.program, True))

    def _case_key(self, case: Case) -> str:
        return key_of(case, self._tool_key(case.checker))[:32]

    def _take_cached(self) -> tuple[Case, ...]:
        """Returns the cases that still need to run."""
        job, store = self._job, self._machine.store
        tools = self._tool_key(job.checker), self._tool_key(job.task.interactor)
        settings = replace(job, cases=(), stop_on_failure=False)
        self._journal = store.journal(
            key_of(self._machine.settings_key, settings, self._built_as(job.program, False), tools)
        )
        self._keys = {case: self._case_key(case) for case in job.cases}
        build = None if self._machine.fresh else self._journal.get("build", Build)
        if build is None:
            self._needs_build = True
            return tuple(self._keys)
        self._needs_build = False
        self.result.build = build
        missing = []
        for case, key in () if build.failure else self._keys.items():
            outcome = self._journal.get(key, Outcome)
            if outcome is None or (
                job.keep_output and outcome.output_digest and not store.has(outcome.output_digest)
            ):
                missing.append(case)
                continue
            self.result.outcomes[case] = outcome
            self._counts.reused += 1
            if ends_job(job, outcome):
                break
        return tuple(missing)

    def start(self, executor: Executor) -> bool:
        """False if the cache already holds everything; `on_finish` is then not called."""
        try:
            missing = self._take_cached()
        except JudgeError as error:
            self.result.build = Build(Verdict.JE, str(error))
            return False
        if missing or self._needs_build:
            executor.submit(replace(self._job, cases=missing), self)
            return True
        return False

    def built(self, build: Build) -> None:
        self.result.build = build
        if build.failure is not Verdict.JE:
            self._journal.put("build", build)

    def judged(self, case: Case, outcome: Outcome) -> None:
        self.result.outcomes[case] = outcome
        self._counts.ran += 1
        if outcome.verdict is not Verdict.JE and not outcome.disturbed:
            self._journal.put(self._keys[case], outcome)

    def finished(self) -> None:
        if self._on_finish:
            self._on_finish(self.result)
