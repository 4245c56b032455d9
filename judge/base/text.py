"""Text made safe to show, and names, scores and counts in the form that people read."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction

# Controls, direction overrides, invisible marks and the stand-ins for undecodable bytes.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def visible(data: bytes | str) -> str:
    """Text safe for terminals and JSON: controls and bad bytes are spelled out; LF and tab stay."""
    text = data if isinstance(data, str) else data.decode("utf-8", "surrogateescape")
    return _UNSAFE.sub(_escape, text)


def one_line(data: bytes | str) -> str:
    return visible(data).replace("\n", "\\n").replace("\t", "\\t")


def excerpt(data: bytes | str, limit: int) -> str:
    """The start of a text, made visible, with an ellipsis if it was cut."""
    text = data if isinstance(data, str) else data[: 4 * limit + 4].decode("utf-8", "surrogateescape")
    return visible(text[:limit]) + ("…" if len(text) > limit else "")


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts 2 before 10."""
    parts = re.split(r"([0-9]{1,100})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def format_score(score: Fraction | float, maximum: Fraction | float | None = None) -> str:
    """At most two decimals, half up, and never rounded up to full marks or down to zero."""
    hundredths = math.floor(Fraction(str(score)) * 100 + Fraction(1, 2))
    if maximum is not None and score < maximum:
        hundredths = min(hundredths, math.ceil(Fraction(str(maximum)) * 100) - 1)
    if score > 0:
        hundredths = max(hundredths, 1)
    return f"{hundredths / 100:.2f}".rstrip("0").rstrip(".")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_list(names: Iterable[str], limit: int = 4) -> str:
    every = list(names)
    return ", ".join(every[:limit]) + (f" and {len(every) - limit} more" if len(every) > limit else "")


def by_reason(pairs: Iterable[tuple[str, str]], limit: int = 4) -> list[str]:
    """A 'name: reason' line for each pair, but one line for over `limit` names that share a reason."""
    names: dict[str, list[str]] = {}
    for name, reason in pairs:
        names.setdefault(reason, []).append(name)
    return [
        f"{who}: {reason}"
        for reason, alike in names.items()
        for who in (alike if len(alike) <= limit else [short_list(alike, limit)])
    ]
