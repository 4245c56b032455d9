"""Check that generated tests come out the same each time, and as they were pinned."""

import shlex
import time
from collections.abc import Iterator

from judge.authoring.new_inputs import first_valid_group, generate, scored_groups
from judge.authoring.stress.calls import GeneratorCall
from judge.authoring.verify.findings import Finding, identity
from judge.base.encoding import normalise
from judge.base.errors import UserError
from judge.base.text import count, short_list
from judge.formats.native import generated as listing
from judge.grading import Engine
from judge.model.problem import Problem, Recipe, Test
from judge.tasks import Worker
from judge.tasks.tools.programs import run_tool

# A generator that is seeded from the clock repeats itself within one second.
_CLOCK_TICK_S = 1.05
_UNPINNED = "there is no pin (a checksum in tests/generated.txt that shows when a test changes)"


def _is_repeatable(worker: Worker, problem: Problem, test: Test, recipe: Recipe) -> bool:
    generator = recipe.generator or problem.generator
    assert generator is not None
    run = run_tool(worker, generator, recipe.args, stdin=recipe.stdin or None)
    return not run.failure and worker.store.read(test.case.input) in (run.stdout, normalise(run.stdout))


def _check_pins(problem: Problem, tests: list[tuple[Test, Recipe]], pin: bool) -> Iterator[Finding]:
    kinds: dict[str, list[Test]] = {}
    for test, recipe in tests:
        if not test.case.input.startswith(recipe.input_pin):
            kinds.setdefault("the input has changed since its checksum (pin) was saved", []).append(test)
        elif not test.case.answer.startswith(recipe.answer_pin):
            kinds.setdefault("the answer has changed since its checksum (pin) was saved", []).append(test)
        elif not recipe.answer_pin:
            kinds.setdefault(_UNPINNED, []).append(test)
    if pin and kinds:
        listing.write_pins([test for stale in kinds.values() for test in stale])
    for kind, stale in kinds.items():
        names = short_list(test.name for test in stale)
        if pin:
            yield Finding(
                "note",
                f"saved the checksums (pins) of {names}"
                + ("" if kind == _UNPINNED else ", which had changed"),
            )
        else:
            fix = f"To accept these tests as they are now, run `judge verify --pin {problem.id}`."
            yield Finding("fault", f"{names}: {kind}. {fix}")
    if tests and (pin or not kinds):
        yield Finding(
            "ok",
            f"{count(len(tests), 'generated test')}: "
            "the same on a second run, and the checksums (pins) match",
        )


def _stress_fault(worker: Worker, problem: Problem, args: tuple[str, ...]) -> str:
    try:
        data = worker.store.put(generate(worker, problem, args))
    except UserError as error:
        return str(error)
    group = first_valid_group(worker, problem, data, scored_groups(problem))
    return (
        f"'{shlex.join(args)}' makes an input that the validator refuses: {group}"
        if isinstance(group, str)
        else ""
    )


def check(
    engine: Engine, problem: Problem, *, declared: Problem, built_at: float, pin: bool
) -> Iterator[Finding]:
    recipes = {test.name: test.recipe for test in declared.tests}
    once = {identity(test): (test, recipe) for test in problem.tests[::-1] if (recipe := recipes[test.name])}
    tests = list(once.values())[::-1]
    for test, _ in tests:
        if problem.format == "judge" and listing.RANGE.search(test.name):
            yield Finding(
                "note",
                f"{test.name} counts as one test, because its line in tests/generated.txt has a checksum "
                "(pin). To get a test for each number, delete the '@' and what follows it.",
            )
    if tests:
        time.sleep(max(0.0, built_at + _CLOCK_TICK_S - time.monotonic()))
    repeats = engine.map(lambda worker, pair: _is_repeatable(worker, problem, *pair), tests)
    if changing := [test.name for (test, _), same in zip(tests, repeats, strict=True) if not same]:
        yield Finding(
            "fault",
            f"{short_list(changing)}: the generator prints a different input on a second run. "
            "Take its random seed from its arguments, as judge.kit.Random() does.",
        )
    if problem.format == "judge":
        yield from _check_pins(
            problem, [pair for pair, same in zip(tests, repeats, strict=True) if same], pin
        )
    calls = [GeneratorCall.parse(words) for words in problem.stress_args]
    extremes = list(dict.fromkeys(call.arguments(values, 1) for call in calls for values in call.extremes()))
    for fault in filter(None, engine.map(lambda w, args: _stress_fault(w, problem, args), extremes)):
        yield Finding("fault", f"a call under 'stress:' in problem.yaml: {fault}")
