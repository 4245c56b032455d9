"""The sandboxes that one worker thread keeps open, so that the next test need not set one up."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar, cast

from judge.base.errors import JudgeError
from judge.model.job import MIB, Case, Job, Program
from judge.sandbox import LauncherDied
from judge.tasks.admission import Admission
from judge.tasks.artifacts import Artifact
from judge.tasks.build.builder import Builder
from judge.tasks.machine import Machine
from judge.tasks.runner import Runner

_KEPT_OPEN = 12
_RETRIES = 4


class Resource(Protocol):
    def close(self) -> None: ...


R = TypeVar("R", bound=Resource)
T = TypeVar("T")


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
        """The built program. It is built once, however many workers ask."""

        def make() -> Artifact:
            builder = Builder(self.machine, self.admission, self.machine.toolchain(program.language))
            return builder.build(program, tool, reuse=tool or not self.machine.fresh)

        # Once admitted, do not wait for another worker's build: it may be queued behind a rerun alone.
        return self.machine.once(("build", program, tool), make, wait=not self.admission.entered)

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
        """The submission's runner. Its working folder is so large that a limit is reached before it fills."""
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

    def close_boxes(self) -> None:
        while self._resources:
            self._resources.popitem()[1].close()

    def close(self) -> None:
        self.close_boxes()
        self.admission.close()
