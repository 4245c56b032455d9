"""From raw scores to grades: late penalty, then overrides, then weights. All in exact fractions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from judge.base.errors import UserError
from judge.base.text import format_score, one_line
from judge.gradebook.course import DEFAULT_FILE, Amount, Course, Override
from judge.gradebook.overrides import assign, strongest
from judge.gradebook.policy_warnings import not_graded, policy_warnings
from judge.gradebook.suggestions import suggest
from judge.model.results import (
    NO_PROGRAM,
    NOTHING_HANDED_IN,
    WAITING,
    Grade,
    ProblemGrade,
    Results,
    SubmissionResult,
)
from judge.model.submission import COURSE_POLICY, IGNORED_BY_TEACHER, Notice

# Students read reasons, so none quotes a judge's message, which may hold a hidden test's data.
_NOTHING = "nothing handed in"
_NO_PROGRAM = "no program among the files handed in"
_UNSETTLED = "pending: an upload awaits the teacher's decision"
_NOT_JUDGED = "pending: the judge could not grade it"
_SEVERAL = "pending: several submissions with different scores"
_IN_DOUBT = "pending: an override names more than one author"


def exact(value: float) -> Fraction:
    """The fraction that a stored maximum or weight came from."""
    return Fraction(value).limit_denominator(10**6)


def _score(submission: SubmissionResult) -> Fraction | None:
    if submission.score is None:
        return None
    return Fraction(submission.exact_score) if submission.exact_score else exact(submission.score)


def _stored(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _overridden(
    value: Fraction | None, maximum: Fraction, overrides: Sequence[Override], reasons: list[str]
) -> Fraction | None:
    for override in overrides:
        if override.score:
            value = override.score.of(maximum)
            if value > maximum:
                raise UserError(
                    f"{override.where}: {override.score} is more than the {format_score(maximum)} that "
                    f"{override.problem or 'the total'} is out of. Lower it."
                )
            reasons[:] = [f"set to {format_score(value, maximum)}: {override.reason}"]
    added = [(override.add, override.reason) for override in overrides if override.add]
    if value is None or not added:
        return value
    reasons += [
        f"{amount} {'deducted' if amount.value < 0 else 'added'}: {reason}" for amount, reason in added
    ]
    value += sum(amount.of(maximum) for amount, _ in added)
    if not 0 <= value <= maximum:
        value = min(max(value, Fraction(0)), maximum)
        reasons.append(f"limited to {format_score(value)}")
    return value


@dataclass(frozen=True)
class _Policy:
    """Works out one author's grades from their scores and overrides."""

    maxima: dict[str, Fraction]
    weights: dict[str, Fraction]
    late_penalty: Amount | None

    def after_lateness(
        self, score: Fraction, late: bool, late_overrides: list[Override], reasons: list[str]
    ) -> Fraction:
        if late_overrides:
            override = max(late_overrides, key=lambda override: bool(override.problem))
            late = bool(override.late)
            reasons.append(f"counted as {'late' if late else 'on time'}: {override.reason}")
        if not late or not self.late_penalty:
            return score
        reasons.append(f"late: {self.late_penalty} off")
        return max(score - self.late_penalty.of(score), Fraction(0))

    def problem_grade(
        self, problem: str, work: list[SubmissionResult], unsettled: bool, overrides: list[Override]
    ) -> tuple[ProblemGrade, Fraction | None]:
        scores = {_score(submission) for submission in work}
        raw = next(iter(scores)) if len(scores) == 1 else None
        final: Fraction | None = None
        if unsettled and None not in scores:
            reasons = [_UNSETTLED]
        elif not work:
            final, reasons = Fraction(0), [_NOTHING]
        elif raw is None:
            reasons = [_NOT_JUDGED if None in scores else _SEVERAL]
        else:
            reasons = []
            late_overrides = [
                each for each in overrides if each.late is not None and each.problem in ("", problem)
            ]
            final = self.after_lateness(raw, all(each.late for each in work), late_overrides, reasons)
        own = [override for override in overrides if override.problem == problem]
        final = _overridden(final, self.maxima[problem], own, reasons)
        weight = float(self.weights[problem])
        code = "" if work or unsettled or any(override.score for override in own) else NOTHING_HANDED_IN
        line = ProblemGrade(
            problem, _stored(raw), _stored(final), weight, tuple(reasons), code, strongest(own)
        )
        return line, final

    def open_problems(self, questions: set[str], handed_in: set[str]) -> set[str]:
        """The problems whose grade must wait.

        An upload of unknown problem holds up those not handed in or, if there are none, all of them.
        """
        counted = {problem for problem, weight in self.weights.items() if weight}
        if questions <= self.weights.keys():
            return questions
        return questions | (counted - handed_in or counted)

    def grade(
        self, author_id: str, work: list[SubmissionResult], questions: set[str], overrides: list[Override]
    ) -> Grade:
        unsettled = self.open_problems(questions, {submission.problem for submission in work})
        lines, waiting, earned = [], [], Fraction(0)
        for problem, weight in self.weights.items():
            own = [submission for submission in work if submission.problem == problem]
            line, final = self.problem_grade(problem, own, problem in unsettled, overrides)
            lines.append(line)
            if final is None and weight:
                waiting.append(problem)
            elif final:
                earned += final * weight / self.maxima[problem]
        reasons = [f"pending: waits for {', '.join(waiting)}"] if waiting else []
        maximum = sum(self.weights.values(), Fraction(0))
        on_total = [override for override in overrides if not override.problem]
        total = _overridden(None if waiting else earned, maximum, on_total, reasons)
        handed_in = bool(work or questions or any(override.late is None for override in overrides))
        return Grade(
            author_id,
            _stored(total),
            float(maximum),
            tuple(lines),
            tuple(reasons) if handed_in else (_NOTHING,),
            exact_total=None if total is None else str(total),
            handed_in=handed_in,
            code=WAITING if total is None else "",
            override=strongest(on_total),
        )


