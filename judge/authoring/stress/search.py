"""Run programs on generated inputs until they break, then shrink what broke them."""

import itertools
import random
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from judge.authoring import new_inputs
from judge.authoring.answers import answer_for
from judge.authoring.phrases import verdict_and_message
from judge.authoring.stress import set_cover
from judge.authoring.stress.calls import GeneratorCall, Values
from judge.authoring.stress.scratch_store import ScratchStore
from judge.authoring.stress.shrink import OutOfTime, Shrinker, size_of
from judge.base.errors import JudgeError, UserError
from judge.formats.native.values import MAX_SEED
from judge.grading import Engine
from judge.model.job import Case, Job, Outcome, Tool, Verdict
from judge.model.problem import Group, Problem
from judge.tasks import Worker
from judge.tasks.case import run_case, try_build

SEEDS_FOR_EACH_SIZE = 6
# A time-out counts only at this many times the limit: a test on the border would be unfair.
CLEARLY_SLOW = 1.5
_ROUND = 16
_MEMCHECK_ROUND = 2  # a checked run takes about a second, and a round is never cut short


@dataclass(frozen=True)
class _Trial:
    input: bytes
    case: Case
    call: GeneratorCall
    values: Values
    arguments: tuple[str, ...]  # of the generator call; shrinking changes the input but not these


@dataclass(frozen=True)
class Counterexample(_Trial):
    outcome: Outcome
    is_unfinished: bool = False  # shrinking ran out of time


class BrokenProblem(JudgeError):
    """The reference or the checker fails on a valid input."""

    def __init__(self, message: str, data: bytes) -> None:
        super().__init__(message)
        self.input = data


def build_tools(engine: Engine, problem: Problem) -> None:
    """Done first, while builds still go to the shared cache. A failure shows when the tool is used."""
    cases = new_inputs.NewCases(engine, problem)
    checkers = (cases.case_in(group, "", "").checker for group in problem.groups)
    tools = (*problem.validators, problem.task.interactor, problem.checker, *checkers)
    programs = {problem.generator, *(tool.program for tool in tools if isinstance(tool, Tool))}
    engine.map(lambda worker, program: try_build(worker, program, tool=True), filter(None, programs))


