"""Judge one output."""

from typing import TYPE_CHECKING, BinaryIO

from judge.base.errors import JudgeError
from judge.checkers import compare
from judge.model.job import Case, Checker, Comparison, Judgement

if TYPE_CHECKING:
    from judge.tasks.worker import Worker


def check(worker: "Worker", checker: Checker, case: Case, output: BinaryIO) -> Judgement:
    if not isinstance(checker, Comparison):
        raise JudgeError(f"cannot run the checker {checker.program.entry}")
    with open(worker.store.path(case.answer), "rb", buffering=0) as answer:
        return compare(checker, output, answer)
