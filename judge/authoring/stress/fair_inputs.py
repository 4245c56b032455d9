"""Whether an input that is no test may be held against a program, its group, and its answer."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from judge.authoring import new_inputs
from judge.authoring.answers import answer_for
from judge.authoring.run_keys import given_keys, keys_of, listed
from judge.authoring.stress.shape import Shape
from judge.base.errors import JudgeError
from judge.grading import Engine
from judge.grading.debugging import Debugger
from judge.model.job import Case, Digest, Job, Program, Verdict
from judge.model.problem import Group, Problem, Test
from judge.tasks import Worker
from judge.tasks.case import run_case, try_build
from judge.tasks.kinds.table import kind_of

VOTERS = 5
FEWEST_VOTERS = 3
SHAPE_BYTES = 100_000  # larger tests are slow to learn from, and to leave them out is only stricter
NO_MAJORITY = "the accepted programs do not agree on the answer"
_DEBUG_S = 5


def plain_inputs(engine: Engine, tests: Sequence[Test], limit: int = SHAPE_BYTES) -> list[bytes]:
    """Those of at most `limit` bytes, of the tests that are an input and a whole answer alone."""
    digests = dict.fromkeys(test.case.input for test in tests if not keys_of(test.case))
    return [engine.store.read(digest) for digest in digests if engine.store.size(digest) <= limit]


def has_reference(problem: Problem) -> bool:
    return bool(problem.reference and problem.reference.language)


def why_unsuitable(problem: Problem) -> str:
    """Why its tests give no model for a new input. Empty if they do."""
    if not kind_of(problem.task).has_one_output:
        return "the tests do not simply have one input and one output"
    if keys := new_inputs.keys_lacking(problem):
        return f"every scored test has {listed(keys)}"
    if any(test.case.output_files for test in problem.tests if not given_keys(test.case)):
        return "the tests have 'output_files'"
    return ""


def why_not(engine: Engine, problem: Problem, accepted: Sequence[Program]) -> str:
    """Why no new input can be judged. Empty if one can."""
    if why := why_unsuitable(problem):
        return why
    if not has_reference(problem) and len(accepted) < FEWEST_VOTERS:
        return (
            f"the problem has no reference solution, and fewer than {FEWEST_VOTERS} different programs are "
            "accepted"
        )
    inputs = plain_inputs(engine, problem.tests)
    if not problem.validators and (not inputs or Shape(inputs).is_unknown):
        return "the problem has no validator, and judge cannot work out the layout of its inputs"
    return ""


class FairInputs:
    """A validator decides. With none, an input must keep what the tests have in common, the reference must
    pass it under the sanitizers, and so must most of some accepted programs. They also replace a reference.
    """

    def __init__(self, engine: Engine, problem: Problem, accepted: Sequence[Program]) -> None:
        self._has_reference = has_reference(problem)
        self._engine, self._problem = engine, new_inputs.with_utf8_programs(engine, problem)
        problem = self._problem
        self._groups, self._new_cases = new_inputs.groups_for(problem), new_inputs.NewCases(engine, problem)
        inputs = plain_inputs(engine, problem.tests)
        self.shape = Shape(inputs) if inputs else None
        self._group_shapes = {
            group.name: Shape(tests)
            for group in self._groups[:-1]
            if (tests := plain_inputs(engine, group.tests))
        }
        makers = (
            [problem.reference] if problem.reference and self._has_reference else accepted[:FEWEST_VOTERS]
        )
        self._must_pass = {maker: self._own_jobs(maker) for maker in makers}
        self.takes_votes = not (problem.validators and self._has_reference)
        voters = [program for program in accepted if program != problem.reference]
        self._voters = [*map(problem.job_for, voters[:VOTERS])] if self.takes_votes else []
        jobs = [*(job for own in self._must_pass.values() for job in own), *self._voters]
        builds = engine.map(lambda worker, job: try_build(worker, job.program), jobs)
        unbuilt = [job for job, build in zip(jobs, builds, strict=True) if build.failure]
        for own in self._must_pass.values():
            own[1:] = [job for job in own[1:] if job not in unbuilt]
        self.lacks_sanitizers = not problem.validators and any(
            Debugger.knows(maker.language) and not own[1:] for maker, own in self._must_pass.items()
        )
        self._homes: dict[bytes, Group | str] = {}
        self._cases: dict[bytes, Case | str] = {}
        self._makers: dict[Case, Program] = {}
        self._sound: dict[Case, bool] = {}
        self._agreed: dict[Case, bool] = {}

    def _own_jobs(self, maker: Program) -> list[Job]:
        jobs = [self._problem.job_for(maker)]
        if not self._problem.validators and Debugger.knows(maker.language):
            with contextlib.suppress(JudgeError):
                jobs.append(Debugger(self._engine, maker.language).job(jobs[0], _DEBUG_S))
        return jobs

    def refusal(self, worker: Worker, data: bytes) -> str:
        if self.shape and not self._problem.validators and (why := self.shape.refusal(data)):
            return why
        return home if isinstance(home := self.home(worker, data), str) else ""

    def home(self, worker: Worker, data: bytes) -> Group | str:
        """Its group, or why it is invalid. Where no constraints tell groups apart, their tests do."""
        if data not in self._homes:
            home = new_inputs.first_valid_group(worker, self._problem, worker.store.put(data), self._groups)
            if isinstance(home, Group):
                *first, last = (
                    group for group in self._groups if group.validator_args == home.validator_args
                )
                shapes = ((group, self._group_shapes.get(group.name)) for group in first)
                home = next((group for group, shape in shapes if shape and not shape.refusal(data)), last)
            self._homes[data] = home
        return self._homes[data]

    def answered(self, worker: Worker, data: bytes) -> Case | str:
        """With its answer, or else why it has none. This does not ask whether it is like the tests."""
        if data not in self._cases:
            home = self.home(worker, data)
            self._cases[data] = (
                home if isinstance(home, str) else self._answer(worker, worker.store.put(data), home)
            )
        return self._cases[data]

    def _answer(self, worker: Worker, input: Digest, home: Group) -> Case | str:
        blank = replace(self._new_cases.case_in(home, input, ""), memcheck=False)
        for maker in self._must_pass:
            try:
                case = replace(
                    blank, answer=answer_for(worker, replace(self._problem, reference=maker), blank)
                )
            except JudgeError as error:
                if self._has_reference:
                    return str(error)
                continue
            if self._has_reference or self._is_agreed(worker, case):
                self._makers[case] = maker
                return case
        return NO_MAJORITY

    def case(self, worker: Worker, data: bytes) -> Case | None:
        """With its answer. None if it is refused, or has no answer."""
        case = self.refusal(worker, data) or self.answered(worker, data)
        return case if isinstance(case, Case) else None

    def _is_agreed(self, worker: Worker, case: Case) -> bool:
        if case not in self._agreed:
            votes = sum(run_case(worker, job, case).verdict is Verdict.AC for job in self._voters)
            self._agreed[case] = not self._voters or 2 * votes > len(self._voters)
        return self._agreed[case]

    def is_sound(self, worker: Worker, case: Case) -> bool:
        """Whether the program that made the answer passes it cleanly."""
        if case not in self._sound:
            jobs = self._must_pass[self._makers[case]]
            self._sound[case] = all(run_case(worker, job, case).verdict is Verdict.AC for job in jobs)
        return self._sound[case]

    def is_fair(self, worker: Worker, case: Case) -> bool:
        """Dear, so ask only once a program has failed it."""
        return self.is_sound(worker, case) and self._is_agreed(worker, case)
