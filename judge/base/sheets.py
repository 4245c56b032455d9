"""Tables as spreadsheets save them.

The `csv` module forgets how a cell was quoted and how a line ended. A teacher's sheet must come
back with nothing changed but the grades, so cells here remember their place in the text.
"""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from judge.base.encoding import encoding_of, is_guess
from judge.base.errors import UserError

MAX_BYTES = 32 << 20
MAX_WORKBOOK_ROWS = 100_000
MAX_WORKBOOK_COLUMNS = 200
MAX_WORKBOOK_PAGES = 100

_EXCEL_ROWS = 1 << 20  # the most that a spreadsheet holds
_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'\ufeff?"?sep=(.)"?[,;\t]*(?:\r*\n|\r)', re.IGNORECASE)
_LINE_ENDS = re.compile(r"[\r\n]*")  # with the blank lines that follow
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x1a]")
_SAVE_AS_CSV = "Save it as CSV, or download it again as CSV."


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]
    spans: tuple[tuple[int, int], ...] = ()  # where each cell is in the text, with its quotes

    def __getitem__(self, column: int | None) -> str:
        """The cell's text, tidied; empty if there is no such cell."""
        if column is None or column >= len(self.cells):
            return ""
        text = " ".join(_INVISIBLE.sub("", self.cells[column]).split())
        if kept_as_text := re.fullmatch(r"=\"(.*)\"|'([-+=@0-9].*)", text):
            text = kept_as_text[1] or kept_as_text[2] or ""
        return unicodedata.normalize("NFC", text)

    def __iter__(self) -> Iterator[str]:
        return (self[column] for column in range(len(self.cells)))


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: tuple[Row, ...]  # without the blank ones
    text: str = ""  # empty for a workbook
    encoding: str = "utf-8"
    separator: str = ","
    page: str = ""  # in a workbook that has several

    @property
    def name(self) -> str:
        return f"{self.path} [{self.page}]" if self.page else str(self.path)

    @property
    def encoding_note(self) -> str:
        """Empty for a file that says what it is."""
        if self.encoding == "utf-8" or self.text.startswith("\ufeff"):
            return ""
        fix = "; if names look wrong, save it as CSV UTF-8 or set `encoding:` in course.yaml"
        return f"was read as {self.encoding}{fix if is_guess(self.encoding) else ''}"

    def error(self, row: Row, message: str) -> UserError:
        return UserError(f"{self.name}:{row.line}: {message}")

    def filled(self, cells: Mapping[Row, Mapping[int, str]]) -> bytes:
        """The file with these cells replaced, and every other byte as it was."""
        edits = []
        for row, values in cells.items():
            for column, value in values.items():
                if column < len(row.spans):
                    start, end = row.spans[column]
                    edits.append((start, end, self._cell(value, self.text.startswith('"', start, end))))
            # Some programs drop the empty cells that end a row.
            added = range(len(row.spans), max(values, default=0) + 1)
            tail = "".join(self.separator + self._cell(values.get(column, ""), False) for column in added)
            edits.append((row.spans[-1][1], row.spans[-1][1], tail))
        pieces, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[position:start], text]
            position = end
        return "".join([*pieces, self.text[position:]]).encode(self.encoding, "surrogateescape")

    def _cell(self, value: str, quoted: bool) -> str:
        value = value.encode(self.encoding, "replace").decode(self.encoding)
        if quoted or any(special in value for special in (self.separator, '"', "\n", "\r")):
            return '"' + value.replace('"', '""') + '"'
        return value


def _count_lines(text: str) -> int:
    """CR CR LF is one line end, and so is a CR that no LF follows."""
    return text.count("\n") + sum(piece.rstrip("\r").count("\r") for piece in (text + ".").split("\n"))


def _split(path: Path, text: str, position: int, separator: str) -> Iterator[Row]:
    between = re.escape(separator)
    cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?=[{between}\r\n]|\Z)|[^{between}\r\n]*')
    line = 1 + _count_lines(text[:position])
    while position < len(text):
        start, cells, spans = position, [], []
        while match := cell.match(text, position):
            if match[1] is None and match[0].startswith('"') and match[0].count('"') % 2:
                raise UserError(f"{path}:{line}: a quotation mark is never closed. Close it or remove it.")
            cells.append(match[0] if match[1] is None else match[1].replace('""', '"'))
            spans.append(match.span() if match[1] is None else (match.start(1) - 1, match.end(1) + 1))
            position = match.end()
            if not text.startswith(separator, position):
                break
            position += 1
        if end := _LINE_ENDS.match(text, position):
            position = end.end()
        row = Row(line, tuple(cells), tuple(spans))
        if any(row):
            yield row
        line += _count_lines(text[start:position])


