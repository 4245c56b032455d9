"""A course's policy: weights, the late penalty and overrides."""

from collections.abc import Collection
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from judge.base.errors import UserError, suggestion
from judge.base.text import format_score
from judge.model.submission import Notice

DEFAULT_FILE = Path("course.yaml")


@dataclass(frozen=True)
class Amount:
    """A number of points, or a percentage."""

    value: Fraction
    percent: bool = False

    def of(self, whole: Fraction) -> Fraction:
        return whole * self.value / 100 if self.percent else self.value

    def __str__(self) -> str:
        unit = "%" if self.percent else " point" if abs(self.value) == 1 else " points"
        return format_score(abs(self.value)) + unit


@dataclass(frozen=True)
class Override:
    where: str  # file:line
    author: str
    reason: str
    problem: str = ""  # empty: the total, or for `late` every problem
    score: Amount | None = None
    add: Amount | None = None
    late: bool | None = None


@dataclass(frozen=True)
class Course:
    path: Path | None = None
    title: str = ""
    roster: Path | None = None
    encoding: str = ""  # of every file that is not Unicode; empty: guess
    weights: dict[str, Fraction] = field(default_factory=dict)
    late_penalty: Amount | None = None
    overrides: tuple[Override, ...] = ()
    open_tests: tuple[str, ...] = ()
    show_test_names: bool = False
    choices: dict[str, str] = field(default_factory=dict)
    mentions: tuple[tuple[str, str], ...] = ()  # each problem id in the file, and its file:line
    notices: tuple[Notice, ...] = ()
    report_folder: Path = Path()  # that it is applied to, for the commands that the report offers
    # What the report remembers for the next grading:
    course_file: str = ""
    roster_file: str = ""

    @property
    def problems(self) -> tuple[str, ...]:
        """The problems that count even if nobody handed them in."""
        return tuple(self.weights)

    def check_problems(self, known: Collection[str]) -> None:
        for problem, where in self.mentions:
            if problem not in known:
                raise UserError(f"{where}: there is no problem '{problem}'. {suggestion(problem, known)}")
