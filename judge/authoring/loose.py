"""A problem for one command, with no folder: from some tests, a reference and a generator."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.authoring import from_tests
from judge.authoring.candidates import Candidate, Imported
from judge.base.encoding import normalise
from judge.base.errors import UserError
from judge.formats.native.groups import SAMPLE, full_name
from judge.model.job import Checker, Limits, Program
from judge.model.problem import Group, Problem, Test
from judge.store import Store

FORMAT = "loose"


def _test(store: Store, candidate: Candidate, name: str) -> Test:
    answer = "" if candidate.answer is None else store.put(normalise(candidate.answer))
    case = replace(candidate.given, input=store.put(normalise(candidate.input)), answer=answer)
    return Test(name, case, candidate.source, candidate.weight)


def _groups(store: Store, imported: Imported) -> tuple[Group, ...]:
    """Scored as `judge new --from` would score them. Samples count if there is nothing else."""
    if all(test.is_sample for test in imported.tests):
        imported = replace(imported, tests=[replace(test, is_sample=False) for test in imported.tests])
    scoring = from_tests.scoring_of(imported, ())
    members: dict[str, dict[str, Test]] = {name: {} for name in (SAMPLE, *scoring.groups)}
    for index, candidate in enumerate(scoring.tests, 1):
        tests = members[candidate.group or ""]
        stem = candidate.name or str(index)
        while stem in tests:
            stem = f"{stem}-{index}"
        tests[stem] = _test(store, candidate, full_name(candidate.group or "", stem))
    return tuple(
        replace(
            scoring.groups.get(name, Group(name, Fraction(0), (), sample=True)), tests=tuple(tests.values())
        )
        for name, tests in members.items()
        if tests or name != SAMPLE
    )


def problem_of(
    store: Store, path: Path, imported: Imported, limits: Limits, checker: Checker, reference: Program | None
) -> Problem:
    """`path` is what messages call it."""
    if not reference and (bare := next((test for test in imported.tests if test.answer is None), None)):
        raise UserError(
            f"{bare.source}: has no answer. Put an answer file beside it, or give --reference FILE."
        )
    name = path.resolve().name
    return Problem(name, path, name, limits, _groups(store, imported), FORMAT, checker, reference=reference)
