"""For each wrong program of a class, a small input that it fails and that its author may see."""

import contextlib
import itertools
import random
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from judge.authoring import new_inputs
from judge.authoring.run_keys import keys_of
from judge.authoring.stress import fair_inputs
from judge.authoring.stress.calls import GeneratorCall
from judge.authoring.stress.mutations import Mutator
from judge.authoring.stress.scratch_store import ScratchStore
from judge.authoring.stress.shrink import OutOfTime, shrink, size_of
from judge.base.codec import key_of
from judge.base.errors import JudgeError, UserError
from judge.base.text import count, excerpt, visible
from judge.formats.native.values import MAX_SEED
from judge.grading import Engine, Graded
from judge.languages.legacy import in_utf8
from judge.model.job import Case, Job, Outcome, Program, Verdict
from judge.model.problem import Problem
from judge.model.results import Counterexample
from judge.model.submission import Notice
from judge.tasks import Worker
from judge.tasks.case import run_case, try_build

MAX_BYTES = 1000  # of an input that is shown
_SHRUNK_BYTES = 100_000  # of a failed test that is worth shrinking
_ANSWER_CHARACTERS = 2000
_NEW_INPUTS = 500  # for each problem
_FIRST_INPUTS = 30  # tried before the program's own failed tests
_FAILED_TESTS = 3
_DRAWS_FOR_ONE = 300  # with no new valid input among so many, there are no more
_QUICK_S = 0.03
_NO_VALIDATOR = (
    "The problem has no validator, so a counterexample has the layout and ranges of the tests, but may "
    "still break a rule of the statement."
)


class _Inputs:
    """One problem's valid inputs that are no hidden test. All its programs are given the same ones."""

    def __init__(self, engine: Engine, problem: Problem, accepted: Sequence[Program]) -> None:
        self.fair = fair_inputs.FairInputs(engine, problem, accepted)
        self.found: list[bytes] = []
        self._problem = problem
        hidden = (test.case.input for group in problem.groups if not group.sample for test in group.tests)
        small = (digest for digest in hidden if engine.store.size(digest) <= 2 * _SHRUNK_BYTES)
        self._hidden = {tuple(engine.store.read(digest).split()) for digest in small}
        self._random = random.Random(0)
        tests = fair_inputs.plain_inputs(engine, problem.tests, MAX_BYTES)
        self._mutator = Mutator(tests, self._random) if tests else None
        self._calls = [*map(GeneratorCall.parse, problem.stress_args)] if problem.generator else []
        self._made: list[bytes] = []
        self._drawn: set[bytes] = set()
        self._is_spent = not (self._mutator or self._calls)
        self._lock = threading.Lock()

    def refusal(self, worker: Worker, data: bytes) -> str:
        return (
            "it is a hidden test" if tuple(data.split()) in self._hidden else self.fair.refusal(worker, data)
        )

    def _draw(self, worker: Worker) -> bytes:
        if self._mutator and not (self._calls and self._random.random() < 0.7):
            return self._mutator.make()
        call = self._random.choice(self._calls)
        arguments = call.arguments(call.draw(self._random), self._random.randrange(MAX_SEED))
        return new_inputs.generate(worker, self._problem, arguments)

    def new(self, worker: Worker, deadline: float) -> Iterator[bytes]:
        for index in range(_NEW_INPUTS):
            with self._lock:
                for _ in range(0 if self._is_spent else _DRAWS_FOR_ONE):
                    if index < len(self._made):
                        break
                    _check_time(deadline)
                    if (data := self._draw(worker)) not in self._drawn and len(data) <= _SHRUNK_BYTES:
                        self._drawn.add(data)
                        self._made += [] if self.refusal(worker, data) else [data]
                if index >= len(self._made):
                    self._is_spent = True
                    return
            yield self._made[index]


def _check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise OutOfTime


