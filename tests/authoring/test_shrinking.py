"""The shrinker on input shapes that it knows nothing about, and the choice of the fewest tests."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.authoring.stress.set_cover import fewest
from judge.authoring.stress.shrink import Shrinker


def text(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def shrunk(rows, is_valid, breaks):
    def parsed(data):
        return [
            [int(word) if word.isdigit() else word for word in line.split()]
            for line in data.decode().splitlines()
        ]

    def refusal(data):
        try:
            return "" if is_valid(parsed(data)) else "no"
        except (IndexError, TypeError, ValueError):
            return "no"

    def checked(data):
        assert not refusal(data)
        return breaks(parsed(data))

    assert checked(text(rows))
    return parsed(Shrinker(text(rows), refusal, checked).run())


def has_seven(rows):
    return any(7 in row for row in rows[1:])


def cases_are_valid(rows):
    pairs = zip(rows[1::2], rows[2::2], strict=True)
    return rows[0] == [len(rows) // 2] and all(count == [len(values)] for count, values in pairs)


SHAPES = {
    "a counted line": (
        [[6], [5, 9, 7, 3, 8, 2]],
        lambda r: len(r) == 2 and r[0] == [len(r[1])],
        [[1], [7]],
    ),
    "counted rows": (
        [[9, 4], [1, 2], [2, 3], [7, 5], [8, 9]],
        lambda r: r[0][1:] == [len(r) - 1] and all(len(e) == 2 and max(e) <= r[0][0] for e in r[1:]),
        [[7, 1], [7, 0]],
    ),
    "a table": (
        [[3, 3], [1, 2, 3], [4, 7, 6], [5, 8, 9]],
        lambda r: r[0] == [len(r) - 1, len(r[1])] and len({len(row) for row in r[1:]}) == 1,
        [[1, 1], [7]],
    ),
    "two parallel lines": (
        [[4], [1, 2, 7, 4], [5, 6, 9, 8]],
        lambda r: len(r) == 3 and r[0] == [len(r[1])] == [len(r[2])],
        [[1], [7], [0]],
    ),
    "a square's side": (
        [[4], *([value] for value in [2] * 11 + [7] + [3] * 4)],
        lambda r: r[0][0] ** 2 == len(r) - 1 and all(len(row) == 1 for row in r),
        [[1], [7]],
    ),
    "several cases": ([[3], [2], [1, 2], [3], [4, 7, 5], [1], [9]], cases_are_valid, [[1], [1], [7]]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_counts_fall_with_what_they_count(shape):
    rows, is_valid, smallest = SHAPES[shape]
    assert shrunk(rows, is_valid, has_seven) == smallest


def test_a_word_and_its_length():
    result = shrunk([[8], ["abcxyabc"]], lambda r: r[0] == [len(r[1][0])], lambda r: "xy" in r[1][0])
    assert result == [[2], ["xy"]]


def test_a_permutation_stays_one():
    values = random.Random(1).sample(range(1, 13), 12)

    def is_valid(rows):
        return len(rows) == 2 and len(rows[0]) == 1 and sorted(rows[1]) == list(range(1, rows[0][0] + 1))

    assert shrunk([[12], values], is_valid, lambda r: r[1] != sorted(r[1])) == [[2], [2, 1]]


@given(st.lists(st.frozensets(st.integers(0, 6)), max_size=7))
def test_no_smaller_set_of_tests_catches_everyone(catches):
    everyone = frozenset().union(*catches)
    chosen = fewest(catches)
    assert frozenset().union(*(catches[index] for index in chosen)) == everyone
    smaller = combinations(catches, len(chosen) - 1) if chosen else ()
    assert all(frozenset().union(*some) != everyone for some in smaller)
