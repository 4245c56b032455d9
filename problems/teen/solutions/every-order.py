"""The first of the 5,040 orders, in dictionary order, that keeps every rule."""

import sys
from itertools import permutations

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers) - 2, 2)]

orders = permutations(range(1, 8))
order = next((o for o in orders if all(o.index(x) < o.index(y) for x, y in rules)), ())
if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks.  Going to bed.")
