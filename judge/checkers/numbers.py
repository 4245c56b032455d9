"""Whether a token is close enough to the answer's, by our rule and by Kattis's."""

import decimal
import math
import re
from collections.abc import Callable
from decimal import Decimal

from judge.checkers.streams import LONGEST_WORD
from judge.model.job import Comparison

IsClose = Callable[[bytes, bytes], bool]  # actual, expected

_DIGITS = rb"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_DECIMAL = re.compile(_DIGITS + rb"(?:[eE][-+]?0*[0-9]{1,15})?")
_C_DECIMAL = re.compile(_DIGITS + rb"(?:[eE][-+]?[0-9]+)?")
_C_HEX = re.compile(rb"[-+]?0x(?:[0-9a-f]+(?:\.[0-9a-f]*)?|\.[0-9a-f]+)(?:p[-+]?[0-9]+)?", re.IGNORECASE)
_EXACT = decimal.Context(prec=2 * LONGEST_WORD, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
_UNDERSCORE = ord("_")

DEFAULT_TOLERANCE = 1e-6


def decimal_closeness(comparison: Comparison) -> IsClose:
    """Decimal numbers of any size, within either tolerance exactly. `nan` and `inf` are only words."""
    absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
    if absolute is None and relative is None:
        absolute = relative = DEFAULT_TOLERANCE
    absolute, relative = absolute or 0.0, relative or 0.0
    # repr gives back the digits that the setter wrote: 1e-6 is not the double nearest to it.
    exact_absolute, exact_relative = Decimal(repr(absolute)), Decimal(repr(relative))
    safe_absolute, safe_relative = absolute * (1 - 1e-9), relative * (1 - 1e-9)

    def close(actual: bytes, expected: bytes) -> bool:
        try:
            found, wanted = float(actual), float(expected)
        except ValueError:
            return False
        # Doubles settle nearly every token, given room for their own rounding.
        size = abs(wanted)
        error = abs(found - wanted) + size * 1e-15 + 1e-300
        if error < safe_absolute or error < safe_relative * size:
            return _UNDERSCORE not in actual and _UNDERSCORE not in expected
        if not (_DECIMAL.fullmatch(actual) and _DECIMAL.fullmatch(expected)):
            return False
        centre = Decimal(expected.decode())
        bound = max(exact_absolute, _EXACT.multiply(exact_relative, centre.copy_abs()))
        return _EXACT.subtract(centre, bound) <= Decimal(actual.decode()) <= _EXACT.add(centre, bound)

    return close


def _scanned(token: bytes) -> float | None:
    """The finite double that C's scanf reads from the whole token."""
    if _C_DECIMAL.fullmatch(token):
        value = float(token)
        return value if math.isfinite(value) else None
    try:
        return float.fromhex(token.decode()) if _C_HEX.fullmatch(token) else None
    except OverflowError:
        return None


def kattis_closeness(comparison: Comparison) -> IsClose | None:
    """The default validator's arithmetic, in doubles. None when no tolerance is set."""
    absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
    if absolute is None and relative is None:
        return None

    def close(actual: bytes, expected: bytes) -> bool:
        found, wanted = _scanned(actual), _scanned(expected)
        if found is None or wanted is None:
            return False
        return abs(found - wanted) <= max(absolute or 0.0, (relative or 0.0) * abs(wanted))

    return close
