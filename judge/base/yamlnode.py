"""A value from a YAML file that knows its place, so that every error names the file and the line.

`Node.validate` is the one way to check a value: it takes a pydantic model or any type that pydantic knows.
"""

import functools
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import PlainValidator, TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError

from judge.base.errors import UserError, suggestion, unsupported

Location = tuple[str | int, ...]  # the keys and list positions that lead to a value
T = TypeVar("T")

_NUMBER = re.compile(r"[+-]?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][+-]?[0-9]{1,2})?")
_adapter = functools.cache(TypeAdapter)


def parse_number(text: str) -> Fraction | None:
    """A double that was printed in full stands for the simple fraction beside it, such as 100/3."""
    if not _NUMBER.fullmatch(text.strip()):
        return None
    exact = Fraction(text.strip())
    simple = exact.limit_denominator(100_000)
    return simple if abs(simple - exact) * 10**15 <= abs(exact) else exact


def _number_type(wording: str, *, positive: bool = False, whole: bool = False) -> Any:
    def read(value: object) -> Fraction:
        number = parse_number(value) if isinstance(value, str) else None
        if number is None or number < 0 or (positive and not number) or (whole and number.denominator != 1):
            raise PydanticCustomError("must_be", wording)
        return number

    return Annotated[Any, PlainValidator(read)]


def _read_flag(value: object) -> bool:
    """Stricter than pydantic's, which takes `n` for false: to DMOJ and CMS it is text, and so true."""
    if (word := str(value).lower()) not in ("true", "yes", "on", "false", "no", "off"):
        raise PydanticCustomError("must_be", "true or false")
    return word in ("true", "yes", "on")


_FLAG: Any = Annotated[bool, PlainValidator(_read_flag)]
_FROM_ZERO = _number_type("a number from 0 up")
_POSITIVE = _number_type("a number above 0", positive=True)
_WHOLE = _number_type("a whole number from 0 up", whole=True)


@dataclass(frozen=True)
class Node:
    """It is false when the value is absent or empty."""

    path: Path
    lines: Mapping[Location, int]
    location: Location
    value: Any  # dicts, lists, text and None

    def __bool__(self) -> bool:
        return self.value not in (None, "", [], {})

    def __getitem__(self, key: str) -> "Node":
        return self.at(key, value=self._mapping().get(key))

    def at(self, *keys: str | int, value: Any = None) -> "Node":
        """The place below this one, whatever the file holds there."""
        return Node(self.path, self.lines, self.location + keys, value)

    def _mapping(self) -> dict[str, Any]:
        return self.value if self.is_mapping else self.validate(dict, {})

    def entries(self) -> dict[str, "Node"]:
        return {key: self[key] for key in self._mapping()}

    def items(self) -> list["Node"]:
        """The items of a list; any other value is a list of one."""
        if not isinstance(self.value, list):
            return [self] if self.given else []
        return [self.at(index, value=item) for index, item in enumerate(self.value)]

    @property
    def given(self) -> bool:
        return self.value is not None

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def name(self) -> str:
        return next((part for part in reversed(self.location) if isinstance(part, str)), "the file")

    @property
    def where(self) -> str:
        """`FILE:LINE` of this value, or of the nearest one around it."""
        location = self.location
        while location and location not in self.lines:
            location = location[:-1]
        return f"{self.path}:{self.lines[location]}" if location else str(self.path)

    def error(self, message: str) -> UserError:
        return UserError(f"{self.where}: {message}")

    def refuse(self, feature: str, fix: str = "") -> UserError:
        return self.error(unsupported(feature, fix))

    def only(self, known: Collection[str]) -> "Node":
        """An unknown key may change how a problem is graded, so none is passed over."""
        for key in self._mapping():
            if key not in known:
                raise self[key]._unknown(known)
        return self

    def _unknown(self, known: Collection[str]) -> UserError:
        key = str(self.location[-1])
        return self.error(f"unknown key '{key}'. {suggestion(key, known)}")

    def validate(self, kind: type[T], default: T | None = None) -> T:
        """The value as a `kind`. With no default, an absent value is an error; an empty file has no keys."""
        if not self.given and default is not None:
            return default
        if not self.given and self.location:
            raise self._missing()
        try:
            value: T = _adapter(kind).validate_python(self.value if self.given else {})  # type: ignore[arg-type]
            return value
        except ValidationError as invalid:
            # A misspelt key also shows as a missing one; the misspelling is the cause.
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        wrong = self.at(*first["loc"])
        name = ".".join(map(str, wrong.location))
        match first["type"]:
            case "extra_forbidden":
                raise wrong._unknown(_keys_at(kind, first["loc"][:-1]))
            case "missing":
                raise wrong._missing()
            case "model_type" | "dict_type":
                message = f"{name or 'the file'} must hold 'key: value' lines, with a space after each colon."
            case "value_error":
                message = (f"{name}: " if name else "") + str(first["ctx"]["error"])
            case "must_be":
                message = f"{name} must be {first['msg']}."
            case _:
                given = "empty" if first["input"] is None else f"{first['input']!r:.60}"
                message = f"{name} is {given}, but {first['msg'].replace('Input should', 'it should')}."
        raise wrong.error(message)

    def _missing(self) -> UserError:
        name = ".".join(map(str, self.location))
        return self.error(f"'{name}' is missing. Add a line '{self.location[-1]}: ...'.")

    # Short forms of `validate`, for files whose keys inherit or take several shapes and so fit no model.

    def text(self, default: str = "") -> str:
        return self.validate(str, default)

    def words(self) -> tuple[str, ...]:
        """A list's items, or a text split at its spaces."""
        is_list = isinstance(self.value, list)
        return tuple((item.text() for item in self.items()) if is_list else self.text().split())

    def choice(self, known: Collection[str], default: str = "") -> str:
        if (text := self.text(default)) not in known:
            raise self.error(f"{self.name} cannot be '{text}'. {suggestion(text, known)}")
        return text

    def flag(self, default: bool = False) -> bool:
        return bool(self.validate(_FLAG, default))

    def number(self, default: int | None = None, *, positive: bool = False) -> Fraction:
        return Fraction(self.validate(_POSITIVE if positive else _FROM_ZERO, default))

    def integer(self, default: int | None = None) -> int:
        return int(self.validate(_WHOLE, default))


def _keys_at(annotation: Any, location: Location) -> set[str]:
    """The keys that a model allows at a location."""
    fields = getattr(annotation, "model_fields", None)
    if fields is not None:
        named = {field.alias or name: field.annotation for name, field in fields.items()}
        return _keys_at(named.get(location[0]), location[1:]) if location else set(named)
    is_container = getattr(annotation, "__origin__", None) in (dict, list, tuple)
    inner = location[1:] if is_container else location
    return {key for argument in get_args(annotation) for key in _keys_at(argument, inner)}
