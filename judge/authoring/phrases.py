"""Results as short phrases."""

from judge.authoring.run_keys import given_keys
from judge.base.text import format_score, one_line
from judge.model.job import Case, Outcome
from judge.model.problem import Problem
from judge.scoring import Score


def message_of(outcome: Outcome) -> str:
    return one_line("; ".join(filter(None, (outcome.message.strip(), outcome.private_message.strip()))))


def verdict_and_message(outcome: Outcome) -> str:
    return ": ".join(filter(None, (outcome.verdict, message_of(outcome))))


def sameness(case: Case) -> str:
    """What the duplicates of a test have in common with it."""
    nouns = {"args": "arguments", "unit_tests": "unit test"}
    parts = ["input"] * case.runs_whole_program + [nouns.get(key, key) for key in given_keys(case)]
    return f"the same {' and '.join(parts)}"


def points(problem: Problem, score: Score) -> str:
    earned = "?" if score.points is None else format_score(score.points, problem.max_score)
    return f"{earned}/{format_score(problem.max_score)}"
