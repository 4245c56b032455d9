"""The usual kind of test: give the input, take the output, check it."""

import contextlib
import os
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from judge.base.text import one_line
from judge.model.job import Case, Job, Judgement, Outcome, Verdict
from judge.sandbox import Capture
from judge.scoring import judge_run
from judge.tasks import checking
from judge.tasks.outcome import make_outcome
from judge.tasks.runner import Runner

if TYPE_CHECKING:
    from judge.tasks.worker import Worker

_INPUT_NAME = re.compile(rb"""["']([\w./-]{1,60}\.(?:in|inp|txt))["']""", re.IGNORECASE)


def _mix_up(worker: "Worker", runner: Runner, job: Job, read_stdin: bool, printed: bool) -> str:
    """Explains a program that used files where the task has streams, or the reverse."""
    task = job.task
    notes = []
    if task.input_file or not read_stdin:
        source = b"\n".join(worker.store.read(file.digest) for file in job.program.files)
        if task.input_file and task.input_file.rpartition(".")[0].encode() + b"." not in source:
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


def run(
    worker: "Worker", job: Job, case: Case, check: Callable[[BinaryIO], Judgement] | None = None
) -> Outcome:
    """`check` stands in for the job's checker."""
    task = job.task
    source = worker.store.path(case.input)
    runner = worker.runner_for(job, case)
    spec = runner.spec(job.limits)
    if task.output_file:
        spec = replace(spec, output_file=task.output_file)
    with contextlib.ExitStack() as opened:
        stdin = os.open(os.devnull if task.input_file else source, os.O_RDONLY)
        opened.callback(os.close, stdin)
        stdout, stderr = opened.enter_context(Capture()), opened.enter_context(Capture())
        files = {task.input_file: source} if task.input_file else None
        runner.start(spec, stdin, stdout.writer, stderr.writer, files=files)
        facts = runner.wait(stderr)
        output = runner.open_result(task.output_file) if task.output_file else stdout.file
        if task.output_file and output is not None:
            opened.enter_context(output)

        judgement = judge_run(facts, runner.limits)
        if judgement is None and output is not None:
            judgement = (
                check(output) if check else checking.check(worker, case.checker or job.checker, case, output)
            )
        elif judgement is None:
            judgement = Judgement(Verdict.WA, message=f"the file {task.output_file} was not written")
        if judgement.verdict is Verdict.AC:
            return make_outcome(worker.store, job, judgement, facts, output)

        read_stdin = os.lseek(stdin, 0, os.SEEK_CUR) > 0
        if judgement.verdict is not Verdict.JE and (
            note := _mix_up(worker, runner, job, read_stdin, stdout.size() > 0)
        ):
            judgement = replace(judgement, message=f"{judgement.message} ({note})".lstrip())
        return make_outcome(worker.store, job, judgement, facts, output, runner.describe(stderr))
