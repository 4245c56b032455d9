from judge.kit import Tokens

HOUSE_RULES = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]
NO_ORDER = "Cannot complete these tasks.  Going to bed."


def check(input: str, output: str, answer: str):
    numbers = [int(word) for word in input.split()[:-2]]
    rules = HOUSE_RULES + list(zip(numbers[::2], numbers[1::2], strict=True))
    impossible = answer.split() == NO_ORDER.split()
    out = Tokens(output)
    looks_like_order = (out.peek() or "").isdigit() and len(output.split(maxsplit=7)) == 7
    if out.peek() == "Cannot" or (impossible and not looks_like_order):
        out.require(impossible, "the chores can all be done, but the program went to bed")
        out.expect(NO_ORDER)
        out.end("the message")
        return True

    order = out.integers(7, 1, 7, "the chore at step")
    out.end("the seventh chore")
    for chore in order:
        out.require(order.count(chore) == 1, f"chore {chore} is done more than once")
    for first, then in rules:
        out.require(first != then, f"chore {first} cannot come before itself, so there is no order")
        out.require(order.index(first) < order.index(then), f"chore {then} comes before chore {first}")
    if impossible or order < (best := Tokens(answer, trusted=True).integers(7, 1, 7)):
        raise ValueError(f"the answer file is wrong: {order} keeps every rule")
    for step, (chore, smallest) in enumerate(zip(order, best, strict=True), 1):
        out.require(chore == smallest, f"step {step}: chore {smallest} is ready and is smaller than {chore}")
    return True
