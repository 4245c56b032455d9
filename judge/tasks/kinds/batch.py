"""The usual kind of test: give the input, take the output, check it."""

import contextlib
import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from judge.base.text import one_line
from judge.model.facts import Facts
from judge.model.job import Case, Comparison, Job, Judgement, Outcome, Program, Tool, Verdict
from judge.sandbox import Capture, RunSpec, pipe
from judge.scoring import run_failure
from judge.tasks.outcome import make_outcome
from judge.tasks.runner import Runner
from judge.tasks.tools import checking

if TYPE_CHECKING:
    from judge.tasks.worker import Worker

_INPUT_NAME = re.compile(rb"""["']([\w./-]{1,60}\.(?:in|inp|txt))["']""", re.IGNORECASE)
_STDOUT_NAME = re.compile(rb"/dev/stdout|/fd/1\b")


def _mix_up(worker: "Worker", runner: Runner, job: Job, read_stdin: bool, printed: bool) -> str:
    """Explains a program that used files where the task has streams, or the reverse."""
    task = job.task
    notes = []
    if task.input_file or not read_stdin:
        source = b"\n".join(worker.store.read(file.digest) for file in job.program.files)
        if (
            task.input_file
            and task.input_file.rpartition(".")[0].lower().encode() + b"." not in source.lower()
        ):
            notes.append(f"the input is in the file {task.input_file}, not on standard input")
        elif not task.input_file and (named := _INPUT_NAME.search(source)):
            notes.append(
                f"the program names the file {named[1].decode()}, but the input is on standard input"
            )
    if task.output_file and printed:
        notes.append(
            f"the program printed to standard output, but only the file {task.output_file} is judged"
        )
    elif not task.output_file and not printed:
        written = sorted(set(os.listdir(runner.box.scratch)) - {task.input_file})
        if written:
            notes.append(
                f"the program wrote the file {one_line(written[0][:60])}, but only standard output is judged"
            )
    return "; ".join(notes)


def _names_stdout(worker: "Worker", program: Program) -> bool:
    def search() -> bool:
        return any(_STDOUT_NAME.search(worker.store.read(file.digest)) for file in program.files)

    return worker.machine.once(("names stdout", program), search)


def _run_through_pipe(
    runner: Runner, spec: RunSpec, stdin: BinaryIO, stdout: Capture, stderr: Capture
) -> Facts:
    """Opening /dev/stdout again would erase a file's earlier output; a pipe keeps it, as a terminal does."""
    reader, writer = pipe()
    with open(reader, "rb", buffering=0) as source, open(stdout.writer, "wb", closefd=False) as copy:
        try:
            runner.launch(spec, stdin.fileno(), writer, stderr.writer)
        finally:
            os.close(writer)
        size = 0
        while size <= spec.output_bytes and (chunk := source.read(1 << 16)):
            size += copy.write(chunk)
        if size <= spec.output_bytes:
            return runner.wait(stderr)
        runner.stop()
        return replace(runner.wait(stderr), stopped="output", output_bytes=size)


def _judge_output(worker: "Worker", job: Job, case: Case, output: BinaryIO) -> Judgement:
    checker = case.checker or job.checker
    judgement = checking.check(worker, checker, case, output)
    if (
        isinstance(checker, Tool)
        and judgement.verdict in (Verdict.WA, Verdict.PA)
        and worker.store.size(case.answer)
    ):
        # Only to show where the output leaves the stored answer; the checker has decided.
        return replace(judgement, difference=checking.check(worker, Comparison(), case, output).difference)
    return judgement


def run(
    worker: "Worker",
    job: Job,
    case: Case,
    check: Callable[[BinaryIO], Judgement] | None = None,
    *,
    quick: bool = False,
) -> Outcome:
    """`check` stands in for the job's checker; `quick` uses the language's quick start."""
    task, store = job.task, worker.store
    runner = worker.runner_for(job, case)
    spec = runner.spec(job.limits, quick=quick)
    if task.output_file:
        spec = replace(spec, output_file=task.output_file)
    runner.prepare({task.input_file: store.path(case.input)} if task.input_file else {})
    with (
        open(os.devnull, "rb") if task.input_file else store.open(case.input) as stdin,
        Capture() as stdout,
        Capture() as stderr,
    ):
        if _names_stdout(worker, job.program):
            facts = _run_through_pipe(runner, spec, stdin, stdout, stderr)
        else:
            runner.launch(spec, stdin.fileno(), stdout.writer, stderr.writer)
            facts = runner.wait(stderr)
        judgement = run_failure(facts, runner.limits)
        output = runner.open_result(task.output_file) if task.output_file else stdout.file
        with output or contextlib.nullcontext():
            if judgement is None and output is not None:
                judgement = check(output) if check else _judge_output(worker, job, case, output)
            elif judgement is None:
                judgement = Judgement(Verdict.WA, message=f"the file {task.output_file} was not written")
            if judgement.verdict is Verdict.AC:
                return make_outcome(store, job, judgement, facts, output)
            note = _mix_up(worker, runner, job, read_stdin=stdin.tell() > 0, printed=stdout.size() > 0)
            if note and judgement.verdict is not Verdict.JE:
                judgement = replace(judgement, message=f"{judgement.message} ({note})".lstrip())
            return make_outcome(store, job, judgement, facts, output, runner.describe(stderr))
