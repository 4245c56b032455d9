"""Canvas's gradebook CSV (lib/gradebook_exporter.rb, lib/gradebook_importer.rb)."""

import re

from judge.base.sheets import Row
from judge.gradebook.class_list import is_about_people
from judge.gradebook.exports import filling
from judge.gradebook.exports.filling import Column, GradeCells
from judge.gradebook.exports.request import Export, Request
from judge.gradebook.names import squashed

_WITH_ID = re.compile(r"(.*) \(([0-9]+)\)")
_RESERVED = re.compile(
    r"(Current|Final|Override) (Score|Points|Grade)|^(Section|Integration ID|Root Account)$"
)
_LOCKED = {
    "EX": "Canvas has the student as excused",
    "N/A": "Canvas does not give the student this assignment",
}


def _columns(header: Row, points: Row, asked: bool) -> list[Column]:
    """Assignments end in their id. A column without one is a note, or a new assignment to be made."""
    columns = []
    for index, text in enumerate(header):
        if (
            text
            and not is_about_people(text)
            and not _RESERVED.search(text)
            and not points[index].startswith("(")
        ):
            known = _WITH_ID.fullmatch(text)
            title, key = known.groups() if known else (text, "")
            columns.append(Column(index, title, filling.stated_maximum(points[index]), key))
    return columns if asked else [column for column in columns if column.key or column.maximum] or columns


def export(request: Request) -> Export:
    class_list, header = filling.read(request, "canvas", "a Canvas gradebook")
    sheet = class_list.sheet
    points = next((row for row in sheet.rows if "pointspossible" in map(squashed, row)), Row(0, ()))
    column = filling.choose(request, class_list, _columns(header, points, request.column is not None))
    target = GradeCells(
        column,
        filling.decimal_mark(points[column.index]),
        locked=lambda row: _LOCKED.get(row[column.index].upper(), ""),
    )
    output = filling.fill(request, class_list, target, "Grades > Import")
    if sheet.encoding != "utf-8" or sheet.separator not in ",;":
        output.notes.append(
            "Canvas reads only UTF-8 with commas or semicolons; "
            "if it refuses this file, export a new sheet from Canvas and run `judge export` on that sheet"
        )
    return output
