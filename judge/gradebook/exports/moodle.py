"""Moodle's grading worksheet (mod/assign/feedback/offline).

Headers are translated, but their order is fixed: the grade, its maximum, [the marking state,]
whether it can be changed, ..., `Last modified (grade)`, then the comments.
"""

from judge.base.sheets import Row
from judge.gradebook.class_list import ClassList
from judge.gradebook.exports import filling
from judge.gradebook.exports.filling import Column, GradeCells, number
from judge.gradebook.exports.request import Export, Request
from judge.gradebook.names import squashed

_GRADE = {squashed(word) for word in ("Grade", "Βαθμός", "Bewertung", "Note", "Calificación", "Valutazione")}
_NO = {squashed(word) for word in ("No", "Όχι", "Nein", "Non", "Não", "Nee", "Нет", "Nie", "Hayır")}
_COMMENTS = ("feedback", "comment", "comentari", "kommentar", "σχολια")
_SEPARATORS = {";": "semicolon", "\t": "tab"}


def _column(class_list: ClassList, header: Row, index: int) -> Column:
    maxima = {number(person.row[index + 1]) for person in class_list.people}
    return Column(index, header[index], maxima.pop() or None if len(maxima) == 1 else None)


def _grade_columns(class_list: ClassList, header: Row) -> list[Column]:
    rows = [person.row for person in class_list.people]
    columns = [_column(class_list, header, index) for index in range(1, len(header.cells))]
    return [column for column in columns if squashed(column.title) in _GRADE] or [
        column
        for column in columns
        if column.maximum
        and all(not row[column.index] or number(row[column.index]) is not None for row in rows)
        and all(row[column.index + 2] and number(row[column.index + 2]) is None for row in rows)
    ]


def _date_columns(header: Row, grade: int) -> list[int]:
    """`Last modified (submission)` and `Last modified (grade)`."""
    return [index for index in range(grade + 2, len(header.cells)) if header[index].endswith((")", "）"))]


def _comment_column(header: Row, grade: int) -> int | None:
    dates = _date_columns(header, grade)
    candidates = range(dates[-1] + 1 if dates else grade + 2, len(header.cells))
    named = [index for index in candidates if any(word in squashed(header[index]) for word in _COMMENTS)]
    return next(iter(named or (candidates if dates and len(candidates) == 1 else ())), None)


def export(request: Request) -> Export:
    class_list, header = filling.read(request, "moodle", "a Moodle grading worksheet")
    sheet, first = class_list.sheet, class_list.people[0].row
    if request.column is not None:
        columns = [_column(class_list, header, index) for index in range(1, len(header.cells))]
    elif not (columns := _grade_columns(class_list, header)):
        raise sheet.error(header, "no column is plainly the grade. Give --column with its header.")
    column = filling.choose(request, class_list, columns)
    if "\n" in "".join(first.cells[column.index + 1 : column.index + 2]).strip():
        raise sheet.error(first, "the assignment is graded on a scale of words. Set its grade type to Point.")

    for row in (person.row for person in class_list.people):
        if row[column.index] not in ("", "-") and number(row[column.index]) is None:
            raise sheet.error(row, f"'{column.title}' holds '{row[column.index]}', which is not a grade.")

    def locked(row: Row) -> str:
        answers = {squashed(row[column.index + offset]) for offset in (2, 3)}
        return "Moodle says that this grade cannot be changed" if answers & _NO else ""

    dates = _date_columns(header, column.index)

    def submitted(row: Row) -> bool:
        return len(dates) == 2 and any(map(str.isdecimal, row[dates[0]]))

    # Moodle reads a comma only in a language that uses one. In an English sheet it is a spreadsheet's doing.
    mark = "." if column.title == "Grade" else filling.decimal_mark(first[column.index + 1])
    target = GradeCells(column, mark, _comment_column(header, column.index), locked, submitted)
    settings = [f"the separator {_SEPARATORS[sheet.separator]}"] if sheet.separator in _SEPARATORS else []
    if sheet.encoding != "utf-8":
        settings.append(
            f"the encoding {sheet.encoding.replace('cp', 'windows-').upper().replace('16-', '16')}"
        )
    upload = "Upload grading worksheet" + (f", choosing {' and '.join(settings)}" if settings else "")
    output = filling.fill(request, class_list, target, upload)
    if any(person.row[column.index] for person in class_list.people):
        output.upload += "; to replace grades, allow updating records modified more recently"
    if request.problem is None and any(author.other_ids for author in request.results.authors):
        output.notes.append(
            "the report joins several assignments and this is their total; --problem ID sends one"
        )
    return output
