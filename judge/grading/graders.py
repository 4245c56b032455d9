"""A grader is a setter's code that is built with each submission, so its faults look like the student's.

A zero stands only if some program earns points with the same grader.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from judge.grading.engine import Engine
from judge.grading.evaluation import Graded, evaluate
from judge.model.job import Verdict
from judge.model.problem import Problem, Solution
from judge.model.submission import Notice


def _should_earn(problem: Problem, solution: Solution) -> bool:
    is_right = (Verdict.AC,) in (
        solution.verdicts,
        solution.permitted,
    ) or solution.program == problem.reference
    return is_right or bool(solution.score and solution.score[0])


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
    """Looks into each language that has no grader, or in which nobody earned a point with it."""
    peers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, one in enumerate(graded):
        problem, language = one.problem, one.submission.program.language
        is_allowed = language and (language in problem.languages or not problem.languages)
        if problem.graders and problem.max_score and is_allowed and one.evaluation.score.points is not None:
            peers[problem.id, language].append(index)
    checked, notices = list(graded), []
    for (_, language), indexes in peers.items():
        problem, name = graded[indexes[0]].problem, engine.languages[language].name
        zeros = [index for index in indexes if not graded[index].evaluation.score.points]
        if language not in problem.graders:
            # Whole programs may pass, which says nothing for one that supplies only the functions.
            doubt = f"the problem has no grader for {name}, so the program was built alone"
        elif zeros != indexes:
            continue
        else:
            works, fault = _try_solutions(engine, problem, language)
            for index in zeros if fault else ():
                why = f"the problem fails in {name}: {fault} either. See `judge verify {problem.id}`."
                checked[index] = _left_open(graded[index], why)
            if works or fault:
                continue
            doubt = (
                f"nothing has earned a point with the {name} grader, so the fault may lie there. "
                f"Add a right {name} solution to the problem to find out"
            )
        message = f"Check this zero: {doubt}."
        notices += [
            Notice(one.source, message, "warning", one.author.id, problem.id, "doubtful-grader")
            for one in (graded[index].submission for index in zeros)
        ]
    return checked, notices
