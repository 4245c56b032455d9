"""After doing a chore it scans on instead of starting again from chore 1."""

import sys

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers) - 2, 2)]

order = []
for _ in range(7):
    for chore in range(1, 8):
        if chore not in order and all(x in order for x, y in rules if y == chore):
            order.append(chore)
if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks.  Going to bed.")
