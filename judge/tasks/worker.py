"""The sandboxes that one worker thread keeps open, so that the next test need not set one up."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar, cast

from judge.base.errors import JudgeError
from judge.model.job import MIB, Case, Job, Program
from judge.sandbox import Box, BoxSpec, LauncherDied
from judge.tasks.admission import Admission
from judge.tasks.artifacts import Artifact
from judge.tasks.build.builder import Builder
from judge.tasks.build.compiler import Compiler
from judge.tasks.health import Run
from judge.tasks.machine import Machine
from judge.tasks.runner import Runner

_KEPT_OPEN = 12
_RETRIES = 4
_BLOCK_BYTES = 64 * 1024  # the most that a file takes beyond its size


class Resource(Protocol):
    def close(self) -> None: ...


R = TypeVar("R", bound=Resource)
T = TypeVar("T")


class Worker:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.store = machine.store
        self.admission = Admission(machine.store.folder("locks"), machine.memory)
        self.runs: list[Run] = []  # of the submission, on the present test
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

    def compiler(self, language: str) -> Compiler:
        def kept_box(spec: BoxSpec) -> Box:
            return self.keep(spec, lambda: self.machine.open_box(spec), lambda box: not box.closed)

        return Compiler(self.machine, self.admission, self.machine.toolchain(language), kept_box)

    def artifact(self, program: Program, tool: bool = False) -> Artifact:
        """The built program. It is built once, however many workers ask."""

        def make() -> Artifact:
            builder = Builder(self.compiler(program.language))
            return builder.build(program, tool, reuse=tool or not self.machine.fresh)

        # Once admitted, do not wait for another worker's build: it may be queued behind a rerun alone.
        return self.machine.once(("build", program, tool), make, wait=not self.admission.entered)

    def forget_build(self, program: Program, tool: bool = False) -> None:
        self.machine.forget(("build", program, tool))

    def new_runner(
        self, program: Program, tool: bool, scratch_bytes: int = 512 * MIB, given: int = 0
    ) -> Runner:
        """A runner that the caller must close."""
        artifact = self.artifact(program, tool)
        if artifact.build.failure:
            raise JudgeError(
                f"{program.entry}: {artifact.build.message}\n{artifact.build.output[:2000]}".strip()
            )
        toolchain = self.machine.toolchain(program.language)
        return Runner(self.machine, toolchain, artifact, tool, scratch_bytes, given, self.runs)

    def runner(self, program: Program, tool: bool, scratch_bytes: int = 512 * MIB, given: int = 0) -> Runner:
        """A runner that stays open for the next test."""
        return self.keep(
            (program, tool),
            lambda: self.new_runner(program, tool, scratch_bytes, given),
            lambda kept: (
                not kept.box.closed and kept.scratch_bytes >= scratch_bytes and kept.given_files >= given
            ),
        )

    def runner_for(self, job: Job, case: Case) -> Runner:
        """The submission's runner, with a working folder that holds the test's files and nothing else."""
        streams = job.task.input_file, job.task.output_file
        given = *job.working_files, *case.data_files
        files = {each.name: each.digest for each in given if each.name.split("/")[0] not in streams}
        if job.task.input_file:
            files[job.task.input_file] = case.input
        # The folder is so large that a limit is reached before it fills.
        size = job.limits.memory_bytes + job.limits.output_bytes + 128 * MIB
        size += sum(self.store.size(digest) + _BLOCK_BYTES for digest in files.values())
        runner = self.runner(job.program, False, size, sum(1 + name.count("/") for name in files))
        runner.prepare({name: self.store.path(digest) for name, digest in files.items()})
        return runner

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
        self.runs.clear()
        while self._resources:
            self._resources.popitem()[1].close()

    def close(self) -> None:
        self.close_boxes()
        self.admission.close()
