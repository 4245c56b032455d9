"""Make the inputs and answers that a problem does not store, and check them against their pins."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import BinaryIO

from judge.base.codec import key_of
from judge.base.encoding import normalise
from judge.base.errors import JudgeError, UserError
from judge.grading import checker_scale, time_limit
from judge.grading.engine import Engine
from judge.model.job import TOOL_LIMITS, Case, Digest, Judgement, Limits, Program, Verdict
from judge.model.problem import Problem, Recipe, Test
from judge.tasks import Worker, health
from judge.tasks.kinds.table import kind_of
from judge.tasks.tools.programs import run_tool


def _remembered(worker: Worker, key: str, make: Callable[[], tuple[Digest, ...]]) -> tuple[Digest, ...]:
    journal = worker.store.journal(key)
    digests = journal.get("files", tuple[Digest, ...])
    if digests is None or not all(map(worker.store.has, digests)):
        digests = make()
        journal.put("files", digests)
    return digests


def _toolchain_key(worker: Worker, program: Program, pin: str) -> str:
    """A pinned file is the same under any toolchain, so a new one need not make it again."""
    return "" if pin else worker.machine.toolchain(program.language).fingerprint


def _generate(worker: Worker, problem: Problem, recipe: Recipe) -> tuple[Digest, ...]:
    """The input and, if the generator makes that too, the answer."""
    generator = recipe.generator or problem.generator
    if generator is None:
        raise JudgeError("the problem has no generator")

    def make() -> tuple[Digest, ...]:
        run = run_tool(worker, generator, recipe.args, recipe.stdin or None, recipe.limits)
        if run.failure:
            raise JudgeError(
                f"{generator.entry} {' '.join(recipe.args)}: {run.failure}\n{run.stderr}".strip()
            )
        made = (run.stdout, run.whole_stderr) if recipe.answer_on_stderr else (run.stdout,)
        return tuple(worker.store.put(data if recipe.binary else normalise(data)) for data in made)

    # The pins are in the key, so that a stale file can never be why they do not match.
    return _remembered(
        worker, key_of("input", generator, recipe, _toolchain_key(worker, generator, recipe.input_pin)), make
    )


def answering_limits(limits: Limits) -> Limits:
    """Generous limits for making answers. `judge verify` checks the reference against the real ones."""
    return replace(
        limits,
        time_s=max(TOOL_LIMITS.time_s, 3 * limits.time_s),
        memory_bytes=max(TOOL_LIMITS.memory_bytes, limits.memory_bytes),
    )


def make_answer(worker: Worker, problem: Problem, input: Digest, pin: str = "") -> Digest:
    reference, run = problem.reference, kind_of(problem.task).run_reference
    if run is None:
        return worker.store.put(b"")
    if reference is None:
        raise JudgeError(
            "the problem has no reference solution to make the answer: add solutions/reference.*"
        )
    case = Case(input, "")
    job = problem.job_for(reference, (case,))
    limits = answering_limits(job.limits)

    def make() -> tuple[Digest, ...]:
        answers = []

        def keep(output: BinaryIO) -> Judgement:
            data = output.read()
            answers.append(worker.store.put(data if problem.binary else normalise(data)))
            return Judgement(Verdict.AC, Fraction(1))

        worker.artifact(job.program)
        worker.runs.clear()
        with worker.admission.enter(limits.memory_bytes):
            outcome = worker.with_retry(lambda: run(worker, replace(job, limits=limits), case, keep))
        for finished in worker.runs:  # nothing can check this output, so it must be beyond doubt
            health.check(worker.machine, finished)
        if not answers:
            raise JudgeError(
                f"the reference solution {reference.entry}: {outcome.message}\n{outcome.stderr}".strip()
            )
        return (answers[0],)

    made_by = job.program, job.working_files, _toolchain_key(worker, reference, pin)
    return _remembered(worker, key_of("answer", made_by, job.task, input, pin, problem.binary), make)[0]


def _check_pin(problem: Problem, test: Test, what: str, digest: Digest, pin: str) -> None:
    if not digest.startswith(pin):
        maker = "generator" if what == "input" else "reference solution"
        raise UserError(
            f"{test.origin}: the {what} of test {test.name} is not the one that was pinned "
            f"({digest[: len(pin)]}, not {pin}). Undo the change to the {maker} or, if it was meant, "
            f"run `judge verify --pin {problem.id}`."
        )


def _complete(worker: Worker, problem: Problem, test: Test, check_pins: bool) -> Test:
    recipe = test.recipe or Recipe(())
    input, answer = test.case.input, test.case.answer
    try:
        if not input or (recipe.answer_on_stderr and not answer):
            made_input, *made = _generate(worker, problem, recipe)
            input, answer = input or made_input, answer or "".join(made)
        if check_pins:
            _check_pin(problem, test, "input", input, recipe.input_pin)
        answer = answer or make_answer(worker, problem, input, recipe.answer_pin)
    except JudgeError as error:
        raise UserError(f"{test.origin}: test {test.name} cannot be built: {error}") from None
    if check_pins:
        _check_pin(problem, test, "answer", answer, recipe.answer_pin)
    return replace(test, case=replace(test.case, input=input, answer=answer))


def prepare(engine: Engine, problem: Problem, check_pins: bool = True) -> Problem:
    """The problem with every input, answer and limit in place."""
    unbuilt = [test for test in problem.tests if not (test.case.input and test.case.answer)]
    built = engine.map(lambda worker, test: _complete(worker, problem, test, check_pins), unbuilt)
    by_name = {test.name: test for test in built}
    groups = (
        replace(g, tests=tuple(by_name.get(test.name, test) for test in g.tests)) for g in problem.groups
    )
    prepared = time_limit.derive(engine, replace(problem, groups=tuple(groups)))
    checker_scale.confirm(engine, prepared)
    return prepared
