"""Regular expressions whose search is stopped if it takes too long."""

from typing import TYPE_CHECKING, AnyStr

if TYPE_CHECKING:
    import regex

MATCH_S = 2


def compiled(pattern: AnyStr, *, ignore_case: bool = False) -> "regex.Pattern[AnyStr]":
    """Raises ValueError if it is no pattern."""
    import regex  # unlike `re`, it can stop a search; imported late, as few problems need it

    try:
        return regex.compile(pattern, regex.MULTILINE | regex.IGNORECASE * ignore_case)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"this is not a regular expression: {error}.") from None


def finds(pattern: AnyStr, text: AnyStr, *, ignore_case: bool = False) -> bool:
    """Raises TimeoutError."""
    return bool(compiled(pattern, ignore_case=ignore_case).search(text, timeout=MATCH_S, concurrent=True))
