import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.problems.shipped import check, junk, sample, spacing, words

all_standings = st.integers(1, 12).flatmap(lambda n: st.permutations(range(1, n + 1)))


def case(standings):
    shown = [1 + sum(s < i for s in standings[: standings.index(i)]) for i in sorted(standings)]
    return f"{len(shown)}\n{words(shown)}\n", words(standings) + "\n"


@given(all_standings, spacing)
def test_the_answer_passes_with_any_spacing(standings, space):
    input, answer = case(standings)
    assert check("ranking", input, space + space.join(answer.split()), answer)[0] == 1


@given(all_standings, junk, st.data())
def test_nothing_else_passes(standings, noise, data):
    input, answer = case(standings)
    n = len(standings)
    shuffled = data.draw(st.permutations(standings))
    repeating = data.draw(st.lists(st.integers(1, n), min_size=n, max_size=n))
    for output in (*map(words, [shuffled, repeating, standings[1:], [*standings, 1]]), noise + " x"):
        fraction, message = check("ranking", input, output, answer)
        assert (fraction, bool(message)) == ((1, False) if output.split() == answer.split() else (0, True))
    assert check("ranking", input, answer + "\xa0", answer)[0] == 0


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("6 2 7 3 4 1 5", "this is each student's place, not the students in order of place"),
        ("6 2 5 4 7 1 3", "place 3 belongs to student 4, not to student 5"),
        ("6 2 4 2 7 1 3", "student 2 has both place 2 and place 4"),
        ("5 1 3 4 6 0 2", "the student in place 6 of 7 must be from 1 to 7, not 0"),
        ("6 2 4 5 7 1 3 8", "there is more after place 7: '8'"),
    ],
)
def test_messages(output, message):
    input, answer = sample("ranking", 3)
    assert check("ranking", input, output, answer) == (0, message)
