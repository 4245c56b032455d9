"""A test that calls a Python function. The sandbox reports the value, and the judge compares it."""

import io
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from judge.checkers import returned
from judge.checkers.comparing import ACCEPTED
from judge.model.facts import Crash
from judge.model.job import RAISES, Case, Comparison, File, Job, Judgement, Outcome, Task, Verdict
from judge.sandbox import Capture
from judge.scoring import run_failure
from judge.tasks import drivers
from judge.tasks.outcome import make_outcome
from judge.tasks.tools.checking import Check
from judge.tasks.worker import Worker

_CALL_FILE, _RESULT_FILE = ".call", ".result"


def run(worker: Worker, job: Job, case: Case) -> Outcome:
    comparison = case.checker if isinstance(case.checker, Comparison) else Comparison()
    expected = worker.store.read(case.answer).decode().strip()
    check = partial(_check_value, comparison, expected)
    return run_once(worker, job, case, check, raises=expected if comparison.kind == RAISES else "")


def run_once(worker: Worker, job: Job, case: Case, check: Check, *, raises: str = "") -> Outcome:
    """`check` gets the literal of a value that the call returns."""
    store = worker.store
    driven = replace(job, program=drivers.started_by(store, job.program, "make_call.py"), task=Task())
    call = File(_CALL_FILE, store.put(case.call.encode()))
    runner = worker.runner_for(driven, replace(case, data_files=(*case.data_files, call)))
    spec = replace(runner.spec(job.limits), output_file=_RESULT_FILE)
    args = job.program.module or job.program.entry, _CALL_FILE, _RESULT_FILE, *case.arguments
    with store.open(case.input) as stdin, Capture() as stdout, Capture() as stderr:
        runner.launch(spec, stdin.fileno(), stdout.writer, stderr.writer, args)
        facts = runner.wait(stderr)
        judgement = run_failure(facts, runner.limits)
        if judgement is None and (result := runner.open_result(_RESULT_FILE)):
            with result:
                ending, *names = result.readline(4096).decode(errors="replace").split() or [""]
                judgement = _judge(ending, names, result, check, raises)
            if ending == "missing" and names:
                says = "It does not define the name{name} that the test calls. Check its spelling."
                facts = replace(facts, crash=Crash("undefined-name", says, names[0]))
        judgement = judgement or Judgement(Verdict.RE, message="the program ended before the call returned")
        if judgement.verdict is Verdict.AC:
            return make_outcome(store, job, judgement, facts, None)
        return make_outcome(store, job, judgement, facts, stdout.file, runner.describe(stderr))


def _judge(ending: str, classes: list[str], result: BinaryIO, check: Check, raises: str) -> Judgement:
    if ending == "returned" or not classes:
        return check(io.BytesIO(result.read()))
    if ending == "missing":
        return Judgement(Verdict.RE, message=f"the program does not define {returned.shown(classes[0])}")
    said = returned.shown(f"{classes[0]}: {result.read(1024).decode(errors='replace')}").removesuffix(":")
    if ending == "unloaded":
        is_reading = classes[0] == "EOFError"
        hint = "; put code that reads input under `if __name__ == '__main__':`" * is_reading
        return Judgement(Verdict.RE, message=f"importing the program raised {said}{hint}")
    if raises in classes:
        return ACCEPTED
    if raises:
        return Judgement(Verdict.WA, message=f"raised {said}; expected {raises}")
    return Judgement(Verdict.RE, message=f"raised {said}")


def _check_value(comparison: Comparison, expected: str, value: BinaryIO) -> Judgement:
    actual = value.read().decode(errors="replace")
    if comparison.kind == RAISES:
        return Judgement(
            Verdict.WA, message=f"returned {returned.shown(actual)}; expected it to raise {expected}"
        )
    try:
        return returned.compare_value(comparison, actual, expected)
    except ValueError:
        message = (
            f"the reference returns {returned.shown(expected)}, which is not a plain value that judge can "
            "compare"
        )
        return Judgement(Verdict.JE, message=message)
