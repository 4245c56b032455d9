"""One test of one program: run it as its kind of task says, and run it again if the result is in doubt.

An executor calls `try_build` once for a job, then `run_case` for each of its cases. A JudgeError from
anything below ends here as a JE, so a fault of the judge never becomes a student's zero.
"""

from dataclasses import replace

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.model.job import Build, Case, Job, Limits, Outcome, Program, RunSummary, Verdict
from judge.tasks import health, hints, memcheck
from judge.tasks.kinds.table import kind_of
from judge.tasks.outcome import MACHINE_NAME
from judge.tasks.probe import check_toolchain
from judge.tasks.runner import OVERRUN
from judge.tasks.worker import Worker

NEAR = 0.9  # of the time limit; the sandbox stops a run at OVERRUN times that limit


def try_build(worker: Worker, program: Program, tool: bool = False) -> Build:
    """`tool` marks a setter's program. Output files have no language, and need no build."""
    if not program.language:
        return Build()
    try:
        build = worker.with_retry(lambda: worker.artifact(program, tool).build)
        if build.failure:
            check_toolchain(worker, program.language, compiling=True, errors=build.output)
    except JudgeError as error:
        worker.forget_build(program, tool)  # or its failure would stand once the machine has recovered
        return Build(Verdict.JE, str(error))
    return build


def run_case(worker: Worker, job: Job, case: Case) -> Outcome:
    outcome = _run(worker, job, case, alone=False)
    if deserves_rerun(outcome, job.limits):
        outcome = better(outcome, _run(worker, job, case, alone=True))
    if case.memcheck and outcome.fraction:
        return _check_memory(worker, job, case, outcome)
    return outcome


def _run(worker: Worker, job: Job, case: Case, *, alone: bool) -> Outcome:
    memory = job.limits.memory_bytes + 2 * job.limits.output_bytes
    memory += max((tool.limits.memory_bytes for tool in job.tools_for(case)), default=0)
    worker.runs.clear()
    try:
        # Waits until there is memory for the run and, if it must be alone, until nothing else runs.
        with worker.admission.enter(memory, alone=alone):
            outcome = worker.with_retry(lambda: kind_of(job.task, case).run(worker, job, case))
        if job.program.language and outcome.verdict not in (Verdict.AC, Verdict.JE):
            _rule_out_machine(worker, job, case, outcome)
            outcome = hints.explained(worker.machine, job, outcome)
    except JudgeError as error:
        return Outcome(Verdict.JE, message=str(error), machine=MACHINE_NAME)
    return outcome


def _check_memory(worker: Worker, job: Job, case: Case, passed: Outcome) -> Outcome:
    try:
        return worker.with_retry(lambda: memcheck.check(worker, job, case, passed))
    except JudgeError as error:
        return Outcome(Verdict.JE, message=str(error), machine=MACHINE_NAME)


def _rule_out_machine(worker: Worker, job: Job, case: Case, outcome: Outcome) -> None:
    """Every failing run passes through here. Raises JudgeError if the machine may be to blame."""
    for run in worker.runs:
        health.check(worker.machine, run)
    # A broken toolchain shows as a crash, so a crash stands only if a known good program works after it.
    # A test framework that has started is such a program. A crash that says, word for word, what one that
    # stood has said needs no second proof.
    proven: set[str] = worker.machine.once("proven crashes", set)
    crash = key_of(job.program, outcome.message, outcome.stderr)
    is_crash = outcome.verdict is Verdict.RE and not case.unit_test
    check_toolchain(worker, job.program.language, compiling=False, now=is_crash and crash not in proven)
    if is_crash and outcome.stderr:
        proven.add(crash)


def deserves_rerun(outcome: Outcome, limits: Limits) -> bool:
    """Whether the run was near its time limit, with any verdict, or failed on a busy machine."""
    is_near_limit = NEAR * limits.time_s <= outcome.cpu_s < OVERRUN * limits.time_s
    failed_under_load = outcome.disturbed and outcome.verdict is not Verdict.AC
    return failed_under_load or (is_near_limit and outcome.verdict is not Verdict.JE)


def better(first: Outcome, alone: Outcome) -> Outcome:
    """The better run, with both on record. A JE says nothing of the program, so it never wins."""

    def merit(outcome: Outcome) -> tuple[object, ...]:
        verdict = outcome.verdict
        return verdict is not Verdict.JE, outcome.fraction, verdict is not Verdict.TLE, -outcome.cpu_s

    runs = tuple(
        RunSummary(run.verdict, run.cpu_s, run.wall_s, run.memory_bytes, run is alone)
        for run in (first, alone)
    )
    # A time-out that could not be confirmed is not held against the student.
    unconfirmed = alone.verdict is Verdict.JE and first.verdict is Verdict.TLE
    chosen = alone if unconfirmed else max(alone, first, key=merit)
    if chosen.verdict is Verdict.AC:
        return replace(chosen, runs=runs)
    # The second run says whether the machine is still busy. A signal that comes twice is the program's own.
    repeated = first.verdict is alone.verdict is Verdict.RE and first.message == alone.message
    disturbed = (alone.disturbed and not repeated) or (first.disturbed and alone.verdict is Verdict.JE)
    return replace(chosen, runs=runs, disturbed=disturbed)
