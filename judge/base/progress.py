"""Which step of the work is under way, and how far it is. cli/progress.py shows the slow ones."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Step:
    name: str
    total: int = 0  # 0 if there is nothing to count
    done: int = 0
    started: float = field(default_factory=time.monotonic)


steps: list[Step] = []  # the innermost last
on_end: list[Callable[[], None]] = []


@contextmanager
def step(name: str, total: int = 0) -> Iterator[Step]:
    """Also a decorator. Print nothing inside it: on a terminal, its line is there until it ends."""
    steps.append(begun := Step(name, total))
    try:
        yield begun
    finally:
        steps.remove(begun)
        for listener in on_end:
            listener()


def each_in_step(name: str, items: Iterable[T]) -> Iterator[T]:
    """The wait for each item is a step, so that the caller may print between them."""
    remaining = iter(items)
    while True:
        with step(name):
            taken = list(itertools.islice(remaining, 1))
        if not taken:
            return
        yield taken[0]


@contextmanager
def counting(total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call as each piece ends. A step that already has a count keeps it."""
    if not steps:
        with step("Running"), counting(total) as counter:
            yield counter
        return
    counted = Step("") if steps[-1].total else steps[-1]
    counted.total, counted.done = total, 0

    def advance() -> None:
        counted.done += 1

    try:
        yield advance
    finally:
        counted.total = 0
