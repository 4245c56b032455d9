"""Check that inputs are valid, within their group's constraints, and all different."""

from collections.abc import Iterator

from judge.authoring.new_inputs import is_validated, scored_groups, why_invalid
from judge.authoring.phrases import sameness
from judge.authoring.run_keys import given_keys, pattern_kind
from judge.authoring.verify.findings import Finding, identity
from judge.base.text import count, short_list
from judge.grading import Engine
from judge.grading.legacy_text import saved_form
from judge.model.job import Case
from judge.model.problem import Group, Problem, Test
from judge.tasks.case import try_build
from judge.tasks.kinds.table import kind_of

MAX_LISTED = 10


def check_validity(engine: Engine, problem: Problem) -> Iterator[Finding]:
    pairs = [
        (g.validator_args + t.validator_args, t)
        for g in problem.groups
        for t in g.tests
        if is_validated(t.case)
    ]
    if not problem.validators:
        if problem.format == "judge" and any(group.validator_args for group in problem.groups):
            yield Finding("fault", "problem.yaml has constraints, but nothing checks them. Add validator.py.")
        elif pairs:
            yield Finding("warning", "there is no validator, so the inputs are not checked.")
        return
    engine.map(lambda worker, tool: try_build(worker, tool.program, tool=True), problem.validators)
    if others := [test.name for test in problem.tests if not is_validated(test.case)]:
        yield Finding(
            "note",
            f"not validated, because they have no input or expect the program to fail: {short_list(others)}",
        )
    runs = list(dict.fromkeys((test.case.input, args) for args, test in pairs))
    reasons = dict(
        zip(runs, engine.map(lambda worker, run: why_invalid(worker, problem, *run), runs), strict=True)
    )
    refused = [(test, reason) for args, test in pairs if (reason := reasons[test.case.input, args])]
    if problem.conversion:  # a validator may count bytes, and so accept a legacy input only as it is saved
        saved = {test.name: test.case.input for test in saved_form(problem).tests}
        arguments = {test.name: args for args, test in pairs}
        refused = [
            (test, reason)
            for test, reason in refused
            if why_invalid(engine.worker, problem, saved[test.name], arguments[test.name])
        ]
    for test, reason in refused[:MAX_LISTED]:
        yield Finding("fault", f"{test.name} ({test.origin}) is refused by the validator: {reason}")
    if len(refused) > MAX_LISTED:
        yield Finding("fault", f"{count(len(refused) - MAX_LISTED, 'more input')} refused.")
    if refused or not pairs:
        return
    yield Finding(
        "ok", f"the validator accepts all {count(len(pairs), 'input')}, each under its group's constraints"
    )
    junk = engine.store.put(b"\xff\xfe junk \x00\n" * 3)
    if not why_invalid(engine.worker, problem, junk, scored_groups(problem)[-1].validator_args):
        yield Finding("warning", "the validator also accepts binary junk. Does it read its standard input?")


def _what_it_tests(problem: Problem, case: Case) -> object:
    """Tests that give a program the same are duplicates, unless each checks something else of the run."""
    if not case.runs_whole_program:
        return case.given
    # An interactor may keep a test's real content in the answer file.
    answer = case.answer if pattern_kind(case.checker) or kind_of(problem.task).has_interactor else ""
    return case.given, answer, case.checker, case.checker_args, case.output_files, case.memcheck


def check_duplicates(engine: Engine, problem: Problem) -> Iterator[Finding]:
    seen: dict[object, tuple[Group, Test]] = {}
    findings = []
    for group in problem.groups:
        for test in group.tests:
            first_group, first = seen.setdefault(_what_it_tests(problem, test.case), (group, test))
            is_shared = problem.format != "judge" and (
                first_group is not group or first.origin == test.origin
            )
            if identity(first) == identity(test) or is_shared:
                continue
            same = f"{test.name} ({test.origin}) has {sameness(test.case)} as {first.name}"
            if first_group.sample and not group.sample:
                findings.append(
                    Finding(
                        "warning", f"{same}, so a student earns points by just printing the sample's answer."
                    )
                )
            elif first_group is group:
                findings.append(Finding("fault", f"{same}. Delete one of the two."))
            else:
                findings.append(
                    Finding(
                        "fault",
                        f"{same}. Delete the copy. To use one test in two groups, write 'include: "
                        f"[{first.name}]' in the second group.",
                    )
                )
    findings.sort(key=lambda finding: finding.level != "fault")
    same = "are the same" if any(given_keys(test.case) for test in problem.tests) else "have the same input"
    yield from findings[:MAX_LISTED] or [Finding("ok", f"no two tests {same}")]
    if rest := findings[MAX_LISTED:]:
        yield Finding(rest[0].level, f"{count(len(rest), 'more duplicate')}.")
