"""Sheets of the marks and comments that people give: reading them, and a blank one to start from."""

import re
import shlex
from collections.abc import Collection, Iterator
from pathlib import Path

from judge.base import sheets
from judge.base.sheets import Row, Sheet
from judge.base.text import count, format_score, one_line, short_list, visible
from judge.gradebook.class_list import HEADER_SEARCH_ROWS, people_columns
from judge.gradebook.course import MarkRow
from judge.gradebook.names import phrases, plain_name, squashed
from judge.model.results import Results
from judge.model.submission import COURSE_POLICY, Notice

BLANK = "marks-blank.csv"

_HEADERS = {
    "author": phrases("author, team, group"),
    "item": phrases("item, problem, criterion, exercise, task, question"),
    "points": phrases("points, point, mark, marks, score, grade"),
    "comment": phrases("comment, comments, feedback"),
}


def _columns(header: Row, items: Collection[str]) -> tuple[dict[str, int], dict[str, int]]:
    """The usual columns, and those that are named after an item. Empty if this is no header."""
    titles = [squashed(text) for text in header]
    found = {
        field: at
        for field, words in _HEADERS.items()
        for at, title in reversed([*enumerate(titles)])
        if title in words
    }
    people = people_columns(header)
    own = next((people[field] for field in ("id", "username", "email", "number") if field in people), None)
    exact = titles.index("author") if "author" in titles else own
    name = titles.index("name") if "name" in titles else people.get("name")
    author = next((at for at in (exact, name, found.get("author")) if at is not None), None)
    by_item = {item: titles.index(squashed(item)) for item in items if squashed(item) in titles}
    by_item = {} if "item" in found else by_item
    if author is None or not (by_item or {"points", "comment"} & found.keys()):
        return {}, {}
    return found | {"author": author, "name": author if name is None else name}, by_item


def _comment(row: Row, column: int | None) -> str:
    """With its line breaks. A workbook writes a carriage return as _x000D_."""
    if column is None or not row[column]:
        return ""
    text = re.sub(r"(?:_x000D_|\r)*\n|\r|_x000D_", "\n", row.cells[column]).strip()
    return visible(re.sub(r"(?m)^'(?=[-+=@])", "", text))


def _rows(sheet: Sheet, at: int, items: Collection[str]) -> Iterator[MarkRow]:
    header = sheet.rows[at]
    columns, by_item = _columns(header, items)
    for row in sheet.rows[at + 1 :]:
        if [*row] == [*header]:
            continue
        author, name = (re.sub(r"^(\d+)[.,]0+$", r"\1", row[columns[field]]) for field in ("author", "name"))
        points, comment = row[columns.get("points")], _comment(row, columns.get("comment"))
        # In a line that was typed, 7,5 is two cells.
        is_split = sheet.text and sheet.separator == "," and points.isdecimal() and comment.isdecimal()
        fault = (
            "has more cells than the header, or a decimal comma. Put quotes around such a cell"
            if is_split or (sheet.text and any([*row][len(header.cells) :]))
            else ""
        )
        marks = [(item, row[column], "") for item, column in by_item.items()]
        for item, given, said in (*marks, (row[columns.get("item")], "" if by_item else points, comment)):
            if given or said:
                yield MarkRow(
                    one_line(f"{sheet.name}:{row.line}"), author or name, name, item, given, said, fault
                )


def _unread(sheet: Sheet, at: int, items: Collection[str]) -> list[str]:
    """The titles of other columns that hold numbers, and so may be marks. Rival columns are refused."""
    header = sheet.rows[at]
    columns, by_item = _columns(header, items)
    kinds = [{squashed(item)} for item in by_item] or [_HEADERS["points"]]
    for words in (*kinds, _HEADERS["comment"]):
        if (same := [f"'{title}'" for title in header if squashed(title) in words])[1:]:
            raise sheet.error(
                header, f"only one of the columns {' and '.join(same)} can be read. Rename one."
            )
    known = {*by_item.values(), *people_columns(header).values()}
    known |= {column for field, column in columns.items() if not (by_item and field == "points")}
    return [
        f"'{title}'"
        for column, title in enumerate(header)
        if column not in known
        and squashed(title) not in ("", squashed("out of"))
        and any(re.fullmatch(r"[-+]?\d[\d.,/% ]*", row[column]) for row in sheet.rows[at + 1 :])
    ]


def read(path: Path, items: Collection[str]) -> tuple[list[MarkRow], list[Notice]]:
    """Every page of a workbook is read. `items` may head columns of their own."""
    rows: list[MarkRow] = []
    notices, pages, headed = [], sheets.load_pages(path), 0
    for sheet in pages:
        top = sheet.rows[:HEADER_SEARCH_ROWS]
        at = next((at for at, row in enumerate(top) if _columns(row, items)[0]), None)
        if at is None:
            notices.append(
                Notice(
                    one_line(sheet.name),
                    "this sheet was not read, because no row names its columns "
                    "(author, item, points, comment)",
                    code=COURSE_POLICY,
                )
            )
            continue
        headed += 1
        rows += _rows(sheet, at, items)
        if unread := _unread(sheet, at, items):
            message = (
                f"the numbers under {short_list(unread)} were not read. "
                "Points for a problem need a row of their own, with the problem in the item column and the "
                "number in the points column"
            )
            notices.append(Notice(one_line(sheet.name), one_line(message), code=COURSE_POLICY))
        if sheet.encoding_note:
            notices.append(Notice(one_line(sheet.name), sheet.encoding_note, "guess", code=COURSE_POLICY))
    if not headed:
        raise pages[0].error(
            pages[0].rows[0], "no row names the columns. Add a header row: author, item, points, comment."
        )
    return rows, notices


def next_step(results: Results, out: Path) -> str:
    """Empty if no mark is missing."""
    waiting = sum(any(mark.points is None for mark in grade.marks) for grade in results.grades)
    step = (
        f"Marks are missing for {count(waiting, 'student')}. Fill in a copy of {out / BLANK}, list it under "
        f"`marks:` in course.yaml, and run: judge report {shlex.quote(str(out))}"
    )
    return one_line(step) if waiting else ""


def blank(results: Results) -> bytes:
    """A row for each item of each author or team that handed in work. With no items, one for each problem."""
    authors = {author.id: author for author in results.authors}
    rows: dict[object, list[str]] = {}
    for grade in results.grades:
        author = authors[grade.author_id]
        items = {mark.item: mark.max_points for mark in grade.marks} or {
            problem.id: problem.max_score for problem in results.problems
        }
        for item, most in items.items() if grade.handed_in else ():
            name = author.team or plain_name(author)
            rows[author.unit, item] = [author.team or author.id, item, "", "", name, format_score(most)]
    return sheets.to_csv([["author", "item", "points", "comment", "name", "out of"], *rows.values()])
