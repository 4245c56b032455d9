"""Decide what to run, take what the cache knows, and score the results. Start at evaluation.py."""

from judge.grading.engine import Engine
from judge.grading.evaluation import Evaluation, Graded, evaluate
from judge.grading.legacy_text import prepare_in_utf8
from judge.grading.preparation import prepare

__all__ = ["Engine", "Evaluation", "Graded", "evaluate", "prepare", "prepare_in_utf8"]