@dataclass
class _Search:
    """For one program. If its time runs out, it may be given more."""

    graded: Graded
    job: Job
    key: str
    inputs: _Inputs
    example: Counterexample | None = None
    is_done: bool = False

    def __post_init__(self) -> None:
        self._passed: set[bytes] = set()
        self._best: tuple[bytes, Case, Outcome] | None = None
        self._is_slow = False  # a time-out at the short limit was not confirmed

    def _quick_job(self, worker: Worker) -> Job:
        """A loop that never ends would use up the whole limit at each step of the search."""
        outcomes = self.graded.evaluation.score.outcomes
        small = (t for t in self.graded.problem.tests if worker.store.size(t.case.input) <= MAX_BYTES)
        ran = [outcomes[test.name] for test in small]
        ended = [run.cpu_s for run in ran if run.verdict not in (Verdict.TLE, Verdict.OLE, Verdict.SKIP)]
        start_s = 0 if self.graded.submission.program.language in ("c", "cpp") else 0.2
        seconds = min(self.job.limits.time_s, _QUICK_S + 3 * max(ended, default=start_s))
        return (
            self.job if self._is_slow else replace(self.job, limits=replace(self.job.limits, time_s=seconds))
        )

    def _failed_tests(self, worker: Worker) -> list[bytes]:
        outcomes, store = self.graded.evaluation.score.outcomes, worker.store
        failed = [
            test.case.input
            for test in self.graded.problem.tests
            if outcomes[test.name].verdict not in (Verdict.AC, Verdict.SKIP) and not keys_of(test.case)
        ]
        smallest = sorted(dict.fromkeys(failed), key=store.size)[:_FAILED_TESTS]
        return [store.read(digest) for digest in smallest if store.size(digest) <= _SHRUNK_BYTES]

    def _look(self, worker: Worker, deadline: float) -> None:
        job, fair = self._quick_job(worker), self.inputs.fair

        def refusal(data: bytes) -> str:
            _check_time(deadline)
            return self.inputs.refusal(worker, data)

        def breaks(data: bytes) -> bool:
            _check_time(deadline)
            if data in self._passed or (case := fair.case(worker, data)) is None:
                return False
            outcome = run_case(worker, job, case)
            if outcome.verdict in (Verdict.AC, Verdict.JE) or not fair.is_fair(worker, case):
                self._passed.add(data)
                return False
            self._best = data, case, outcome
            return True

        if self._best is None and any(map(breaks, sorted(self.inputs.found, key=size_of))):
            return
        new = self.inputs.new(worker, deadline)
        if self._best is None and not any(map(breaks, itertools.islice(new, _FIRST_INPUTS))):
            for test in self._failed_tests(worker):
                if not refusal(test):  # a sample
                    breaks(test)
                shrink(test, refusal, breaks)
                if self._best:
                    return
        if self._best or any(map(breaks, new)):
            assert self._best
            shrink(self._best[0], refusal, breaks)

    def run(self, worker: Worker, deadline: float) -> None:
        """An input that is not fully shrunk is never shown: it may still be most of a hidden test."""
        with contextlib.suppress(OutOfTime):
            while not self.is_done:
                _check_time(deadline)
                if try_build(worker, self.job.program).failure:
                    raise JudgeError("a program that was graded cannot be built here")
                self._look(worker, deadline)
                self._finish(worker)

    def _finish(self, worker: Worker) -> None:
        self.is_done = True
        if self._best is None or len(self._best[0]) > MAX_BYTES:
            return
        data, case, outcome = self._best
        if outcome.verdict is Verdict.TLE and not self._is_slow:
            outcome = run_case(worker, self.job, case)
            if outcome.verdict in (Verdict.AC, Verdict.JE):
                self._best, self._is_slow, self.is_done = None, True, False
                return
        if data not in self.inputs.found:
            self.inputs.found.append(data)
        answer = excerpt(worker.store.read(case.answer, 4 * _ANSWER_CHARACTERS + 4), _ANSWER_CHARACTERS)
        failure = outcome.output, outcome.verdict, outcome.message, outcome.difference
        self.example = Counterexample(visible(data), answer, *failure, bool(self.graded.problem.validators))


def _is_wrong(store: ScratchStore, graded: Graded) -> bool:
    """No small input shows that a program is too slow, or too greedy, for a large one."""
    for test in graded.problem.tests:
        verdict = graded.evaluation.score.outcomes[test.name].verdict
        is_large = verdict in (Verdict.TLE, Verdict.MLE) and store.size(test.case.input) > MAX_BYTES
        if verdict not in (Verdict.AC, Verdict.SKIP) and not is_large:
            return True
    return False


