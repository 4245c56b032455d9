"""The two kinds of failure that are not a student's."""

from collections.abc import Iterable


class UserError(Exception):
    """A request that is refused (exit 2). The message says where the mistake is and how to fix it."""


class JudgeError(Exception):
    """A fault of the judge, the machine or the problem. It becomes JE, never a zero."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them."""
    import difflib

    choices = sorted(known)
    if near := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."


def unsupported(feature: str, fix: str = "") -> str:
    """The one wording for what we cannot grade as another judge would."""
    return f"not supported: {feature}. {fix}".rstrip()
