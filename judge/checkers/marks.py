"""From a checker's number and words to a Judgement."""

import math
from fractions import Fraction

from judge.base.errors import JudgeError
from judge.base.text import excerpt
from judge.model.job import Judgement, Verdict

MESSAGE_LIMIT = 500
PRIVATE_LIMIT = 2000


def simple_fraction(value: float) -> Fraction:
    """The fraction that a double stands for: 1/3 for 0.3333333333333333, 3/10 for 0.1 + 0.2."""
    simple = Fraction(value).limit_denominator(100_000)
    return simple if abs(simple - Fraction(value)) < 1e-13 else Fraction(repr(value))


def number(text: bytes | str) -> Fraction:
    """A score as a tool wrote it: `0.5`, `1e-1` or `1/3`."""
    try:
        text = text if isinstance(text, str) else text.decode("ascii")
        if "/" in text:
            return Fraction(text)
        if math.isfinite(value := float(text)) and "_" not in text:
            return simple_fraction(value)
    except (ValueError, ZeroDivisionError):
        pass
    raise JudgeError(f"gave '{excerpt(text.strip(), 40)}' as the score, which is not a number")


def share(score: Fraction, full: Fraction | int = 1) -> Fraction:
    if full != 1 and math.isclose(min(score, 2 * full), full, rel_tol=1e-9):
        return Fraction(1)  # full marks such as 100/3, printed to ten places
    if not 0 <= score <= full:
        shown = f"{float(score):.15g}" if abs(score) < 1e300 else "far too large"
        raise JudgeError(f"gave the score {shown}, which is outside 0..{float(full):g}")
    return score / full


def judgement_for(
    fraction: Fraction | int,
    message: bytes | str = "",
    private: bytes | str = "",
    *,
    passed: bool | None = None,
) -> Judgement:
    """`passed` is for formats in which an output can be accepted and earn nothing, or the reverse."""
    is_rejected = not fraction if passed is None else not passed
    verdict = Verdict.WA if is_rejected else Verdict.AC if fraction == 1 else Verdict.PA
    return Judgement(
        verdict,
        Fraction(fraction),
        _clean(message, MESSAGE_LIMIT),
        private_message=_clean(private, PRIVATE_LIMIT),
    )


def failed(message: str, details: bytes | str = "") -> Judgement:
    """What a broken tool printed may quote its source or the answer, so only the teacher sees it."""
    return Judgement(
        Verdict.JE,
        message=_clean(message, MESSAGE_LIMIT),
        private_message=_clean(details[-PRIVATE_LIMIT:], PRIVATE_LIMIT),
    )


def _clean(text: bytes | str, limit: int) -> str:
    return excerpt(text.strip(), limit).replace("\\x0d\n", "\n")
