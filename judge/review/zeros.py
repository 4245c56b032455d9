"""The list of zeros to check: each distinct low score is investigated once, and the result is kept."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import judge
from judge.base.codec import key_of
from judge.base.text import excerpt
from judge.grading import Engine
from judge.model.job import Program
from judge.model.problem import Problem
from judge.model.results import Flag, Results, SubmissionResult
from judge.review.agreement import Programs
from judge.review.causes import Investigation
from judge.review.lab import investigate
from judge.review.trial import ReviewedProblem


def _judging(problem: Problem) -> object:
    """All of a problem that a measured score depends on."""
    rules = problem.limits, problem.language_limits, problem.checker, problem.task
    return problem.id, problem.groups, rules, problem.graders, problem.submission_names, problem.defines


def _evidence_key(submission: SubmissionResult, program: Program, results: Results) -> str:
    tests = [(test.verdict, test.fraction, test.output_digest) for test in submission.tests]
    toolchains = [one for one in results.toolchains if one.language == program.language]
    return key_of(submission.problem, program, submission.verdict, tests, toolchains)


def check_zeros(
    results: Results, programs: Programs, problems: Mapping[str, Problem], engine: Engine
) -> list[Flag]:
    suspects: dict[str, list[SubmissionResult]] = defaultdict(list)
    for submission in results.submissions:
        program = programs.get((submission.author_id, submission.problem))
        if (
            program
            and program.language
            and submission.score is not None
            and submission.score < submission.max_score
        ):
            suspects[_evidence_key(submission, program, results)].append(submission)
    if not suspects:
        return []
    reviewed_problems = {name: ReviewedProblem(problem, engine) for name, problem in problems.items()}
    setting = key_of(
        "review", judge.__version__, engine.machine.settings_key, [*map(_judging, problems.values())]
    )
    journal = engine.store.journal(setting)
    found = {key: None if engine.machine.fresh else journal.get(key, list[Flag]) for key in suspects}
    unknown = [key for key, flags in found.items() if flags is None]
    investigations = []
    for key in unknown:
        first = suspects[key][0]
        others = [
            reviewed
            for name, reviewed in reviewed_problems.items()
            if name != first.problem and _can_swap(reviewed)
        ]
        program = programs[first.author_id, first.problem]
        investigations.append(Investigation(first, program, reviewed_problems[first.problem]).steps(others))
    for key, end in zip(unknown, investigate(engine, investigations), strict=True):
        if isinstance(end, Exception):
            message = "This score could not be checked for a trivial cause. The grade is not affected."
            found[key] = [
                Flag("review-failed", suspects[key][0].problem, (), message, excerpt(repr(end), 300))
            ]
        else:
            journal.put(key, end)
            found[key] = end
    order = {author.id: index for index, author in enumerate(results.authors)}
    flags = [
        replace(flag, author_ids=(submission.author_id,))
        for key, submissions in suspects.items()
        for submission in submissions
        for flag in found[key] or ()
    ]
    return sorted(flags, key=lambda flag: order.get(flag.author_ids[0], 0))


def _can_swap(reviewed: ReviewedProblem) -> bool:
    """A grader would have the program built again, and one written for it is hard to misplace."""
    return reviewed.is_plain and not reviewed.problem.graders
