"""Pure functions: a run's facts to a verdict, and tests' outcomes to a score."""

from judge.scoring.points import GroupScore, Score, next_tests, score
from judge.scoring.verdict import blame_thread, run_failure

__all__ = ["GroupScore", "Score", "blame_thread", "next_tests", "run_failure", "score"]
