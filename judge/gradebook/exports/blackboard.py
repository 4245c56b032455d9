"""Blackboard's Grade Center download. A column is headed `Title [Total Pts: 10 Score] |1234`."""

import re

from judge.base.sheets import Row
from judge.gradebook.class_list import ClassList
from judge.gradebook.exports import filling
from judge.gradebook.exports.filling import Column, GradeCells
from judge.gradebook.exports.request import Export, Request
from judge.gradebook.names import squashed

_HEADER = re.compile(r"(.*?)(?: ?\[([^\[\]]*)\])?(?: ?\| ?(\w+))?")
_POINTS = re.compile(r"[^:]*: ?(.*?)([0-9][0-9.,]*) ?(.*)")
_COMMENTS = ("feedbacktolearner", "feedbacktouser", "feedbacktostudent")


def _columns(header: Row) -> dict[Column, str]:
    """Each column that takes grades, and how it shows them."""
    columns = {}
    for index, text in enumerate(header):
        parts = _HEADER.fullmatch(text)
        assert parts
        points = _POINTS.fullmatch(parts[2] or "")
        if points and not points[1]:  # `up to 100` is a computed total
            columns[Column(index, parts[1], filling.stated_maximum(points[2]), parts[3] or "")] = points[3]
        elif parts[3] and not points:
            columns[Column(index, parts[1], None, parts[3])] = ""
    return columns


def _assignments(request: Request) -> set[str]:
    """The download names its assignment before each username."""
    return {
        author.folder[: author.folder.rindex(f"_{author.id}")]
        for author in request.results.authors
        if author.platform == "blackboard" and f"_{author.id}" in author.folder
    }


def _choose(request: Request, class_list: ClassList, header: Row, columns: list[Column]) -> Column:
    assignments = _assignments(request)
    if request.column is None and len(assignments) == 1 and columns:
        assignment = assignments.pop()
        named = [column for column in columns if squashed(column.title) == squashed(assignment)]
        if not named:
            raise class_list.sheet.error(
                header,
                f"the submissions are for '{assignment}', but the sheet has no such column. "
                "Download a sheet that has it, or give --column with one of these: "
                f"{', '.join(column.title for column in columns)}.",
            )
        columns = named
    return filling.choose(request, class_list, columns)


def export(request: Request) -> Export:
    class_list, header = filling.read(request, "blackboard", "a Blackboard Grade Center download")
    columns = _columns(header)
    column = _choose(request, class_list, header, list(columns))
    if columns[column] not in ("", "Score") and "Total Pts" in header[column.index] and not request.maximum:
        raise class_list.sheet.error(
            header,
            f"'{column.title}' is shown as {columns[column]}, so Blackboard may misread points. Set its "
            "primary display to Score and download it again, or say with --max what to scale to.",
        )
    # Comments come only with a download of one column.
    titles = [squashed(text) for text in header] if len(columns) == 1 else []
    target = GradeCells(
        column,
        filling.decimal_mark(*(person.row[column.index] for person in class_list.people)),
        next((index for index, title in enumerate(titles) if title in _COMMENTS), None),
        submitted=lambda row: row[column.index].startswith("Needs Grading"),
    )
    return filling.fill(request, class_list, target, "Work Offline > Upload")
