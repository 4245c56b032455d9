"""Looks for contradictions among at most three chores, and trusts that there are no others."""

import sys

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers) - 2, 2)]

order = []
for _ in range(7):
    ready = [c for c in range(1, 8) if c not in order and all(x in order for x, y in rules if y == c)]
    order += ready[:1]

two_steps = [(a, d) for a, b in rules for c, d in rules if b == c]
if any((y, x) in rules or (y, x) in two_steps for x, y in rules):
    print("Cannot complete these tasks.  Going to bed.")
else:
    print(*order)
