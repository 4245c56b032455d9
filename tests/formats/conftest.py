import itertools

import pytest

from judge.base.errors import UserError
from judge.formats import load_problem
from judge.grading import evaluate, prepare
from tests.support import write_tree


@pytest.fixture
def load(tmp_path, store, languages):
    """Writes a package's files, but those that are None, into a new folder and loads it."""
    numbers = itertools.count()

    def load(files):
        present = {name: content for name, content in files.items() if content is not None}
        return load_problem(write_tree(tmp_path / str(next(numbers)) / "echo", present), store, languages)

    return load


@pytest.fixture
def refusal(load):
    def refusal(files):
        with pytest.raises(UserError) as refused:
            load(files)
        return str(refused.value)

    return refusal


@pytest.fixture
def grade(engine):
    """Really runs a program, and gives its verdict and points."""

    def grade(problem, source, name="echo.py"):
        program = engine.languages.program({name: source.encode()}, engine.store)
        (evaluation,) = evaluate(engine, [(prepare(engine, problem), program)])
        return evaluation.score.verdict, evaluation.score.points

    return grade
