"""tests/generated.txt: one test a line, `group/name: generator arguments @ input pin/answer pin`."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.base.atomic import write_atomically
from judge.base.encoding import decode, normalise
from judge.base.errors import UserError
from judge.model.job import Case
from judge.model.problem import Recipe, Test

FILE_NAME = "generated.txt"
PIN_LENGTH = 16

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_CODE = re.compile(rf"""(?:{_QUOTED}|(?<=\S)#|[^#])*""")
_PINS = re.compile(r"(?:^|\s)@\s*([^\s'\"]*)$")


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
                    f"{path}:{number}: '@ {found[1]}' is not a pin. Delete it and run `judge verify --pin`."
                )
            call, pins = call[: found.start()], [*found[1].lower().split("/"), ""]
        try:
            args = tuple(shlex.split(call))
        except ValueError as error:
            raise UserError(
                f"{path}:{number}: {str(error).lower()}. Quote arguments as in a shell."
            ) from None
        yield Line(number, name, Recipe(args, pins[0], pins[1]), text[len(code) :].strip())


def append(path: Path, lines: Sequence[Line]) -> None:
    old = path.read_bytes() if path.exists() else b""
    *rows, last = _rows(old)
    _save(path, old, [*rows, *filter(None, [last]), *map(str, lines), ""])


def write_pins(tests: Sequence[Test]) -> None:
    """Rewrites only the lines of these tests; comments and other lines stay."""
    path = Path(tests[0].origin.rpartition(":")[0])
    by_origin = {test.origin: test.case for test in tests}
    old = path.read_bytes()
    rows = _rows(old)
    for line in parse(old, path):
        if case := by_origin.get(f"{path}:{line.number}"):
            rows[line.number - 1] = str(replace(line, recipe=pinned(line.recipe.args, case)))
    _save(path, old, rows)


def _save(path: Path, old: bytes, rows: list[str]) -> None:
    ending = "\r\n" if b"\r\n" in old else "\n"
    write_atomically(path.resolve(), ending.join(rows).encode(), durable=True)
