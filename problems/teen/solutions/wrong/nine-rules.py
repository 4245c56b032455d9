"""Counts the closing `0 0` among the ten pairs, so it never reads a tenth rule."""

import sys

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, min(len(numbers), 20) - 2, 2)]

order = []
for _ in range(7):
    ready = [c for c in range(1, 8) if c not in order and all(x in order for x, y in rules if y == c)]
    order += ready[:1]
if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks.  Going to bed.")
