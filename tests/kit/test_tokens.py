import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.kit import Tokens, WrongAnswer

NOT_INTEGERS = ["1_0", "٣", "１", "²", "+5", "007", "00", "-0", "-", "1-2", "1.0", "1e3", "0x1", "9" * 5000]


def failure(read):
    with pytest.raises(WrongAnswer) as caught:
        read()
    return caught.value.message, caught.value.fraction


def test_reads_each_kind_of_token():
    tokens = Tokens(" 3\r\n-1 0\t25\n\nλέξη 2.5e-1 no  way \n")
    assert tokens.integers(tokens.integer(1, 3)) == [-1, 0, 25]
    assert (tokens.peek(), tokens.word(), tokens.real(0, 1)) == ("λέξη", "λέξη", 0.25)
    tokens.expect("no way")
    tokens.end()
    assert tokens.at_end() and tokens.peek() is None


@pytest.mark.parametrize("token", NOT_INTEGERS, ids=lambda token: token[:8])
def test_only_plain_integers_pass(token):
    assert len(failure(Tokens(token).integer)[0]) < 100
    assert failure(lambda: Tokens(f"1 {token} 0").integers(3))[0].startswith("number 2 of 3 ")


@pytest.mark.parametrize("token", ["nan", "inf", "-Infinity", "1e999", "1_0.5", "1,5", ".", "e", "٣"])
def test_only_finite_reals_pass(token):
    assert failure(Tokens(token).real)[1] == 0


@pytest.mark.parametrize("space", ["\xa0", "\x1c", "\x85", "\u2028", "\0", "\udcff"], ids=ascii)
def test_splits_at_ascii_white_space_only(space):
    assert Tokens(f"1{space}2 3").word() == f"1{space}2"


def test_messages_name_the_fault():
    assert failure(lambda: Tokens("").integer(name="the length"))[0] == "the length is missing"
    assert failure(lambda: Tokens("9").integer(1, 7, "N"))[0] == "N must be from 1 to 7, not 9"
    assert failure(lambda: Tokens("1").integers(10**18, name="tile"))[0].startswith("tile 2 of 1000")
    assert failure(lambda: Tokens("no wy").expect("no way"))[0] == "expected 'way', not 'wy'"
    assert failure(Tokens("\x1b[2J").end)[0] == "there is more after the answer: '\\x1b[2J'"


def test_an_award_survives_later_failures():
    tokens = Tokens("x")
    tokens.award(0.5, "the length is right")
    assert failure(lambda: tokens.require(False, "no path")) == ("the length is right, but no path", 0.5)
    assert failure(tokens.integer)[1] == 0.5


def test_a_fault_in_trusted_text_is_not_a_wrong_answer():
    with pytest.raises(ValueError, match="must be an integer") as caught:
        Tokens("x", trusted=True).integer()
    assert not isinstance(caught.value, WrongAnswer)


def test_long_texts_split_as_short_ones_do():
    numbers = list(range(-1000, 200_000))
    tokens = Tokens(" ".join(map(str, numbers)) + " " * 200_000 + "x" * 200_000 + "\n7")
    assert tokens.integers(len(numbers)) == numbers
    assert (tokens.word(), tokens.integer(), tokens.at_end()) == ("x" * 200_000, 7, True)


def test_a_flood_is_not_split_beyond_what_is_read():
    flood = "12 " * 5_000_000
    tracemalloc.start()
    try:
        tokens = Tokens(flood)
        tokens.integers(5)
        failure(tokens.end)
        assert tracemalloc.get_traced_memory()[1] < len(flood) / 4
    finally:
        tracemalloc.stop()


@given(st.lists(st.integers(-60, 60).map(str) | st.text("0019-+_", min_size=1, max_size=3), max_size=5))
def test_bulk_reading_agrees_with_the_grammar(words):
    tokens = Tokens("\n".join(words))
    if all(re.fullmatch("0|-?[1-9][0-9]*", word) and abs(int(word)) <= 50 for word in words):
        assert tokens.integers(len(words), -50, 50) == list(map(int, words))
    else:
        failure(lambda: tokens.integers(len(words), -50, 50))
