"""Inputs and answers that may become tests."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from judge.base.errors import UserError
from judge.base.text import by_reason, count
from judge.formats.native.directory import MAX_FILE_BYTES
from judge.model.job import Case

_LISTED = 10
PLAIN = Case("", "")  # a test that gives a program nothing but its input


@dataclass(frozen=True, slots=True)
class Candidate:
    source: str  # as messages name it
    input: bytes
    answer: bytes | None = None
    answer_source: str = ""
    name: str = ""  # the preferred name; another is chosen if it is taken
    folders: tuple[str, ...] = ()  # its path inside an imported folder, which may name its group
    call: tuple[str, ...] | None = None  # for a generated test: the arguments, stored in place of the input
    is_typed: bool = True  # written by hand, so a missing final newline is added
    given: Case = (
        PLAIN  # its arguments, data files and Python call, and any comparison and exit status of its own
    )
    raises: str = ""  # the exception that the call must raise; `answer` is what it must return
    is_sample: bool = False  # by its name, as is the next
    subtask: int | None = None
    group: str | None = None  # None: the first whose constraints admit it
    weight: Fraction = Fraction(1)
    is_required: bool = False  # failing it costs the whole grade


@dataclass(frozen=True, slots=True)
class Imported:
    tests: list[Candidate]
    left_out: list[str] = field(default_factory=list)  # files, each with the reason
    notes: list[str] = field(default_factory=list)  # what was guessed, or could not be kept
    points: Fraction | None = None  # the total, if the source states it


def read_limited(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check the name.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path}: is larger than {MAX_FILE_BYTES >> 20} MB, the limit for a test.")
    return data


def read_typed(*, may_be_empty: bool = False) -> bytes:
    if sys.stdin.isatty():
        print("Type the input, then press Ctrl-D on an empty line.", file=sys.stderr)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if not data.strip() and not may_be_empty:
        raise UserError("standard input is empty. Type or pipe the input, or name its file.")
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"standard input is larger than {MAX_FILE_BYTES >> 20} MB, the limit for a test.")
    return data


def with_final_newline(text: bytes) -> bytes:
    """With the final newline that editors often leave off. Binary data is left alone."""
    return text + b"\n" if text and not text.endswith(b"\n") and b"\0" not in text else text


def plain_name(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text)[:80].strip("._+-")


def refuse_all(faults: Sequence[tuple[str, str]]) -> None:
    """Tests are added together or not at all. A fault is a test's source and the reason."""
    if lines := by_reason(faults):
        more = [f"{count(len(faults), 'test')} in all were refused."] * (len(lines) > _LISTED)
        raise UserError("\n".join([*lines[:_LISTED], *more, "Nothing was added."]))
