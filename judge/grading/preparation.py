"""Make the inputs and answers that a problem does not store, and check them against their pins."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import BinaryIO

from judge.base.codec import key_of
from judge.base.encoding import normalise
from judge.base.errors import JudgeError, UserError
from judge.base.progress import step
from judge.checkers.prompts import Vocabulary
from judge.grading import checker_scale, time_limit
from judge.grading.engine import Engine
from judge.model.job import TOOL_LIMITS, Case, Comparison, Digest, Judgement, Limits, Program, Verdict
from judge.model.problem import Problem, Recipe, Test
from judge.tasks import Worker, health
from judge.tasks.kinds.table import kind_of
from judge.tasks.runner import open_result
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


def _reference_outputs(worker: Worker, problem: Problem, test: Case, pin: str) -> tuple[Digest, ...]:
    """What the reference prints or returns, and then each output file that has no answer."""
    reference, run = problem.reference, kind_of(problem.task, test).run_reference
    if run is None:
        return (worker.store.put(b""),)
    if reference is None:
        raise JudgeError(
            "the problem has no reference solution to make the answer: add solutions/reference.*"
        )
    names = [file.name for file in test.output_files if not file.answer]
    case = Case(
        test.input, "", arguments=test.arguments, data_files=test.data_files, exit=test.exit, call=test.call
    )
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
        for name in names:
            if (written := open_result(worker.runs[-1].box, name)) is None:
                raise JudgeError(f"the reference solution {reference.entry} did not write {name}")
            with written:
                keep(written)
        return tuple(answers)

    made_by = job.program, job.working_files, _toolchain_key(worker, job.program, pin)
    return _remembered(worker, key_of("answer", made_by, job.task, case, names, pin, problem.binary), make)


def with_answers(worker: Worker, problem: Problem, case: Case, pin: str = "") -> Case:
    """The reference makes the answers that the case lacks."""
    if not case.lacks_answers:
        return case
    made = iter(_reference_outputs(worker, problem, case, pin))
    printed = next(made)
    files = tuple(replace(file, answer=file.answer or next(made)) for file in case.output_files)
    return replace(case, answer=case.answer or printed, output_files=files)


def make_answer(worker: Worker, problem: Problem, case: Case) -> Digest:
    """The reference's output for what the case gives it, whatever answer the case has."""
    return _reference_outputs(worker, problem, replace(case, output_files=()), "")[0]


def _check_pin(problem: Problem, test: Test, what: str, digest: Digest, pin: str) -> None:
    if not digest.startswith(pin):
        maker = "generator" if what == "input" else "reference solution"
        raise UserError(
            f"{test.origin}: the {what} of test {test.name} has changed since it was pinned "
            f"(its checksum is {digest[: len(pin)]}, not {pin}). "
            f"Undo the change to the {maker} or, if you meant it, "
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
        case = with_answers(
            worker, problem, replace(test.case, input=input, answer=answer), recipe.answer_pin
        )
    except JudgeError as error:
        raise UserError(f"{test.origin}: test {test.name} cannot be built: {error}") from None
    if check_pins:
        _check_pin(problem, test, "answer", case.answer, recipe.answer_pin)
    return replace(test, case=case)


def _with_answer_words(worker: Worker, problem: Problem) -> Problem:
    checkers = {problem.checker, *(test.case.checker for test in problem.tests)}
    if not any(isinstance(each, Comparison) and each.ignore_prompts for each in checkers):
        return problem
    answers = sorted({test.case.answer for test in problem.tests if test.case.has_whole_answer})

    def make() -> tuple[Digest, ...]:
        return (worker.store.put(Vocabulary.of(answers, worker.store.read).to_bytes()),)

    key = key_of("answer words", worker.machine.settings_key, answers)
    return replace(problem, answer_words=_remembered(worker, key, make)[0])


def prepare(engine: Engine, problem: Problem, check_pins: bool = True) -> Problem:
    """The problem with every input, answer and limit in place."""
    unbuilt = [test for test in problem.tests if not test.case.input or test.case.lacks_answers]
    with step(f"Building the tests of {problem.id}"):
        built = engine.map(lambda worker, test: _complete(worker, problem, test, check_pins), unbuilt)
    by_name = {test.name: test for test in built}
    groups = (
        replace(g, tests=tuple(by_name.get(test.name, test) for test in g.tests)) for g in problem.groups
    )
    prepared = time_limit.derive(
        engine, _with_answer_words(engine.worker, replace(problem, groups=tuple(groups)))
    )
    with step(f"Trying the checker of {problem.id}"):
        checker_scale.confirm(engine, prepared)
    return prepared
