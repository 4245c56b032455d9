"""Usage: PATTERN[+PATTERN...] N [SEED]. The students take turns among the patterns.

No plain pattern stops every quadratic program. An array is quick when all go last, a list when
all go first, a gap buffer when all go to one spot, and an unbalanced tree on random places. So
the large tests mix places deep inside the standings, which make an array move megabytes from
either end, with places at an end, which grow a tree's branch by one node each.
"""

import sys

from judge.kit import Random

random = Random()
PATTERNS = {
    "first": lambda i: 1,
    "second": lambda i: min(2, i),
    "last": lambda i: i,
    "next-to-last": lambda i: max(1, i - 1),
    "middle": lambda i: i // 2 + 1,
    "third": lambda i: i // 3 + 1,
    "two-thirds": lambda i: 2 * i // 3 + 1,
    "random": lambda i: random.integer(1, i),
    "inner": lambda i: random.integer(i // 3 + 1, 2 * i // 3 + 1),
    "either-end": lambda i: i if random.chance(0.5) else 1,
}

turns = [PATTERNS[name] for name in sys.argv[1].split("+")]
n = int(sys.argv[2])
print(n)
print(" ".join([str(turns[i % len(turns)](i)) for i in range(1, n + 1)]))
