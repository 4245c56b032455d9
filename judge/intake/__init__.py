"""Folders, archives and downloads become submissions, and every file left out a notice."""

from judge.intake.collection import collect

__all__ = ["collect"]
