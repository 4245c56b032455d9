"""The shipped problems' Python programs, called directly, and plain oracles to hold them against."""

import functools
import runpy

import pytest
from hypothesis import strategies as st

from judge.kit import WrongAnswer
from tests.support import ROOT

PROBLEMS = ROOT / "problems"
IDS = ["teen", "ranking", "totem"]
# Files with this mark run on one worker, so the large tests are generated once.
SHARES_GENERATED_TESTS = pytest.mark.xdist_group("shipped")

# What programs print by mistake, and what a lax parser would take for a number.
junk = st.lists(
    st.sampled_from(["1", "2", "7", "0", "-1", "1_0", "٣", "9" * 5000, "1.0", "Cannot", "\0", "\xa0", "<b>"])
    | st.text(max_size=3),
    max_size=9,
).map(" ".join)
spacing = st.sampled_from([" ", "  ", "\n", "\r\n", "\t"])


@functools.cache
def function(problem, file, name):
    return runpy.run_path(str(PROBLEMS / problem / file))[name]


def check(problem, input, output, answer):
    """The checker's (fraction, message)."""
    try:
        result = function(problem, "checker.py", "check")(input, output, answer)
    except WrongAnswer as wrong:
        return wrong.fraction, wrong.message
    return result if isinstance(result, tuple) else (result, "")


def sample(problem, number):
    folder = PROBLEMS / problem / "tests/sample"
    return (folder / f"{number}.in").read_text(), (folder / f"{number}.ans").read_text()


def words(items):
    return " ".join(map(str, items))


class Floor:
    """Totem from its statement: halves on squared paper, with no arithmetic on tile numbers."""

    def __init__(self, n, numbers):
        squares = [(y, x) for y in range(n) for x in range(y % 2, 2 * n - y % 2)]
        halves = {square: (i // 2 + 1, numbers[i]) for i, square in enumerate(squares)}
        self.tiles = len(squares) // 2
        self.input = f"{n}\n" + "".join(f"{numbers[2 * i]} {numbers[2 * i + 1]}\n" for i in range(self.tiles))
        self.steps = {tile: [] for tile in range(1, self.tiles + 1)}
        for (y, x), (tile, number) in halves.items():
            for square in ((y, x - 1), (y, x + 1), (y - 1, x), (y + 1, x)):
                other, shown = halves.get(square, (tile, 0))
                if other != tile and shown == number:
                    self.steps[tile].append(other)

        self.paths = {1: [[1]]}  # every shortest path to each reachable tile
        latest = [[1]]
        while latest:
            latest = [[*path, t] for path in latest for t in self.steps[path[-1]] if t not in self.paths]
            for path in latest:
                self.paths.setdefault(path[-1], []).append(path)
        self.best = self.paths[max(self.paths)]
        self.answer = written(self.best[0])


def written(path):
    return f"{len(path)}\n{words(path)}\n"


@st.composite
def floors(draw):
    n, random = draw(st.integers(1, 6)), draw(st.randoms(use_true_random=True))
    lots = draw(st.sampled_from([[1], [1, 1, 1, 2], [1, 2], [1, 1, 1, 1, 2, 3, 4, 5, 6]]))
    return Floor(n, random.choices(lots, k=2 * n * n))
