"""What a teacher should look at before grades go out. Nothing here changes a grade."""

from collections.abc import Callable, Mapping

from judge.base.text import excerpt
from judge.grading import Engine
from judge.model.problem import Problem
from judge.model.results import Flag, Results
from judge.model.submission import Intake
from judge.review.agreement import disputed_answers, identical_sources
from judge.review.symptoms import symptoms
from judge.review.zeros import check_zeros

__all__ = ["review"]


def review(
    results: Results, intake: Intake, problems: Mapping[str, Problem], engine: Engine
) -> tuple[Flag, ...]:
    """`problems` are prepared. A part that fails says so in a flag, and the report is still written."""
    programs = {(one.author.id, one.problem): one.program for one in intake.submissions}
    flags: list[Flag] = []
    parts: dict[str, Callable[[], list[Flag]]] = {
        "trivial causes of low scores": lambda: check_zeros(results, programs, problems, engine),
        "missing libraries and files": lambda: symptoms(results, flags),
        "disputed answers": lambda: disputed_answers(results, programs, engine.store),
        "identical sources": lambda: identical_sources(results, programs, engine.store),
    }
    for name, part in parts.items():
        try:
            flags += part()
        except Exception as error:
            message = f"The search for {name} failed. No grade is affected."
            flags.append(Flag("review-failed", "", (), message, excerpt(repr(error), 300)))
    return tuple(flags)
