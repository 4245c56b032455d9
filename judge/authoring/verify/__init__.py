"""Check a problem's tests, solutions, limits, checker and generator."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial

from judge.authoring.verify import attacks, generated, inputs, solutions, timing
from judge.authoring.verify.findings import Finding
from judge.authoring.verify.quick import stop_early
from judge.base.errors import JudgeError, UserError
from judge.base.progress import each_in_step, step
from judge.base.text import by_reason
from judge.grading import Engine, prepare_in_utf8
from judge.grading.legacy_text import saved_form
from judge.grading.text_notices import about_tests
from judge.model.problem import Problem

CHECKS = ("inputs", "duplicates", "solutions", "timing", "checker", "generator")
# In another judge's package, only these checks can find a fault; the others give warnings.
_APPLY_TO_ALL_FORMATS = ("inputs", "solutions")

__all__ = ["CHECKS", "Finding", "verify"]


def verify(
    engine: Engine,
    problem: Problem,
    checks: Collection[str] = CHECKS,
    *,
    pin: bool = False,
    quick: bool = False,
) -> Iterator[tuple[str, Finding]]:
    """Each finding with its check's name, as soon as it is known."""
    try:
        ready = prepare_in_utf8(engine, problem, check_pins=False)
    except (JudgeError, UserError) as error:
        yield "tests", _failure("the tests cannot be built", error)
        return
    built_at = time.monotonic()
    for note in ready.notes:
        yield "problem", Finding("note", note)
    for notice in about_tests(engine.store, ready):
        yield "problem", Finding("warning" if notice.kind == "warning" else "note", notice.message)
    for reason in by_reason(each.partition(": ")[::2] for each in ready.left_out):
        yield "problem", Finding("note", f"not run: {reason}")
    with step("Running the solutions that are meant to fail"):
        stopped = stop_early(engine, ready) if quick and {"solutions", "timing"} & {*checks} else {}
    rest = replace(ready, solutions=tuple(each for each in ready.solutions if each not in stopped))
    steps: dict[str, Callable[[], Iterator[Finding]]] = {
        "inputs": partial(inputs.check_validity, engine, ready),
        "duplicates": partial(inputs.check_duplicates, engine, ready),
        "solutions": partial(solutions.check, engine, rest, stopped),
        "timing": partial(timing.check, engine, rest),
        "checker": partial(attacks.check, engine, ready),
        "generator": lambda: generated.check(
            engine, saved_form(ready), declared=problem, built_at=built_at, pin=pin
        ),
    }
    for name in filter(checks.__contains__, CHECKS):
        is_binding = problem.format == "judge" or name in _APPLY_TO_ALL_FORMATS
        try:
            for finding in each_in_step(f"Checking the {name}", steps[name]()):
                is_lenient = finding.level == "fault" and not is_binding
                yield name, replace(finding, level="warning") if is_lenient else finding
        except JudgeError as error:
            yield name, _failure("this check could not finish", error)


def _failure(what: str, error: Exception) -> Finding:
    first, _, rest = str(error).partition("\n")
    return Finding("fault", f"{what}: {first}", rest)
