"""Run a language's known good program, to tell a broken machine from a student's mistake."""

import time
from functools import partial

from judge.base.errors import JudgeError
from judge.base.text import one_line
from judge.languages.variants import Variant
from judge.model.job import MIB, Case, Comparison, Job, Limits, Verdict
from judge.tasks import health
from judge.tasks.build.builder import Builder
from judge.tasks.build.refusal import is_the_commands_fault
from judge.tasks.kinds import batch
from judge.tasks.tools import checking
from judge.tasks.worker import Worker

# A machine can go wrong in the middle of a grading, so a success is never stored, and soon expires.
_GOOD_FOR_S = 20
_LIMITS = Limits(10, 256 * MIB)
_EXPOSE = " If that library is installed, list its folder under `expose` in languages.yaml."


class BrokenToolchain(JudgeError):
    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason} See `judge doctor`."


def _fault(worker: Worker, language_id: str, compiling: bool) -> tuple[str, str]:
    """What is wrong with the toolchain, and what the teacher's own `compile` has against the probe."""
    machine, store = worker.machine, worker.store
    toolchain = machine.toolchain(language_id)
    language = toolchain.language
    files = {f"probe{language.extensions[0]}": language.probe.encode()}
    program = machine.languages.program(files, store, language=language_id)
    builder = Builder(worker.compiler(language_id))
    build = (builder.build(program, False, reuse=False) if compiling else worker.artifact(program)).build
    if build.failure:
        said, plain = build.output or build.message, machine.languages.plain(language_id)
        if plain:
            return _fault(worker, plain.id, compiling)[0], said
        worker.forget_build(program)
        return said, ""
    case = Case(store.put(b"20 22\n"), store.put(b"42\n"))
    check = partial(checking.check, worker, Comparison(), case)
    with worker.admission.enter(_LIMITS.memory_bytes):
        outcome = batch.run_once(worker, Job(program, (case,), _LIMITS), case, check)
    if outcome.verdict is not Verdict.AC:
        health.check(machine, worker.runs[-1])  # it may know the cause
    return "" if outcome.verdict is Verdict.AC else f"{outcome.message} {outcome.stderr}", ""


def check_toolchain(
    worker: Worker, language_id: str, *, compiling: bool, now: bool = True, errors: str | None = None
) -> None:
    """Raises BrokenToolchain if it fails. Without `compiling`, an earlier build may be run.

    Without `now`, a recent result will do. `errors` are those of the failed build that is to be reported.
    """
    language = worker.machine.toolchain(language_id).language
    if not language.probe:
        return
    probe = partial(worker.with_retry, lambda: _fault(worker, language_id, compiling))
    recent = "probe", language_id, compiling, time.monotonic() // _GOOD_FOR_S
    fault, refusal = probe() if now else worker.machine.once(recent, probe, wait=not worker.admission.entered)
    if refusal and not fault and compiling and is_the_commands_fault(refusal, errors):
        command = f"The `compile` of {language.name} in languages.yaml"
        if Variant.of(language_id).is_stated:
            command = f"The `build` for {language.name} in problem.yaml"
        raise BrokenToolchain(
            f"{command} fails even on a known good program: {one_line(refusal.strip()[:400])}."
        )
    if fault:
        raise BrokenToolchain(
            f"{language.name} fails in the sandbox even on a known good program: "
            f"{one_line(fault.strip()[:400])}.{_EXPOSE * ('loading shared libraries' in fault)}"
        )
