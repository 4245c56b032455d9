"""Decide what to run, take what the cache knows, and score the results. Start at evaluation.py."""

from judge.grading.engine import Engine
from judge.grading.evaluation import Evaluation, Graded, evaluate
from judge.grading.preparation import prepare

__all__ = ["Engine", "Evaluation", "Graded", "evaluate", "prepare"]
