"""From raw scores to grades: attempts, lateness, marks, overrides, then weights. In exact fractions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from judge.base.errors import UserError
from judge.base.text import format_score, one_line, short_list
from judge.gradebook.attempts import Attempt, Counted, best, best_per_group
from judge.gradebook.course import DEFAULT_FILE, Course, Override, exact
from judge.gradebook.lateness import Lateness, lateness
from judge.gradebook.marks import Given, Marks
from judge.gradebook.overrides import assign, strongest
from judge.gradebook.policy_warnings import not_graded, policy_warnings
from judge.gradebook.suggestions import suggest
from judge.model.results import (
    NO_PROGRAM,
    NOTHING_HANDED_IN,
    SET,
    WAITING,
    Grade,
    Mark,
    ProblemGrade,
    Results,
    SubmissionResult,
)
from judge.model.submission import BEST_PER_GROUP, COURSE_POLICY, IGNORED_BY_TEACHER, LAST, Notice

# Students read reasons, so none quotes a judge's message, which may hold a hidden test's data.
_NOTHING = "nothing handed in"
_NO_PROGRAM = "no program among the files handed in"
_UNSETTLED = "pending: an upload awaits the teacher's decision"
_NOT_JUDGED = "pending: the judge could not grade it"
_SEVERAL = "pending: several submissions with different scores"
_IN_DOUBT = "pending: an override matches more than one student"
_LATENESS_UNKNOWN = "pending: the late penalty awaits the teacher's decision"
_MARK_IN_DOUBT = "pending: a mark awaits the teacher's decision"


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


@dataclass
class _Policy:
    """Works out one author's grades from their scores, marks and overrides."""

    maxima: dict[str, Fraction]
    weights: dict[str, Fraction]
    course: Course
    rule: str  # for attempts, as it was when they were collected
    undated: set[str]  # the authors whose work is no upload, in a class whose uploads the deadline applies to
    late_doubts: dict[str, list[SubmissionResult]] = field(default_factory=lambda: defaultdict(list))

    def counted(
        self, work: list[SubmissionResult], late: Callable[[SubmissionResult], Lateness]
    ) -> Counted | str:
        """Or else why the grade is pending."""
        if self.rule == LAST:
            work = [max(work, key=lambda each: each.attempt)]
        elif not self.rule and len({each.score for each in work}) > 1:
            return _NOT_JUDGED if any(each.score is None for each in work) else _SEVERAL
        scored = [Attempt(each, late(each)) for each in work if each.score is not None]
        sure = [attempt for attempt in scored if not attempt.late.doubt]
        found = (best_per_group if self.rule == BEST_PER_GROUP else best)(sure) if sure else None
        # No other attempt can improve on full marks.
        if found and (len(sure) == len(work) or found.final == self.maxima[work[0].problem]):
            return found
        return _NOT_JUDGED if len(scored) < len(work) else _LATENESS_UNKNOWN

    def problem_grade(
        self,
        problem: str,
        work: list[SubmissionResult],
        unsettled: bool,
        overrides: list[Override],
        given: Given,
    ) -> tuple[ProblemGrade, Fraction | None]:
        about_lateness = (
            each for each in overrides if each.late is not None and each.problem in ("", problem)
        )
        ruling = max(about_lateness, key=lambda override: bool(override.problem), default=None)

        def late(one: SubmissionResult) -> Lateness:
            return lateness(one, self.course, ruling, one.author_id in self.undated)

        found = self.counted(work, late) if work else _NOTHING
        # What the tests gave is shown even if the penalty is not known.
        scored = self.counted(work, lambda _: Lateness()) if found == _LATENESS_UNKNOWN else found
        used = [] if isinstance(scored, str) else [attempt.work for attempt in scored.attempts]
        delays = [*map(late, used or work[-1:])]
        mark = given.points.get(problem)
        final: Fraction | None = None
        if problem in given.in_doubt:
            reasons = [_MARK_IN_DOUBT]
        elif unsettled and found != _NOT_JUDGED and not mark:
            reasons = [_UNSETTLED]
        elif found == _LATENESS_UNKNOWN or (mark and any(each.doubt for each in delays)):
            reasons = [_LATENESS_UNKNOWN]
        elif isinstance(found, str) and not mark:
            final, reasons = None if work else Fraction(0), [found]
        else:
            reasons = (
                [f"counted as {'late' if ruling.late else 'on time'}: {ruling.reason}"] if ruling else []
            )
            if mark:
                delays, reasons = delays[:1], [f"marked {format_score(mark[0])} by the teacher", *reasons]
                final = delays[0].after(mark[0]) if delays else mark[0]
            elif not isinstance(found, str):
                final = found.final
            if len({each.reason for each in delays}) > 1:  # or 10% off would seem to turn 100 into 95
                pairs = zip(delays, used, strict=True)
                reasons += [f"{each.reason} attempt {one.attempt}" for each, one in pairs if each.reason]
            else:
                reasons += [each.reason for each in delays[:1] if each.reason]
        own = [override for override in overrides if override.problem == problem]
        final = _overridden(final, self.maxima[problem], own, reasons)
        if reasons == [_LATENESS_UNKNOWN]:
            doubted = next(each for each in (*used, *work) if late(each).doubt)
            self.late_doubts[late(doubted).doubt].append(doubted)
        is_set = mark or problem in given.in_doubt or any(override.score for override in own)
        line = ProblemGrade(
            problem,
            None if isinstance(scored, str) else float(scored.raw),
            _stored(final),
            float(self.weights[problem]),
            tuple(reasons),
            "" if work or unsettled or is_set else NOTHING_HANDED_IN,
            SET if mark and final is not None else strongest(own),
            attempts=tuple(each.attempt for each in used if each.attempt),
            groups=() if isinstance(scored, str) else scored.groups,
            late=any(each.is_late for each in delays),
        )
        return line, final

    def late_questions(self, path: str) -> Iterator[Notice]:
        """One for each cause, since a worksheet that cannot be read concerns the whole class."""
        days = "2 days" if self.course.penalty_is_daily else "true"
        for doubt, work in self.late_doubts.items():
            authors = {each.author_id: each.author for each in work}
            message = (
                f"The late penalty of {short_list(authors.values())} is not known: {doubt}. "
                f"Add an override with `late: false` or `late: {days}` to course.yaml"
            )
            message += ", or download the worksheet again, in English." if "worksheet" in doubt else "."
            owner = work[0].author_id if len(authors) == 1 else ""
            yield Notice(path, one_line(message), "unsettled", owner, code=COURSE_POLICY)

    def open_problems(self, questions: set[str], handed_in: set[str]) -> set[str]:
        """The problems whose grade must wait.

        An upload of unknown problem holds up those not handed in or, if there are none, all of them.
        """
        counted = {problem for problem, weight in self.weights.items() if weight}
        if questions <= self.weights.keys():
            return questions
        return questions | (counted - handed_in or counted)

    def grade(
        self,
        author_id: str,
        work: list[SubmissionResult],
        questions: set[str],
        overrides: list[Override],
        given: Given,
    ) -> Grade:
        unsettled = self.open_problems(questions, {submission.problem for submission in work})
        lines, waiting, earned = [], [], Fraction(0)
        for problem, weight in self.weights.items():
            own = [submission for submission in work if submission.problem == problem]
            line, final = self.problem_grade(problem, own, problem in unsettled, overrides, given)
            lines.append(line)
            if final is None and weight:
                waiting.append(problem)
            elif final:
                earned += final * weight / self.maxima[problem]
        is_marked = given.points or given.in_doubt
        handed_in = bool(work or questions or is_marked or any(each.late is None for each in overrides))
        marks = []
        for item, most in self.course.manual.items():
            points = given.points[item][0] if item in given.points.keys() - given.in_doubt else None
            marks.append(Mark(item, _stored(points) if handed_in else 0.0, float(most)))
            earned += points or 0
            waiting += [item] * (points is None and handed_in)
        waiting += ["a row of the marks"] * ("" in given.in_doubt)
        reasons = [f"pending: waits for {', '.join(waiting)}"] if waiting else []
        maximum = sum((*self.weights.values(), *self.course.manual.values()), Fraction(0))
        on_total = [override for override in overrides if not override.problem]
        total = _overridden(None if waiting else earned, maximum, on_total, reasons)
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
            marks=tuple(marks),
            comments=tuple(given.comments),
        )


