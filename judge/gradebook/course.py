"""A course's policy: weights, attempts, lateness, marks and overrides."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from pathlib import Path

from judge.base.errors import UserError, suggestion
from judge.base.text import format_score
from judge.model.submission import Notice

DEFAULT_FILE = Path("course.yaml")
_AMOUNT = re.compile(r"([-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9}))(?:/(\d{1,9}))?\s*(%|points?|pts?)?", re.I)


def exact(value: float) -> Fraction:
    """The fraction that a stored maximum or weight came from."""
    return Fraction(value).limit_denominator(10**6)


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


def parse_amount(text: object) -> Amount:
    match = _AMOUNT.fullmatch(text.strip().replace("−", "-")) if isinstance(text, str) else None
    if not match:
        raise ValueError(
            f"{'nothing' if text is None else repr(text)} is not a number such as 15, 7.5 or 20%."
        )
    if match[2]:
        raise ValueError(
            f"'{text}' could be a division or a mark out of {match[2]}. Write points or a percentage."
        )
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", match[1]):
        raise ValueError(
            f"the comma in '{text}' could mark decimals or thousands. "
            "Write a decimal point, or leave out the comma."
        )
    return Amount(Fraction(match[1].replace(",", ".")), match[3] == "%")


@dataclass(frozen=True)
class MarkRow:
    """A mark or a comment, as a sheet has it."""

    where: str  # file:line
    author: str
    name: str  # from a column of its own, to check the author by
    item: str
    points: str
    comment: str
    fault: str = ""  # why its cells cannot be trusted


@dataclass(frozen=True)
class Similarity:
    starter: tuple[Path, ...] = ()
    earlier: tuple[Path, ...] = ()
    is_on: bool = True


@dataclass(frozen=True)
class Override:
    where: str  # file:line
    author: str
    reason: str
    problem: str = ""  # empty: the total, or for `late` every problem
    score: Amount | None = None
    add: Amount | None = None
    late: bool | None = None
    late_days: int = 0


@dataclass(frozen=True)
class Course:
    path: Path | None = None
    title: str = ""
    roster: Path | None = None
    encoding: str = ""  # of every file that is not Unicode; empty: guess
    weights: dict[str, Fraction] = field(default_factory=dict)
    attempts: str = ""  # the rule for which count
    deadline: datetime | None = None  # the last second that is on time
    late_penalty: Amount | None = None
    penalty_is_daily: bool = False
    manual: dict[str, Fraction] = field(default_factory=dict)  # the most points of each item
    has_mark_sheets: bool = False
    marks: tuple[MarkRow, ...] = ()
    mark_notices: tuple[Notice, ...] = ()
    similarity: Similarity = Similarity()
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
        if both := [item for item in self.manual if item in known]:
            raise UserError(
                f"{self.path}: '{both[0]}' under 'manual' is also a problem. Give it another name."
            )
