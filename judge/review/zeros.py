"""The list of zeros to check: each distinct low score is investigated once, and the result is kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.base.text import excerpt
from judge.grading import Engine, Graded
from judge.grading.engine import Plan
from judge.model.problem import Problem
from judge.model.results import Flag
from judge.model.submission import Author
from judge.review.causes import Investigation
from judge.review.trial import ReviewedProblem


def _judging(problem: Problem) -> object:
    """All of a problem that a measured score depends on."""
    rules = problem.limits, problem.language_limits, problem.checker, problem.task
    build = problem.graders, problem.submission_names, problem.module_names, problem.defines, problem.variants
    return problem.id, problem.groups, rules, build, problem.data_files


def _evidence_key(engine: Engine, graded: Graded) -> str:
    program, score = graded.submission.program, graded.evaluation.score
    tests = [(one.verdict, one.fraction, one.output_digest) for one in score.outcomes.values()]
    toolchain = ""
    with suppress(JudgeError):  # a program that the problem refuses needs none
        toolchain = engine.machine.toolchain(program.language).fingerprint
    return key_of(graded.problem.id, program, score.verdict, tests, toolchain)


def check_zeros(
    engine: Engine, graded: Sequence[Graded], problems: Mapping[str, Problem], authors: Sequence[Author]
) -> list[Flag]:
    suspects: dict[str, list[Graded]] = defaultdict(list)
    for one in graded:
        points = one.evaluation.score.points
        if one.submission.program.language and points is not None and points < one.problem.max_score:
            suspects[_evidence_key(engine, one)].append(one)
    if not suspects:
        return []
    reviewed = {id: ReviewedProblem(problem, engine) for id, problem in problems.items()}
    for one in graded:
        reviewed[one.problem.id].note_passes(one)
    setting = key_of("review", engine.machine.settings_key, [*map(_judging, problems.values())])
    journal = engine.store.journal(setting)

    def investigate(key: str, suspect: Graded) -> Plan[list[Flag]]:
        flags = None if engine.machine.fresh else journal.get(key, list[Flag])
        if flags is not None:
            return flags
        own = suspect.problem.id
        others = [other for id, other in reviewed.items() if id != own and _can_swap(other)]
        try:
            flags = yield from Investigation(suspect, reviewed[own]).find_cause(others)
        except Exception as error:
            message = (
                "judge could not check whether a trivial mistake caused this score. "
                "The grade is not affected."
            )
            return [Flag("review-failed", own, (), message, excerpt(repr(error), 300))]
        journal.put(key, flags)
        return flags

    found = engine.run_plans([investigate(key, alike[0]) for key, alike in suspects.items()])
    flags = [
        replace(flag, author_ids=(one.submission.author.id,))
        for alike, causes in zip(suspects.values(), found, strict=True)
        for one in alike
        for flag in causes
    ]
    order = {author.id: index for index, author in enumerate(authors)}
    return sorted(flags, key=lambda flag: order.get(flag.author_ids[0], 0))


def _can_swap(reviewed: ReviewedProblem) -> bool:
    """A grader would have the program built again, and one written for it is hard to misplace."""
    return reviewed.is_plain and not reviewed.problem.graders
