"""Results as short phrases."""

from judge.base.text import format_score, one_line
from judge.model.job import Outcome
from judge.model.problem import Problem
from judge.scoring import Score


def message_of(outcome: Outcome) -> str:
    return one_line("; ".join(filter(None, (outcome.message.strip(), outcome.private_message.strip()))))


def verdict_and_message(outcome: Outcome) -> str:
    return ": ".join(filter(None, (outcome.verdict, message_of(outcome))))


def points(problem: Problem, score: Score) -> str:
    earned = "?" if score.points is None else format_score(score.points, problem.max_score)
    return f"{earned}/{format_score(problem.max_score)}"
