"""Whether a submission was late, by how many days, and what that costs."""

import math
from dataclasses import dataclass
from fractions import Fraction

from judge.base.dates import moment
from judge.base.text import count, excerpt
from judge.gradebook.course import Amount, Course, Override
from judge.model.results import SubmissionResult

_DAY_S = 24 * 60 * 60


@dataclass(frozen=True)
class Lateness:
    is_late: bool = False
    days: int = 0  # each day that has begun counts; 0 if that is not known
    doubt: str = ""  # why the penalty cannot be worked out
    share: Fraction = Fraction(0)  # of the score that is lost
    points: Fraction = Fraction(0)  # that are lost
    reason: str = ""  # for the student

    def after(self, score: Fraction) -> Fraction:
        return max(score * (1 - self.share) - self.points, Fraction(0))


def _measured(work: SubmissionResult, course: Course, should_be_dated: bool) -> Lateness:
    if course.deadline and work.uploaded:
        if not (uploaded := moment(work.uploaded)):
            return Lateness(doubt=f"the date '{excerpt(work.uploaded, 60)}' cannot be read")
        # A time with no offset is taken to be on the other's clock.
        zone = uploaded.tzinfo or course.deadline.tzinfo
        due = course.deadline.replace(tzinfo=course.deadline.tzinfo or zone)
        seconds = max(0, (uploaded.replace(tzinfo=zone, microsecond=0) - due).total_seconds())
        return Lateness(seconds > 0, math.ceil(seconds / _DAY_S))
    if should_be_dated and not (work.late or work.late_doubt):
        return Lateness(doubt="the work has no date, although the other uploads do")
    return Lateness(work.late, math.ceil(work.late_s / _DAY_S), work.late_doubt)


def lateness(
    work: SubmissionResult, course: Course, override: Override | None, should_be_dated: bool
) -> Lateness:
    found = _measured(work, course, should_be_dated)
    is_late, days, doubt = found.is_late, found.days, found.doubt
    if override:
        is_late, days, doubt = bool(override.late), (override.late_days or days) * bool(override.late), ""
    penalty = course.late_penalty
    if penalty is None or not (is_late or doubt):
        return Lateness(is_late, days)
    if doubt or (course.penalty_is_daily and not days):
        return Lateness(is_late, doubt=doubt or "the work was late, but nothing says by how many days")
    cost, how_late = penalty, ""
    if course.penalty_is_daily:
        total = penalty.value * days
        cost = Amount(min(total, Fraction(100)) if penalty.percent else total, penalty.percent)
        how_late = f"{count(days, 'day')}, "
    share, points = (cost.value / 100, Fraction(0)) if cost.percent else (Fraction(0), cost.value)
    return Lateness(True, days, "", share, points, f"late: {how_late}{cost} off")
