"""Break accepted programs with inputs that are derived from a problem's own tests."""

import contextlib
import itertools
import random
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from judge.authoring.phrases import verdict_and_message
from judge.authoring.stress import fair_inputs, set_cover
from judge.authoring.stress.mutations import Mutator
from judge.authoring.stress.search import CLEARLY_SLOW, BrokenProblem
from judge.authoring.stress.shrink import OutOfTime, shrink, size_of
from judge.base.errors import UserError
from judge.grading import Engine
from judge.model.job import Case, Job, Outcome, Program, Verdict
from judge.model.problem import Problem
from judge.tasks import Worker
from judge.tasks.case import run_case

_SMALL_BYTES = 1000  # tests above this are changed only if there are no smaller ones
_ROUND = 24
_INSIDE_FOR_ONE_OUTSIDE = 5
_DRAWS_FOR_ONE = 2000  # with nothing new among so many, there is no more


@dataclass(frozen=True)
class Break:
    input: bytes
    case: Case
    group: str
    failures: dict[int, Outcome]  # by the job's index
    outside: list[str]  # in what it goes beyond all the tests
    doubt: str  # why it may be unfair; empty if it is fair


class DerivedSearch:
    """`accepted` are the jobs, by index, that pass every test. They vote."""

    def __init__(
        self, engine: Engine, problem: Problem, jobs: Sequence[Job], accepted: dict[int, Program], seed: int
    ) -> None:
        seeds = fair_inputs.plain_inputs(engine, problem.tests)
        why = fair_inputs.why_not(engine, problem, list(accepted.values()))
        if why or not seeds:
            why = why or f"it has no test of under {fair_inputs.SHAPE_BYTES // 1000} KB"
            raise UserError(
                f"{problem.path}: judge cannot make new inputs from this problem's tests: {why}. Fix that, "
                "or add generator.py and list calls to it under 'stress:'."
            )
        self.fair = fair_inputs.FairInputs(engine, problem, list(accepted.values()))
        self._engine, self._problem, self._accepted = engine, problem, accepted.keys()
        self._jobs = [
            replace(j, limits=replace(j.limits, time_s=j.limits.time_s * CLEARLY_SLOW)) for j in jobs
        ]
        small = [data for data in seeds if len(data) <= _SMALL_BYTES] or sorted(seeds, key=len)[:3]
        self._mutator = Mutator(small, random.Random(seed))
        self._seen = set(seeds)
        self._failures: dict[tuple[int, Case], Outcome | None] = {}
        self.tried = 0
        self.erratic: set[int] = set()  # the jobs that both failed and passed one input
        self.unanswered: dict[bytes, str] = {}  # inputs that seem valid, and on which the reference fails

    def _failure(self, worker: Worker, index: int, case: Case) -> Outcome | None:
        if (index, case) not in self._failures:
            outcome = run_case(worker, self._jobs[index], case)
            if outcome.verdict is Verdict.JE:
                raise BrokenProblem(
                    f"judging fails with {verdict_and_message(outcome)}", worker.store.read(case.input)
                )
            self._failures[index, case] = None if outcome.verdict is Verdict.AC else outcome
            # A failure by chance, as from unset memory, would make a test that catches nobody.
            can_vary = outcome.verdict not in (Verdict.AC, Verdict.TLE)
            if can_vary and run_case(worker, self._jobs[index], case).verdict is Verdict.AC:
                self.erratic.add(index)
                self._failures[index, case] = None
        return self._failures[index, case]

    def _is_inside(self, data: bytes) -> bool:
        assert self.fair.shape
        return bool(self._problem.validators) or not self.fair.shape.refusal(data)

    def _inputs(self, deadline: float) -> Iterator[bytes]:
        """New ones. With no validator, a few may go beyond the tests' ranges, but none has another layout."""
        assert self.fair.shape
        edges, misses, credit = self._mutator.edges(), 0, _INSIDE_FOR_ONE_OUTSIDE
        while misses < _DRAWS_FOR_ONE and (time.monotonic() < deadline or not self.tried):
            edge = next(edges, None)
            data = edge or self._mutator.make()
            misses += 1
            if data in self._seen:
                continue
            if self._is_inside(data):
                credit += 1
            elif (
                edge or credit >= _INSIDE_FOR_ONE_OUTSIDE or misses > _DRAWS_FOR_ONE / 10
            ) and self.fair.shape.is_near(data):
                credit = max(0, credit - _INSIDE_FOR_ONE_OUTSIDE)
            else:
                continue
            self._seen.add(data)
            misses = 0
            yield data

    def _case(self, worker: Worker, data: bytes) -> Case | None:
        if isinstance(self.fair.home(worker, data), str):
            return None
        if isinstance(case := self.fair.answered(worker, data), Case):
            return case
        if self._is_inside(data):
            self.unanswered[data] = case
        return None

    def _judged(self, data: bytes, case: Case) -> Break | None:
        """Runs every program on it. None if its answer cannot be trusted."""
        worker = self._engine.worker
        if not self.fair.is_sound(worker, case):
            if self._is_inside(data):
                self.unanswered[data] = (
                    "the program that made the answer fails when it is run again or checked for memory errors"
                )
            return None
        everyone = range(len(self._jobs))
        outcomes = self._engine.map(lambda worker, index: self._failure(worker, index, case), everyone)
        failures = {index: outcome for index, outcome in enumerate(outcomes) if outcome}
        is_outvoted = self._is_outvoted(failures)
        if is_outvoted and not fair_inputs.has_reference(self._problem):
            if self._is_inside(data):
                self.unanswered[data] = fair_inputs.NO_MAJORITY
            return None  # the few who chose its answer are wrong, not the rest
        home, doubt = self.fair.home(worker, data), ""
        assert self.fair.shape and not isinstance(home, str)
        if not self._is_inside(data):
            doubt = "the statement may not allow it"
        elif is_outvoted:
            doubt = "most of the accepted programs fail it"
        outside = [] if self.fair.shape.is_unknown else self.fair.shape.differences(data)
        return Break(data, case, home.name, failures, outside, doubt)

    def _is_outvoted(self, failing: Collection[int]) -> bool:
        voters = len(self._accepted)
        against = sum(index in self._accepted for index in failing)
        if not fair_inputs.has_reference(self._problem):
            return 2 * against >= voters
        return self.fair.takes_votes and voters >= fair_inputs.FEWEST_VOTERS and 2 * against > voters

    def search(self, seconds: float) -> list[Break]:
        """In rounds: make some inputs, then give each program all of them while its sandbox is open."""
        deadline = time.monotonic() + seconds
        inputs, found = self._inputs(deadline), list[Break]()
        caught: set[int] = set()  # by a fair input
        suspected: set[int] = set()  # by any
        trials: list[tuple[bytes, Case, bool]] = []

        def first_failure(worker: Worker, index: int) -> tuple[bytes, Case] | None:
            for data, case, is_inside in trials:
                if time.monotonic() > deadline and self.tried > len(trials):
                    break
                if (is_inside or index not in suspected) and self._failure(worker, index, case):
                    return data, case
            return None

        while len(caught) < len(self._jobs) and (batch := list(itertools.islice(inputs, _ROUND))):
            made = zip(batch, self._engine.map(self._case, batch), strict=True)
            trials[:] = [(data, case, self._is_inside(data)) for data, case in made if case]
            trials.sort(key=lambda trial: not trial[2])
            self.tried += len(trials)
            left = [index for index in range(len(self._jobs)) if index not in caught]
            while trials and left:
                failed = dict(zip(left, self._engine.map(first_failure, left), strict=True))
                judged = dict(filter(None, failed.values()))
                for each in filter(None, itertools.starmap(self._judged, judged.items())):
                    found.append(each)
                    suspected.update(each.failures)
                    caught.update(() if each.doubt else each.failures)
                # An input that turned out unfair must not hide the rest of the round.
                trials[:] = [trial for trial in trials if trial[0] not in judged]
                left = [index for index in left if failed[index] and index not in caught]
            if time.monotonic() > deadline:
                break
        return found

    def shrunk(self, found: Break, needed: Collection[int], seconds: float) -> Break:
        """A smaller fair input that still breaks the needed programs."""
        worker, deadline, best = self._engine.worker, time.monotonic() + seconds, found

        def refusal(data: bytes) -> str:
            if time.monotonic() > deadline:
                raise OutOfTime
            return self.fair.refusal(worker, data)

        def breaks(data: bytes) -> bool:
            nonlocal best
            case = self.fair.case(worker, data)
            if case is None or not all(self._failure(worker, index, case) for index in needed):
                return False
            if (judged := self._judged(data, case)) is None or judged.doubt:
                return False
            best = judged
            return True

        with contextlib.suppress(OutOfTime):
            shrink(found.input, refusal, breaks)
        return best


def fewest(found: Sequence[Break], already: Collection[int] = ()) -> list[Break]:
    """Those that between them break every program that any does, the most telling first."""
    ordered = sorted(found, key=lambda each: (len(each.outside), size_of(each.input)))
    chosen = set_cover.fewest([frozenset(each.failures).difference(already) for each in ordered])
    return sorted((ordered[index] for index in chosen), key=lambda each: -len(each.failures))
