from itertools import pairwise

from judge.kit import Tokens, WrongAnswer


def read_path(out: Tokens, length: int, input: str) -> list[int]:
    """Reads a path and fails unless it starts on tile 1 and every step is legal."""
    size, *halves = input.split()
    n = int(size)
    path = out.integers(length, 1, len(halves) // 2, "path item")
    out.require(path[0] == 1, f"the path starts on tile {path[0]}, not on tile 1")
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
        else:
            out.require(a != b, f"step {step} stays on tile {a}")
            out.fail(f"step {step}: tiles {a} and {b} do not touch")
        if touching[0] != touching[1]:
            here, there = touching if a < b else touching[::-1]
            out.fail(f"step {step}: tile {a} shows {here} where tile {b} shows {there}")
    return path


def check(input: str, output: str, answer: str):
    best = Tokens(answer, trusted=True)
    shortest = best.integer(1)
    target = best.integers(shortest)[-1]
    out = Tokens(output)
    length = out.integer(1, 500 * 500, "the length")
    wrong_length = f"the shortest path has length {shortest}, not {length}"
    out.award(0.5, "the length is right")
    try:
        end = read_path(out, length, input)[-1]
    except WrongAnswer:
        if length == shortest:
            raise
        return False, wrong_length
    if end > target or (end == target and length < shortest):
        raise ValueError(f"the answer file is wrong: a legal path of {length} tiles reaches tile {end}")
    if length != shortest:
        return False, wrong_length + (f", and ends on tile {target}, not {end}" if end != target else "")
    out.require(end == target, f"the path ends on tile {end}, although tile {target} is within reach")
    out.end("the path")
    return True
