"""Turns folders, archives and downloads into submissions. Every file that is left out gets a notice.

Start with collection.py, which calls the steps in order.
"""

from judge.intake.collection import collect

__all__ = ["collect"]
