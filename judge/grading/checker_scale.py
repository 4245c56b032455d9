"""Where a package does not say what its checker gives for a perfect output, test our guess."""

from judge.base.errors import UserError
from judge.base.text import format_score
from judge.grading.engine import Engine
from judge.model.job import Verdict
from judge.model.problem import Problem


def confirm(engine: Engine, problem: Problem) -> None:
    """Refuses the problem if its own solution gets part marks: every right program would."""
    if not problem.scale_advice or problem.reference is None:
        return
    (result,) = engine.run_jobs(
        [problem.job_for(problem.reference, dict.fromkeys(t.case for t in problem.tests))]
    )
    for test in problem.tests:
        outcome, full = result.outcomes.get(test.case), test.case.full_score
        if outcome and outcome.verdict is Verdict.PA and full:
            points = format_score(outcome.fraction * full)
            raise UserError(
                f"{problem.path}: its main solution gets {points} points on test {test.name}, "
                f"where {format_score(full)} would be full marks. {problem.scale_advice}"
            )
