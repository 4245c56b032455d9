"""Pure functions: a run's facts to a verdict, and tests' outcomes to a score."""

from judge.scoring.points import GroupScore, Score, score, wanted
from judge.scoring.verdict import judge_run

__all__ = ["GroupScore", "Score", "judge_run", "score", "wanted"]