def _key(engine: Engine, problem: Problem, job: Job, accepted: Sequence[Program]) -> str:
    tools = problem.reference, problem.validators, problem.generator, problem.stress_args
    voters = accepted[: fair_inputs.VOTERS + 1]
    return key_of(
        job, problem.groups, tools, voters, engine.machine.toolchain(job.program.language).fingerprint
    )


def _share_time(engine: Engine, searches: list[_Search], deadline: float, faults: dict[str, str]) -> None:
    """In rounds, so that no program's search takes the time of all the others."""
    while (left := [search for search in searches if not search.is_done]) and time.monotonic() < deadline:
        share_s = max(1, (deadline - time.monotonic()) * engine.workers / len(left))

        def run(worker: Worker, search: _Search, share_s: float = share_s) -> None:
            try:
                search.run(worker, min(deadline, time.monotonic() + share_s))
            except (JudgeError, UserError) as error:
                search.is_done, faults[search.graded.problem.id] = True, str(error)

        engine.map(run, left)


def find(
    engine: Engine, graded: Sequence[Graded], seconds: float
) -> tuple[list[Counterexample | None], list[Notice]]:
    """The engine's store must be a ScratchStore. It keeps nothing that is put into it afterwards."""
    store = engine.store
    assert isinstance(store, ScratchStore)
    deadline = time.monotonic() + seconds
    journal = store.journal(key_of("counterexamples", engine.machine.settings_key))
    problems = {one.problem.id: one.problem for one in graded}
    known: dict[tuple[str, Program], Counterexample | None] = {}
    searches: list[_Search] = []
    notes: list[tuple[str, str]] = []
    for id, problem in problems.items():
        own = {one.submission.program: one for one in graded if one.problem.id == id}
        scored = [one for one in own.values() if one.evaluation.score.points is not None]
        built = [one for one in scored if not (one.evaluation.build.failure or one.evaluation.as_saved)]
        right = [one for one in built if one.evaluation.score.verdict is Verdict.AC]
        accepted = [in_utf8(store, one.submission.program) for one in right]
        wrong = [one for one in built if _is_wrong(store, one)]
        if wrong and (why := fair_inputs.why_not(engine, problem, accepted)):
            notes.append((id, f"No counterexamples were looked for: {why}."))
            continue
        if wrong and not fair_inputs.has_reference(problem):
            notes.append(
                (
                    id,
                    "With no reference solution, a counterexample's answer is the output that most accepted "
                    "programs give.",
                )
            )
        if wrong and not problem.validators:
            notes.append((id, _NO_VALIDATOR))
        inputs = None
        for one in wrong:
            job = problem.job_for(in_utf8(store, one.submission.program))
            key = _key(engine, problem, job, accepted)
            if (
                not engine.machine.fresh
                and (stored := journal.get(key, tuple[Counterexample, ...])) is not None
            ):
                known[id, one.submission.program] = next(iter(stored), None)
            else:
                inputs = inputs or _Inputs(engine, problem, accepted)
                searches.append(_Search(one, job, key, inputs))
    store.switch_to_scratch()
    faults: dict[str, str] = {}
    _share_time(engine, searches, deadline, faults)
    for search in searches:
        known[search.graded.problem.id, search.graded.submission.program] = search.example
        if search.example or (search.is_done and search.graded.problem.id not in faults):
            journal.put(search.key, (search.example,) if search.example else ())
    notes += [
        (id, f"The search for counterexamples failed: {excerpt(why, 300)}") for id, why in faults.items()
    ]
    notices = [
        Notice(str(problems[id].path), note, "guess", problem=id, code="counterexamples")
        for id, note in notes
    ]
    if unfinished := sum(not search.is_done for search in searches):
        message = (
            f"The {seconds:g} s ran out before the search for {count(unfinished, 'program')} had ended. "
            "Grade again to go on, or give a longer --counterexample-time."
        )
        notices.append(Notice("--counterexamples", message, "guess", code="counterexamples"))
    return [known.get((one.problem.id, one.submission.program)) for one in graded], notices