@dataclass
class StressSearch:
    engine: Engine
    store: ScratchStore  # the engine's own
    problem: Problem
    calls: Sequence[GeneratorCall]
    seed: int
    distinct: set[str] = field(default_factory=set)
    _groups: dict[str, Group | str] = field(default_factory=dict)
    _answers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._cases = new_inputs.NewCases(self.engine, self.problem)
        self._homes = new_inputs.groups_for(self.problem)
        self.memchecks = [self._cases.case_in(group, "", "").memcheck for group in self._homes]

    def _group_of(self, worker: Worker, data: bytes) -> Group | str:
        digest = self.store.put(data)
        if digest not in self._groups:
            self._groups[digest] = new_inputs.first_valid_group(worker, self.problem, digest, self._homes)
        return self._groups[digest]

    def _case(self, worker: Worker, data: bytes, group: Group) -> Case:
        digest = self.store.put(data)
        if digest not in self._answers:
            try:
                self._answers[digest] = answer_for(
                    worker, self.problem, self._cases.case_in(group, digest, "")
                )
            except JudgeError as error:
                raise BrokenProblem(str(error), data) from None
        return self._cases.case_in(group, digest, self._answers[digest])

    def failure(self, worker: Worker, job: Job, case: Case, data: bytes) -> Outcome | None:
        limits = replace(job.limits, time_s=job.limits.time_s * CLEARLY_SLOW)
        outcome = run_case(worker, replace(job, limits=limits), case)
        if outcome.verdict == Verdict.JE:
            raise BrokenProblem(f"judging fails with {verdict_and_message(outcome)}", data)
        return None if outcome.verdict == Verdict.AC else outcome

    def _check_reference(self, worker: Worker, case: Case, data: bytes) -> None:
        """A failure counts only if the reference passes the same input."""
        assert self.problem.reference is not None
        job = self.problem.job_for(self.problem.reference)
        if outcome := self.failure(worker, job, case, data):
            raise BrokenProblem(f"the reference itself gets {verdict_and_message(outcome)}", data)

    def _valid_group(self, worker: Worker, data: bytes, arguments: tuple[str, ...]) -> Group:
        if isinstance(group := self._group_of(worker, data), str):
            raise UserError(
                f"{self.problem.path}: the generator call '{shlex.join(arguments)}' makes an input that the "
                f"validator refuses: {group}. Fix the generator, or give the call smaller ranges."
            )
        return group

    @contextmanager
    def _suspecting_input(self, worker: Worker, data: bytes, arguments: tuple[str, ...]) -> Iterator[None]:
        """If the reference or the checker fails, report an invalid input first: it is the likely cause."""
        try:
            yield
        except BrokenProblem as error:
            self._valid_group(worker, data, arguments)
            raise BrokenProblem(f"generator call '{shlex.join(arguments)}': {error}", data) from None

    def _make_trial(self, worker: Worker, call: GeneratorCall, values: Values, seed: int) -> _Trial | None:
        arguments = call.arguments(values, seed)
        data = new_inputs.generate(worker, self.problem, arguments)
        if self.store.put(data) in self.distinct:
            return None
        groups = self._homes
        # Validating would halve the speed, so it waits for a failure unless the group decides the checker.
        is_uniform = len({replace(self._cases.case_in(g, "", ""), full_score=None) for g in groups}) < 2
        with self._suspecting_input(worker, data, arguments):
            case = self._case(
                worker, data, groups[0] if is_uniform else self._valid_group(worker, data, arguments)
            )
        return _Trial(data, case, call, values, arguments)

    def _first_failure(self, worker: Worker, job: Job, trials: Sequence[_Trial]) -> Counterexample | None:
        for trial in trials:
            with self._suspecting_input(worker, trial.input, trial.arguments):
                if outcome := self.failure(worker, job, trial.case, trial.input):
                    self._valid_group(worker, trial.input, trial.arguments)
                    self._check_reference(worker, trial.case, trial.input)
                    return Counterexample(**vars(trial), outcome=outcome)
        return None

    def search(self, jobs: dict[int, Job], seconds: float) -> dict[int, Counterexample]:
        """In rounds: make some inputs, then give each program all of them while its sandbox is open."""
        build_tools(self.engine, self.problem)
        self.store.switch_to_scratch()
        source = random.Random(self.seed)
        calls = itertools.cycle(self.calls)
        deadline = time.monotonic() + seconds
        found: dict[int, Counterexample] = {}
        trials: list[_Trial] = []

        def make(worker: Worker, draw: tuple[GeneratorCall, Values, int]) -> _Trial | None:
            is_late = self.distinct and time.monotonic() > deadline
            return None if is_late else self._make_trial(worker, *draw)

        while (unbroken := [index for index in jobs if index not in found]) and (
            not self.distinct or time.monotonic() < deadline
        ):
            draws = [
                (call, call.draw(source), source.randrange(MAX_SEED))
                for call in itertools.islice(calls, _MEMCHECK_ROUND if any(self.memchecks) else _ROUND)
            ]
            made = {trial.case.input: trial for trial in self.engine.map(make, draws) if trial}
            trials[:] = sorted(made.values(), key=lambda trial: size_of(trial.input))
            self.distinct |= made.keys()
            examples = self.engine.map(
                lambda worker, index: self._first_failure(worker, jobs[index], trials), unbroken
            )
            found |= {index: example for index, example in zip(unbroken, examples, strict=True) if example}
            self._answers.clear()
            self.store.forget_all_but(
                {d for each in found.values() for d in (each.case.input, each.case.answer)}
            )
        return found

    def shrink(
        self, worker: Worker, job: Job, found: Counterexample, hints: Sequence[bytes], seconds: float
    ) -> Counterexample:
        """`hints` are small inputs that broke other programs: students often make the same mistake."""
        start = time.monotonic()
        deadline = start + seconds
        best = found

        def refusal(data: bytes) -> str:
            if time.monotonic() > deadline:
                raise OutOfTime
            return group if isinstance(group := self._group_of(worker, data), str) else ""

        def breaks(data: bytes) -> bool:
            nonlocal best
            group = self._group_of(worker, data)
            assert isinstance(group, Group)
            try:
                case = self._case(worker, data, group)
                if (outcome := self.failure(worker, job, case, data)) is None:
                    return False
                self._check_reference(worker, case, data)
            except BrokenProblem:
                # More likely a gap in the validator than a fault of the problem: no generator made this.
                return False
            best = replace(found, input=data, case=case, outcome=outcome)
            return True

        def improves(data: bytes) -> bool:
            return size_of(data) < size_of(best.input) and not refusal(data) and breaks(data)

        def regenerates(call: GeneratorCall, values: Values, seed: int) -> bool:
            if time.monotonic() > start + seconds / 3 and self.problem.validators:
                return False
            if time.monotonic() > deadline:
                raise OutOfTime
            try:
                return improves(new_inputs.generate(worker, self.problem, call.arguments(values, seed)))
            except UserError:
                return False

        try:
            if any(map(improves, sorted(hints, key=size_of))):
                return best
            source = random.Random(self.seed)
            # With no validator, only the calls as the setter wrote them are known to make valid inputs.
            call, values = (
                found.call.loosened(found.values) if self.problem.validators else (found.call, found.values)
            )
            seeds = SEEDS_FOR_EACH_SIZE if any("{seed}" in word for word in call.words) else 1
            for index in range(len(values)):
                for lower in call.lower(values, index):
                    if any(regenerates(call, lower, source.randrange(MAX_SEED)) for _ in range(seeds)):
                        values = lower
                        break
            if self.problem.validators:
                Shrinker(best.input, refusal, breaks).run()
        except OutOfTime:
            return replace(best, is_unfinished=True)
        return best

    def shrink_all(
        self, jobs: Sequence[Job], found: dict[int, Counterexample], seconds: float
    ) -> Iterator[tuple[int, Counterexample]]:
        hints: list[bytes] = []
        order = sorted(found)

        def shrink(worker: Worker, index: int) -> Counterexample:
            return self.shrink(worker, jobs[index], found[index], hints, seconds)

        for start in range(0, len(order), self.engine.workers):
            wave = order[start : start + self.engine.workers]
            shrunk = self.engine.map(shrink, wave)
            hints += [example.input for example in shrunk if not example.is_unfinished]
            yield from zip(wave, shrunk, strict=True)

    def fewest(self, jobs: Sequence[Job], examples: Sequence[Counterexample]) -> list[Counterexample]:
        """The fewest of the examples that break all the programs, the smaller ones preferred."""
        distinct = sorted(
            {each.input: each for each in examples}.values(), key=lambda each: size_of(each.input)
        )

        def caught_by(worker: Worker, example: Counterexample) -> frozenset[int]:
            failures = (self.failure(worker, job, example.case, example.input) for job in jobs)
            return frozenset(index for index, failure in enumerate(failures) if failure)

        return [distinct[index] for index in set_cover.fewest(self.engine.map(caught_by, distinct))]
