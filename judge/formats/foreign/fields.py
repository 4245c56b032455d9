"""Typed reading of another judge's YAML, whose keys inherit and take several shapes."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from judge.base.errors import UserError, suggestion
from judge.base.yamlfile import Document, Location

_NUMBER = re.compile(r"[+-]?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][+-]?[0-9]{1,2})?")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_number(text: str) -> Fraction | None:
    """A double that was printed in full stands for the simple fraction beside it, such as 100/3."""
    if not _NUMBER.fullmatch(text.strip()):
        return None
    exact = Fraction(text.strip())
    simple = exact.limit_denominator(100_000)
    return simple if abs(simple - exact) * 10**15 <= abs(exact) else exact


def unsupported(feature: str, mend: str = "") -> str:
    """The one wording for what we cannot grade as its own judge would."""
    return f"not supported: {feature}. {mend}".rstrip()


@dataclass(frozen=True)
class Field:
    """A value that knows its file and line. It is false when absent or empty."""

    document: Document
    location: Location
    value: Any

    @staticmethod
    def root(document: Document) -> "Field":
        return Field(document, (), document.data)

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def __getitem__(self, key: str) -> "Field":
        return Field(self.document, (*self.location, key), self._mapping().get(key))

    @property
    def name(self) -> str:
        return next((part for part in reversed(self.location) if isinstance(part, str)), "the file")

    @property
    def given(self) -> bool:
        return self.value is not None

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def where(self) -> str:
        return str(self.error("")).removesuffix(": ")

    def error(self, message: str) -> UserError:
        return self.document.error(self.location, message)

    def refuse(self, feature: str, mend: str = "") -> UserError:
        return self.error(unsupported(feature, mend))

    def _mapping(self) -> dict[str, Any]:
        if self.given and not self.is_mapping:
            raise self.error(f"{self.name} must hold 'key: value' lines.")
        return self.value or {}

    def entries(self) -> dict[str, "Field"]:
        return {key: self[key] for key in self._mapping()}

    def only(self, known: Collection[str]) -> "Field":
        """An unknown key may change how the problem is graded, so none is passed over."""
        for key, entry in self.entries().items():
            if key not in known:
                raise entry.error(f"unknown key '{key}'. {suggestion(key, known)}")
        return self

    def items(self) -> list["Field"]:
        """The items of a list; any other value is a list of one."""
        if not isinstance(self.value, list):
            return [self] if self.given else []
        return [Field(self.document, (*self.location, at), item) for at, item in enumerate(self.value)]

    def text(self, default: str = "") -> str:
        if self.given and not isinstance(self.value, str):
            raise self.error(f"{self.name} must be a single value.")
        return str(self.value) if self.given else default

    def words(self) -> tuple[str, ...]:
        """A list's items, or a text split at its spaces."""
        if isinstance(self.value, list):
            return tuple(item.text() for item in self.items())
        return tuple(self.text().split())

    def choice(self, known: Collection[str], default: str = "") -> str:
        text = self.text(default)
        if text not in known:
            raise self.error(f"{self.name} cannot be '{text}'. {suggestion(text, known)}")
        return text

    def pattern(self, default: str = "", flags: int = 0) -> re.Pattern[str]:
        try:
            return re.compile(self.text(default), flags)
        except re.error as error:
            raise self.error(f"{self.name} is not a valid regular expression ({error}).") from None

    def flag(self, default: bool = False) -> bool:
        if self.given and self.text().lower() not in _FLAGS:
            raise self.error(f"{self.name} must be true or false.")
        return _FLAGS[self.text().lower()] if self.given else default

    def number(self, default: float | Fraction | None = None, *, positive: bool = False) -> Fraction:
        if not self.given:
            if default is None:
                raise self.error(f"'{self.name}' is missing. Add a line '{self.name}: ...'.")
            return Fraction(default)
        number = parse_number(self.text())
        if number is None or number < 0 or (positive and number == 0):
            raise self.error(f"{self.name} must be a number {'above 0' if positive else 'from 0 up'}.")
        return number

    def integer(self, default: int | None = None) -> int:
        number = self.number(default)
        if number.denominator != 1:
            raise self.error(f"{self.name} must be a whole number.")
        return int(number)
