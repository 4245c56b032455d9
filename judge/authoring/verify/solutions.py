"""Check that each solution gets its declared result, and that the answers agree with the reference."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from judge.authoring.new_inputs import problem_for
from judge.authoring.phrases import points, verdict_and_message
from judge.authoring.verify.findings import Finding, identity
from judge.base.text import count, format_score, short_list
from judge.grading import Engine, Evaluation, evaluate
from judge.model.job import Outcome, Verdict
from judge.model.problem import Problem, Solution
from judge.scoring import labels
from judge.scoring.points import first_failure


def evaluate_all(engine: Engine, problem: Problem) -> list[tuple[Solution, Evaluation]]:
    evaluations = evaluate(
        engine, [(problem_for(problem, each.program), each.program) for each in problem.solutions]
    )
    return list(zip(problem.solutions, evaluations, strict=True))


def _with_skipped(
    engine: Engine,
    problem: Problem,
    solution: Solution,
    outcomes: Mapping[str, Outcome],
    names: Iterable[str],
) -> dict[str, Outcome]:
    """The outcomes, after running those of the named tests that scoring skipped."""
    wanted = {name for name in names if name not in outcomes or outcomes[name].verdict == Verdict.SKIP}
    tests = [test for test in problem.tests if test.name in wanted]
    if not tests:
        return dict(outcomes)
    cases = dict.fromkeys(test.case for test in tests)
    job = problem_for(problem, solution.program).job_for(solution.program, cases)
    (result,) = engine.run_jobs([replace(job, stop_on_failure=False)])
    return {
        **outcomes,
        **{test.name: result.outcomes[test.case] for test in tests if test.case in result.outcomes},
    }


def _failures(outcomes: Mapping[str, Outcome]) -> dict[str, Outcome]:
    return {name: each for name, each in outcomes.items() if each.verdict not in (Verdict.AC, Verdict.SKIP)}


def _is_labelled(solution: Solution) -> bool:
    of_tests = solution.permitted, solution.required, solution.expectations
    return any((solution.verdicts, solution.score, solution.groups, *of_tests))


def _by_group(engine: Engine, problem: Problem, solution: Solution, evaluation: Evaluation) -> dict[str, str]:
    """Each group's verdict. A group that grading skips is run, if a result is declared for it."""
    verdicts: dict[str, str] = {}
    for group in problem.groups:
        outcomes, names = evaluation.score.outcomes, [test.name for test in group.tests]
        if evaluation.build.failure:
            verdicts[group.name] = evaluation.score.verdict
            continue
        if all(outcomes[name].verdict is Verdict.SKIP for name in names):
            if group.name not in dict(solution.groups):
                verdicts[group.name] = Verdict.SKIP
                continue
            outcomes = _with_skipped(engine, problem, solution, outcomes, names)
        verdicts[group.name] = first_failure(outcomes[name].verdict for name in names)
    return verdicts


def _table(engine: Engine, problem: Problem, results: list[tuple[Solution, Evaluation]]) -> Finding:
    rows = [("solution", *(group.name for group in problem.groups), "score")]
    for solution, evaluation in results:
        declared = dict(solution.groups)
        cells = (
            verdict
            if verdict in declared.get(name, verdict)
            else f"{verdict}, not {'/'.join(declared[name])}"
            for name, verdict in _by_group(engine, problem, solution, evaluation).items()
        )
        score = evaluation.score.points
        total = "?" if score is None else format_score(score, problem.max_score)
        rows.append((solution.name.removeprefix("solutions/"), *cells, total))
    return Finding("note", "what each solution gets in each group:", table=tuple(rows))


def _unmet(engine: Engine, problem: Problem, solution: Solution, evaluation: Evaluation) -> list[str]:
    score = evaluation.score
    unmet = []
    if solution.verdicts and score.verdict not in solution.verdicts:
        unmet.append(f"it should get {' or '.join(solution.verdicts)}")
    if solution.score and (
        score.points is None or not solution.score[0] <= score.points <= solution.score[1]
    ):
        unmet.append(f"it should score {' to '.join(dict.fromkeys(map(format_score, solution.score)))}")
    if evaluation.build.failure:
        return unmet or ([] if Verdict.CE in solution.verdicts else ["it should compile"])
    got = _by_group(engine, problem, solution, evaluation)
    unmet += [
        f"it should get {' or '.join(verdicts)} in {name}, not {got.get(name, 'nothing: it has no tests')}"
        for name, verdicts in solution.groups
        if got.get(name) not in verdicts
    ]
    if solution.permitted or solution.required or solution.expectations:
        needed = labels.tests_needed(problem, solution)
        unmet += labels.unmet(
            problem, solution, _with_skipped(engine, problem, solution, score.outcomes, needed)
        )
    return unmet


