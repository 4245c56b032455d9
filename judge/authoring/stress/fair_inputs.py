"""Whether an input that is no test may be held against a program, and what its answer is."""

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
from judge.model.job import Case, Job, Program, Verdict
from judge.model.problem import Problem
from judge.tasks import Worker
from judge.tasks.case import run_case, try_build
from judge.tasks.kinds.table import kind_of

VOTERS = 5
_FEWEST_VOTERS = 3  # in place of a reference
_SHAPE_BYTES = 100_000  # larger tests are slow to learn from, and to leave them out is only stricter
_DEBUG_S = 5


def plain_inputs(engine: Engine, problem: Problem, limit: int) -> list[bytes]:
    """Those of at most `limit` bytes, of the tests that are an input and a whole answer alone."""
    digests = dict.fromkeys(test.case.input for test in problem.tests if not keys_of(test.case))
    return [engine.store.read(digest) for digest in digests if engine.store.size(digest) <= limit]


def why_not(engine: Engine, problem: Problem, accepted: Sequence[Program]) -> str:
    """Why no new input can be judged. Empty if one can."""
    if not kind_of(problem.task).has_one_output:
        return "its tests are not one input with one output"
    if keys := new_inputs.keys_lacking(problem):
        return f"every scored test has {listed(keys)}"
    if any(test.case.output_files for test in problem.tests if not given_keys(test.case)):
        return "its tests have 'output_files'"
    if not (problem.reference and problem.reference.language) and len(accepted) < _FEWEST_VOTERS:
        return (
            f"it has no reference solution, and fewer than {_FEWEST_VOTERS} different programs are accepted"
        )
    inputs = plain_inputs(engine, problem, _SHAPE_BYTES)
    if not problem.validators and (not inputs or Shape(inputs).is_unknown):
        return "it has no validator, and the layout of its tests is not understood"
    return ""


class FairInputs:
    """A validator decides. With none, an input must keep what the tests have in common, the reference must
    pass it under the sanitizers, and so must most of some accepted programs. They also replace a reference.
    """

    def __init__(self, engine: Engine, problem: Problem, accepted: Sequence[Program]) -> None:
        self.has_reference = bool(problem.reference and problem.reference.language)
        problem = new_inputs.with_utf8_programs(engine, problem)
        reference = problem.reference if problem.reference and self.has_reference else accepted[0]
        self._problem, self._store = replace(problem, reference=reference), engine.store
        self._groups, self._new_cases = new_inputs.groups_for(problem), new_inputs.NewCases(engine, problem)
        self._shape = None if problem.validators else Shape(plain_inputs(engine, problem, _SHAPE_BYTES))
        self._must_pass = [problem.job_for(reference)]
        if self._shape and Debugger.knows(reference.language):
            with contextlib.suppress(JudgeError):  # findings give the notice
                self._must_pass.append(Debugger(engine, reference.language).job(self._must_pass[0], _DEBUG_S))
        others = [program for program in accepted if program != reference]
        self._voters = (
            [*map(problem.job_for, others[:VOTERS])] if self._shape or not self.has_reference else []
        )
        jobs = [*self._must_pass, *self._voters]
        builds = engine.map(lambda worker, job: try_build(worker, job.program), jobs)
        unbuilt = [job for job, build in zip(jobs, builds, strict=True) if build.failure]
        self._must_pass[1:] = [job for job in self._must_pass[1:] if job not in unbuilt]
        self._cases: dict[bytes, Case | str] = {}
        self._fair: dict[Case, bool] = {}

    def refusal(self, worker: Worker, data: bytes) -> str:
        return case if isinstance(case := self._unanswered(worker, data), str) else ""

    def _unanswered(self, worker: Worker, data: bytes) -> Case | str:
        if data not in self._cases:
            if self._shape and (why := self._shape.refusal(data)):
                return why
            digest = self._store.put(data)
            group = new_inputs.first_valid_group(worker, self._problem, digest, self._groups)
            self._cases[data] = (
                group
                if isinstance(group, str)
                else replace(self._new_cases.case_in(group, digest, ""), memcheck=False)
            )
        return self._cases[data]

    def case(self, worker: Worker, data: bytes) -> Case | None:
        """With its answer. None if it is refused, or the reference fails on it."""
        case = self._unanswered(worker, data)
        if isinstance(case, Case) and not case.answer:
            try:
                case = replace(case, answer=answer_for(worker, self._problem, case))
            except JudgeError as error:
                case = str(error)
            self._cases[data] = case
        return case if isinstance(case, Case) else None

    def is_fair(self, worker: Worker, case: Case) -> bool:
        """Dear, so ask only once a program has failed it."""

        def passes(job: Job) -> bool:
            return run_case(worker, job, case).verdict is Verdict.AC

        if case not in self._fair:
            is_sound = all(map(passes, self._must_pass))
            self._fair[case] = is_sound and (
                not self._voters or 2 * sum(map(passes, self._voters)) > len(self._voters)
            )
        return self._fair[case]
