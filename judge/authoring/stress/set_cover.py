"""The fewest inputs that between them catch every broken program."""

import math
from collections.abc import Sequence
from itertools import combinations

MAX_COMBINATIONS = 500_000


def fewest(catches: Sequence[frozenset[int]]) -> list[int]:
    """Indexes into `catches`, preferring earlier ones. Exact, or greedy if there are too many choices."""
    everyone = frozenset().union(*catches)
    useful = [
        index
        for index, caught in enumerate(catches)
        if caught and not any(caught <= earlier for earlier in catches[:index])
    ]
    for size in range(len(useful) + 1):
        if math.comb(len(useful), size) > MAX_COMBINATIONS:
            break
        for chosen in combinations(useful, size):
            if frozenset().union(*(catches[index] for index in chosen)) == everyone:
                return list(chosen)
    picked = []
    while everyone:
        gains = {index: len(catches[index] & everyone) for index in useful}
        picked.append(max(useful, key=gains.__getitem__))
        everyone -= catches[picked[-1]]
    return sorted(picked)
