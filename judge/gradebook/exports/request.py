"""What an export is asked for, and what it hands back."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from judge.base.sheets import Sheet
from judge.model.results import Comment, Results, SubmissionResult
from judge.model.submission import Notice


@dataclass(frozen=True)
class Request:
    results: Results
    pages: Callable[[], Iterator[tuple[str, str]]]  # each author's id and page
    # Reasons, as the author with this id may read them.
    readable: Callable[[str, Sequence[str]], Sequence[str]]
    readable_comments: Callable[[str, Sequence[Comment]], Sequence[Comment]]
    for_author: Callable[[SubmissionResult], SubmissionResult]  # a copy with nothing private in it
    sheet: Sheet | None = None
    column: str | None = None
    maximum: Fraction | None = None
    problem: str | None = None  # its grade instead of the total
    author: str | None = None
    comments: bool | None = None
    absent_zero: bool = False


@dataclass
class Export:
    name: str = ""  # how the file's default name ends, when no sheet gives one
    data: bytes = b""
    summary: str = ""
    upload: str = ""  # where the file goes
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # grades that the file should hold and does not


def open_questions(results: Results) -> list[Notice]:
    """Unsettled notices with no known author. They leave no grade pending, so an export must warn."""
    return [notice for notice in results.notices if notice.kind == "unsettled" and not notice.author_id]


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return buffer.getvalue()
