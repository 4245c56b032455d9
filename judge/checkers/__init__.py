"""Built-in comparisons, and what other judges' checkers mean by what they return. Nothing here runs code."""

from judge.checkers.comparing import KINDS, NATIVE_KINDS, compare

__all__ = ["KINDS", "NATIVE_KINDS", "compare"]
