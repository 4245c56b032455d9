"""Intake guesses which files make a program. If the build or an import fails, the errors correct the guess.

errors.py reads the errors, reading.py changes the files, and retry.py builds them again.
"""

from judge.grading.rereading.errors import Errors, errors_of
from judge.grading.rereading.reading import InDoubt
from judge.grading.rereading.retry import evaluate_submissions, reread, without_outdated

__all__ = ["Errors", "InDoubt", "errors_of", "evaluate_submissions", "reread", "without_outdated"]
