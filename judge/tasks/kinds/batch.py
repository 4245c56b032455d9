"""The usual kind of test: give the program its input, take its output, and check that.

The sandbox reports only facts, such as time, memory and exit status. `run_failure` turns a bad run into
TLE, MLE, OLE or RE; after a good one, the checker says AC, PA or WA.
"""

import contextlib
import os
import re
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from judge.checkers import prompts
from judge.languages.variants import Variant
from judge.model.facts import Facts
from judge.model.job import PATTERNS, Case, Comparison, Job, Judgement, Outcome, Program, Tool, Verdict
from judge.sandbox import Capture, RunSpec, pipe
from judge.scoring import blame_thread, run_failure
from judge.tasks import drivers, hints, output_files
from judge.tasks.outcome import make_outcome
from judge.tasks.runner import Runner
from judge.tasks.tools import checking
from judge.tasks.tools.programs import Feedback
from judge.tasks.worker import Worker

_STDOUT_NAME = re.compile(rb"/dev/stdout|/fd/1\b")


def run(worker: Worker, job: Job, case: Case) -> Outcome:
    check = partial(_check_output, worker, job, case)
    # A quick start, such as Python without `site`, may itself cause a crash: only the plain one can give RE.
    if worker.machine.has_quick_start(job.program.language):
        outcome = run_once(worker, job, case, check, quick=True)
        if outcome.verdict is not Verdict.RE:
            return outcome
    return run_once(worker, job, case, check)


def run_once(worker: Worker, job: Job, case: Case, check: checking.Check, *, quick: bool = False) -> Outcome:
    task, store = job.task, worker.store
    started, args = job, case.arguments
    if case.exit and Variant.of(job.program.language).base in ("python", "pypy"):
        started = replace(job, program=drivers.started_by(store, job.program, "run_main.py"))
        args = job.program.entry, *args
    runner = worker.runner_for(started, case)
    spec = runner.spec(job.limits, quick=quick)
    if task.output_file:
        spec = replace(spec, output_file=task.output_file)
    with (
        open(os.devnull, "rb") if task.input_file else store.open(case.input) as stdin,
        Capture() as stdout,
        Capture() as stderr,
    ):
        if _names_stdout(worker, job.program):
            facts = _run_through_pipe(runner, spec, stdin, stdout, stderr, args)
        else:
            runner.launch(spec, stdin.fileno(), stdout.writer, stderr.writer, args)
            facts = runner.wait(stderr)
        judgement = run_failure(facts, runner.limits, case.exit)
        output = runner.open_result(task.output_file) if task.output_file else stdout.file
        with output or contextlib.nullcontext():
            if judgement is None and output is not None:
                judgement = check(output)
            elif judgement is None:
                judgement = Judgement(Verdict.WA, message=f"the file {task.output_file} was not written")
            if judgement.fraction:
                judgement = output_files.check(store, runner, case, judgement)
            if judgement.verdict is Verdict.AC:
                return make_outcome(store, job, judgement, facts, output)
            judgement = blame_thread(judgement, facts, runner.limits)
            if judgement.verdict is not Verdict.JE:
                folder = runner.box.scratch
                notes = [*hints.misplaced_streams(store, job, case, folder, stdin.tell(), stdout.size())]
                if judgement.verdict is Verdict.WA and _is_on_stderr(worker, case, stdout, stderr):
                    notes.append("the text is on standard error, but only standard output is judged")
                judgement = replace(judgement, message=hints.with_notes(judgement.message, notes))
            return make_outcome(store, job, judgement, facts, output, runner.describe(stderr))


def run_pass(worker: Worker, job: Job, case: Case, feedback: Feedback) -> Outcome:
    """One pass of a multi-pass test. The checker leaves the next input in `feedback`."""
    checker = case.checker or job.checker
    return run_once(worker, job, case, partial(checking.check, worker, checker, case, feedback=feedback))


def _check_output(worker: Worker, job: Job, case: Case, output: BinaryIO) -> Judgement:
    checker = case.checker or job.checker
    judgement = checking.check(worker, checker, case, output)
    if isinstance(checker, Comparison) and checker.ignore_prompts and judgement.verdict is Verdict.WA:
        answer = worker.store.read(case.answer)
        return prompts.compare_without(checker, output, answer, _vocabulary(worker, job)) or judgement
    if (
        isinstance(checker, Tool)
        and judgement.verdict in (Verdict.WA, Verdict.PA)
        and worker.store.size(case.answer)
    ):
        # For scripts that read results.json. The output may leave the answer at a step that is legal.
        difference = checking.check(worker, Comparison(), case, output).difference
        return replace(judgement, difference=difference and replace(difference, is_fault=False))
    return judgement


def _vocabulary(worker: Worker, job: Job) -> prompts.Vocabulary:
    store = worker.store

    def of_answers() -> prompts.Vocabulary:
        return prompts.Vocabulary.from_bytes(store.read(job.answer_words) if job.answer_words else b"")

    def read() -> prompts.Vocabulary:
        known = worker.machine.once(job.answer_words, of_answers)
        return replace(known, in_source=prompts.source_words(store.read(f.digest) for f in job.program.files))

    return worker.machine.once(("vocabulary", job.program, job.answer_words), read)


def _is_on_stderr(worker: Worker, case: Case, stdout: Capture, stderr: Capture) -> bool:
    """Usage and error messages often go there."""
    if not (isinstance(case.checker, Comparison) and case.checker.kind in PATTERNS and stderr.size()):
        return False
    verdicts = (checking.check(worker, case.checker, case, each.file).verdict for each in (stderr, stdout))
    return next(verdicts) is Verdict.AC and next(verdicts) is Verdict.WA


def _names_stdout(worker: Worker, program: Program) -> bool:
    def search() -> bool:
        return any(_STDOUT_NAME.search(worker.store.read(file.digest)) for file in program.files)

    return worker.machine.once(("names stdout", program), search)


def _run_through_pipe(
    runner: Runner, spec: RunSpec, stdin: BinaryIO, stdout: Capture, stderr: Capture, args: tuple[str, ...]
) -> Facts:
    """Opening /dev/stdout again would erase a file's earlier output; a pipe keeps it, as a terminal does."""
    reader, writer = pipe()
    with open(reader, "rb", buffering=0) as source, open(stdout.writer, "wb", closefd=False) as copy:
        try:
            runner.launch(spec, stdin.fileno(), writer, stderr.writer, args)
        finally:
            os.close(writer)
        size = 0
        while size <= spec.output_bytes and (chunk := source.read(1 << 16)):
            size += copy.write(chunk)
        if size <= spec.output_bytes:
            return runner.wait(stderr)
        runner.stop()
        return replace(runner.wait(stderr), stopped="output", output_bytes=size)
