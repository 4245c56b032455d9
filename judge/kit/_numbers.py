"""What counts as a number. `int` and `float` also take `1_0`, `٣` and `nan`."""

from __future__ import annotations

# Python refuses to convert more than 4,300 digits, and is slow well before that.
MAX_DIGITS = 4000
_SHOWN_CHARACTERS = 30


def shown(token: bytes) -> str:
    """A token as a message quotes it: short, and with nothing invisible."""
    text = token[: 4 * _SHOWN_CHARACTERS + 4].decode(errors="replace")
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def parse_integer(token: bytes, low: float | None, high: float | None) -> int:
    """Raises ValueError with the rest of a sentence that starts with the value's name."""
    digits = token[1:] if token.startswith(b"-") else token
    if not digits.isdigit():
        raise ValueError(f"must be an integer, not {shown(token)}")
    if digits.startswith(b"0") and token != b"0":
        raise ValueError(f"must be an integer without a leading zero, not {shown(token)}")
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"is too long: {len(digits)} digits")
    value = int(token)
    _check_range(value, token, low, high)
    return value


def parse_integers(tokens: list[bytes], low: float | None, high: float | None) -> list[int] | None:
    """`parse_integer` for many tokens with no loop in Python. None if it would refuse any."""
    if not tokens:
        return []
    joined = b" " + b" ".join(tokens)
    if joined.translate(None, b"0123456789- ") or b"-0" in joined:
        return None
    if joined.count(b" 0") != tokens.count(b"0"):
        return None
    longest = max(map(len, tokens))
    if longest > MAX_DIGITS and any(len(token.lstrip(b"-")) > MAX_DIGITS for token in tokens):
        return None
    try:
        values = list(map(int, tokens))
    except ValueError:
        return None
    if (low is not None and min(values) < low) or (high is not None and max(values) > high):
        return None
    return values


def parse_real(token: bytes, low: float | None, high: float | None) -> float:
    try:
        if token.translate(None, b"0123456789+-.eE"):
            raise ValueError
        value = float(token)
    except ValueError:
        raise ValueError(f"must be a number, not {shown(token)}") from None
    if abs(value) == float("inf"):
        raise ValueError(f"is too large: {shown(token)}")
    _check_range(value, token, low, high)
    return value


def _check_range(value: float, token: bytes, low: float | None, high: float | None) -> None:
    if (low is None or value >= low) and (high is None or value <= high):
        return
    if low is None or high is None:
        allowed = f"at most {high}" if low is None else f"at least {low}"
    else:
        allowed = str(low) if low == high else f"from {low} to {high}"
    raise ValueError(f"must be {allowed}, not {shown(token)[1:-1]}")
