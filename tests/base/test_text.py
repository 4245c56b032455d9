from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.text import format_score, natural_key, one_line


@given(st.binary())
def test_any_bytes_become_one_printable_line(data):
    shown = one_line(data)
    assert len(shown.splitlines()) <= 1
    assert all(ord(character) >= 32 for character in shown.encode().decode())


def test_natural_order():
    assert sorted(["b", "a10", "A2", "10", "2"], key=natural_key) == ["2", "10", "A2", "a10", "b"]


@pytest.mark.parametrize(
    ("score", "shown"),
    [
        (100, "100"),
        (Fraction(200, 3), "66.67"),
        (99.999, "99.99"),
        (0.001, "0.01"),
        (0, "0"),
        (2.675, "2.68"),
    ],
)
def test_a_score_is_never_rounded_to_full_marks_or_to_nothing(score, shown):
    assert format_score(score, 100) == shown