def _compare(engine: Engine, problem: Problem, solution: Solution, evaluation: Evaluation) -> Finding:
    score, build = evaluation.score, evaluation.build
    got = f"{solution.name}: {score.verdict} {points(problem, score)}"
    failures = _failures(score.outcomes)
    disagrees = False if _is_labelled(solution) else None
    if score.verdict == Verdict.JE:
        errors = [f"{n}: {verdict_and_message(o)}" for n, o in failures.items() if o.verdict == Verdict.JE]
        detail = "\n".join(errors[:5] or [build.message, build.output]).strip()
        return Finding("fault", f"{got}, it could not be judged", detail, disagrees)
    if unmet := _unmet(engine, problem, solution, evaluation):
        lines = [f"{name}: {verdict_and_message(outcome)}" for name, outcome in list(failures.items())[:5]]
        detail = (build.output or build.message) if build.failure else "\n".join(lines)
        return Finding("fault", f"{got}, but {'; '.join(unmet)}", detail, disagrees)
    if not _is_labelled(solution):
        key = solution.name.partition("/")[2]
        fix = f" Add '{key}: {score.verdict}' under 'solutions:'." if problem.format == "judge" else ""
        return Finding("warning", f"{got}; no result is declared for it.{fix}")
    if problem.format == "judge" and failures and score.points == problem.max_score and not solution.score:
        return Finding(
            "fault",
            f"{got}: it fails only {short_list(failures)}, and so loses no points. "
            "Add a scored test that it fails.",
            agrees=True,
        )
    return Finding("ok", got, agrees=True)


def _only_failed_test(
    engine: Engine, problem: Problem, solution: Solution, evaluation: Evaluation
) -> str | None:
    """The one scored test that a solution fails, if there is just one."""
    scored = {test.name: test for group in problem.groups if group.points for test in group.tests}

    def catchers(outcomes: Mapping[str, Outcome]) -> list[str]:
        failed = [name for name in _failures(outcomes) if name in scored]
        return list({identity(scored[name]): name for name in reversed(failed)}.values())

    outcomes = evaluation.score.outcomes
    if evaluation.build.failure or evaluation.score.verdict == Verdict.JE or len(catchers(outcomes)) != 1:
        return None
    # Skipped tests run one at a time: a second failure settles it, and each may cost a time limit.
    for name in scored:
        outcomes = _with_skipped(engine, problem, solution, outcomes, [name])
        if len(catchers(outcomes)) > 1:
            return None
    return catchers(outcomes)[0]


def _untested_graders(problem: Problem, earning: list[Solution]) -> Iterator[Finding]:
    """A grader that is broken or absent looks like the student's own CE or WA."""
    proved = {each.program.language for each in earning}
    for language in problem.graders:
        if language not in proved:
            yield Finding(
                "warning",
                f"no solution earns points with the {language} grader, so the grader is untested. "
                "A mistake in it would give 0 to every student who uses it. Add a solution in that language.",
            )
    bare = [language for language in problem.languages if language not in problem.graders]
    if problem.graders and (bare or not problem.languages):
        yield Finding(
            "warning",
            f"a submission in {short_list(bare) or 'any other language'} is built without a grader. Add a "
            "grader, or allow only the languages that have one with 'languages: "
            f"[{', '.join(problem.graders)}]'.",
        )


def check(engine: Engine, problem: Problem, stopped: Mapping[Solution, Finding]) -> Iterator[Finding]:
    """`stopped` tells of further solutions, which `--quick` has dealt with."""
    is_ours = problem.format == "judge"
    if problem.reference is None:
        unchecked = "tests" if problem.unit_test_files else "answers"
        yield Finding("warning", f"there is no reference solution, so the {unchecked} are not checked.")
    results = evaluate_all(engine, problem)
    for solution, evaluation in results:
        yield _compare(engine, problem, solution, evaluation)
    yield from stopped.values()
    if results and len([group for group in problem.groups if not group.sample]) > 1:
        yield _table(engine, problem, results)
    if not is_ours:
        return
    earning = [solution for solution, evaluation in results if evaluation.score.points]
    yield from _untested_graders(problem, [*earning, *stopped])
    if problem.reference and results[0][1].score.verdict == Verdict.AC:
        noun = "test" if problem.unit_test_files else "answer"
        yield Finding("ok", f"the reference agrees with all {count(len(problem.tests), noun)}")
    for solution, evaluation in results:
        is_meant_wrong = solution.verdicts != (Verdict.AC,)
        if is_meant_wrong and (test := _only_failed_test(engine, problem, solution, evaluation)):
            yield Finding("note", f"only one test catches {solution.name}: {test}")
    if results and not stopped and all(evaluation.score.verdict == Verdict.AC for _, evaluation in results):
        yield Finding("note", "every solution passes. Add a wrong solution to check that the tests catch it.")
