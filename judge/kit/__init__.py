"""Helpers for a problem's checker, validator and generator. See docs/kit.md.

This package is imported at each validator's start, inside the sandbox and by whichever Python is
installed: it uses the standard library alone, and imports even that only where it is needed.
"""

from judge.kit.input import Input
from judge.kit.randomness import Random
from judge.kit.tokens import Tokens, WrongAnswer

__all__ = ["Input", "Random", "Tokens", "WrongAnswer"]
