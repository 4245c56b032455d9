"""course.yaml: its keys, and how their values may be written."""

import os
import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, model_validator

from judge.base import yamlfile
from judge.base.encoding import stated_encoding
from judge.base.text import visible
from judge.gradebook.course import Amount, Course, Override
from judge.gradebook.course_encoding import read_encoding

_AMOUNT = re.compile(r"([-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9}))(?:/(\d{1,9}))?\s*(%|points?|pts?)?", re.I)


def _amount(text: Any) -> Amount:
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
            f"the comma in '{text}' could mark decimals or thousands. Use a point, or leave it out."
        )
    return Amount(Fraction(match[1].replace(",", ".")), match[3] == "%")


def _not_negative(text: Any) -> Amount:
    amount = _amount(text)
    if amount.value < 0:
        raise ValueError(f"'{text}' is negative. Leave out the sign.")
    return amount


def _penalty(text: Any) -> Amount:
    amount = _not_negative(text)
    if amount.value and text.strip()[-1].isdigit():
        raise ValueError(f"'{text}' needs a unit. Write '{text}%' or '{text} points'.")
    if amount.percent and amount.value > 100:
        raise ValueError(f"'{text}' is more than the whole score. The most is 100%.")
    return amount


def _text(value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise ValueError("must be plain text. Put it in quotes.")
    if not value or not value.strip():
        raise ValueError("is empty. Fill it in.")
    return value.strip()


Text = Annotated[str, PlainValidator(_text)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)


class _Override(_Section):
    author: Text
    reason: Text
    problem: Text = ""
    score: Annotated[Amount | None, PlainValidator(_not_negative)] = None
    add: Annotated[Amount | None, PlainValidator(_amount)] = None
    late: bool | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if [self.score, self.add, self.late].count(None) != 2:
            raise ValueError("an override needs exactly one of 'score', 'add' and 'late'.")
        return self


class _File(_Section):
    title: Text = ""
    roster: Text = ""
    encoding: Text = ""
    weights: dict[str, Annotated[Amount, PlainValidator(_not_negative)]] = {}
    late_penalty: Annotated[Amount | None, PlainValidator(_penalty)] = None
    overrides: list[_Override] = []
    open_tests: Annotated[
        list[Text], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)
    ] = []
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
    roster = path.parent / os.path.expanduser(file.roster.replace("\\", "/")) if file.roster else None
    if roster and not os.path.isfile(roster):
        raise document.at("roster").error(
            f"there is no file {roster}. The path starts from this file's folder."
        )
    overrides = tuple(
        Override(
            where("overrides", index),
            entry.author,
            visible(" ".join(entry.reason.split())),
            entry.problem,
            entry.score,
            entry.add,
            entry.late,
        )
        for index, entry in enumerate(file.overrides)
    )
    return Course(
        path=path,
        title=visible(file.title),
        roster=roster,
        encoding=encoding,
        weights={problem: weight.value for problem, weight in file.weights.items()},
        late_penalty=file.late_penalty if file.late_penalty and file.late_penalty.value else None,
        overrides=overrides,
        open_tests=tuple(file.open_tests),
        show_test_names=file.show_test_names,
        choices=file.files,
        mentions=(
            *((problem, where("weights", problem)) for problem in file.weights),
            *((override.problem, override.where) for override in overrides if override.problem),
        ),
    )
