"""What verifying a problem finds."""

from dataclasses import dataclass
from typing import Literal

from judge.model.problem import Test

Level = Literal["ok", "note", "warning", "fault"]


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    text: str
    detail: str = ""  # a program's own lines, shown below
    agrees: bool | None = None  # for a solution with a declared result: whether it got it
    table: tuple[tuple[str, ...], ...] = ()  # shown below; its first row is the heading


def identity(test: Test) -> tuple[str, str]:
    """The same in every group that includes the test. One line of problem.yaml may define several."""
    return test.origin, test.name.rpartition("/")[2]
