"""Run a language's known good program, to tell a broken machine from a student's mistake."""

import time
from functools import partial

from judge.base.errors import JudgeError
from judge.base.text import one_line
from judge.model.job import MIB, Case, Comparison, Job, Limits, Verdict
from judge.tasks.build.builder import Builder
from judge.tasks.build.refusal import is_the_commands_fault
from judge.tasks.kinds import batch
from judge.tasks.tools import checking
from judge.tasks.worker import Worker

# A machine can go wrong in the middle of a grading, so a success is never stored, and soon expires.
_GOOD_FOR_S = 20
_LIMITS = Limits(10, 256 * MIB)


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
    build = Builder(machine, worker.admission, toolchain).build(program, False, reuse=not compiling).build
    if build.failure:
        said, plain = build.output or build.message, machine.languages.plain(language_id)
        return (_fault(worker, plain.id, compiling)[0], said) if plain else (said, "")
    case = Case(store.put(b"20 22\n"), store.put(b"42\n"))
    check = partial(checking.check, worker, Comparison(), case)
    with worker.admission.enter(_LIMITS.memory_bytes):
        outcome = batch.run_once(worker, Job(program, (case,), _LIMITS), case, check)
    return "" if outcome.verdict is Verdict.AC else f"{outcome.message} {outcome.stderr}", ""


def check_toolchain(worker: Worker, language_id: str, *, compiling: bool, errors: str | None = None) -> None:
    """Raises BrokenToolchain if it fails. Without `compiling`, an earlier build may be run.

    `errors` are those of the failed build that is to be reported.
    """
    language = worker.machine.toolchain(language_id).language
    if not language.probe:
        return
    fault, refusal = worker.machine.once(
        ("probe", language_id, compiling, time.monotonic() // _GOOD_FOR_S),
        lambda: worker.with_retry(lambda: _fault(worker, language_id, compiling)),
        wait=not worker.admission.entered,
    )
    if refusal and not fault and compiling and is_the_commands_fault(refusal, errors):
        raise BrokenToolchain(
            f"The `compile` of {language.name} in languages.yaml fails even on a known good program: "
            f"{one_line(refusal.strip()[:400])}."
        )
    if fault:
        raise BrokenToolchain(
            f"{language.name} fails in the sandbox even on a known good program: "
            f"{one_line(fault.strip()[:400])}."
        )
