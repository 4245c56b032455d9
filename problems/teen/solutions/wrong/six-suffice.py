"""Orders six chores and takes it that the one left over can go last."""

import sys

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers) - 2, 2)]

order = []
for _ in range(6):
    ready = [c for c in range(1, 8) if c not in order and all(x in order for x, y in rules if y == c)]
    order += ready[:1]
if len(order) == 6:
    order.append(28 - sum(order))
if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks.  Going to bed.")
