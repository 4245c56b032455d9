from contextlib import suppress
from itertools import pairwise

from judge.kit import Tokens, WrongAnswer


def illegal_step(path: list[int], n: int, halves: list[str]) -> str:
    """The first fault of a path that must start on tile 1, if it has one."""
    if path and path[0] != 1:
        return f"the path starts on tile {path[0]}, not on tile 1"
    for step, (a, b) in enumerate(pairwise(path), 1):
        # The later tile is beside the earlier one, or below its left or its right half.
        early, late = (a - 1, b - 1) if a < b else (b - 1, a - 1)
        column = early % (2 * n - 1)  # over two rows: a long one, then a short one
        if late - early == 1 and column not in (n - 1, 2 * n - 2):
            touching = halves[2 * early + 1], halves[2 * late]
        elif late - early == n - 1 and column != 0:
            touching = halves[2 * early], halves[2 * late + 1]
        elif late - early == n and column != n - 1:
            touching = halves[2 * early + 1], halves[2 * late]
        elif a == b:
            return f"step {step} stays on tile {a}"
        else:
            return f"step {step}: tiles {a} and {b} do not touch"
        if touching[0] != touching[1]:
            here, there = touching if a < b else touching[::-1]
            return f"step {step}: tile {a} shows {here} where tile {b} shows {there}"
    return ""


def readable_start(output: str, tiles: int) -> list[int]:
    """The path up to its first item that is missing, or is no tile's number."""
    out, path = Tokens(output), []
    out.word()  # the length
    with suppress(WrongAnswer):
        while True:
            path.append(out.integer(1, tiles))
    return path


def check(input: str, output: str, answer: str):
    best = Tokens(answer, trusted=True)
    shortest = best.integer(1)
    target = best.integers(shortest)[-1]
    out = Tokens(output)
    length = out.integer(1, 500 * 500, "the length")
    wrong_length = f"the shortest path has length {shortest}, not {length}"
    out.award(0.5, "the length is right")
    size, *halves = input.split()
    unreadable = None
    try:
        path = out.integers(length, 1, len(halves) // 2, "path item")
    except WrongAnswer as error:
        path, unreadable = readable_start(output, len(halves) // 2), error
    # The earliest fault is named, since that is the one that the visualizer marks.
    if fault := illegal_step(path, int(size), halves):
        if length != shortest:
            return False, f"{wrong_length}; also, {fault}"
        out.fail(fault)
    if unreadable:
        if length != shortest:
            return False, wrong_length
        raise unreadable
    end = path[-1]
    if end > target or (end == target and length < shortest):
        raise ValueError(f"the answer file is wrong: a legal path of {length} tiles reaches tile {end}")
    if length != shortest:
        return False, wrong_length + (f", and ends on tile {target}, not {end}" if end != target else "")
    out.require(end == target, f"the path ends on tile {end}, although tile {target} is within reach")
    out.end("the path")
    return True
