"""Judge one output: by a comparison, by a setter's Python function, or by a program."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from judge.base.errors import JudgeError
from judge.checkers import compare, protocols
from judge.model.job import Case, Checker, Comparison, Judgement, Program, Tool
from judge.sandbox import Capture
from judge.tasks.tools import functions, programs
from judge.tasks.worker import Worker

Check = Callable[[BinaryIO], Judgement]  # what to do with a run's output


def check(
    worker: Worker,
    checker: Checker,
    case: Case,
    output: BinaryIO,
    feedback: programs.Feedback | None = None,
) -> Judgement:
    """`output` is a real file. A fault of the checker is JE; one of the sandbox raises JudgeError."""
    if isinstance(checker, Comparison):
        with worker.store.open(case.answer) as answer:
            return compare(checker, output, answer)
    with worker.admission.enter(checker.limits.memory_bytes):
        if not functions.is_function(worker, checker, ("judge", "dmoj")):
            return _run(worker, checker, case, output, feedback)
        mode: functions.Mode = "dmoj" if checker.protocol == "dmoj" else "check"
        return _call(worker, checker, mode, case, output, checker.args + case.checker_args).judgement(
            "checker"
        )


def check_bytes(worker: Worker, checker: Checker, case: Case, output: bytes) -> Judgement:
    with _as_file(output) as file:
        return worker.with_retry(lambda: check(worker, checker, case, file))


def draw(worker: Worker, visualizer: Program, case: Case, output: bytes) -> str:
    """The SVG text, not yet sanitised, from `draw(input, output, answer)`. Any fault is a JudgeError."""
    if not functions.is_python(worker, visualizer):
        raise JudgeError(f"the visualizer {visualizer.entry} must be Python that defines draw()")
    tool = Tool(visualizer)
    with _as_file(output) as file, worker.admission.enter(tool.limits.memory_bytes):
        reply = worker.with_retry(lambda: _call(worker, tool, "draw", case, file))
    if reply.error:
        raise JudgeError(reply.judgement("visualizer").message)
    return reply.picture


@contextmanager
def _as_file(data: bytes) -> Iterator[BinaryIO]:
    with Capture() as capture:
        with open(capture.writer, "wb", closefd=False) as writer:
            writer.write(data)
        yield capture.file


def _call(
    worker: Worker,
    tool: Tool,
    mode: functions.Mode,
    case: Case,
    output: BinaryIO,
    args: tuple[str, ...] = (),
) -> functions.Reply:
    full = 1 if case.full_score is None else case.full_score
    with (
        worker.store.open(case.input) as given,
        worker.store.open(case.answer) as answer,
    ):
        server = functions.server_for(worker, tool, mode)
        files = [given.fileno(), output.fileno(), answer.fileno()]
        server.call(files, args, point_value=int(full) if full.denominator == 1 else float(full))
        return server.reply()


def _run(
    worker: Worker, tool: Tool, case: Case, output: BinaryIO, feedback: programs.Feedback | None
) -> Judgement:
    runner = programs.runner_of(worker, tool)
    files = programs.files_for(worker, tool, case, feedback) | {protocols.OUTPUT: output}
    runner.prepare(files)
    # The copy, not the original: a tool may reopen its standard input by name.
    source = runner.box.scratch / protocols.OUTPUT if tool.protocol == "kattis" else os.devnull
    with open(source, "rb") as stdin, Capture() as stdout, Capture() as stderr:
        args = protocols.arguments(tool, case)
        runner.launch(runner.spec(tool.limits), stdin.fileno(), stdout.writer, stderr.writer, args)
        return programs.verdict_of(runner, tool, case, runner.wait(), (stdout, stderr), feedback)
