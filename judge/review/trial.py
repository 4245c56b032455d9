"""Grade a program again with one thing changed, running no more than that needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from judge.base.errors import JudgeError
from judge.grading import Engine
from judge.model.job import Judgement, Outcome, Program, Verdict
from judge.model.problem import Problem, Test
from judge.review import tidying
from judge.review.lab import Recheck, Steps
from judge.review.tidying import AS_IT_IS, Cleanup
from judge.scoring import Score, next_tests, score
from judge.tasks.kinds.table import kind_of

_ANSWER_SAMPLE_BYTES = 16_384
_AT_A_TIME = 4  # tests of a group that stops at its first failure


@dataclass
class ReviewedProblem:
    """A problem, with what all trials on it share."""

    problem: Problem
    engine: Engine

    @cached_property
    def vocabulary(self) -> tidying.Vocabulary:
        read = self.engine.store.read
        return tidying.vocabulary(read(test.case.answer, _ANSWER_SAMPLE_BYTES) for test in self.problem.tests)

    @cached_property
    def smallest_first(self) -> list[Test]:
        size = self.engine.store.size
        return sorted(self.problem.tests, key=lambda test: size(test.case.input) + size(test.case.answer))

    @property
    def is_plain(self) -> bool:
        """One run gives one output, which can be judged again by itself."""
        return kind_of(self.problem.task).has_one_output


@dataclass
class Trial:
    reviewed: ReviewedProblem
    program: Program
    files: tuple[str | None, str | None] | None = None  # in place of the task's input and output files
    runs: dict[str, Outcome] = field(default_factory=dict)  # by test, before any tidying

    def has_output(self, outcome: Outcome) -> bool:
        ended = outcome.verdict in (Verdict.WA, Verdict.PA, Verdict.RE)
        return self.reviewed.is_plain and ended and bool(outcome.output_digest and outcome.output)

    def _is_known(self, test: Test) -> bool:
        outcome = self.runs.get(test.name)
        if outcome is None or not self.has_output(outcome):
            return outcome is not None
        return self.reviewed.engine.store.has(outcome.output_digest or "")

    def run(self, tests: Sequence[Test]) -> Steps[list[Outcome]]:
        if missing := [test for test in tests if not self._is_known(test)]:
            job = self.reviewed.engine.job(
                self.reviewed.problem, self.program, (test.case for test in missing)
            )
            if self.files:
                job = replace(
                    job, task=replace(job.task, input_file=self.files[0], output_file=self.files[1])
                )
            (result,) = yield [replace(job, keep_output=True)]
            if result.build.failure is Verdict.JE:
                raise JudgeError(result.build.message)
            for test in missing:
                self.runs[test.name] = (
                    Outcome(Verdict.CE) if result.build.failure else result.outcomes[test.case]
                )
        return [self.runs[test.name] for test in tests]

    def judge(self, tests: Sequence[Test], cleanups: Sequence[Cleanup]) -> Steps[list[dict[str, Outcome]]]:
        """For each cleanup, the outcomes if outputs are tidied by it and the exit status is overlooked."""
        runs = yield from self.run(tests)
        requests: dict[tuple[int, str], Recheck] = {}
        for test, run in zip(tests, runs, strict=True):
            for index, cleanup in enumerate(cleanups) if self.has_output(run) else ():
                if cleanup is not AS_IT_IS or run.verdict is Verdict.RE:
                    checker = test.case.checker or self.reviewed.problem.checker
                    digest = run.output_digest or ""
                    requests[index, test.name] = Recheck(
                        checker, test.case, digest, cleanup, self.reviewed.vocabulary
                    )
        judgements = dict(zip(requests, (yield list(requests.values())) if requests else [], strict=True))
        return [
            {
                test.name: _better(run, judgements.get((index, test.name)))
                for test, run in zip(tests, runs, strict=True)
            }
            for index in range(len(cleanups))
        ]

    def measure(self, cleanup: Cleanup | None) -> Steps[Score]:
        """The score over all the tests. With no cleanup, the runs are taken as they end."""
        problem, outcomes = self.reviewed.problem, dict[str, Outcome]()
        while ready := next_tests(problem, outcomes):
            tests = [
                test for group, due in ready for test in (due[:_AT_A_TIME] if group.stop_on_failure else due)
            ]
            yield from self.run(tests)
            outcomes |= {test.name: self.runs[test.name] for test in tests}
            if cleanup is not None:
                # A crash may follow a clean answer on one test and a prompt on another.
                plain, tidied = yield from self.judge(tests, (AS_IT_IS, cleanup))
                outcomes |= {
                    name: max(plain[name], tidied[name], key=lambda one: one.fraction) for name in plain
                }
        return score(problem, outcomes)


def _better(run: Outcome, judgement: Judgement | None) -> Outcome:
    if judgement is None or judgement.fraction <= run.fraction:
        return run
    # Half an answer and then a crash is a real fault; half an answer and `return 1` is not.
    crashed = run.verdict is Verdict.RE and (run.exit_code is None or bool(run.stderr))
    if crashed and judgement.verdict is not Verdict.AC:
        return run
    return replace(run, verdict=judgement.verdict, fraction=judgement.fraction, message=judgement.message)
