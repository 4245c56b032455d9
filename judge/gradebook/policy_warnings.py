"""Warnings that a total, or the policy behind it, may not be what the teacher expects."""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

from judge.base.text import one_line
from judge.gradebook.course import Course
from judge.model.results import Results


def rarely_handed_in(results: Results, counted: list[str]) -> Iterator[str]:
    """One student's file for another problem adds that problem to everybody's total."""
    waiting = (
        each for each in results.notices if each.kind == "unsettled" and each.author_id and each.problem
    )
    work = {*results.work(), *((each.author_id, each.problem) for each in waiting)}
    authors = len({author for author, _ in work})
    handed_in = Counter(problem for _, problem in work)
    for problem in counted:
        if 4 * handed_in[problem] <= authors or handed_in[problem] == 1 < authors:
            yield f"{problem} counts in every total, but only {handed_in[problem]} of {authors} handed it in"


def not_graded(results: Results, course: Course) -> tuple[str, ...]:
    """The problems that have a weight, but are not in this grading."""
    graded = {problem.id for problem in results.problems}
    return tuple(problem for problem, weight in course.weights.items() if weight and problem not in graded)


def policy_warnings(results: Results, course: Course) -> Iterator[str]:
    graded = [problem.id for problem in results.problems]
    if not course.weights:
        for remark in rarely_handed_in(results, graded):
            yield (
                f"{remark}. To choose which problems count, set 'weights' in course.yaml or give --problem ID"
            )
    elif unnamed := [problem for problem in graded if problem not in course.weights]:
        yield f"the total leaves out {', '.join(unnamed)}: only the problems under 'weights' count"
    if left_out := not_graded(results, course):
        yield f"the total leaves out {', '.join(left_out)}, which this grading does not include"
    late_overrides = [override.late for override in course.overrides if override.late is not None]
    platforms = {author.platform for author in results.authors}
    is_dated = any(each.uploaded for each in results.submissions)
    knows_lateness = (
        any(each.late or each.late_doubt for each in results.submissions)
        or platforms & {"canvas", "ilias"}
        or (is_dated and (course.deadline or "moodle" in platforms))
    )
    fix = (
        "give the grading worksheet as the roster"
        if "moodle" in platforms
        else "mark late work with `late: true` under 'overrides'"
    )
    if course.deadline and not is_dated:
        yield f"'deadline' had no effect: these uploads have no dates; {fix}"
    elif course.late_penalty and not knows_lateness and not any(late_overrides):
        fix = "set a 'deadline'" if is_dated else fix
        yield f"'late_penalty' had no effect: this download does not say who was late; {fix}"
    if course.attempts != results.attempts:
        yield "the change to 'attempts' takes effect at the next `judge grade`"
    if any(late_overrides) and not course.late_penalty:
        yield "'late: true' had no effect, because no 'late_penalty' is set"
    tests = [f"{problem.id}/{test.name}" for problem in results.problems for test in problem.tests]
    for pattern in course.open_tests:
        if pattern.partition("/")[0] not in left_out and not any(
            fnmatchcase(test, pattern) for test in tests
        ):
            yield f"open_tests: '{one_line(pattern)}' matches no test; write problem/test, as in '*/small/*'"
