"""Usage: KIND RULES [SEED]

any        random pairs; more than a few of them nearly always contradict each other
possible   pairs that some order keeps
spoiled    the same, but one pair is then replaced by a random one
"""

import sys

from judge.kit import Random

HOUSE_RULES = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
random = Random()


def any_rules(count):
    return [random.integers(2, 1, 7) for _ in range(count)]


def possible(count):
    order = random.permutation(7)
    while any(order.index(first) > order.index(then) for first, then in HOUSE_RULES):
        random.shuffle(order)
    return [sorted(random.sample(order, 2), key=order.index) for _ in range(count)]


def spoiled(count):
    rules = possible(count - 1) + any_rules(1)
    random.shuffle(rules)
    return rules


kind = {"any": any_rules, "possible": possible, "spoiled": spoiled}[sys.argv[1]]
for rule in [*kind(int(sys.argv[2])), (0, 0)]:
    print(*rule, sep="\n")
