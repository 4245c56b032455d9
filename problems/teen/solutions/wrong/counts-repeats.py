"""Counts a repeated rule twice but releases it once."""

import sys

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers) - 2, 2)]

waiting = {chore: sum(y == chore for _, y in rules) for chore in range(1, 8)}
order = []
while ready := [chore for chore in waiting if waiting[chore] == 0 and chore not in order]:
    order.append(ready[0])
    for chore in waiting:
        if (ready[0], chore) in rules:
            waiting[chore] -= 1
if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks.  Going to bed.")
