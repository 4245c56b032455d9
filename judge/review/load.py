"""Tests whose verdict a busy machine may have decided."""

from collections.abc import Sequence

from judge.base.text import count
from judge.grading import Graded
from judge.model.job import Verdict
from judge.model.results import Flag


def measured_under_load(graded: Sequence[Graded]) -> list[Flag]:
    flags = []
    for one in graded:
        outcomes = one.evaluation.score.outcomes
        tests = [name for name, run in outcomes.items() if run.disturbed and run.verdict is not Verdict.JE]
        if tests:
            message = (
                f"Other work kept the machine busy during {count(len(tests), 'test')}, so the score may be "
                "wrong. Grade again when the machine is idle: those tests will run again."
            )
            author = one.submission.author.id
            flags.append(Flag("under-load", one.problem.id, (author,), message, test=tests[0]))
    return flags
