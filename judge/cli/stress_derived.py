"""judge stress, for a problem with no generator: what it finds, shown so that a teacher can judge it."""

import argparse
import time
from collections.abc import Sequence

from judge.authoring.candidates import Candidate
from judge.authoring.phrases import message_of
from judge.authoring.stress import derived, fair_inputs
from judge.authoring.stress.derived import Break, DerivedSearch
from judge.authoring.stress.shrink import size_of
from judge.base.progress import step
from judge.base.text import count, excerpt, one_line, short_list
from judge.cli.terminal import coloured, indented
from judge.grading import Engine
from judge.model.problem import Problem

DERIVED = "derived"  # such tests' names start with it
_PLAIN_BYTES = 24  # a shorter input is read at a glance, and shrinking would only cost time
_DOUBTFUL_SHOWN = 3

Names = Sequence[Sequence[str]]  # by job: who handed it in


def _people(names: Names, jobs: Sequence[int] | set[int]) -> int:
    return sum(len(names[index]) for index in jobs)


def _show(engine: Engine, names: Names, found: Break) -> None:
    print(f"\nThis input breaks {count(_people(names, list(found.failures)), 'program')}:")
    print(indented(found.input, max_lines=100))
    outcome = next(iter(found.failures.values()))
    print(f"  answer\n{indented(engine.store.read(found.case.answer), max_lines=10)}")
    if outcome.output:
        print(f"  output of the first program below\n{indented(outcome.output, max_lines=10)}")
    alike: dict[tuple[str, str], list[str]] = {}
    for index, each in found.failures.items():
        alike.setdefault((each.verdict, message_of(each)), []).extend(names[index])
    for (verdict, message), who in alike.items():
        print(f"  {coloured(verdict, 4)}{one_line(', '.join(who))}: {message}")
    if found.outside:
        print(one_line(f"  This input differs from all the tests: {short_list(found.outside, 3)}."))
    if found.doubt:
        print(f"  Not counted: {found.doubt}.")
    elif found.group:
        print(one_line(f"  As a test, it would join the group {found.group}."))


def _explain(problem: Problem, search: DerivedSearch) -> None:
    if not problem.validators:
        print(
            "There is no validator, so an input counts only if it has the same layout and ranges as the "
            "tests."
        )
    if not fair_inputs.has_reference(problem):
        print(
            "There is no reference solution, so each answer is the output that most accepted programs give."
        )
    if search.fair.lacks_sanitizers:
        print(
            f"{coloured('warning')}: the compiler's run-time checks (sanitizers) do not work here, so an "
            "answer may come from a program with a memory error."
        )


def _shrunk(search: DerivedSearch, chosen: list[Break], seconds: float) -> list[Break]:
    for at, each in enumerate(chosen):
        others = {index for other in chosen if other is not each for index in other.failures}
        if len(each.input) > _PLAIN_BYTES and (needed := each.failures.keys() - others):
            chosen[at] = search.shrunk(each, needed, seconds)
    return derived.fewest(chosen)


def run(
    args: argparse.Namespace, engine: Engine, problem: Problem, search: DerivedSearch, names: Names
) -> list[Candidate]:
    """Returns the fewest fair inputs that catch all that was broken."""
    _explain(problem, search)
    started = time.monotonic()
    with step("Searching"):
        found = search.search(args.time)
    seconds = time.monotonic() - started
    with step("Shrinking"):
        chosen = _shrunk(search, derived.fewest([each for each in found if not each.doubt]), args.shrink_time)
    caught = {index for each in chosen for index in each.failures}
    doubtful = derived.fewest([each for each in found if each.doubt], caught)
    for each in (*chosen, *doubtful[:_DOUBTFUL_SHOWN]):
        _show(engine, names, each)
    if search.unanswered:
        data = min(search.unanswered, key=size_of)
        why = one_line(excerpt(search.unanswered[data].partition("\n")[0], 200))
        print(
            f"\nLeft out {count(len(search.unanswered), 'input')} with no reliable answer. "
            f"On the input below, {why}:"
        )
        print(indented(data, max_lines=10))
    print(
        f"\n{_people(names, caught)} of {count(sum(map(len, names)), 'program')} broken by "
        f"{count(len(chosen), 'input')}; {count(search.tried, 'input')} tried in {seconds:.1f} s"
    )
    if more := {index for each in doubtful for index in each.failures} - caught:
        print(
            f"{_people(names, more)} more fail only on inputs marked 'Not counted', which --add leaves out. "
            "If the statement allows such an input, add it with `judge add-test`."
        )
    if erratic := [name for index in sorted(search.erratic) for name in names[index]]:
        print(
            one_line(
                f"These programs sometimes pass and sometimes fail the same input: {short_list(erratic, 10)}."
            )
        )
    is_voted = not fair_inputs.has_reference(problem)
    return [
        Candidate(
            "a derived input",
            each.input,
            engine.store.read(each.case.answer) if is_voted else None,
            name=DERIVED,
            is_typed=False,
            group=each.group,
        )
        for each in chosen
    ]
