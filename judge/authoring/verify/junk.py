"""Ways to spoil a right output, to see what a checker makes of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

HUGE_BYTES = 4 << 20

_NUMBER = re.compile(rb"-?[0-9]{1,100}(\.[0-9]+)?")
_ODD_NUMBERS = {
    "0": b"0",
    "-1": b"-1",
    "a fraction": b"1.5",
    "2^31": b"2147483648",
    "10^30": b"1" + b"0" * 30,
    "a number of 5,000 digits": b"9" * 5000,
    "a superscript digit": "²".encode(),
    "inf": b"inf",
}


@dataclass(frozen=True, slots=True)
class Attack:
    name: str
    output: bytes
    # junk: never right. noise: junk with nothing of a right output in it.
    # doubtful: may be right on some tests, hardly on all.
    # probe: only a crash counts. harmless: should still be accepted.
    kind: Literal["junk", "noise", "doubtful", "probe", "harmless"]


def attacks_on(right: bytes) -> Iterator[Attack]:
    tokens = list(re.finditer(rb"\S+", right))
    whole = right.rstrip() + b"\n"
    yield Attack("binary data", bytes(range(255, -1, -1)) * 4, "noise")
    yield Attack(f"{HUGE_BYTES >> 20} MB of numbers", b"987654321 -7 0 \n" * (HUGE_BYTES // 16), "noise")
    yield Attack(f"one {HUGE_BYTES >> 20} MB word", b"?" * HUGE_BYTES, "noise")
    yield Attack("a right output, then other text", whole + b"junk 42\n", "junk")
    yield Attack("a right output, then NUL bytes", whole + b"\0\0\0", "probe")
    if not tokens:
        return
    yield Attack("an empty output", b"", "noise")
    yield Attack("blank lines", b" \n\n\t\n", "noise")
    yield Attack("a right output twice", whole + whole, "junk")
    yield Attack("a right output with no final newline", right.rstrip(), "harmless")
    yield Attack("a right output with trailing spaces", whole.replace(b"\n", b" \n"), "harmless")
    yield Attack("a right output with CRLF line ends", whole.replace(b"\n", b"\r\n"), "harmless")
    if len(tokens) > 1:
        yield Attack(
            "the first half of a right output", right[: tokens[len(tokens) // 2].start()], "doubtful"
        )
        yield Attack("a right output without its last token", right[: tokens[-1].start()], "doubtful")
        yield Attack("a right output backwards", b" ".join(token[0] for token in tokens[::-1]), "probe")
    places = {len(tokens) // 2: "middle", len(tokens) - 1: "last", 0: "first"}
    for index, place in places.items():
        yield from _changes(right, tokens[index], place)


def _changes(right: bytes, token: re.Match[bytes], place: str) -> Iterator[Attack]:
    def changed(new: bytes) -> bytes:
        return right[: token.start()] + new + right[token.end() :]

    start = f"a right output with its {place}"
    number = _NUMBER.fullmatch(token[0])
    if not number:
        yield Attack(f"{start} word changed", changed(b"?" + token[0] + b"?"), "doubtful")
        yield Attack(f"{start} word cut short", changed(token[0][:-1]), "probe")
        return
    larger = b"%d" % (int(token[0].partition(b".")[0]) + 1) + (number[1] or b"")
    yield Attack(f"{start} number raised by 1", changed(larger), "doubtful")
    yield Attack(f"{start} number replaced by nan", changed(b"nan"), "junk")
    yield Attack(f"{start} number replaced by a word", changed(b"word"), "junk")
    for name, new in _ODD_NUMBERS.items():
        yield Attack(f"{start} number replaced by {name}", changed(new), "probe")
