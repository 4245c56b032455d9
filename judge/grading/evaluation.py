"""One program on one problem: run the tests that scoring asks for, stage by stage, until the score is final.

There are stages because a group may require another, or stop at its first failure. Each stage is one
`Job`. The engine answers it from the cache, or has a worker call tasks/case.py for each of its tests.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from judge.grading.engine import Engine, Plan
from judge.grading.legacy_text import forms
from judge.model.job import Build, Limits, Outcome, Program, Verdict
from judge.model.problem import Problem, Test
from judge.model.submission import Submission
from judge.scoring import GroupScore, Score, next_tests, score

Outcomes = dict[str, Outcome]  # by the test's name


@dataclass(frozen=True, slots=True)
class Evaluation:
    build: Build
    score: Score
    limits: Limits  # as applied: with the language's allowance
    as_saved: bool = False  # it did better with legacy text left as it is than in UTF-8


@dataclass(frozen=True, slots=True)
class Graded:
    submission: Submission
    problem: Problem
    evaluation: Evaluation


def evaluate(
    engine: Engine,
    entries: Sequence[tuple[Problem, Program]],
    on_done: Callable[[int, Evaluation], None] | None = None,
) -> list[Evaluation]:
    """Problems must be prepared. Identical programs run once. `on_done` gets each index with its result."""
    copies: dict[tuple[int, Program], list[int]] = {}
    for index, (problem, program) in enumerate(entries):
        copies.setdefault((id(problem), program), []).append(index)
    evaluations: dict[int, Evaluation] = {}

    def plan(indexes: list[int]) -> Plan[None]:
        evaluation = yield from evaluate_one(engine, *entries[indexes[0]])
        for index in indexes:
            evaluations[index] = evaluation
            if on_done:
                on_done(index, evaluation)

    engine.run_plans([*map(plan, copies.values())])
    return [evaluations[index] for index in range(len(entries))]


def evaluate_one(engine: Engine, problem: Problem, program: Program) -> Plan[Evaluation]:
    """In UTF-8 and, if there is legacy text and that loses points, as it is saved."""
    in_utf8, *as_saved = forms(engine.store, problem, program)
    first = yield from _build_and_score(engine, *in_utf8)
    if not as_saved or first.score.points == problem.max_score:
        return first
    second = yield from _build_and_score(engine, *as_saved[0])
    if second.score.points is None:
        # A checker need not understand legacy text. Any other fault leaves the grade pending.
        job = problem.job_for(program)
        return first if any(job.tools_for(test.case) for test in problem.tests) else second
    if first.score.points is None:
        is_better = second.score.points == problem.max_score
    else:
        is_better = (second.score.points, not second.build.failure) > (
            first.score.points,
            not first.build.failure,
        )
    return replace(second, as_saved=True) if is_better else first


def _build_and_score(engine: Engine, problem: Problem, program: Program) -> Plan[Evaluation]:
    build = refusal(engine, problem, program) or Build()

    def run_stage(tests: list[Test], stop_on_failure: bool) -> Plan[Outcomes]:
        nonlocal build
        job = problem.job_for(program, (test.case for test in tests))
        result = yield replace(job, stop_on_failure=stop_on_failure)
        build = result.build
        ran = {} if build.failure else result.outcomes
        # Over all the tests: a later group may share one of these cases.
        return {test.name: ran[test.case] for test in problem.tests if test.case in ran}

    final = None if build.failure else (yield from score_in_stages(problem, run_stage))
    if final is None or build.failure:
        final = _not_built(problem, build)
    limits = problem.limits_for(program.language)
    language = engine.languages.get(program.language)
    return Evaluation(build, final, language.with_allowance(limits) if language else limits)


def score_in_stages(problem: Problem, run_stage: Callable[[list[Test], bool], Plan[Outcomes]]) -> Plan[Score]:
    """The evaluation loop. Review also uses it, to score a program with one thing changed.

    `run_stage(tests, stop_on_failure)` gives the outcomes of some of the tests, or none if it cannot go on.
    """
    outcomes: Outcomes = {}
    while ready := next_tests(problem, outcomes):
        # Groups that stop at a failure get a stage each; all the others share one.
        if together := [test for group, tests in ready if not group.stop_on_failure for test in tests]:
            found = yield from run_stage(together, False)
        else:
            _, tests = ready[0]
            found = yield from run_stage(list(tests), True)
        if found.keys() <= outcomes.keys():  # nothing new, as after a failed build
            break
        outcomes |= found
    return score(problem, outcomes)


def refusal(engine: Engine, problem: Problem, program: Program) -> Build | None:
    """A CE for a program that the problem does not allow."""
    if program.language and problem.languages and program.language not in problem.languages:
        allowed = ", ".join(problem.languages)
        return Build(Verdict.CE, f"this problem takes only {allowed}, not {program.language}")
    if (limit := problem.max_source_bytes) is not None:
        size = sum(engine.store.size(file.digest) for file in program.files)
        if size > limit:
            return Build(Verdict.CE, f"the source has {size:,} bytes; the limit is {limit:,}")
    return None


def _not_built(problem: Problem, build: Build) -> Score:
    """CE is a zero. JE is no score at all."""
    verdict = build.failure or Verdict.JE
    points = Fraction(0) if verdict is Verdict.CE else None
    skipped = Outcome(Verdict.SKIP, message="not run: the program was not built")
    groups = tuple(GroupScore(group.name, points, group.points) for group in problem.groups)
    return Score(verdict, points, groups, dict.fromkeys((test.name for test in problem.tests), skipped))
