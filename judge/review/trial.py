"""Grade a program again with one thing changed, running no more than that needs."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from judge.base.errors import JudgeError
from judge.checkers.prompts import AS_IT_IS, Cleanup, Vocabulary
from judge.grading import Engine, Graded
from judge.grading.engine import Plan
from judge.grading.evaluation import Outcomes, score_in_stages
from judge.languages.variants import built_using
from judge.model.job import Case, Digest, Judgement, Outcome, Program, Verdict
from judge.model.problem import Problem, Test
from judge.scoring import Score
from judge.tasks import Worker
from judge.tasks.kinds.table import kind_of
from judge.tasks.tools.checking import check_bytes

_ANSWER_SAMPLE_BYTES = 16_384
_AT_A_TIME = 4  # tests of a group that stops at its first failure

_GLANCE_TIMES, _LEAST_GLANCE_S = 10, 0.05

_Recheck = tuple[Case, Digest, Cleanup]  # a test, an output for it, and how to tidy that


@dataclass
class ReviewedProblem:
    """A problem, with what all trials on it share."""

    problem: Problem
    engine: Engine
    slowest_pass_s: dict[tuple[str, str], float] = field(default_factory=dict)  # by language and test
    _rechecked: dict[_Recheck, Judgement | None] = field(default_factory=dict)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        answers = [test.case.answer for test in self.problem.tests]
        return Vocabulary.of(answers, self.engine.store.read, _ANSWER_SAMPLE_BYTES)

    @cached_property
    def smallest_first(self) -> list[Test]:
        size = self.engine.store.size
        return sorted(self.problem.tests, key=lambda test: size(test.case.input) + size(test.case.answer))

    @cached_property
    def is_plain(self) -> bool:
        """One run gives one output, which can be judged again by itself."""
        return kind_of(self.problem.task).has_one_output and self.problem.runs_whole_programs

    def note_passes(self, graded: Graded) -> None:
        for name, outcome in graded.evaluation.score.outcomes.items():
            if outcome.verdict is Verdict.AC:
                key = graded.submission.program.language, name
                self.slowest_pass_s[key] = max(outcome.cpu_s, self.slowest_pass_s.get(key, 0))

    def recheck(self, requests: Collection[_Recheck]) -> list[Judgement | None]:
        """What the checker says of each tidied output; None where the cleanup changes nothing."""
        store = self.engine.store

        def check(worker: Worker, request: _Recheck) -> Judgement | None:
            case, digest, cleanup = request
            if not case.is_judged_by_output:
                return None
            output = store.read(digest)
            tidied = cleanup.apply(output, store.read(case.answer), self.vocabulary)
            if tidied is output and cleanup is not AS_IT_IS:
                return None
            return check_bytes(worker, case.checker or self.problem.checker, case, tidied)

        # Students share their mistakes, so many outputs come up again.
        if new := [request for request in dict.fromkeys(requests) if request not in self._rechecked]:
            self._rechecked.update(zip(new, self.engine.map(check, new), strict=True))
        return [self._rechecked[request] for request in requests]


@dataclass
class Trial:
    """One program, perhaps altered, and its runs so far."""

    reviewed: ReviewedProblem
    program: Program
    files: tuple[str | None, str | None] | None = None  # in place of the task's input and output files
    runs: dict[str, Outcome] = field(default_factory=dict)  # by test, before any tidying
    uses: tuple[str, ...] = ()  # see languages/variants.py

    def has_output(self, outcome: Outcome) -> bool:
        ended = outcome.verdict in (Verdict.WA, Verdict.PA, Verdict.RE)
        return self.reviewed.is_plain and ended and bool(outcome.output_digest and outcome.output)

    def _is_known(self, test: Test) -> bool:
        outcome = self.runs.get(test.name)
        if outcome is None or not self.has_output(outcome):
            return outcome is not None
        return self.reviewed.engine.store.has(outcome.output_digest or "")

    def glance(self, tests: Sequence[Test], graded: Graded) -> Plan[list[Outcome]]:
        """Try a mere guess, which often makes a program hang. The time is brief if no one has needed more."""
        passes = self.reviewed.slowest_pass_s if self.reviewed.engine.machine.shortcuts else {}
        times = [passes.get((self.program.language, test.name), math.inf) for test in tests]
        times += [
            own.cpu_s for own in graded.evaluation.score.outcomes.values() if own.verdict is not Verdict.TLE
        ]
        outcomes = yield from self.run(tests, max(_LEAST_GLANCE_S, _GLANCE_TIMES * max(times)))
        # A score is measured with the whole limit.
        self.runs = {name: run for name, run in self.runs.items() if run.verdict is not Verdict.TLE}
        return outcomes

    def run(self, tests: Sequence[Test], most_s: float = math.inf) -> Plan[list[Outcome]]:
        if missing := [test for test in tests if not self._is_known(test)]:
            job = self.reviewed.problem.job_for(self.program, (test.case for test in missing))
            job = replace(job, limits=replace(job.limits, time_s=min(job.limits.time_s, most_s)))
            if self.files:
                job = replace(
                    job, task=replace(job.task, input_file=self.files[0], output_file=self.files[1])
                )
            result = yield replace(built_using(job, *self.uses), keep_output=True)
            if result.build.failure is Verdict.JE:
                raise JudgeError(result.build.message)
            for test in missing:
                self.runs[test.name] = (
                    Outcome(Verdict.CE) if result.build.failure else result.outcomes[test.case]
                )
        return [self.runs[test.name] for test in tests]

    def judge(self, tests: Sequence[Test], cleanups: Sequence[Cleanup]) -> Plan[list[Outcomes]]:
        """For each cleanup, the outcomes if outputs are tidied by it and the exit status is overlooked."""
        runs = list(zip(tests, (yield from self.run(tests)), strict=True))
        requests = {
            (test.name, cleanup): (test.case, run.output_digest or "", cleanup)
            for test, run in runs
            for cleanup in cleanups
            if self.has_output(run) and (cleanup is not AS_IT_IS or run.verdict is Verdict.RE)
        }
        judgements = dict(zip(requests, self.reviewed.recheck(requests.values()), strict=True))
        return [
            {test.name: _better(run, judgements.get((test.name, cleanup))) for test, run in runs}
            for cleanup in cleanups
        ]

    def measure(self, cleanup: Cleanup | None) -> Plan[Score]:
        """The score over all the tests. With no cleanup, the runs are taken as they end."""

        def run_stage(tests: list[Test], stop_on_failure: bool) -> Plan[Outcomes]:
            # The job itself must not stop: a failure may pass once it is tidied.
            tests = tests[:_AT_A_TIME] if stop_on_failure else tests
            if cleanup is None:
                yield from self.run(tests)
                return {test.name: self.runs[test.name] for test in tests}
            # A crash may follow a clean answer on one test and a prompt on another.
            plain, tidied = yield from self.judge(tests, (AS_IT_IS, cleanup))
            return {name: max(plain[name], tidied[name], key=lambda one: one.fraction) for name in plain}

        return (yield from score_in_stages(self.reviewed.problem, run_stage))


def _better(run: Outcome, judgement: Judgement | None) -> Outcome:
    if judgement is None or judgement.fraction <= run.fraction:
        return run
    # Half an answer and then a crash is a real fault; half an answer and `return 1` is not.
    crashed = run.verdict is Verdict.RE and (run.exit_code is None or bool(run.stderr))
    if crashed and judgement.verdict is not Verdict.AC:
        return run
    return replace(run, verdict=judgement.verdict, fraction=judgement.fraction, message=judgement.message)
