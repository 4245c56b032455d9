from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.text import decode, format_score, natural_key, normalise, one_line


@given(
    st.lists(st.text("ab 1λ", min_size=1), min_size=1),
    st.sampled_from(["\r\n", "\r", "\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_file_as_people_save_it_is_the_clean_file(lines, ending, encoding):
    assert normalise((ending.join(lines) + ending).encode(encoding)) == ("\n".join(lines) + "\n").encode()


def test_binary_data_is_left_alone():
    assert normalise(b"\0\r\n\xff") == b"\0\r\n\xff"


@pytest.mark.parametrize(("text", "encoding"), [("Καλημέρα", "cp1253"), ("café crème", "cp1252")])
def test_legacy_encodings(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding)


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