def apply(results: Results, course: Course) -> Results:
    """The results with everybody's grade. Raw scores stay as they are."""
    # An earlier policy's notices would be out of date, or repeated.
    results = replace(results, notices=tuple(each for each in results.notices if each.code != COURSE_POLICY))
    maxima = {problem.id: exact(problem.max_score) for problem in results.problems}
    weights = {problem: (course.weights or maxima).get(problem, Fraction(0)) for problem in maxima}
    for problem, weight in weights.items():
        if weight and not maxima[problem]:
            raise UserError(f"{course.path}: {problem} has no points, so it cannot have a weight. Remove it.")
    is_dated = course.deadline and any(each.uploaded for each in results.submissions)
    undated = {author.id for author in results.authors if is_dated and not author.platform}
    policy = _Policy(maxima, weights, course, results.attempts, undated)
    assigned, marks = assign(course, results), Marks(course, results)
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
        grade = policy.grade(
            author.id,
            work[author.id],
            questions[author.id],
            assigned.overrides[author.id],
            marks.given[author.id],
        )
        if author.id in has_ignored_files and not grade.handed_in:
            grade = replace(grade, handed_in=True, reasons=(_NO_PROGRAM,), code=NO_PROGRAM)
        if author.id in assigned.in_doubt:
            lines = tuple(replace(line, final=None, reasons=(_IN_DOUBT,), code="") for line in grade.problems)
            grade = Grade(author.id, None, grade.max_total, lines, (_IN_DOUBT,), marks=grade.marks)
        grades.append(grade)
    path = one_line(str(course.path or DEFAULT_FILE))
    warnings = [Notice(path, remark, code=COURSE_POLICY) for remark in policy_warnings(results, course)]
    graded = replace(
        results,
        title=course.title or results.title,
        grades=tuple(grades),
        notices=(
            *results.notices,
            *course.notices,
            *assigned.notices,
            *policy.late_questions(path),
            *course.mark_notices,
            *marks.notices,
            *warnings,
        ),
        open_tests=course.open_tests,
        show_test_names=course.show_test_names,
        not_graded=not_graded(results, course),
        course_file=course.course_file,
        roster_file=course.roster_file,
    )

    def grade_of(one: SubmissionResult) -> ProblemGrade:
        return policy.problem_grade(one.problem, [one], False, assigned.overrides[one.author_id], Given())[0]

    return replace(graded, suggestions=suggest(graded, course, grade_of))
