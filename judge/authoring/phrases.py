"""Results as short phrases."""

from collections.abc import Iterable

from judge.base.text import format_score, one_line
from judge.model.job import Outcome
from judge.model.problem import Problem
from judge.scoring import Score


def short_list(names: Iterable[str], limit: int = 4) -> str:
    every = list(names)
    return ", ".join(every[:limit]) + (f" and {len(every) - limit} more" if len(every) > limit else "")


def message_of(outcome: Outcome) -> str:
    return one_line("; ".join(filter(None, (outcome.message.strip(), outcome.private_message.strip()))))


def verdict_and_message(outcome: Outcome) -> str:
    return ": ".join(filter(None, (outcome.verdict, message_of(outcome))))


def points(problem: Problem, score: Score) -> str:
    earned = "?" if score.points is None else format_score(score.points, problem.max_score)
    return f"{earned}/{format_score(problem.max_score)}"
