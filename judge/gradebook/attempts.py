"""Which of an author's attempts at one problem count, and what they earn together."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from judge.gradebook.course import exact
from judge.gradebook.lateness import Lateness
from judge.model.results import GroupGrade, SubmissionResult


@dataclass(frozen=True, eq=False)
class Attempt:
    """One that has a score."""

    work: SubmissionResult
    late: Lateness

    @property
    def score(self) -> Fraction:
        return Fraction(self.work.exact_score) if self.work.exact_score else exact(self.work.score or 0)

    def in_group(self, name: str) -> Fraction:
        return exact(next((group.score or 0 for group in self.work.groups if group.name == name), 0))

    @property
    def merit(self) -> tuple[Fraction, bool, int]:
        """Of equal attempts, the latest that is on time counts."""
        return self.late.after(self.score), not self.late.is_late, self.work.attempt


@dataclass(frozen=True)
class Counted:
    attempts: list[Attempt]  # the best first
    raw: Fraction
    final: Fraction  # after late penalties
    groups: tuple[GroupGrade, ...]


def best(attempts: Sequence[Attempt]) -> Counted:
    one = max(attempts, key=lambda attempt: attempt.merit)
    groups = tuple(GroupGrade(group.name, group.score or 0, one.work.attempt) for group in one.work.groups)
    return Counted([one], one.score, one.late.after(one.score), groups)


def _combined(attempts: Sequence[Attempt]) -> Counted:
    """A percentage is taken from each group that a late attempt supplies. Points are taken once."""

    def earned(attempt: Attempt, group: str) -> Fraction:
        return attempt.in_group(group) * (1 - attempt.late.share)

    best_first = sorted(attempts, key=lambda attempt: attempt.merit, reverse=True)
    names = dict.fromkeys(group.name for attempt in attempts for group in attempt.work.groups)
    sources = {name: max(best_first, key=lambda attempt: earned(attempt, name)) for name in names}
    used = [one for one in best_first if any(one is sources[name] and earned(one, name) for name in names)]
    final = sum((earned(one, name) for name, one in sources.items()), Fraction(0))
    return Counted(
        used,
        sum((one.in_group(name) for name, one in sources.items()), Fraction(0)),
        final - max((one.late.points for one in used), default=0),
        tuple(GroupGrade(name, float(one.in_group(name)), one.work.attempt) for name, one in sources.items()),
    )


def best_per_group(attempts: Sequence[Attempt]) -> Counted:
    """A late attempt is used only if it gains more than its penalty costs."""
    costs = sorted({attempt.late.points for attempt in attempts})
    combined = (_combined([one for one in attempts if one.late.points <= cost]) for cost in costs)
    options = [best(attempts), *(each for each in combined if len(each.attempts) > 1)]
    return max(options, key=lambda counted: counted.final)
