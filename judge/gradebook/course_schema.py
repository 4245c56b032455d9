"""course.yaml: its keys, and how their values may be written."""

import os
import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, TypeAdapter, model_validator

from judge.base import yamlfile
from judge.base.dates import moment
from judge.base.encoding import stated_encoding
from judge.base.text import visible
from judge.gradebook import mark_sheets
from judge.gradebook.course import Amount, Course, Override, Similarity, parse_amount
from judge.gradebook.course_encoding import read_encoding

_PER_DAY = re.compile(r"\s*(?:per |a |each |/ ?)day\s*$", re.IGNORECASE)
_DEADLINE = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?)?"
    r" ?(?:(Z|UTC|GMT)?(?:([-+])(\d\d?):?(\d\d)?)?)",
    re.I,
)


def _not_negative(text: Any) -> Amount:
    amount = parse_amount(text)
    if amount.value < 0:
        raise ValueError(f"'{text}' is negative. Leave out the sign.")
    return amount


def _penalty(text: Any) -> tuple[Amount, bool]:
    """With whether it is for each day."""
    text, is_daily = _PER_DAY.subn("", text) if isinstance(text, str) else (text, 0)
    amount = _not_negative(text)
    if amount.value and text.strip()[-1].isdigit():
        raise ValueError(f"'{text}' needs a unit. Write '{text}%' or '{text} points'.")
    if amount.percent and amount.value > 100:
        raise ValueError(f"'{text}' is more than the whole score. The most is 100%.")
    return amount, bool(is_daily)


def _deadline(text: Any) -> datetime:
    """A day or a minute is on time up to its end."""
    if found := _DEADLINE.fullmatch(" ".join(str(text).split())):
        year, month, day, hour, minute, second, utc, sign, hours, minutes = found.groups()
        offset = f"{sign}{hours:0>2}:{minutes or '00'}" if sign else "Z" if utc else ""
        clock = f"{hour or 23:0>2}:{minute or 59}:{second or 59}"
        if deadline := moment(f"{year}-{month:0>2}-{day:0>2}T{clock}{offset}"):
            return deadline
    raise ValueError(f"'{text}' is not a date such as 2026-03-02 23:59, or 2026-03-02 23:59 +02:00.")


def _late(text: Any) -> tuple[bool, int]:
    """With the days, if they are given."""
    if days := re.fullmatch(r"(\d{1,4}) ?days?", str(text).strip(), re.IGNORECASE):
        return int(days[1]) > 0, int(days[1])
    try:
        return TypeAdapter(bool).validate_python(text), 0
    except ValueError:
        raise ValueError(f"'{text}' is not true, false or a time such as 2 days.") from None


def _most_points(text: Any) -> Amount:
    amount = _not_negative(text)
    if amount.percent or not amount.value:
        raise ValueError(f"'{text}' must be the item's maximum points, such as 20.")
    return amount


def _rule(text: Any) -> Any:
    return re.sub(r"[\s_]+", "-", text.strip().lower()) if isinstance(text, str) else text


