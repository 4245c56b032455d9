"""One program on one problem: run the tests that scoring wants, stage by stage, until the score is final."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from judge.executors.base import Executor
from judge.grading.jobs import JobResult, JobRun, RunCounts
from judge.model.job import Build, Case, Job, Limits, Outcome, Program, Verdict
from judge.model.problem import Problem, Test
from judge.scoring import GroupScore, Score, next_tests, score
from judge.tasks import Machine


@dataclass(frozen=True, slots=True)
class Evaluation:
    build: Build
    score: Score
    limits: Limits  # as applied: with the language's allowance


Progress = Callable[[int, Evaluation], None]  # an entry's index and its result; called from any thread


def make_job(problem: Problem, program: Program, cases: Iterable[Case], stop_on_failure: bool = False) -> Job:
    limits = problem.limits_for(program.language)
    return Job(
        problem.with_grader(program), tuple(cases), limits, problem.checker, problem.task, stop_on_failure
    )


def _not_built(problem: Problem, build: Build) -> Score:
    verdict = build.failure or Verdict.JE
    points = Fraction(0) if verdict is Verdict.CE else None
    skipped = Outcome(Verdict.SKIP, message="not run: the program was not built")
    groups = tuple(GroupScore(group.name, points, group.points) for group in problem.groups)
    return Score(verdict, points, groups, dict.fromkeys((test.name for test in problem.tests), skipped))


class Evaluating:
    def __init__(
        self,
        machine: Machine,
        executor: Executor,
        counts: RunCounts,
        problem: Problem,
        program: Program,
        on_done: Callable[[Evaluation], None],
    ) -> None:
        self._machine = machine
        self._executor = executor
        self._counts = counts
        self._problem = problem
        self._program = program
        self._on_done = on_done
        self._build = self._against_the_rules() or Build()
        self._outcomes: dict[str, Outcome] = {}
        self._by_case: dict[Case, Outcome] = {}

    def _against_the_rules(self) -> Build | None:
        problem, program = self._problem, self._program
        if program.language and problem.languages and program.language not in problem.languages:
            return Build(
                Verdict.CE, f"this problem takes only {', '.join(problem.languages)}, not {program.language}"
            )
        if problem.max_source_bytes is not None:
            size = sum(self._machine.store.size(file.digest) for file in program.files)
            if size > problem.max_source_bytes:
                return Build(
                    Verdict.CE, f"the source has {size:,} bytes; the limit is {problem.max_source_bytes:,}"
                )
        return None

    def _next_tests(self) -> tuple[list[Test], bool]:
        """One job's worth, so that a test shared by several groups is known before the next needs it."""
        ready = next_tests(self._problem, self._outcomes)
        together = [test for group, tests in ready if not group.stop_on_failure for test in tests]
        return (together, False) if together or not ready else (list(ready[0][1]), True)

    def _absorb(self, result: JobResult) -> bool:
        """False if there is no point in going on."""
        self._build = result.build
        self._by_case |= result.outcomes
        known = len(self._outcomes)
        self._outcomes = {
            t.name: self._by_case[t.case] for t in self._problem.tests if t.case in self._by_case
        }
        return not result.build.failure and len(self._outcomes) > known

    def advance(self, result: JobResult | None = None) -> None:
        going = self._absorb(result) if result else not self._build.failure
        while going:
            tests, stops = self._next_tests()
            if not tests:
                break
            job = make_job(self._problem, self._program, (test.case for test in tests), stops)
            run = JobRun(self._machine, job, self._counts, self.advance)
            if run.start(self._executor):
                return
            going = self._absorb(run.result)
        self._finish()

    def _finish(self) -> None:
        problem = self._problem
        limits = problem.limits_for(self._program.language)
        if language := self._machine.languages.get(self._program.language):
            limits = language.with_allowance(limits)
        result = _not_built(problem, self._build) if self._build.failure else score(problem, self._outcomes)
        self._on_done(Evaluation(self._build, result, limits))
