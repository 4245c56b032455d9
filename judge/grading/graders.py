"""A grader is a setter's code that is built with each submission, so its faults look like the student's.

A zero stands only if some program earns points with the same grader. So it is with a problem's own compiler
flags, and with each file of unit tests.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.base.text import short_list
from judge.grading.engine import Engine
from judge.grading.evaluation import Evaluation, Graded, evaluate
from judge.languages.variants import Variant
from judge.model.job import Outcome, Verdict
from judge.model.problem import Problem, Solution
from judge.model.submission import Notice


def _is_right(problem: Problem, solution: Solution) -> bool:
    return (Verdict.AC,) in (solution.verdicts, solution.permitted) or solution.program == problem.reference


def _should_earn(problem: Problem, solution: Solution) -> bool:
    return _is_right(problem, solution) or bool(solution.score and solution.score[0])


def _try_solutions(engine: Engine, problem: Problem, language: str) -> tuple[bool, str]:
    """Whether one of the setter's solutions earns points and, failing that, how one that should did not."""
    fault = ""
    for solution in problem.solutions:
        if solution.program.language == language and _should_earn(problem, solution):
            (evaluation,) = evaluate(engine, [(problem, solution.program)])
            if evaluation.score.points:
                return True, ""
            if evaluation.score.points is not None:
                fault = f"the problem's own {solution.name} gets {evaluation.score.verdict} and no points"
    return False, fault


def _left_open(graded: Graded, why: str) -> Graded:
    evaluation = graded.evaluation
    groups = tuple(replace(group, points=None) for group in evaluation.score.groups)
    score = replace(evaluation.score, verdict=Verdict.JE, points=None, groups=groups)
    build = replace(evaluation.build, message=why)
    return replace(graded, evaluation=replace(evaluation, build=build, score=score))


def check_graders(engine: Engine, graded: Sequence[Graded]) -> tuple[list[Graded], list[Notice]]:
    checked, notices = _check_languages(engine, graded)
    by_problem: dict[str, list[int]] = defaultdict(list)
    for index, one in enumerate(checked):
        if one.evaluation.score.points is not None and not one.evaluation.build.failure:
            by_problem[one.problem.id].append(index)
    for indexes in by_problem.values():
        notices += _check_unit_tests(engine, checked, indexes)
    return checked, notices


def _outcome(evaluation: Evaluation, test: str) -> Outcome:
    return evaluation.score.outcomes[test]


def _check_unit_tests(engine: Engine, graded: list[Graded], indexes: list[int]) -> Iterator[Notice]:
    """Looks into the unit tests that nobody passed. Changes `graded` if one is at fault."""
    problem = graded[indexes[0]].problem
    files: dict[str, list[str]] = defaultdict(list)
    for test in problem.tests:
        if test.case.unit_test:
            files[test.case.unit_test.suite.files[0].name].append(test.name)
    right = [solution for solution in problem.solutions if _is_right(problem, solution)]
    for file, tests in files.items():
        ran = {name: [_outcome(graded[index].evaluation, name) for index in indexes] for name in tests}
        verdicts = {name: {outcome.verdict for outcome in ran[name]} - {Verdict.SKIP} for name in tests}
        unpassed = [name for name in tests if verdicts[name] and Verdict.AC not in verdicts[name]]
        if unpassed and right:
            tried = evaluate(engine, [(problem, solution.program) for solution in right])
            for name in unpassed:
                if any(_outcome(one, name).verdict is Verdict.AC for one in tried):
                    continue
                if all(
                    _outcome(one, name).verdict is Verdict.SKIP and not one.build.failure for one in tried
                ):
                    continue
                why = f"the problem's own {right[0].name} fails {name} of {file} too."
                for index, outcome in zip(indexes, ran[name], strict=True):
                    if (
                        outcome.verdict is not Verdict.SKIP
                        and graded[index].evaluation.score.points is not None
                    ):
                        graded[index] = _left_open(graded[index], f"{why} See `judge verify {problem.id}`.")
        elif unpassed:
            is_whole_file = not any(Verdict.AC in each for each in verdicts.values())
            # A failed assertion is the test's own work; an error that strikes everyone may be its fault.
            broken = [name for name in unpassed if verdicts[name] == {Verdict.RE} and len(indexes) > 1]
            if doubted := unpassed if is_whole_file else broken:
                example = next(each.message for each in ran[doubted[0]] if each.verdict is not Verdict.SKIP)
                which = "any test" if is_whole_file else short_list(doubted)
                message = (
                    f"Nobody passed {which} of {file}, so that file may be at fault "
                    f"(one failure: {example}). "
                    "To find out, add a correct solution as solutions/reference.* and grade again."
                )
                yield Notice(str(problem.path), message, "warning", "", problem.id, "doubtful-grader")


def _check_languages(engine: Engine, graded: Sequence[Graded]) -> tuple[list[Graded], list[Notice]]:
    """Looks into each language that has no grader, or in which nobody earned a point with it."""
    peers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, one in enumerate(graded):
        problem, language = one.problem, one.submission.program.language
        is_allowed = language and (language in problem.languages or not problem.languages)
        has_own_build = problem.graders or Variant.of(problem.variants.get(language, "")).is_stated
        if has_own_build and problem.max_score and is_allowed and one.evaluation.score.points is not None:
            peers[problem.id, language].append(index)
    checked, notices = list(graded), []
    for (_, language), indexes in peers.items():
        problem, name = graded[indexes[0]].problem, engine.languages[language].name
        zeros = [index for index in indexes if not graded[index].evaluation.score.points]
        if not problem.graders and not all(graded[index].evaluation.build.failure for index in indexes):
            continue
        if problem.graders and language not in problem.graders:
            # Whole programs may pass, which says nothing for one that supplies only the functions.
            doubt = f"the problem has no grader for {name}, so the program was built without one"
        elif zeros != indexes:
            continue
        else:
            works, fault = _try_solutions(engine, problem, language)
            for index in zeros if fault else ():
                why = f"the problem seems broken for {name}: {fault} either. See `judge verify {problem.id}`."
                checked[index] = _left_open(graded[index], why)
            if works or fault:
                continue
            suspect = f"the {name} grader" if problem.graders else f"the problem's `build` for {name}"
            doubt = (
                f"no program has earned a point with {suspect}, which may be at fault. "
                f"To find out, add a correct {name} solution to the problem"
            )
        message = f"Check this zero: {doubt}."
        notices += [
            Notice(one.source, message, "warning", one.author.id, problem.id, "doubtful-grader")
            for one in (graded[index].submission for index in zeros)
        ]
    return checked, notices