def _text(value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise ValueError("must be plain text. Put it in quotes.")
    if not value or not value.strip():
        raise ValueError("is empty. Fill it in.")
    return value.strip()


Text = Annotated[str, PlainValidator(_text)]
Texts = Annotated[list[Text], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)


class _Override(_Section):
    author: Text
    reason: Text
    problem: Text = ""
    score: Annotated[Amount | None, PlainValidator(_not_negative)] = None
    add: Annotated[Amount | None, PlainValidator(parse_amount)] = None
    late: Annotated[tuple[bool, int] | None, PlainValidator(_late)] = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if [self.score, self.add, self.late].count(None) != 2:
            raise ValueError("an override needs exactly one of 'score', 'add' and 'late'.")
        return self


class _Similarity(_Section):
    starter: Texts = []
    earlier: Texts = []


def _switch(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return {} if TypeAdapter(bool).validate_python(value) else None
    except ValueError:
        raise ValueError("must be false, or hold 'starter' and 'earlier'.") from None


class _File(_Section):
    title: Text = ""
    roster: Text = ""
    encoding: Text = ""
    weights: dict[str, Annotated[Amount, PlainValidator(_not_negative)]] = {}
    attempts: Annotated[Literal["last", "best", "best-per-group"], BeforeValidator(_rule)] | None = None
    deadline: Annotated[datetime | None, PlainValidator(_deadline)] = None
    late_penalty: Annotated[tuple[Amount | None, bool], PlainValidator(_penalty)] = (None, False)
    manual: dict[str, Annotated[Amount, PlainValidator(_most_points)]] = {}
    marks: Texts = []
    similarity: Annotated[_Similarity | None, BeforeValidator(_switch)] = _Similarity()
    overrides: list[_Override] = []
    open_tests: Texts = []
    show_test_names: bool = False
    files: dict[str, Text] = {}

    @model_validator(mode="before")
    @classmethod
    def _empty_sections_are_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


def read(path: Path) -> Course:
    encoding = read_encoding(path)
    with stated_encoding(encoding):  # the file itself may be saved in it
        document = yamlfile.load(path)
    file = document.validate(_File)

    def where(*location: str | int) -> str:
        return document.at(*location).where

    if file.weights and not any(weight.value for weight in file.weights.values()):
        raise document.at("weights").error("every weight is 0. Give at least one problem a weight.")
    if len({weight.percent for weight in file.weights.values() if weight.value}) > 1:
        raise document.at("weights").error("the weights mix points and percentages. Use one or the other.")

    def beside(name: str, *location: str, may_be_folder: bool = False) -> Path:
        found = path.parent / os.path.expanduser(name.replace("\\", "/"))
        if not (os.path.isfile(found) or (may_be_folder and os.path.isdir(found))):
            raise document.at(*location).error(
                f"there is no file {found}. Paths here are relative to the course file's folder."
            )
        return found

    def compared(key: str) -> tuple[Path, ...]:
        return tuple(
            beside(name, "similarity", key, may_be_folder=True) for name in getattr(file.similarity, key)
        )

    mark_files = dict.fromkeys(beside(name, "marks") for name in file.marks)
    for sheet in mark_files:
        if sheet.name == mark_sheets.BLANK and sheet.with_name("results.json").exists():
            raise document.at("marks").error(
                f"each grading overwrites {sheet}. Move the file out of the report's folder, "
                "and write its new path here."
            )
    with stated_encoding(encoding):
        marks = [mark_sheets.read(sheet, file.manual) for sheet in mark_files]
    penalty, is_daily = file.late_penalty
    overrides = tuple(
        Override(
            where("overrides", index),
            entry.author,
            visible(" ".join(entry.reason.split())),
            entry.problem,
            entry.score,
            entry.add,
            *(entry.late or (None, 0)),
        )
        for index, entry in enumerate(file.overrides)
    )
    return Course(
        path=path,
        title=visible(file.title),
        roster=beside(file.roster, "roster") if file.roster else None,
        encoding=encoding,
        weights={problem: weight.value for problem, weight in file.weights.items()},
        attempts=file.attempts or "",
        deadline=file.deadline,
        late_penalty=penalty if penalty and penalty.value else None,
        penalty_is_daily=is_daily,
        manual={visible(item): most.value for item, most in file.manual.items()},
        has_mark_sheets=bool(mark_files),
        marks=tuple(row for rows, _ in marks for row in rows),
        mark_notices=tuple(notice for _, notices in marks for notice in notices),
        similarity=Similarity(compared("starter"), compared("earlier"))
        if file.similarity
        else Similarity(is_on=False),
        overrides=overrides,
        open_tests=tuple(file.open_tests),
        show_test_names=file.show_test_names,
        choices=file.files,
        mentions=(
            *((problem, where("weights", problem)) for problem in file.weights),
            *((override.problem, override.where) for override in overrides if override.problem),
        ),
    )