def _likely_separator(path: Path, text: str, start: int) -> str:
    """The one that cuts most rows into the same number of cells. Names and decimals hold commas too.

    csv.Sniffer fails, or picks the comma, on sheets with a title row or with rows of unequal length.
    """

    def merit(separator: str) -> tuple[int, int, bool]:
        widths: Counter[int] = Counter()
        try:
            for row in islice(_split(path, text, start, separator), 200):
                widths[len(row.cells)] += 1
        except UserError:
            pass  # reported later, if this separator still wins
        del widths[1]
        most = max(widths, key=lambda width: (widths[width], width), default=0)
        return widths.total(), widths[most], separator != "," and most > 0

    return max(_SEPARATORS, key=merit)


def _cell_text(cell: Any) -> str:
    """A percentage is stored as a fraction of 1."""
    if isinstance(cell.value, int | float) and cell.number_format.endswith("%"):
        return f"{cell.value * 100:.10g}%"
    return "" if cell.value is None else str(cell.value)


def _page_rows(page: Any) -> tuple[Row, ...]:
    page.reset_dimensions()  # exporters often state them wrongly
    rows = []
    for line, cells in enumerate(islice(page.iter_rows(), _EXCEL_ROWS + 1), 1):
        # Formatting leaves blank rows far below the last name, and those are no reason to refuse.
        if any(row := Row(line, tuple(map(_cell_text, cells[:MAX_WORKBOOK_COLUMNS])))) or line > _EXCEL_ROWS:
            rows.append(row)
            if line > MAX_WORKBOOK_ROWS:
                break
    return tuple(rows)


def _workbook(path: Path, data: bytes, most: int) -> list[Sheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            pages = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets[:most]
            found = [Sheet(path, _page_rows(page), page=page.title if pages[1:] else "") for page in pages]
    except Exception:  # openpyxl has no one exception for a file that it cannot read
        raise UserError(f"{path}: neither a CSV file nor an .xlsx workbook. {_SAVE_AS_CSV}") from None
    if any(sheet.rows and sheet.rows[-1].line > MAX_WORKBOOK_ROWS for sheet in found):
        raise UserError(f"{path}: longer than {MAX_WORKBOOK_ROWS:,} rows, the limit for a workbook.")
    return found


def parse(data: bytes, path: Path, most: int = 1) -> list[Sheet]:
    """A text file, or a workbook's first pages."""
    if len(data) > MAX_BYTES:
        raise UserError(f"{path}: larger than {MAX_BYTES >> 20} MB, the limit for a sheet.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(path, data, most)
    encoding = encoding_of(data)
    try:  # the mark and undefined bytes stay in the text, so that they are written back
        text = data.decode(
            encoding, "strict" if "-16" in encoding or "-32" in encoding else "surrogateescape"
        )
    except UnicodeError:
        text = "\0"
    if "\0" in text or data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UserError(f"{path}: not a text file. {_SAVE_AS_CSV}")
    if stated := _SEPARATOR_LINE.match(text):
        start, separator = stated.end(), stated[1]
    else:
        start = len(text) - len(text.lstrip("\ufeff"))
        separator = _likely_separator(path, text, start)
    return [Sheet(path, tuple(_split(path, text, start, separator)), text, encoding, separator)]


def load_pages(path: Path, most: int = MAX_WORKBOOK_PAGES) -> list[Sheet]:
    """Those that are not empty. A text file has one."""
    try:
        with open(path, "rb") as file:
            pages = [each for each in parse(file.read(MAX_BYTES + 1), path, most) if each.rows]
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}).") from None
    if not pages:
        raise UserError(f"{path}: the sheet is empty.")
    return pages


def load(path: Path) -> Sheet:
    return load_pages(path, 1)[0]


def as_text(value: str) -> str:
    """Text that no spreadsheet takes for a formula, even one that splits the line at `;` or a tab."""
    return re.sub(r'(^|[;\t\r\n])(?=[\s"]*[-+=@＝＋－＠])', r"\1'", value)


def to_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With the byte-order mark, without which Excel misreads Greek."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")