def apply(results: Results, course: Course) -> Results:
    """The results with everybody's grade. Raw scores stay as they are."""
    maxima = {problem.id: exact(problem.max_score) for problem in results.problems}
    weights = {problem: (course.weights or maxima).get(problem, Fraction(0)) for problem in maxima}
    for problem, weight in weights.items():
        if weight and not maxima[problem]:
            raise UserError(f"{course.path}: {problem} has no points, so it cannot have a weight. Remove it.")
    policy = _Policy(maxima, weights, course.late_penalty)
    assigned = assign(course, results)
    work, questions = defaultdict(list), defaultdict(set)
    for submission in results.submissions:
        work[submission.author_id].append(submission)
    for notice in results.notices:
        counts = not (course.weights and notice.problem) or notice.problem in maxima
        if notice.kind == "unsettled" and counts:
            questions[notice.author_id].add(notice.problem)
    has_ignored_files = {notice.author_id for notice in results.notices if notice.code == IGNORED_BY_TEACHER}
    grades = []
    for author in results.authors:
        grade = policy.grade(author.id, work[author.id], questions[author.id], assigned.overrides[author.id])
        if author.id in has_ignored_files and not grade.handed_in:
            grade = replace(grade, handed_in=True, reasons=(_NO_PROGRAM,), code=NO_PROGRAM)
        if author.id in assigned.in_doubt:
            lines = tuple(replace(line, final=None, reasons=(_IN_DOUBT,), code="") for line in grade.problems)
            grade = Grade(author.id, None, grade.max_total, lines, (_IN_DOUBT,))
        grades.append(grade)
    path = one_line(str(course.path or DEFAULT_FILE))
    warnings = [Notice(path, remark, code=COURSE_POLICY) for remark in policy_warnings(results, course)]
    graded = replace(
        results,
        title=course.title or results.title,
        grades=tuple(grades),
        notices=(*results.notices, *course.notices, *assigned.notices, *warnings),
        open_tests=course.open_tests,
        show_test_names=course.show_test_names,
        not_graded=not_graded(results, course),
        course_file=course.course_file,
        roster_file=course.roster_file,
    )

    def grade_of(one: SubmissionResult) -> ProblemGrade:
        return policy.problem_grade(one.problem, [one], False, assigned.overrides[one.author_id])[0]

    return replace(graded, suggestions=suggest(graded, course, grade_of))
