"""The reference's answer to a new test. Under `ignore_prompts`, its own prompts are no part of that."""

import contextlib
import io

from judge.authoring.run_keys import ignores_prompts, problem_keys
from judge.base.errors import JudgeError
from judge.checkers import compare
from judge.checkers.prompts import AS_IT_IS, CLEANUPS, Cleanup, Vocabulary, words_in
from judge.grading import Engine, prepare_in_utf8
from judge.grading.preparation import make_answer
from judge.model.job import Case, Comparison, Digest, Verdict
from judge.model.problem import Problem
from judge.tasks import Worker

_TESTS_TRIED = 20


def answer_words(engine: Engine, problem: Problem) -> Digest:
    """Only a problem that needs them has its generated tests built for this."""
    return prepare_in_utf8(engine, problem).answer_words if "ignore_prompts" in problem_keys(problem) else ""


def answer_for(worker: Worker, problem: Problem, case: Case) -> Digest:
    made, checker = make_answer(worker, problem, case), case.checker or problem.checker
    if not (isinstance(checker, Comparison) and checker.ignore_prompts):
        return made
    key = "prompts", problem.path, problem.reference, checker
    cleanup, prompts = worker.machine.once(key, lambda: _own_prompts(worker, problem, checker))
    return worker.store.put(_without(cleanup, prompts, worker.store.read(made)))


def _without(cleanup: Cleanup, prompts: frozenset[bytes], output: bytes) -> bytes:
    return cleanup.apply(output, b"", Vocabulary(words_in([output]) - prompts))


def _own_prompts(worker: Worker, problem: Problem, checker: Comparison) -> tuple[Cleanup, frozenset[bytes]]:
    """The words that the reference prints around the stated answers, and the way to take them out.

    No other word is taken for a prompt: a new input may have an answer such as `impossible`.
    """
    store, pairs = worker.store, []
    stated = [
        case
        for test in problem.tests
        if (case := test.case).input and case.answer and ignores_prompts(case.checker or problem.checker)
    ]
    for case in sorted(stated, key=lambda case: store.size(case.input))[:_TESTS_TRIED]:
        with contextlib.suppress(JudgeError):  # `judge verify` reports it
            pairs.append((store.read(make_answer(worker, problem, case)), store.read(case.answer)))
    prompts = words_in(output for output, _ in pairs) - words_in(store.read(case.answer) for case in stated)

    def gives_answers(cleanup: Cleanup) -> bool:
        files = ((io.BytesIO(_without(cleanup, prompts, out)), io.BytesIO(answer)) for out, answer in pairs)
        return all(compare(checker, *each).verdict is Verdict.AC for each in files)

    return next(filter(gives_answers, CLEANUPS), AS_IT_IS), prompts
