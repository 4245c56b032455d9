import re
import subprocess
import sys

import pytest
from defusedxml import ElementTree
from hypothesis import given
from hypothesis import strategies as st

from judge.report.pictures import sanitise_svg
from tests.problems.shipped import PROBLEMS, check, floors, function, junk, sample, words, written
from tests.support import ROOT

pytestmark = pytest.mark.slow

SHAPES = {"svg", "title", "g", "rect", "circle", "path", "polyline", "text"}


def draw(input, output, answer):
    """The picture and its title, once it is shown to be plain enough to pass the sanitiser whole."""
    svg = function("totem", "visualizer.py", "draw")(input, output, answer)
    root = ElementTree.fromstring(svg)
    assert {element.tag.rpartition("}")[2] for element in root.iter()} <= SHAPES
    assert not re.search(r"href|url\(|style|nan", svg)
    kept = [element.attrib for element in sanitise_svg(svg).iter()]
    assert kept[1:] == [element.attrib for element in root.iter()][1:]
    return svg, root[0].text


def test_the_statements_figure_is_what_the_visualizer_draws():
    input, answer = sample("totem", 1)
    svg, _ = draw(input, answer, answer)
    assert (PROBLEMS / "totem/figure.svg").read_text() == svg
    assert not re.search(r">[^<]*[a-z][^<]*</text>", svg), "the Greek statement shows this figure too"


@pytest.mark.parametrize(
    ("output", "caption", "crossed"),
    [
        ("7 1 2 7 13 17 99", "Step 3: tiles 7 and 13 do not touch.", True),
        ("7 1 2 3", "Step 2: tile 2 shows 5, tile 3 shows 3.", True),
        ("7 1 1", "Step 1 stays on tile 1.", True),
        ("7 23 22", "The path starts on tile 23, not on tile 1.", True),
        ("7 1 <script>", "Item 2 of the path is not a tile's number.", False),
        ("7", "The output has no path.", False),
        ("3 1 2 7", "The path ends on tile 7, not on tile 23.", False),
        ("9 1 2 1 2 7 12 17 22 23", "The shortest path has length 7, not 9.", False),
        ("6 1 2 7 12 17 22 23", "The shortest path has length 7, not 6.", False),
        ("7" + " 1 2" * 99, "The path ends on tile 1, not on tile 23.", False),
        ("7 1 2 7 12 17 22 23 1", "There is more after the path.", False),
        ("Length: 7", "The output does not start with the length, 7.", False),
        ("", "The output is empty.", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_first_fault_is_said_in_words(output, caption, crossed):
    input, answer = sample("totem", 1)
    svg, _ = draw(input, output, answer)
    assert f">{caption}</text>" in svg
    assert ("first illegal step" in svg) == crossed


@given(floors(), junk, st.data())
def test_the_picture_finds_a_fault_exactly_when_the_checker_does(floor, noise, data):
    path = list(floor.best[-1])
    path[data.draw(st.integers(0, len(path) - 1))] = data.draw(st.integers(1, floor.tiles))
    for output in (written(floor.best[-1]), written(path), noise, f"{len(path)} 1 {noise}"):
        fraction, _ = check("totem", floor.input, output, floor.answer)
        assert ("A shortest path" in draw(floor.input, output, floor.answer)[1]) == (fraction == 1)


@given(floors(), st.data())
def test_the_picture_and_the_checker_blame_the_same_step(floor, data):
    start = floor.best[-1][: data.draw(st.integers(0, len(floor.best[-1])))]
    path = [*start, *data.draw(st.lists(st.integers(0, floor.tiles + 1), max_size=4))]
    for length in (len(floor.best[-1]), len(path), 1):
        output = words([length, *path])
        said = (
            check("totem", floor.input, output, floor.answer)[1],
            draw(floor.input, output, floor.answer)[1],
        )
        message, title = (re.findall(r"step \d+|starts on tile \d+|has length \d+", s.lower()) for s in said)
        assert message == title


def test_the_longest_path_on_the_largest_floor_makes_a_small_picture():
    command = [sys.executable, "-B", PROBLEMS / "totem/generator.py", "snake", "500"]
    input = subprocess.check_output(command, env={"PYTHONPATH": str(ROOT)}, text=True)
    path = []
    for first in range(1, 249_000, 999):
        path += [*range(first, first + 500), *range(first + 998, first + 499, -1)]
    path = path[: path.index(249_750) + 1]
    answer = written(path)
    assert check("totem", input, answer, answer)[0] == 1
    svg, title = draw(input, words([len(path), *path[:200_000], 5]), answer)
    assert title == f"The floor. Step 200000: tiles {path[199_999]} and 5 do not touch."
    assert f">{path[199_999]}</text>" in svg
    assert len(svg) < 40_000
