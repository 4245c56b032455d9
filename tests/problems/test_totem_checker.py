from itertools import pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.problems.shipped import Floor, check, floors, junk, sample, spacing, words, written

pytestmark = pytest.mark.slow


def fraction(floor, output):
    return check("totem", floor.input, output, floor.answer)[0]


@given(floors(), spacing)
def test_every_shortest_path_earns_full_marks(floor, space):
    for path in floor.best:
        assert fraction(floor, space.join(map(str, [len(path), *path]))) == 1


@given(floors(), junk)
def test_the_right_length_earns_half_whatever_is_wrong_with_the_path(floor, noise):
    path = floor.best[0]
    rests = [[], path[:-1], [*path, path[-1]], [*path, "done"], [*path[:-1], floor.tiles + 1], [0, *path[1:]]]
    rests.append(["x", noise])
    for rest in rests:
        assert fraction(floor, f"{len(path)}\n{words(rest)}") == 0.5


@given(floors(), st.data())
def test_changing_one_tile_earns_half_unless_the_path_is_still_shortest(floor, data):
    path = list(floor.best[-1])
    at = data.draw(st.integers(0, len(path) - 1))
    for path[at] in range(1, floor.tiles + 1):
        assert fraction(floor, written(path)) == (1 if path in floor.best else 0.5)


@given(floors())
def test_a_step_is_legal_exactly_when_the_statement_says_so(floor):
    for tile, (path, *_) in floor.paths.items():
        for other in floor.steps:
            walk = written([*path, other])
            message = check("totem", floor.input, walk, walk)[1]
            assert message.startswith(f"the length is right, but step {len(path)}") != (
                other in floor.steps[tile]
            )


@given(floors(), st.integers(-2, 40))
def test_a_wrong_or_missing_length_earns_nothing_even_with_a_right_path(floor, length):
    path = floor.best[0]
    assume(length != len(path))
    for output in (
        "",
        f"{length}\n{words(path)}",
        f"length: {written(path)}",
        f"{len(path)}.0 {words(path)}",
    ):
        assert fraction(floor, output) == 0
    if len(path) > 1:
        assert fraction(floor, words(path)) == 0
        assert fraction(floor, written(path + path[-2:])) == 0  # legal, but with a detour


@given(floors())
def test_a_legal_path_to_a_smaller_tile_earns_half_only_if_its_length_happens_to_be_right(floor):
    for path, *_ in floor.paths.values():
        if path not in floor.best:
            assert fraction(floor, written(path)) == (0.5 if len(path) == len(floor.best[0]) else 0)


@given(floors())
def test_beating_the_answer_file_is_a_judge_error(floor):
    path = floor.best[0]
    assume(len(path) > 1)
    longer, to_smaller_tiles = path + path[-2:], [p[0] for t, p in floor.paths.items() if t != path[-1]]
    for worse in (longer, *to_smaller_tiles):
        assert all(b in floor.steps[a] for a, b in pairwise(worse))
        with pytest.raises(ValueError, match="the answer file is wrong"):
            check("totem", floor.input, written(path), written(worse))


@given(floors(), junk)
def test_junk_never_crashes_the_checker(floor, noise):
    right = [written(path).split() for path in floor.best]
    assert fraction(floor, noise) < 1 or noise.split() in right


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("7 1 2 7 13 17 22 23", "the length is right, but step 3: tiles 7 and 13 do not touch"),
        ("7 1 2 3 12 17 22 23", "the length is right, but step 2: tile 2 shows 5 where tile 3 shows 3"),
        ("7 1 2 6 12 17 22 23", "the length is right, but step 2: tile 2 shows 4 where tile 6 shows 2"),
        ("7 1 2 2 12 17 22 23", "the length is right, but step 2 stays on tile 2"),
        ("7 23 22 17 12 7 2 1", "the length is right, but the path starts on tile 23, not on tile 1"),
        ("7 1 2 7 12 17 22 23 0", "the length is right, but there is more after the path: '0'"),
        ("7", "the length is right, but path item 1 of 7 is missing"),
        ("6 1 2 7 12 17 22 23", "the shortest path has length 7, not 6, and ends on tile 23, not 22"),
    ],
)
def test_messages(output, message):
    input, answer = sample("totem", 1)
    assert check("totem", input, output, answer)[1] == message


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_oracle_agrees_with_the_samples(number):
    input, answer = sample("totem", number)
    n, *numbers = map(int, input.split())
    assert answer in map(written, Floor(n, numbers).best)
