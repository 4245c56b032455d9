"""Moodle's grading worksheet (mod/assign/feedback/offline).

Headers are translated, but their order is fixed: the grade, its maximum, [the marking state,]
whether it can be changed, ..., `Last modified (grade)`, then the comments.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from judge.base.sheets import Row
from judge.base.text import count, excerpt
from judge.gradebook import moodle_status
from judge.gradebook.class_list import ClassList
from judge.gradebook.exports import filling
from judge.gradebook.exports.exported_grades import ExportedGrade
from judge.gradebook.exports.filling import Column, GradeCells, number
from judge.gradebook.exports.request import Export, Request
from judge.gradebook.names import phrases, squashed
from judge.model.results import ProblemGrade

_GRADE = phrases("grade, βαθμός, bewertung, note, calificación, valutazione")
_YES = phrases(
    "yes, ναι, ja, oui, sí, sim, да, так, tak, ano, da, igen, kyllä, jah, bai, evet, ya, có, "
    "نعم, כן, はい, 是, 예"
)
_NO = phrases(
    "no, όχι, nein, non, não, nee, nej, nei, нет, не, ні, nie, ne, nu, nem, ei, ez, hayır, "
    "tidak, không, لا, לא, いいえ, 否, 아니요"
)
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
# Moodle writes dates in the teacher's language, but reads them back with PHP's strtotime, in English.
_READABLE_DATE = re.compile(
    rf"-?|(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day, )?(?:\d\d? {_MONTH}|{_MONTH} \d\d?,) \d{{4}}, "
    r"(?:(?:0?[1-9]|1[0-2]):\d\d [AP]M|\d\d?:\d\d)|\d{4}-\d\d-\d\d \d\d:\d\d",
    re.IGNORECASE,
)
_ALLOW_UPDATING = "tick Moodle's box to allow updating records modified more recently"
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


def _lock_column(class_list: ClassList, grade: int) -> int:
    """`Grade can be changed`. The next column holds dates, unless a marking state has pushed it there."""
    is_words = all(re.fullmatch(r"[^\d-]+", person.row[grade + 3]) for person in class_list.people)
    return grade + 3 if is_words else grade + 2


def _locked_words(class_list: ClassList, header: Row, column: int) -> tuple[set[str], list[str]]:
    """The words in that column that mean no, and a note if that is not known."""
    words = {squashed(person.row[column]): person.row[column] for person in class_list.people}
    words.pop("", None)
    if words.keys() & _NO or not 1 <= len(words) <= 2:
        return _NO, []
    if words.keys() & _YES:
        return words.keys() - _YES, []
    title, (first, *other) = excerpt(header[column], 60), (excerpt(word, 40) for word in words.values())
    if other:
        raise class_list.sheet.error(
            header,
            f"'{title}' says which grades are locked, but judge cannot tell which of '{first}' and "
            f"'{other[0]}' means yes. In that column, replace the word for yes with Yes, and export again.",
        )
    return set(), [f"'{first}' under '{title}' was read as yes; if it means no, Moodle will skip every grade"]


def _unreadable_dates(filled: Mapping[ExportedGrade, Row], columns: Sequence[int]) -> Iterator[str]:
    """Moodle takes such a date for 1970, and so the row for out of date. A row with no grade can have one."""
    dates = {
        grade.label: row[column]
        for grade, row in filled.items()
        for column in columns
        if re.search(r"\d", row[column]) and not _READABLE_DATE.fullmatch(row[column])
    }
    if dates:
        example = excerpt(next(iter(dates.values())), 60)
        yield (
            f"Moodle cannot read back dates such as '{example}', and will skip "
            f"{count(len(dates), 'grade')} unless you {_ALLOW_UPDATING}: {'; '.join(dates)}"
        )


def _is_about_lateness(line: ProblemGrade) -> bool:
    return any(reason.startswith(("late:", "counted as ")) for reason in line.reasons)


def export(request: Request) -> Export:
    class_list, header = filling.read(request, "moodle", "a Moodle grading worksheet")
    sheet, first = class_list.sheet, class_list.people[0].row
    if request.column is not None:
        columns = [_column(class_list, header, index) for index in range(1, len(header.cells))]
    elif not (columns := _grade_columns(class_list, header)):
        raise sheet.error(
            header,
            "judge cannot tell which column holds the grades. Give --column with that column's header.",
        )
    column = filling.choose(request, class_list, columns)
    if "\n" in "".join(first.cells[column.index + 1 : column.index + 2]).strip():
        raise sheet.error(first, "the assignment is graded on a scale of words. Set its grade type to Point.")

    for row in (person.row for person in class_list.people):
        if row[column.index] not in ("", "-") and number(row[column.index]) is None:
            raise sheet.error(row, f"'{column.title}' holds '{row[column.index]}', which is not a grade.")

    lock = _lock_column(class_list, column.index)
    locked_words, doubts = _locked_words(class_list, header, lock)

    def locked(row: Row) -> str:
        return "Moodle says that this grade cannot be changed" if squashed(row[lock]) in locked_words else ""

    dates = _date_columns(header, column.index)
    marked = dates[-1:] or range(lock + 2, len(header.cells))  # where `Last modified (grade)` is, or may be

    def notes(filled: Mapping[ExportedGrade, Row]) -> Iterator[str]:
        graded = {grade.author: row for grade, row in filled.items() if grade.handed_in}
        settled = {grade.author for grade in filled if any(map(_is_about_lateness, grade.lines))}
        found = moodle_status.notices("", class_list.status_column, graded, settled)
        yield from (each.message for each in found)
        yield from doubts
        yield from _unreadable_dates(filled, marked)

    def submitted(row: Row) -> bool:
        return len(dates) == 2 and any(map(str.isdecimal, row[dates[0]]))

    # Moodle reads a comma only in a language that uses one. In an English sheet it is a spreadsheet's doing.
    mark = "." if column.title == "Grade" else filling.decimal_mark(first[column.index + 1])
    target = GradeCells(column, mark, _comment_column(header, column.index), locked, submitted, notes)
    settings = [f"the separator {_SEPARATORS[sheet.separator]}"] if sheet.separator in _SEPARATORS else []
    if sheet.encoding != "utf-8":
        settings.append(
            f"the encoding {sheet.encoding.replace('cp', 'windows-').upper().replace('16-', '16')}"
        )
    upload = "Upload grading worksheet" + (f", choosing {' and '.join(settings)}" if settings else "")
    output = filling.fill(request, class_list, target, upload)
    if any(person.row[index].strip("-") for person in class_list.people for index in (column.index, *marked)):
        output.upload += f"; to replace grades, {_ALLOW_UPDATING}"
    if request.problem is None and any(author.other_ids for author in request.results.authors):
        output.notes.append(
            "the report covers several assignments, and these grades are their total; "
            "to export just one, give --problem ID"
        )
    return output
