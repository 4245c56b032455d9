"""The kinds of value in problem.yaml, each read from text. An error shows a valid example."""

import re
import shlex
from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from judge.base.errors import suggestion
from judge.checkers import vpl
from judge.formats.native.returned import literal_of
from judge.model.job import MIB, ExitStatus, Verdict

MAX_SECONDS = 600
MAX_SIZE = 64 << 30
MAX_NAME_BYTES = 255
MAX_BARE_MB = 16384  # above this, a number with no unit is more likely kilobytes or bytes
MAX_SEED = 10**9
STRESS_FIELD = re.compile(r"\{(?:seed|(-?[0-9]{1,18})\.\.(-?[0-9]{1,18}))\}")

_DECIMAL = r"\+?(?:[0-9]{1,40}(?:\.[0-9]{0,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,3})?"
_SECONDS = dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), Fraction(1)) | dict.fromkeys(
    ("ms", "msec", "milliseconds"), Fraction(1, 1000)
)
_BYTES = {"": MIB, "b": 1, "bytes": 1} | {
    name: 1 << shift
    for prefix, shift in (("kilo", 10), ("mega", 20), ("giga", 30))
    for name in (prefix[0], prefix[0] + "b", prefix[0] + "ib", prefix + "bytes")
}
_DECLARABLE = [verdict.value for verdict in Verdict if verdict not in (Verdict.JE, Verdict.SKIP)]


def _text(value: object, example: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"needs one value, such as {example}.")
    return value.strip()


def _unreadable(text: str, what: str, example: str) -> ValueError:
    hint = " Use a decimal point, and no thousands separator." if re.search(r"\d[,'\s]\d", text) else ""
    return ValueError(f"'{text:.60}' is not {what}. Write it like {example}.{hint}")


def _quantity(value: object, units: dict[str, Any], what: str, example: str) -> tuple[Fraction, str]:
    text = _text(value, example)
    match = re.fullmatch(rf"({_DECIMAL})\s*([A-Za-z]*)", text)
    if not match or match[2].lower() not in units:
        raise _unreadable(text, what, example)
    return Fraction(match[1]) * units[match[2].lower()], match[2]


def seconds(value: object) -> float:
    amount, unit = _quantity(value, _SECONDS, "a time", "1 s, 1.5 s or 500 ms")
    if not Fraction(1, 1000) <= amount <= MAX_SECONDS:
        hint = f" For milliseconds, write '{value} ms'." if amount > MAX_SECONDS and not unit else ""
        raise ValueError(f"'{value}' is out of range: give from 1 ms to {MAX_SECONDS} s.{hint}")
    return float(amount)


def size(value: object) -> int:
    amount, unit = _quantity(value, _BYTES, "a size", "64 MB, 512 KB or 1 GB")
    if not unit and amount > MAX_BARE_MB * MIB:
        raise ValueError(f"'{value}' has no unit, so it would be megabytes. Add the unit: B, KB, MB or GB.")
    if not 1 <= amount <= MAX_SIZE:
        raise ValueError(f"'{value}' is out of range: give from 1 B to {MAX_SIZE >> 30} GB.")
    return int(amount)


def memory(value: object) -> int:
    if (amount := size(value)) < MIB:
        raise ValueError(f"'{value}' is less than any program needs. Give at least 1 MB.")
    return amount


def number(value: object) -> Fraction:
    text = _text(value, "50")
    if not re.fullmatch(rf"{_DECIMAL}|[0-9]{{1,40}}/[1-9][0-9]{{0,40}}", text) or Fraction(text) > 10**15:
        raise _unreadable(text, "a number from 0 up", "50, 12.5 or 100/3")
    return Fraction(text)


def tolerance(value: object) -> float:
    text = _text(value, "1e-6")
    if not re.fullmatch(_DECIMAL, text) or float(text) == float("inf"):
        raise _unreadable(text, "a tolerance", "1e-6 or 0.001")
    return float(text)


def score_range(value: object) -> tuple[Fraction, Fraction]:
    lowest, dots, highest = _text(value, "50 or 50..60").partition("..")
    low, high = number(lowest), number(highest if dots else lowest)
    if low > high:
        raise ValueError(f"'{value}' has the higher score first. Write the lower score first.")
    return low, high


def names(value: object) -> tuple[str, ...]:
    """A list; one item needs no brackets."""
    return tuple(_text(item, "a name") for item in (value if isinstance(value, list) else [value]))


def macros(value: object) -> tuple[str, ...]:
    for name in names(value):
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise ValueError(f"'{name}' is not a macro's name. Use letters, digits and _, with no value.")
    return names(value)


def verdicts(value: object) -> tuple[Verdict, ...]:
    words = [word.upper() for name in names(value) for word in name.replace(",", " ").split()]
    for word in words:
        if word not in _DECLARABLE:
            raise ValueError(f"'{word}' is not a verdict that can be declared. {suggestion('', _DECLARABLE)}")
    return tuple(map(Verdict, words))


