"""A test that is one method of the teacher's unit tests.

All the methods of a suite run in one process, when the first of them is asked for. If that process hangs
or dies, the rest run in a new one. A method is blamed only if it was the first in its process, so what an
earlier one left behind costs it nothing.
"""

import re
from dataclasses import replace

from judge.base.errors import JudgeError
from judge.base.text import excerpt, one_line, visible
from judge.checkers.comparing import ACCEPTED
from judge.languages.crashes import read_crash
from judge.model.facts import Facts
from judge.model.job import Build, Case, File, Job, Judgement, Outcome, Task, Verdict
from judge.sandbox import Capture
from judge.scoring import run_failure
from judge.tasks import health
from judge.tasks.outcome import MACHINE_NAME, make_outcome
from judge.tasks.runner import Runner, readable
from judge.tasks.unit_tests.events import Failure, Progress, follow
from judge.tasks.unit_tests.frameworks import METHODS_FILE, Start, start_of
from judge.tasks.worker import Worker

_MESSAGE_CHARACTERS = 300
_DETAILS_CHARACTERS = 1500
_JAVAC_ERROR = re.compile(r"(?m)^(\S+):\d+: error: (.*)(?:\n.*\n.*\n +symbol: +(.*))?")

# By method: its outcome, and the methods that its process ran, up to it.
_Results = dict[str, tuple[Outcome, list[str]]]


def run(worker: Worker, job: Job, case: Case) -> Outcome:
    assert case.unit_test
    suite, method = case.unit_test.suite, case.unit_test.method
    start = worker.machine.once(
        ("start", job.program, suite), lambda: start_of(worker.store, job.program, suite)
    )

    def run_all() -> _Results:
        return _run_suite(worker, job, case, start, worker.store.read(suite.methods).decode().splitlines())

    key = "suite", job.program, job.limits, job.working_files, suite, case.data_files
    outcome, together = worker.machine.once(key, run_all)[method]
    if worker.admission.alone:  # a second run, of a result that is in doubt
        before = together[: together.index(method) + 1]
        outcome, _ = _run_suite(worker, job, case, start, before)[method]
    return outcome


def _run_suite(worker: Worker, job: Job, case: Case, start: Start, methods: list[str]) -> _Results:
    if (build := worker.artifact(start.program).build).failure:
        outcome = _not_built(build)
        return {method: (outcome, [method]) for method in methods}
    results: _Results = {}
    while left := [method for method in methods if method not in results]:
        outcomes = _run_process(worker, replace(job, program=start.program, task=Task()), case, start, left)
        together = list(outcomes)
        results |= {method: (outcome, together) for method, outcome in outcomes.items()}
    return results


def _not_built(build: Build) -> Outcome:
    """The program compiled alone, so it lacks something that the tests use."""
    error = _JAVAC_ERROR.search(build.output)
    if error and "judge_drivers/" in error[1]:
        raise JudgeError(f"judge cannot build its driver for this JUnit: {one_line(error[2])}")
    why = ": ".join(filter(None, error.groups()[1:])) if error else build.message
    message = f"the unit tests do not compile with this program: {excerpt(why, _MESSAGE_CHARACTERS)}"
    details = excerpt(build.output.replace("./judge_tests/", ""), _DETAILS_CHARACTERS)
    return Outcome(Verdict.CE, message=message, stderr=details, machine=MACHINE_NAME)


def _run_process(
    worker: Worker, job: Job, case: Case, start: Start, methods: list[str]
) -> dict[str, Outcome]:
    """The outcomes of at least one of the methods."""
    listed = File(METHODS_FILE, worker.store.put("\n".join(methods).encode()))
    runner = worker.runner_for(job, replace(case, data_files=(*case.data_files, *start.files, listed)))
    with Capture() as stderr:
        progress, facts = follow(runner, job.limits, start.args, len(methods), stderr)
        said = runner.describe(stderr)
    if progress.failures or not progress.ended:
        health.check(worker.machine, worker.runs[-1])
    if progress.scope is None:
        ending = run_failure(facts, runner.limits)
        raise JudgeError(
            f"the test framework did not start: {ending.message if ending else ''}\n{said}".strip()
        )
    finished = {*methods} if progress.ended else {*methods} & progress.done.keys()
    if finished:
        in_order = dict.fromkeys(method for method in (*progress.done, *methods) if method in finished)
        return {method: _finished(worker, job, runner, progress, facts, method) for method in in_order}
    hit = [method for method in methods if f"{method}::".startswith(f"{progress.scope}::")] or methods
    judgement = run_failure(facts, runner.limits)
    if judgement is None or (judgement.verdict is Verdict.RE and facts.exit_code):
        status = f" with status {facts.exit_code}" if facts.exit_code else ""
        judgement = Judgement(Verdict.RE, message=f"the program exited{status} before the test had finished")
    if not progress.scope:
        judgement = replace(judgement, message=f"while the program was loaded: {judgement.message}")
    return dict.fromkeys(hit, make_outcome(worker.store, job, judgement, facts, None, said))


def _finished(
    worker: Worker, job: Job, runner: Runner, progress: Progress, whole: Facts, method: str
) -> Outcome:
    cpu_s, wall_s = progress.times.get(method, (0, 0))
    # The process's peak cannot be laid to one method.
    memory = min(whole.memory_bytes, runner.limits.memory_bytes)
    facts = Facts(cpu_s=cpu_s, wall_s=wall_s, memory_bytes=memory, waited_s=min(whole.waited_s, wall_s))
    failure, details = progress.failure_of(method), ""
    if failure:
        pattern = runner.toolchain.language.out_of_memory
        facts = replace(facts, out_of_memory=bool(pattern and re.match(pattern, failure.message)))
        trace = readable(failure.details.encode(), runner.box)
        if not failure.is_assertion:
            facts = replace(facts, crash=read_crash(runner.toolchain.language.base_id, trace))
        details = excerpt(trace, _DETAILS_CHARACTERS)
        judgement = _failed(failure)
    elif method in progress.done:
        judgement = ACCEPTED
    else:
        judgement = Judgement(Verdict.JE, message=f"the test framework found no test {method} to run")
    return make_outcome(
        worker.store, job, run_failure(facts, runner.limits) or judgement, facts, None, details
    )


def _failed(failure: Failure) -> Judgement:
    lines = filter(None, map(str.strip, failure.message.removeprefix("AssertionError: ").splitlines()))
    message = excerpt(visible(" ".join(lines)), _MESSAGE_CHARACTERS)
    return Judgement(Verdict.WA if failure.is_assertion else Verdict.RE, message=message)
