"""Built-in comparisons, and what other judges' checkers mean by what they return. Nothing here runs code."""

from judge.checkers.comparing import COMPARISONS, OWN_COMPARISONS, compare

__all__ = ["COMPARISONS", "OWN_COMPARISONS", "compare"]
