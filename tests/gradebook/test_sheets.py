import contextlib
import csv
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base import sheets
from judge.base.encoding import stated_encoding
from judge.base.errors import UserError

CLEAN = 'Name,ID,Grade\n"Όνομα, Ελληνικό",12,\nPlain Name,13,"7"\n'
ROWS = [["Name", "ID", "Grade"], ["Όνομα, Ελληνικό", "12", ""], ["Plain Name", "13", "7"]]
SEMICOLONS = "Name;ID;Grade\r\nΌνομα, Ελληνικό;12;\r\nPlain Name;13;7"
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "doubled-cr": CLEAN.replace("\n", "\r\r\n").encode(),
    "semicolons-cp1253": SEMICOLONS.encode("cp1253"),
    "tabs-utf16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "utf16-no-bom": SEMICOLONS.encode("utf-16-be"),
    "sep-line": ("sep=;\r\n" + SEMICOLONS).encode("utf-8-sig"),
    "blank-rows": ("\n,,\n" + CLEAN.replace("\nP", "\n\n , ,\nP")).encode(),
    "kept-as-text": CLEAN.replace(",12,", ',"=""12""",').replace(",13,", ",'13,").encode(),
    "padded": 'Name, ID, Grade\n "Όνομα, Ελληνικό" , 12, \nPlain\u00a0Name , 13, "7"\n'.encode(),
}


def parse(data):
    return sheets.parse(data, Path("sheet.csv"))[0]


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_cells_and_is_written_back_unchanged(way):
    sheet = parse(SAVED[way])
    assert [list(row) for row in sheet.rows] == ROWS
    assert sheet.filled({}) == SAVED[way]
    filled = sheet.filled({sheet.rows[2]: {2: "9"}})
    assert [(old, new) for old, new in zip(SAVED[way], filled, strict=True) if old != new] == [(55, 57)]


def test_a_value_that_holds_the_separator_is_quoted_and_a_short_row_is_lengthened():
    sheet = parse(b"a,b,c,d\r\nx,\r\ny\r\n")
    assert sheet.filled({sheet.rows[1]: {1: "7,5", 3: 'say "hi"'}, sheet.rows[2]: {2: "1"}}) == (
        b'a,b,c,d\r\nx,"7,5",,"say ""hi"""\r\ny,,1\r\n'
    )


def test_bytes_that_the_encoding_does_not_define_survive():
    data = "Name;Grade\nΕλληνικό ".encode("cp1253") + b"\xff;\n"
    sheet = parse(data)
    assert sheet.filled({sheet.rows[1]: {1: "5"}}) == data.replace(b";\n", b";5\n")


cells = st.text(st.sampled_from('ab,;"\n Ω'), max_size=6)


@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t"), cells)
def test_filling_agrees_with_the_csv_module(rows, separator, value):
    rows = [["key", "one", "two"], *(["row", *row] for row in rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    sheet = parse(text.getvalue().encode())
    assert [list(row.cells) for row in sheet.rows] == rows
    rows[-1][1] = value
    filled = sheet.filled({sheet.rows[-1]: {1: value}}).decode()
    assert list(csv.reader(io.StringIO(filled, newline=""), delimiter=separator)) == rows


def test_a_workbook_is_read_like_a_csv_file():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (ROWS[0], [], [ROWS[1][0], 12, None], [ROWS[2][0], "13", 7]):
        book.active.append(row)
    book.save(data)
    assert [[row[column] for column in range(3)] for row in parse(data.getvalue()).rows] == ROWS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            b'Name,ID\n"two\nlines",1\n"never closed,2\nlast,3\n',
            "sheet.csv:4: a quotation mark is never closed",
        ),
        (b"PK\x03\x04 cut short", "neither a CSV file nor an .xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0", "not a text file"),
    ],
)
def test_what_cannot_be_read_is_refused(data, message):
    with pytest.raises(UserError, match=message):
        parse(data)


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "a;=1+1", 'a;"=1', "a\n=1"]
)
def test_written_text_is_no_formula_whatever_separator_the_spreadsheet_assumes(text):
    written = sheets.to_csv([["first", text]]).decode("utf-8-sig")
    for separator in ",;\t":
        read = [
            cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
        ]
        assert not [cell for cell in read if cell.lstrip().startswith(tuple("=+-@"))]


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for line, value in rows.items():
        book.active.cell(line, 1, value).number_format = "0.00"
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("line", [sheets.MAX_WORKBOOK_ROWS + 1, sheets.MAX_WORKBOOK_ROWS + 2, 150_000])
def test_a_workbook_row_past_the_limit_is_refused_even_after_blank_ones(line):
    with pytest.raises(UserError, match="longer than 100,000 rows"):
        parse(workbook({1: "Name", line: "far below"}))


def test_formatting_past_the_limit_is_no_row():
    last = sheets.MAX_WORKBOOK_ROWS
    assert [row.line for row in parse(workbook({1: "Name", last: "last", last + 5: None})).rows] == [1, last]


@pytest.mark.parametrize("start", ["", "sep=,", "Name,ID"])
def test_a_million_blank_lines_are_read(start):
    """Quadratic work on so many would not end."""
    last = parse(start.encode() + b"\r" * 1_000_000 + b"last,1\r").rows[-1]
    assert (last.line, last.cells) == (1_000_001, ("last", "1"))


ENDS = st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"])


@given(
    st.lists(st.tuples(st.integers(0, 3), cells), min_size=1, max_size=6),
    ENDS,
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1253"]),
)
def test_rows_keep_their_cells_and_line_numbers_however_they_are_saved(rows, end, separator, encoding):
    text, expected = separator.join(["key", "one", "two"]) + "\n", []
    for blank_lines, cell in rows:
        text += "\n" * blank_lines
        expected.append((text.count("\n") + 1, ("row", cell.replace("\n", end), "")))
        text += separator.join(["row", '"' + cell.replace('"', '""') + '"', "\n"])
    data = text.replace("\n", end).encode(encoding)
    with stated_encoding("cp1253"):
        sheet = parse(data)
    assert [(row.line, row.cells) for row in sheet.rows[1:]] == expected
    assert sheet.filled({}) == data


@given(st.lists(st.sampled_from([*(bytes([each]) for each in b'a,;"\r\n \0\xe9\x81'), b"\xff\xfe", b"sep="])))
def test_any_bytes_are_refused_or_written_back_unchanged(pieces):
    data = b"".join(pieces)
    with contextlib.suppress(UserError):
        sheet = parse(data)
        assert sheet.filled({}) == data
        lines = [row.line for row in sheet.rows]
        assert lines == sorted(set(lines))
