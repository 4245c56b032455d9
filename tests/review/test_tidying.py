import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.checkers.prompts import CLEANUPS, Vocabulary, words_in

NUMBERS = st.one_of(st.integers(), st.floats(allow_nan=False, allow_infinity=False)).map(str)
ANSWERS = st.lists(st.lists(NUMBERS, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=4).map(
    lambda lines: "".join(f"{line}\n" for line in lines).encode()
)


@given(ANSWERS)
def test_a_clean_answer_is_never_touched(answer):
    assert {rule.apply(answer, answer, Vocabulary(words_in([b"1"]))) for rule in CLEANUPS} == {answer}


@pytest.mark.parametrize(
    "form",
    ["Enter N: {}", "> {}", "N{}", "Item 1: Item 2: {}", "x=[1, 2]\n{}", "{}Done in 3 s.\n", "Δώσε Ν:\n{}"],
)
@given(ANSWERS)
def test_some_rule_recovers_the_answer(form, answer):
    output = form.format(answer.decode()).encode()
    assert answer in {rule.apply(output, answer, Vocabulary(words_in([answer]))) for rule in CLEANUPS}


def test_no_rule_picks_the_answer_out_of_a_line():
    known = Vocabulary(words_in([b"YES 2", b"NO"]))
    assert not any(
        rule.apply(b"yes no 1 2 3\n", b"YES 2\n", known).split() == [b"yes", b"2"] for rule in CLEANUPS
    )
