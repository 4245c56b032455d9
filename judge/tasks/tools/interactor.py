"""The setter's side of an interactive test: a program in any language, or a Python function."""

import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from judge.checkers import protocols
from judge.model.job import Case, Judgement, Tool
from judge.sandbox import Capture
from judge.tasks.tools import functions, programs
from judge.tasks.worker import Worker

# The program's limits bound the conversation, and after it the judge times the interactor itself.
_WALL_S = 1e6


class FunctionInteractor:
    fifos: tuple[Path, Path] | None = None

    def __init__(self, worker: Worker, tool: Tool, case: Case) -> None:
        self._paths = [worker.store.path(case.input), worker.store.path(case.answer)]
        self._args = tool.args + case.checker_args
        self.process = functions.server_for(worker, tool, "interact")

    def start(self, hears: int, says: int, opened: ExitStack) -> None:
        files = [opened.enter_context(open(path, "rb")).fileno() for path in self._paths]  # noqa: SIM115
        self.process.call([*files, hears, says], self._args, wall_s=_WALL_S)

    def collect(self) -> tuple[Judgement, float]:
        """Its verdict and the CPU time that it took."""
        reply = self.process.reply()
        return reply.judgement("interactor"), reply.cpu_s

    def written(self) -> BinaryIO | None:
        return None


class ProgramInteractor:
    def __init__(self, worker: Worker, tool: Tool, case: Case, feedback: programs.Feedback | None) -> None:
        self._tool, self._case, self._feedback = tool, case, feedback
        self.process = programs.runner_of(worker, tool)
        self.process.prepare(programs.files_for(worker, tool, case, feedback) | {protocols.OUTPUT: b""})
        scratch = self.process.box.scratch
        named = scratch / protocols.FROM_PROGRAM, scratch / protocols.TO_PROGRAM
        self.fifos = named if tool.protocol == "cms" else None

    def start(self, hears: int, says: int, opened: ExitStack) -> None:
        self._streams = stdout, stderr = opened.enter_context(Capture()), opened.enter_context(Capture())
        if self.fifos:
            hears, says = os.open(self.process.box.scratch / protocols.INPUT, os.O_RDONLY), stdout.writer
            opened.callback(os.close, hears)
        spec = replace(self.process.spec(self._tool.limits), wall_s=_WALL_S, ignore_sigpipe=True)
        args = protocols.arguments(self._tool, self._case, interactive=True)
        self.process.launch(spec, hears, says, stderr.writer, args)

    def collect(self) -> tuple[Judgement, float]:
        facts = self.process.wait()
        judgement = programs.verdict_of(
            self.process, self._tool, self._case, facts, self._streams, self._feedback, interactive=True
        )
        return judgement, facts.cpu_s

    def written(self) -> BinaryIO | None:
        """The file that a testlib interactor leaves for the checker."""
        return self.process.open_result(protocols.OUTPUT) if self._tool.protocol == "testlib" else None


Interactor = FunctionInteractor | ProgramInteractor


def prepare_interactor(
    worker: Worker, tool: Tool, case: Case, feedback: programs.Feedback | None
) -> Interactor:
    if functions.is_function(worker, tool, ("judge",)):
        return FunctionInteractor(worker, tool, case)
    return ProgramInteractor(worker, tool, case, feedback)
