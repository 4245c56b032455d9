"""judge.kit as release d0d20d6 had it. Add to these tables; never change or drop a row."""

import inspect
import sys
from operator import attrgetter

import pytest

from judge import kit

SIGNATURES = {
    "WrongAnswer": lambda message="", fraction=0: ...,
    "Tokens": lambda text, *, trusted=False: ...,
    "Tokens.award": lambda self, fraction, reason="": ...,
    "Tokens.fail": lambda self, message: ...,
    "Tokens.require": lambda self, condition, message: ...,
    "Tokens.at_end": lambda self: ...,
    "Tokens.peek": lambda self: ...,
    "Tokens.word": lambda self, name="a word": ...,
    "Tokens.expect": lambda self, phrase: ...,
    "Tokens.integer": lambda self, low=None, high=None, name="the number": ...,
    "Tokens.real": lambda self, low=None, high=None, name="the number": ...,
    "Tokens.integers": lambda self, count, low=None, high=None, name="number": ...,
    "Tokens.end": lambda self, name="the answer": ...,
    "Input": lambda text=None, args=None: ...,
    "Input.constraint": lambda self, name, default: ...,
    "Input.integer": lambda self, low=None, high=None, name="the number": ...,
    "Input.real": lambda self, low=None, high=None, name="the number", *, decimals=None: ...,
    "Input.integers": lambda self, count, low=None, high=None, name="number": ...,
    "Input.rows": lambda self, count, width, low=None, high=None, name="number": ...,
    "Input.word": lambda self, low=1, high=None, name="the word", *, alphabet=None: ...,
    "Input.line": lambda self, low=0, high=None, name="the line", *, alphabet=None: ...,
    "Input.end_line": lambda self: ...,
    "Input.at_end_of_line": lambda self: ...,
    "Input.at_end": lambda self: ...,
    "Input.end": lambda self: ...,
    "Input.require": lambda self, condition, message, *, index=0: ...,
    "Input.fail": lambda self, message, *, index=0: ...,
    "Random": lambda seed=None: ...,
    "Random.integer": lambda self, low, high: ...,
    "Random.integers": lambda self, count, low, high: ...,
    "Random.real": lambda self, low=0.0, high=1.0: ...,
    "Random.chance": lambda self, probability: ...,
    "Random.choice": lambda self, items: ...,
    "Random.word": lambda self, length, alphabet="abcdefghijklmnopqrstuvwxyz": ...,
    "Random.shuffle": lambda self, items: ...,
    "Random.permutation": lambda self, n: ...,
    "Random.sample": lambda self, items, count: ...,
}


def parameters(function, kind):
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.default) for each in found if each.kind is kind]


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_that_worked_still_binds(name):
    old, new = SIGNATURES[name], attrgetter(name)(kit)
    positional, keyword = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    before = parameters(old, positional)
    assert parameters(new, positional)[: len(before)] == before
    assert set(parameters(old, keyword)) <= {*parameters(new, keyword), *parameters(new, positional)}
    inspect.signature(new).bind(*(None for _, default in before if default is inspect.Parameter.empty))


def test_a_star_import_brings_every_class():
    assert {"Input", "Random", "Tokens", "WrongAnswer"} <= set(kit.__all__)


def test_wrong_answer_keeps_its_attributes():
    error = kit.WrongAnswer("why", 0.5)
    assert (str(error), error.message, error.fraction) == ("why", "why", 0.5)


@pytest.mark.parametrize("seed", [7, "7", None])
def test_a_seed_gives_the_same_numbers(seed, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["generator.py", "7"])
    random = kit.Random(seed)
    assert random.integer(1, 1000) == 713
    assert random.integer(-(10**20), 10**20) == -60767682280828918551
    assert random.integers(4, -50, 50) == [31, -4, -14, -3]
    assert random.integers(2, 0, 2**40) == [678043581404, 779051170341]
    assert random.real() == 0.4635684647364402
    assert random.real(-2, 5) == 2.4645761755273554
    assert [random.chance(0.5) for _ in range(6)] == [False, True, False, False, False, True]
    assert random.choice("abcdefghijk") == "g"
    assert random.word(8) == "pfrxzxia"
    assert random.word(8, "01") == "10111011"
    assert random.permutation(7) == [1, 6, 4, 2, 7, 3, 5]
    assert random.sample(range(10**9), 3) == [370831712, 855008335, 860670628]
    assert random.sample("abcdef", 6) == ["d", "f", "e", "a", "b", "c"]
    items = list(range(7))
    random.shuffle(items)
    assert items == [3, 4, 5, 0, 6, 2, 1]
