"""Filling in a sheet that a platform made: one column of grades, and perhaps comments."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from judge.base.errors import UserError
from judge.base.sheets import Row, as_text
from judge.base.text import count
from judge.gradebook.class_list import Listing, list_people
from judge.gradebook.exports.exported_grades import Mark, Marks
from judge.gradebook.exports.request import Export, Request, open_questions
from judge.gradebook.matching import Matches, match
from judge.gradebook.names import squashed
from judge.gradebook.unowned_files import strays_of
from judge.model.results import NO_PROGRAM
from judge.model.submission import Author

COMMENT_START = "Graded by tests:"  # tells our comments from the teacher's own

_NUMBER = re.compile(r"([0-9]{1,9}(?:[., '][0-9]{3})*?)(?:[.,]([0-9]{1,9}))?")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: Fraction | None = None
    key: str = ""  # the platform's id for it


@dataclass(frozen=True)
class Target:
    column: Column
    decimal_mark: str = "."
    comment_column: int | None = None
    # Why a row must keep its grade, or nothing.
    locked: Callable[[Row], str] = lambda row: ""
    # Whether the platform has work from this student, which a download made earlier would lack.
    submitted: Callable[[Row], bool] = lambda row: False


def number(text: str) -> Fraction | None:
    """The last point or comma starts the decimals, as the platforms have it."""
    found = _NUMBER.fullmatch(text)
    return Fraction(f"{re.sub('[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def stated_maximum(text: str) -> Fraction | None:
    """None also for `1,000`, which could be one or a thousand."""
    return None if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text) else number(text) or None


def decimal_mark(*samples: str) -> str:
    return "," if any(re.fullmatch(r"[0-9. ]+,[0-9]+", sample) for sample in samples) else "."


def read(request: Request, platform: str, expected: str) -> tuple[Listing, Row]:
    assert request.sheet
    sheet = request.sheet
    if not sheet.text:
        raise UserError(f"{sheet.path}: a workbook cannot be filled in. Download the sheet as CSV.")
    listing = list_people(sheet)
    if listing.platform not in (platform, "") or listing.header is None:
        other = f" Did you mean `judge export {listing.platform}`?" if listing.platform else ""
        raise UserError(f"{sheet.path}: this is not {expected}.{other}")
    if not listing.platform:
        raise sheet.error(listing.header, f"this is not {expected}. Download it again, and keep its headers.")
    return listing, listing.header


def choose(request: Request, listing: Listing, columns: Sequence[Column]) -> Column:
    """The column that --column names, or the only one that there is."""
    assert listing.header
    found = list(columns)
    if request.column is not None:
        asked = " ".join(request.column.split())
        named = [each for each in columns if asked in (each.key, listing.header[each.index])]
        found = named or [each for each in columns if squashed(each.title) == squashed(asked)]
    if len(found) == 1:
        return found[0]
    if not columns:
        raise listing.sheet.error(
            listing.header, "no column takes grades. Download the sheet with the assignment."
        )
    if request.column is None:
        trouble = "several columns take grades"
    else:
        trouble = f"{'several columns are' if found else 'no column of grades is'} called '{request.column}'"
    offer = "".join(
        f"\n  {each.title}" + (f"  (id {each.key})" if each.key else "") for each in found or columns
    )
    raise listing.sheet.error(listing.header, f"{trouble}. Give --column with one of these:{offer}")


def _pair(listing: Listing, marks: Marks, done: Export) -> Matches:
    matches = match(listing, [mark.author for mark in marks], trust_ids=True)
    uploaded = {mark.author.id for mark in marks if mark.author.folder}
    present = uploaded or {mark.author.id for mark in marks}
    strangers = [mark for mark in marks if mark.author.id in matches.other_name]
    if not present & (matches.people.keys() | matches.ambiguous.keys()):
        why = f"none of the report's {count(len(present), 'author')} is in it"
    elif matches.are_mostly_strangers(present):  # the roster's absent students always agree with it
        why = (
            f"it has {matches.people[strangers[0].author.id].label} where the report has {strangers[0].label}"
        )
    else:
        for mark in strangers:
            done.notes.append(
                f"{mark.label}: matched by id, but is {matches.people[mark.author.id].name} there"
            )
        return matches
    raise UserError(
        f"{listing.sheet.path}: this sheet seems to be another assignment's or course's: {why}. "
        "Download the sheet again, or choose the report with --report DIR. "
        "If the authors are groups, enter their grades from scores.csv."
    )


def _has_unowned_work(request: Request, marks: Marks, matches: Matches) -> bool:
    unplaced = any(mark.handed_in and mark.author.id not in matches.people for mark in marks)
    return unplaced or bool(open_questions(request.results))


class _Filler:
    def __init__(self, request: Request, target: Target, marks: Marks, done: Export) -> None:
        self.request, self.target, self.marks, self.done = request, target, marks, done
        self.cells: dict[Row, dict[int, str]] = {}
        self.absent: list[str] = []
        self.zeroed: list[str] = []
        self.zero_for_absent = request.absent_zero
        self.left_out = {each.author_id: each for each in request.results.notices if each.kind == "ignored"}

    def fill(self, mark: Mark, row: Row) -> None:
        old = row[self.target.column.index]
        left = f"keeps the sheet's '{old}'" if old else "left blank"
        # A letter, a percentage or `complete` is a grade too; `Needs Grading` is not.
        has_grade = bool(re.search(r"\d", old)) or (old not in ("", "-") and not self.target.submitted(row))
        if mark.share is None:
            self.done.missing.append(f"{mark.label}: {left}; {mark.why_pending}")
        elif not mark.handed_in and not mark.author.folder and not number(old) and self.target.submitted(row):
            self.done.missing.append(f"{mark.label}: {left}; has a submission that the graded download lacks")
        elif not mark.handed_in and (not self.zero_for_absent or (has_grade and number(old) != 0)):
            self.absent.append(mark.label + (f", who {left}" if old else ""))
        elif reason := self.target.locked(row):
            (self.done.missing if mark.handed_in else self.done.notes).append(
                f"{mark.label}: {left}; {reason}"
            )
        else:
            text = self.marks.text(mark.share)
            cells = self.cells[row] = {}
            if number(old) != Fraction(text):
                cells[self.target.column.index] = text.replace(".", self.target.decimal_mark)
                if has_grade:
                    self.done.notes.append(f"{mark.label}: {text} replaces the sheet's {old}")
            if not mark.handed_in and (file := self.left_out.get(mark.author.id)):
                self.done.notes.append(f"{mark.label}: gets 0, but uploaded {file.path}. {file.message}")
            elif not mark.handed_in:
                self.zeroed.append(mark.label)
            if self.request.comments and mark.handed_in:
                self.comment(mark, row)

    def comment(self, mark: Mark, row: Row) -> None:
        column = self.target.comment_column
        assert column is not None
        if row[column] and not row[column].removeprefix("<p>").startswith(COMMENT_START):
            self.done.notes.append(f"{mark.label}: keeps the comment that the sheet has")
            return
        # The platforms show comments as HTML, whose references also fit any encoding.
        text = html.escape(f"{COMMENT_START} {', '.join(self.marks.comment(mark))}", quote=False)
        assert self.request.sheet
        encoding = self.request.sheet.encoding
        self.cells[row][column] = as_text(text.encode(encoding, "xmlcharrefreplace").decode(encoding))


def fill(request: Request, listing: Listing, target: Target, upload: str) -> Export:
    sheet, header, column = listing.sheet, listing.header, target.column
    assert header
    marks, done = Marks(request), Export(upload=upload)
    matches = _pair(listing, marks, done)
    maximum = request.maximum or column.maximum
    if maximum is None:
        raise sheet.error(header, f"it is not clear what '{column.title}' is out of. Give --max POINTS.")
    if request.comments and target.comment_column is None:
        raise sheet.error(header, "no column takes comments. Download it with them, or leave out --comments.")
    if column.maximum and maximum != column.maximum:
        done.notes.append(
            f"--max is used, though the sheet says '{column.title}' is out of {float(column.maximum):g}"
        )
    marks.scale_to(maximum, done)
    filler = _Filler(request, target, marks, done)
    unowned = _has_unowned_work(request, marks, matches)
    if request.absent_zero and unowned:
        filler.zero_for_absent = False
        done.notes.append("--absent-zero wrote no 0, since work that has no row may be an absent student's")
    for mark in marks:
        if person := matches.people.get(mark.author.id):
            if unowned and mark.code == NO_PROGRAM:
                why = "the upload is ignored, and work that has no row may be its replacement"
                mark = replace(mark, share=None, reasons=(why,))
            filler.fill(mark, person.row)
            if mark.author.id in matches.by_name:
                done.notes.append(f"{mark.label}: taken to be {person.label}, by name alone")
        elif people := matches.ambiguous.get(mark.author.id):
            lines = " or ".join(f"{person.label} on line {person.row.line}" for person in people)
            done.missing.append(f"{mark.label}: not filled in; could be {lines}, but not for certain")
        elif mark.handed_in:
            grade = f"the grade is {marks.text(mark.share)}" if mark.share is not None else mark.why_pending
            done.missing.append(f"{mark.label}: not in the sheet; {grade}")
    unclaimed = matches.unclaimed(listing)
    strays = strays_of(unclaimed, listing, request.results.notices)
    for person in unclaimed:
        nobody = Mark(Author(person.label, person.label), Fraction(0), False, (), ())
        if stray := strays.get(person):
            why = f"{stray.path} is named for this student, and was not graded; grade again with --roster"
            nobody = replace(nobody, share=None, reasons=(why,))
        filler.fill(nobody, person.row)
    if filler.zeroed:
        done.notes.append(f"0 for having nothing in this report: {'; '.join(filler.zeroed)}")
    if filler.absent:
        hint = "" if request.absent_zero else " (--absent-zero writes 0)"
        done.notes.append(f"nothing to grade, so left as they are{hint}: {'; '.join(filler.absent)}")
    if header.spans[0][0] > 1:
        done.notes.append(f"the header is on line {header.line}: delete the lines above it before uploading")
    done.data = sheet.filled(filler.cells)
    done.summary = f"{count(len(filler.cells), 'grade')} in '{column.title}'"
    return done
