"""Review looks at one submission of each author and problem at a time, so attempts are taken in rounds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from judge.grading import Graded
from judge.model.results import Flag
from judge.model.submission import LAST


def rounds(graded: Sequence[Graded], rule: str) -> list[list[Graded]]:
    """Everybody's last attempt, then the one before, and so on. Those that cannot count are left out."""
    by_work = defaultdict(list)
    for one in graded:
        by_work[one.submission.author.id, one.problem.id].append(one)
    found: list[list[Graded]] = [[]]
    for own in by_work.values():
        full = [one for one in own if one.evaluation.score.points == one.problem.max_score]
        for place, one in enumerate(own[-1:] if rule == LAST else full[-1:] or own[::-1]):
            found += [[]] * (place == len(found))
            found[place].append(one)
    return found


def with_attempts(flags: Sequence[Flag], graded: Sequence[Graded]) -> list[Flag]:
    """Says which attempt each flag of one round is about."""
    attempts: dict[tuple[tuple[str, ...], str], int] = {
        ((one.submission.author.id,), one.problem.id): one.submission.attempt for one in graded
    }
    return [
        replace(flag, attempt=attempt, message=f"Attempt {attempt}: {flag.message}")
        if (attempt := attempts.get((flag.author_ids, flag.problem)))
        else flag
        for flag in flags
    ]
