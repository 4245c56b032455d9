import shutil
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.kit import Random
from tests.support import ROOT, require

DRAWS = """
from judge.kit import Random
r = Random()
print([r.integer(1, 6), r.integer(0, 10**18), r.integers(3, -9, 9), r.real(), r.chance(0.5)])
print([r.choice("xyz"), r.word(4), r.permutation(5), r.sample(range(10**9), 2)])
"""
# Users' pinned tests depend on these: a difference is a break of compatibility.
RELEASED = """\
[3, 292171732372974867, [-2, 1, -8], 0.7721579508793206, True]
['z', 'tjlu', [1, 5, 4, 3, 2], [993890702, 961636865]]
"""


@pytest.mark.parametrize("python", [sys.executable, "pypy3"], ids=["cpython", "pypy"])
def test_the_arguments_give_the_released_numbers(python):
    command = [require(shutil.which(python), python), "-B", "-c", DRAWS, "tree"]
    assert subprocess.check_output([*command, "5"], cwd=ROOT, text=True) == RELEASED
    assert subprocess.check_output([*command, "6"], cwd=ROOT, text=True) != RELEASED


@given(st.integers(), st.integers(), st.integers(0, 10**30))
def test_integers_stay_in_range_and_match_single_draws(seed, low, span):
    many, single = Random(seed).integers(5, low, low + span), Random(seed)
    assert many == [single.integer(low, low + span) for _ in range(5)]
    assert all(low <= value <= low + span for value in many)


@pytest.mark.parametrize("draw", [lambda r: r.permutation(3), lambda r: r.sample("abc", 2)])
def test_every_arrangement_is_equally_likely(draw):
    random = Random(1)
    counts = Counter(tuple(draw(random)) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_impossible_requests_are_refused():
    for draw in (lambda r: r.integers(1, 2, 1), lambda r: r.choice([]), lambda r: r.sample("ab", 3)):
        with pytest.raises(ValueError):
            draw(Random(1))
