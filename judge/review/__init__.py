"""What a teacher should look at before grades go out. Nothing here changes a grade."""

from collections.abc import Callable, Mapping, Sequence

from judge.base.text import excerpt
from judge.grading import Engine, Graded
from judge.model.problem import Problem
from judge.model.results import Flag
from judge.model.submission import Intake
from judge.review.agreement import disputed_answers, identical_sources
from judge.review.attempts import rounds, with_attempts
from judge.review.dialects import other_dialects
from judge.review.encodings import doubtful_encodings
from judge.review.load import measured_under_load
from judge.review.symptoms import symptoms
from judge.review.zeros import check_zeros

__all__ = ["review"]


def _run(parts: Mapping[str, Callable[[], list[Flag]]], flags: list[Flag]) -> list[Flag]:
    """A part that fails says so in a flag, and the report is still written."""
    for name, part in parts.items():
        try:
            flags += part()
        except Exception as error:
            message = f"The search for {name} failed. No grade is affected."
            flags.append(Flag("review-failed", "", (), message, excerpt(repr(error), 300)))
    return flags


def _each(
    engine: Engine, graded: Sequence[Graded], problems: Mapping[str, Problem], intake: Intake
) -> list[Flag]:
    flags: list[Flag] = []
    parts = {
        "trivial causes of low scores": lambda: check_zeros(engine, graded, problems, intake.authors),
        "missing libraries and files": lambda: symptoms(engine.store, graded, intake.notices, flags),
        "wrong encodings": lambda: [*doubtful_encodings(engine, graded, flags)],
        "runs on a busy machine": lambda: measured_under_load(graded),
    }
    return with_attempts(_run(parts, flags), graded)


def review(
    engine: Engine, graded: Sequence[Graded], problems: Mapping[str, Problem], intake: Intake, rule: str = ""
) -> list[Flag]:
    """`problems` are prepared. `rule` says which attempts count."""
    in_rounds = rounds(graded, rule)
    flags = [flag for some in in_rounds for flag in _each(engine, some, problems, intake)]
    parts = {
        "disputed answers": lambda: disputed_answers(engine.store, in_rounds[0], problems.values()),
        "identical sources": lambda: identical_sources(engine.store, graded),
        "other dialects": lambda: other_dialects(graded),
    }
    return _run(parts, flags)
