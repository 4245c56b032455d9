from itertools import permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.problems.shipped import check, junk, sample, spacing, words

NO_ORDER = "Cannot complete these tasks.  Going to bed."
HOUSE_RULES = [(1, 7), (1, 4), (2, 1), (3, 4), (3, 5)]


def keeping(rules, orders):
    return [order for order in orders if all(order.index(x) < order.index(y) for x, y in rules)]


USUAL_ORDERS = keeping(HOUSE_RULES, permutations(range(1, 8)))
notes = st.lists(st.tuples(st.integers(1, 7), st.integers(1, 7)), max_size=4)


def case(rules):
    """The input, its answer, and every order that keeps the rules."""
    orders = keeping(rules, USUAL_ORDERS)
    input = "".join(f"{x}\n{y}\n" for x, y in [*rules, (0, 0)])
    return input, (words(orders[0]) if orders else NO_ORDER) + "\n", orders


@given(notes, spacing)
def test_the_answer_passes_with_any_spacing(rules, space):
    input, answer, _ = case(rules)
    assert check("teen", input, space.join(answer.split()) + space, answer)[0] == 1


@given(notes, st.permutations(range(1, 8)), junk)
def test_nothing_else_passes(rules, shuffled, noise):
    input, answer, orders = case(rules)
    outputs = [*map(words, [*orders, shuffled]), NO_ORDER, NO_ORDER.lower(), noise, answer[:-3], answer * 2]
    for output in outputs:
        fraction, message = check("teen", input, output, answer)
        assert (fraction, bool(message)) == ((1, False) if output.split() == answer.split() else (0, True))


@given(notes)
def test_beating_the_answer_file_is_a_judge_error(rules):
    input, answer, orders = case(rules)
    assume(len(orders) > 1)
    for wrong_answer in (NO_ORDER, words(orders[1])):
        with pytest.raises(ValueError, match="the answer file is wrong"):
            check("teen", input, answer, wrong_answer)


@pytest.mark.parametrize(
    ("number", "output", "message"),
    [
        (1, "5 6 2 1 4 3 7", "chore 4 comes before chore 3"),
        (1, "6 3 5 2 1 4 7", "step 1: chore 3 is ready and is smaller than 6"),
        (1, "3 5 6 2 1 4 4", "chore 4 is done more than once"),
        (1, "3 5 6 2 1 4", "the chore at step 7 of 7 is missing"),
        (1, NO_ORDER, "the chores can all be done, but the program went to bed"),
        (2, "2 1 3 4 5 6 7", "chore 2 comes before chore 7"),
        (2, "3 6", "expected 'Cannot', not '3'"),
        (2, "Cannot complete these tasks", "expected 'tasks.', not 'tasks'"),
    ],
)
def test_messages(number, output, message):
    input, answer = sample("teen", number)
    assert check("teen", input, output, answer) == (0, message)
