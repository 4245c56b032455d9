"""Tell the teacher which programs were not built by the usual command."""

from collections import defaultdict
from collections.abc import Sequence

from judge.grading import Graded
from judge.model.results import Flag


def other_dialects(graded: Sequence[Graded]) -> list[Flag]:
    authors: dict[tuple[str, str], set[str]] = defaultdict(set)
    for one in graded:
        if message := one.evaluation.build.dialect:
            points = one.evaluation.score.points
            if points is not None and points < one.problem.max_score:
                message += (
                    " The program loses points, and may behave differently here than on the "
                    "student's computer."
                )
            authors[one.problem.id, message].add(one.submission.author.id)
    return [
        Flag("other-dialect", problem, tuple(sorted(ids)), message)
        for (problem, message), ids in authors.items()
    ]
