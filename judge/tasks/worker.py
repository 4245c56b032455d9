"""One thread's hands: it builds programs and runs tests, keeping its boxes open between them."""

import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar, cast

from judge.base.errors import JudgeError
from judge.model.facts import Facts
from judge.model.job import MIB, Build, Case, Digest, Job, Limits, Outcome, Program, Tool, Verdict
from judge.sandbox import Capture, LauncherDied
from judge.scoring import run_failure
from judge.tasks import fairness, hints
from judge.tasks.admission import Admission
from judge.tasks.artifacts import Artifact
from judge.tasks.build.builder import Builder
from judge.tasks.kinds import batch, interactive, multipass, output_only
from judge.tasks.machine import Machine
from judge.tasks.outcome import MACHINE_NAME
from judge.tasks.probe import check_toolchain
from judge.tasks.runner import TOOL_LIMITS, Runner

_KEPT_OPEN = 12
_RETRIES = 4


class Resource(Protocol):
    def close(self) -> None: ...


R = TypeVar("R", bound=Resource)
T = TypeVar("T")


@dataclass(frozen=True)
class ToolRun:
    facts: Facts
    stdout: bytes
    stderr: str  # cut short, for people
    failure: str  # empty after a clean exit with status 0
    whole_stderr: bytes = b""


def _has_quick_start(worker: "Worker", program: Program) -> bool:
    return worker.machine.shortcuts and bool(worker.machine.languages[program.language].quick_run)


def _run_once(worker: "Worker", job: Job, case: Case) -> Outcome:
    if job.task.kind == "output-only":
        return output_only.run(worker, job, case)
    if job.task.passes > 1:
        return multipass.run(worker, job, case)
    if job.task.kind == "interactive":
        return interactive.run(worker, job, case)
    if _has_quick_start(worker, job.program):
        outcome = batch.run(worker, job, case, quick=True)
        # A crash under a shortcut is never the verdict: the plain command has the last word.
        if outcome.verdict is not Verdict.RE:
            return outcome
    return batch.run(worker, job, case)


class Worker:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.store = machine.store
        self.admission = Admission(machine.store.folder("locks"), machine.memory)
        self._resources: dict[Hashable, Resource] = {}  # the least recently used first

    def keep(self, key: Hashable, make: Callable[[], R], usable: Callable[[R], bool]) -> R:
        """Something that stays open between tests, such as a box, and is closed with the worker."""
        resource = cast(R | None, self._resources.pop(key, None))
        if resource is not None and not usable(resource):
            resource.close()
            resource = None
        if resource is None:
            if len(self._resources) >= _KEPT_OPEN:
                self._resources.pop(next(iter(self._resources))).close()
            resource = make()
        self._resources[key] = resource
        return resource

    def artifact(self, program: Program, tool: bool = False) -> Artifact:
        def make() -> Artifact:
            builder = Builder(self.machine, self.admission, self.machine.toolchain(program.language))
            return builder.build(program, tool, reuse=tool or not self.machine.fresh)

        # Once admitted, do not wait for another worker's build: it may be queued behind a rerun alone.
        return self.machine.once(("build", program, tool), make, wait=not self.admission.entered)

    def build(self, program: Program, tool: bool = False) -> Build:
        if not program.language:
            return Build()
        try:
            build = self.with_retry(lambda: self.artifact(program, tool).build)
            if build.failure:
                check_toolchain(self, program.language, compiling=True)
        except JudgeError as error:
            return Build(Verdict.JE, str(error))
        return build

    def new_runner(self, program: Program, tool: bool, scratch_bytes: int = 512 * MIB) -> Runner:
        """A runner that the caller must close."""
        artifact = self.artifact(program, tool)
        if artifact.build.failure:
            raise JudgeError(
                f"{program.entry}: {artifact.build.message}\n{artifact.build.output[:2000]}".strip()
            )
        return Runner(self.machine, self.machine.toolchain(program.language), artifact, tool, scratch_bytes)

    def runner(self, program: Program, tool: bool, scratch_bytes: int = 512 * MIB) -> Runner:
        """A runner that stays open for the next test."""
        return self.keep(
            (program, tool),
            lambda: self.new_runner(program, tool, scratch_bytes),
            lambda runner: not runner.box.closed and runner.scratch_bytes >= scratch_bytes,
        )

    def runner_for(self, job: Job, case: Case) -> Runner:
        """The submission's runner. Its scratch folder is roomy enough that a limit is always met first."""
        given = self.store.size(case.input) if job.task.input_file else 0
        return self.runner(
            job.program, False, job.limits.memory_bytes + job.limits.output_bytes + given + 128 * MIB
        )

    def with_retry(self, work: Callable[[], T]) -> T:
        """A launcher that died is replaced, and its work done again."""
        for _ in range(_RETRIES):
            try:
                return work()
            except LauncherDied:
                self.machine.check_running()
                self.close_boxes()
        return work()

    def _attempt(self, job: Job, case: Case, *, alone: bool = False) -> Outcome:
        memory = job.limits.memory_bytes + 2 * job.limits.output_bytes
        if isinstance(case.checker or job.checker, Tool) or job.task.interactor:
            memory += TOOL_LIMITS.memory_bytes
        try:
            with self.admission.enter(memory, alone=alone):
                outcome = self.with_retry(lambda: _run_once(self, job, case))
            if job.program.language and outcome.verdict not in (Verdict.AC, Verdict.PA, Verdict.JE):
                check_toolchain(self, job.program.language, compiling=False)
                outcome = hints.explained(self.machine, job, outcome)
        except JudgeError as error:
            return Outcome(Verdict.JE, message=str(error), machine=MACHINE_NAME)
        return outcome

    def run_case(self, job: Job, case: Case) -> Outcome:
        outcome = self._attempt(job, case)
        if fairness.deserves_rerun(outcome, job.limits):
            return fairness.better(outcome, self._attempt(job, case, alone=True))
        return outcome

    def run_tool(
        self,
        program: Program,
        args: Sequence[str] = (),
        stdin: Digest | None = None,
        files: Mapping[str, Digest] | None = None,
        limits: Limits = TOOL_LIMITS,
    ) -> ToolRun:
        """Run a setter's program, such as a generator or a validator."""
        paths = {name: self.store.path(digest) for name, digest in (files or {}).items()}

        def run(quick: bool) -> ToolRun:
            runner = self.runner(program, True)
            with (
                self.admission.enter(limits.memory_bytes),
                open(self.store.path(stdin) if stdin else os.devnull, "rb") as source,
                Capture() as stdout,
                Capture() as stderr,
            ):
                runner.start(
                    runner.spec(limits, quick=quick),
                    source.fileno(),
                    stdout.writer,
                    stderr.writer,
                    args=args,
                    files=paths,
                )
                facts = runner.wait(stderr)
                failed = run_failure(facts, runner.limits)
                if failed and failed.verdict is Verdict.JE:
                    raise JudgeError(f"{program.entry}: {failed.message}")
                output, errors = stdout.head(limits.output_bytes), stderr.head(limits.output_bytes)
                return ToolRun(
                    facts, output, runner.describe(stderr), failed.message if failed else "", errors
                )

        if _has_quick_start(self, program):
            done = self.with_retry(lambda: run(True))
            # A validator's refusal is not a crash, and needs no second opinion.
            if not (done.failure and "Traceback" in done.stderr):
                return done
        return self.with_retry(lambda: run(False))

    def close_boxes(self) -> None:
        while self._resources:
            self._resources.popitem()[1].close()

    def close(self) -> None:
        self.close_boxes()
        self.admission.close()