def arguments(value: object) -> tuple[str, ...]:
    """A list of words, or one line that is split as a shell would."""
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return tuple(value)
    if isinstance(value, list):
        raise ValueError("must be a list of words. Put a word such as null in quotes.")
    line = _text(value, "random 10 (in quotes if it starts with '{')")
    try:
        return tuple(shlex.split(line))
    except ValueError as error:
        raise ValueError(f"{str(error).lower()}. Quote arguments as in a shell.") from None


def stress_call(value: object) -> tuple[str, ...]:
    words = arguments(value)
    for word in words:
        is_backwards = any(low and int(low) > int(high) for low, high in STRESS_FIELD.findall(word))
        if is_backwards or re.search("[{}]", STRESS_FIELD.sub("", word)):
            raise ValueError(f"cannot fill in '{word}'. Write {{seed}}, or a range such as {{1..8}}.")
    return words


def check_name_length(path: str) -> None:
    if any(len(part.encode(errors="replace")) > MAX_NAME_BYTES for part in path.split("/")):
        raise ValueError(f"'{path:.40}…' is too long: a file's name has at most {MAX_NAME_BYTES} bytes.")


def plain_name(value: object) -> str:
    text = _text(value, "data.in")
    if text in (".", "..") or re.search(r"[/\\\x00-\x1f]", text):
        raise ValueError(f"'{text}' must be a plain file name, with no folder.")
    check_name_length(text)
    return text


def exit_status(value: object) -> ExitStatus:
    match text := _text(value, "1, nonzero or any").lower():
        case "nonzero" | "any":
            return text
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > 255:
        raise ValueError(f"'{text:.60}' is not an exit status. Write a number from 0 to 255, nonzero or any.")
    return int(text)


def exception_name(value: object) -> str:
    text = _text(value, "ValueError")
    if not all(map(str.isidentifier, text.split("."))):
        raise ValueError(f"'{text:.60}' is not the name of an exception. Write it like ValueError.")
    return text.rpartition(".")[2]


def vpl_outputs(value: object) -> str:
    outputs = value if isinstance(value, list) else [value]
    if not outputs or not all(isinstance(each, str) for each in outputs):
        raise ValueError("needs a text, or a list of texts.")
    return vpl.joined([*map(str, outputs)])


def _kind(read: Callable[[object], Any], schema: dict[str, Any]) -> tuple[PlainValidator, WithJsonSchema]:
    return PlainValidator(read), WithJsonSchema(schema)


def _one_or_list(item: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _numeric(pattern: str) -> dict[str, Any]:
    return {"type": ["number", "string"], "minimum": 0, "pattern": f"^{pattern}$"}


_SCALAR = {"type": ["string", "number", "boolean"]}
_AMOUNT = _numeric(rf"{_DECIMAL}\s*[A-Za-z]*")
_NUMBER = rf"{_DECIMAL}(/[0-9]+)?"
VERDICTS_SCHEMA = _one_or_list({"enum": _DECLARABLE})

Seconds = Annotated[float, *_kind(seconds, _AMOUNT)]
Size = Annotated[int, *_kind(size, _AMOUNT)]
Memory = Annotated[int, *_kind(memory, _AMOUNT)]
Number = Annotated[Fraction, *_kind(number, _numeric(_NUMBER))]
Tolerance = Annotated[float, *_kind(tolerance, _numeric(_DECIMAL))]
ScoreRange = Annotated[
    tuple[Fraction, Fraction], *_kind(score_range, _numeric(rf"{_NUMBER}( *\.\. *{_NUMBER})?"))
]
Names = Annotated[tuple[str, ...], *_kind(names, _one_or_list(_SCALAR))]
Macros = Annotated[tuple[str, ...], *_kind(macros, _one_or_list(_SCALAR))]
Verdicts = Annotated[tuple[Verdict, ...], *_kind(verdicts, VERDICTS_SCHEMA)]
Arguments = Annotated[tuple[str, ...], *_kind(arguments, _one_or_list(_SCALAR))]
StressCall = Annotated[tuple[str, ...], *_kind(stress_call, _one_or_list(_SCALAR))]
PlainName = Annotated[str, *_kind(plain_name, {"type": "string"})]
Exit = Annotated[
    ExitStatus,
    *_kind(
        exit_status,
        {"anyOf": [{"type": "integer", "minimum": 0, "maximum": 255}, {"enum": ["nonzero", "any"]}]},
    ),
]
ExceptionName = Annotated[str, *_kind(exception_name, {"type": "string"})]
PythonLiteral = Annotated[str, *_kind(literal_of, {"examples": [5, "five", [1, 2], None]})]
VplOutputs = Annotated[str, *_kind(vpl_outputs, _one_or_list(_SCALAR))]
Text = Annotated[str, WithJsonSchema(_SCALAR)]
OptionalText = Annotated[Text, BeforeValidator(lambda value: "" if value is None else value)]
