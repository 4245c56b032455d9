"""Does chore 1 as soon as it can, then chore 2, and so on: a legal order, but not always the one."""

import sys

numbers = [int(word) for word in sys.stdin.read().split()]
rules = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
rules += [(numbers[i], numbers[i + 1]) for i in range(0, len(numbers) - 2, 2)]

order, started = [], set()


def do(chore):
    if chore not in started:
        started.add(chore)
        if all(do(x) for x, y in sorted(rules) if y == chore):
            order.append(chore)
    return chore in order


for chore in range(1, 8):
    do(chore)
if len(order) == 7:
    print(*order)
else:
    print("Cannot complete these tasks.  Going to bed.")
