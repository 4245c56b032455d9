"""A fault in a linked grader looks like the student's own, so a zero stands only where the grader works."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from judge.grading.engine import Engine
from judge.grading.evaluation import Evaluation
from judge.model.job import Verdict
from judge.model.problem import Problem, Solution
from judge.model.submission import Notice, Submission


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
            (evaluation,) = engine.evaluate([(problem, solution.program)])
            if evaluation.score.points:
                return True, ""
            if evaluation.score.points is not None:
                fault = f"the problem's own {solution.name} gets {evaluation.score.verdict} and no points"
    return False, fault


def _left_open(evaluation: Evaluation, why: str) -> Evaluation:
    groups = tuple(replace(group, points=None) for group in evaluation.score.groups)
    return replace(
        evaluation,
        build=replace(evaluation.build, message=why),
        score=replace(evaluation.score, verdict=Verdict.JE, points=None, groups=groups),
    )


def check_graders(
    engine: Engine, graded: Sequence[tuple[Submission, Problem]], evaluations: Sequence[Evaluation]
) -> tuple[list[Evaluation], list[Notice]]:
    """Looks into each language that has no grader, or in which nobody earned a point with it."""
    peers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, (submission, problem) in enumerate(graded):
        language = submission.program.language
        is_allowed = language and (language in problem.languages or not problem.languages)
        if (
            problem.graders
            and problem.max_score
            and is_allowed
            and evaluations[index].score.points is not None
        ):
            peers[problem.id, language].append(index)
    settled, notices = list(evaluations), []
    for (_, language), indexes in peers.items():
        problem, name = graded[indexes[0]][1], engine.languages[language].name
        zeros = [index for index in indexes if not evaluations[index].score.points]
        if language not in problem.graders:
            # Whole programs may pass, which says nothing for one that supplies only the functions.
            works, fault = False, ""
        elif zeros == indexes:
            works, fault = _try_solutions(engine, problem, language)
        else:
            continue
        if fault:
            why = f"the problem fails in {name}: {fault} either. See `judge verify {problem.id}`."
            for index in zeros:
                settled[index] = _left_open(evaluations[index], why)
        elif not works:
            doubt = (
                f"nothing has earned a point with the {name} grader, so the fault may lie there. "
                f"Add a right {name} solution to the problem to find out"
                if language in problem.graders
                else f"the problem has no grader for {name}, so the program was built alone"
            )
            notices += [
                Notice(
                    submission.source,
                    f"Check this zero: {doubt}.",
                    "warning",
                    submission.author.id,
                    problem.id,
                )
                for submission, _ in (graded[index] for index in zeros)
            ]
    return settled, notices
