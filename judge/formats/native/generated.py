"""tests/generated.txt: one test a line, `group/name: generator arguments @ input pin/answer pin`.

Until it is pinned, a line with a range in its name, as in `r{1..10}`, stands for one line for each number.
"""

import hashlib
import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.atomic import write_atomically
from judge.base.encoding import decode, normalise
from judge.base.errors import UserError
from judge.formats.native.values import MAX_SEED, STRESS_FIELD
from judge.model.job import Case
from judge.model.problem import Recipe, Test

FILE_NAME = "generated.txt"
PIN_LENGTH = 16

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_CODE = re.compile(rf"""(?:{_QUOTED}|(?<=\S)#|[^#])*""")
_PINS = re.compile(r"(?:^|\s)@\s*([^\s'\"]*)$")
RANGE = re.compile(r"\{([0-9]{1,9})\.\.([0-9]{1,9})\}")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    name: str
    recipe: Recipe
    comment: str = ""

    def __str__(self) -> str:
        # A word that starts with @ is quoted, or it would read back as a pin.
        words = [
            f"'{word}'" if re.fullmatch(r"@[\w@%+=:,./-]*", word) else shlex.quote(word)
            for word in self.recipe.args
        ]
        pins = "/".join(filter(None, (self.recipe.input_pin, self.recipe.answer_pin)))
        return " ".join(filter(None, (f"{self.name}:", *words, pins and f"@ {pins}", self.comment)))


def pinned(args: tuple[str, ...], case: Case) -> Recipe:
    return Recipe(args, case.input[:PIN_LENGTH], case.answer[:PIN_LENGTH])


def _rows(data: bytes) -> list[str]:
    return decode(normalise(data)).split("\n")


def parse(data: bytes, path: Path) -> Iterator[Line]:
    for number, text in enumerate(_rows(data), 1):
        code = match[0] if (match := _CODE.match(text)) else ""
        if not code.strip():
            continue
        name, colon, call = (part.strip() for part in code.partition(":"))
        if "\u00a0" in code:
            raise UserError(f"{path}:{number}: holds a no-break space. Type an ordinary one in its place.")
        name = name.replace("\\", "/")
        if not colon or not re.fullmatch(r"([^/]+/)?[^/]+", name) or "\0" in text:
            raise UserError(f"{path}:{number}: write a test as 'group/name: generator arguments'.")
        pins = ["", ""]
        if found := _PINS.search(call):
            if not re.fullmatch(r"[0-9a-f]{8,64}(/[0-9a-f]{8,64})?", found[1].lower()):
                raise UserError(
                    f"{path}:{number}: '@ {found[1]}' is not a pin (a checksum of the generated test). "
                    "Delete it and run `judge verify --pin`."
                )
            call, pins = call[: found.start()], [*found[1].lower().split("/"), ""]
        try:
            args = tuple(shlex.split(call))
        except ValueError as error:
            raise UserError(
                f"{path}:{number}: {str(error).lower()}. Quote arguments as in a shell."
            ) from None
        line = Line(number, name, Recipe(args, pins[0], pins[1]), text[len(code) :].strip())
        if line.recipe.input_pin or not re.search(r"\{.*\.\..*\}", name):
            yield line
        else:
            yield from _expanded(line, f"{path}:{number}")


def _expanded(line: Line, where: str) -> Iterator[Line]:
    span = RANGE.search(line.name)
    if not span or re.search("[{}]", line.name.replace(span[0], "", 1)) or "/" in line.name[span.end() :]:
        raise UserError(f"{where}: write one range in the test's own name, such as large/r{{1..10}}.")
    fields = [field for word in line.recipe.args for field in STRESS_FIELD.finditer(word)]
    if backwards := next((each for each in (span, *fields) if each[1] and int(each[1]) > int(each[2])), None):
        raise UserError(f"{where}: {backwards[0]} runs backwards. Write the lower number first.")
    if not fields and int(span[1]) < int(span[2]):
        raise UserError(f"{where}: all these tests would be the same. Add {{seed}} to the arguments.")
    width = len(span[1]) if span[1].startswith("0") else 0
    for index in range(int(span[1]), int(span[2]) + 1):
        name = line.name.replace(span[0], f"{index:0{width}}")
        recipe = Recipe(_filled(line.recipe.args, name, span[0], index))
        yield Line(line.number, name, recipe, line.comment if index == int(span[1]) else "")


def _filled(args: tuple[str, ...], name: str, own_range: str, index: int) -> tuple[str, ...]:
    """Numbers follow from the test's name alone, so that other lines and other Pythons change nothing."""
    places = itertools.count()

    def fill(field: re.Match[str]) -> str:
        low, high = (int(field[1]), int(field[2])) if field[1] else (1, MAX_SEED)
        drawn = int.from_bytes(hashlib.sha256(f"{next(places)} {name}".encode()).digest())
        return str(index if field[0] == own_range else low + drawn % (high - low + 1))

    return tuple(STRESS_FIELD.sub(fill, word) for word in args)


def append(path: Path, lines: Sequence[Line]) -> None:
    old = path.read_bytes() if path.exists() else b""
    *rows, last = _rows(old)
    _save(path, old, [*rows, *filter(None, [last]), *map(str, lines), ""])


def write_pins(tests: Sequence[Test]) -> None:
    """Rewrites only the lines of these tests; comments and other lines stay."""
    path = Path(tests[0].origin.rpartition(":")[0])
    cases = {(test.origin, test.name.rpartition("/")[2]): test.case for test in tests}
    origins = {test.origin for test in tests}
    old = path.read_bytes()
    rewritten: dict[int, list[str]] = {}
    for line in parse(old, path):
        if (origin := f"{path}:{line.number}") in origins:
            case = cases.get((origin, line.name.rpartition("/")[2]))
            recipe = pinned(line.recipe.args, case) if case else line.recipe
            rewritten.setdefault(line.number, []).append(str(replace(line, recipe=recipe)))
    rows = (rewritten.get(number, [row]) for number, row in enumerate(_rows(old), 1))
    _save(path, old, [*itertools.chain(*rows)])


def _save(path: Path, old: bytes, rows: list[str]) -> None:
    ending = "\r\n" if b"\r\n" in old else "\n"
    write_atomically(path.resolve(), ending.join(rows).encode(), durable=True)
