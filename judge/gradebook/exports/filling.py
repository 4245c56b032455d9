"""Filling in a sheet that a platform made: one column of grades, and perhaps comments."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from judge.base.errors import UserError
from judge.base.sheets import Row, as_text
from judge.base.text import count
from judge.gradebook.class_list import ClassList, list_people
from judge.gradebook.exports.exported_grades import ExportedGrade, ExportedGrades
from judge.gradebook.exports.request import Export, Request, open_questions
from judge.gradebook.matching import Matches, match
from judge.gradebook.names import plain_name, squashed
from judge.gradebook.unowned_files import unowned_files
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
class GradeCells:
    """Where and how a platform's sheet takes grades."""

    column: Column
    decimal_mark: str = "."
    comment_column: int | None = None
    # Why a row must keep its grade, or nothing.
    locked: Callable[[Row], str] = lambda row: ""
    # Whether the sheet says that this student submitted, perhaps after the download was made.
    submitted: Callable[[Row], bool] = lambda row: False
    # What the teacher should know of the rows that were filled in.
    notes: Callable[[Mapping[ExportedGrade, Row]], Iterable[str]] = lambda filled: ()


def number(text: str) -> Fraction | None:
    """The last point or comma starts the decimals, as the platforms have it."""
    found = _NUMBER.fullmatch(text)
    return Fraction(f"{re.sub('[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def stated_maximum(text: str) -> Fraction | None:
    """None also for `1,000`, which could be one or a thousand."""
    return None if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text) else number(text) or None


def decimal_mark(*samples: str) -> str:
    return "," if any(re.fullmatch(r"[0-9. ]+,[0-9]+", sample) for sample in samples) else "."


def read(request: Request, platform: str, expected: str) -> tuple[ClassList, Row]:
    assert request.sheet
    sheet = request.sheet
    if not sheet.text:
        raise UserError(f"{sheet.path}: a workbook cannot be filled in. Download the sheet as CSV.")
    class_list = list_people(sheet)
    if class_list.platform not in (platform, "") or class_list.header is None:
        other = f" Did you mean `judge export {class_list.platform}`?" if class_list.platform else ""
        raise UserError(f"{sheet.path}: this is not {expected}.{other}")
    if not class_list.platform:
        raise sheet.error(
            class_list.header, f"this is not {expected}. Download it again, and keep its headers."
        )
    return class_list, class_list.header


def choose(request: Request, class_list: ClassList, columns: Sequence[Column]) -> Column:
    """The column that --column names, or the only one that there is."""
    assert class_list.header
    found = list(columns)
    if request.column is not None:
        asked = " ".join(request.column.split())
        named = [each for each in columns if asked in (each.key, class_list.header[each.index])]
        found = named or [each for each in columns if squashed(each.title) == squashed(asked)]
    if len(found) == 1:
        return found[0]
    if not columns:
        raise class_list.sheet.error(
            class_list.header,
            "the sheet has no column for grades. Download it again with the assignment's column.",
        )
    if request.column is None:
        trouble = "the sheet has several columns for grades"
    else:
        trouble = f"{'several columns are' if found else 'no column of grades is'} called '{request.column}'"
    offer = "".join(
        f"\n  {each.title}" + (f"  (id {each.key})" if each.key else "") for each in found or columns
    )
    raise class_list.sheet.error(class_list.header, f"{trouble}. Give --column with one of these:{offer}")


def _placed_teams(matches: Matches) -> set[str]:
    return {id for id, people in matches.teams.items() if people}


def _pair(class_list: ClassList, grades: ExportedGrades, output: Export) -> Matches:
    matches = match(class_list, [grade.author for grade in grades], trust_ids=True)
    uploaded = {grade.author.id for grade in grades if grade.author.folder}
    present = uploaded or {grade.author.id for grade in grades}
    renamed = [grade for grade in grades if grade.author.id in matches.other_name]
    if not present & (matches.people.keys() | matches.ambiguous.keys() | _placed_teams(matches)):
        why = f"none of the report's {count(len(present), 'student')} is in it"
    elif matches.names_mostly_differ(present):  # the roster's absent students always agree with it
        why = f"it has {matches.people[renamed[0].author.id].label} where the report has {renamed[0].label}"
    else:
        for grade in renamed:
            output.notes.append(
                f"{grade.label}: matched by id, but the sheet calls this student "
                f"{matches.people[grade.author.id].name}"
            )
        return matches
    raise UserError(
        f"{class_list.sheet.path}: this sheet seems to be for another assignment or course: {why}. "
        "Download the sheet again, or choose the report with --report DIR. "
        "For group work, the sheet must be a Moodle worksheet with the groups' names in its Group column."
    )


def _has_unowned_work(request: Request, grades: ExportedGrades, matches: Matches) -> bool:
    placed = matches.people.keys() | _placed_teams(matches)
    unplaced = any(grade.handed_in and grade.author.id not in placed for grade in grades)
    return unplaced or bool(open_questions(request.results))


class _Filler:
    """Decides row by row what to write, and notes what was not written."""

    def __init__(self, request: Request, target: GradeCells, grades: ExportedGrades, output: Export) -> None:
        self.request, self.target, self.grades, self.output = request, target, grades, output
        self.cells: dict[Row, dict[int, str]] = {}
        self.filled: dict[ExportedGrade, Row] = {}
        self.absent: list[str] = []
        self.zeroed: list[str] = []
        self.zero_for_absent = request.absent_zero
        self.left_out = {each.author_id: each for each in request.results.notices if each.kind == "ignored"}

    def fill(self, grade: ExportedGrade, row: Row) -> None:
        old = row[self.target.column.index]
        left = f"keeps the sheet's '{old}'" if old else "left blank"
        # A letter, a percentage or `complete` is a grade too; `Needs Grading` is not.
        has_grade = bool(re.search(r"\d", old)) or (old not in ("", "-") and not self.target.submitted(row))
        if grade.share is None:
            self.output.missing.append(f"{grade.label}: {left}; {grade.why_pending}")
        elif (
            not grade.handed_in and not grade.author.folder and not number(old) and self.target.submitted(row)
        ):
            self.output.missing.append(
                f"{grade.label}: {left}; the sheet shows a submission that is not in the download "
                "that you graded"
            )
        elif not grade.handed_in and (not self.zero_for_absent or (has_grade and number(old) != 0)):
            self.absent.append(grade.label + (f", who {left}" if old else ""))
        elif reason := self.target.locked(row):
            (self.output.missing if grade.handed_in else self.output.notes).append(
                f"{grade.label}: {left}; {reason}"
            )
        else:
            text = self.grades.text(grade.share)
            cells = self.cells[row] = {}
            self.filled[grade] = row
            if number(old) != Fraction(text):
                cells[self.target.column.index] = text.replace(".", self.target.decimal_mark)
                if has_grade:
                    self.output.notes.append(f"{grade.label}: {text} replaces the sheet's {old}")
            if not grade.handed_in and (file := self.left_out.get(grade.author.id)):
                self.output.notes.append(f"{grade.label}: gets 0, but uploaded {file.path}. {file.message}")
            elif not grade.handed_in:
                self.zeroed.append(grade.label)
            if self.request.comments and grade.handed_in:
                self.comment(grade, row)

    def comment(self, grade: ExportedGrade, row: Row) -> None:
        column = self.target.comment_column
        assert column is not None
        if row[column] and not row[column].removeprefix("<p>").startswith(COMMENT_START):
            self.output.notes.append(f"{grade.label}: the sheet already has a comment, which was kept")
            return
        # The platforms show comments as HTML, whose references also fit any encoding.
        text = html.escape(f"{COMMENT_START} {self.grades.as_text(grade)}", quote=False).replace("\n", "<br>")
        assert self.request.sheet
        encoding = self.request.sheet.encoding
        self.cells[row][column] = as_text(text.encode(encoding, "xmlcharrefreplace").decode(encoding))


def fill(request: Request, class_list: ClassList, target: GradeCells, upload: str) -> Export:
    sheet, header, column = class_list.sheet, class_list.header, target.column
    assert header
    grades, output = ExportedGrades(request), Export(upload=upload)
    matches = _pair(class_list, grades, output)
    maximum = request.maximum or column.maximum
    if maximum is None:
        raise sheet.error(header, f"it is not clear what '{column.title}' is out of. Give --max POINTS.")
    if request.comments and target.comment_column is None:
        raise sheet.error(
            header,
            "the sheet has no column for comments. Download it again with that column, "
            "or leave out --comments.",
        )
    if column.maximum and maximum != column.maximum:
        output.notes.append(
            f"--max is used, though the sheet says '{column.title}' is out of {float(column.maximum):g}"
        )
    grades.scale_to(maximum, output)
    filler = _Filler(request, target, grades, output)
    unowned = _has_unowned_work(request, grades, matches)
    if request.absent_zero and unowned:
        filler.zero_for_absent = False
        output.notes.append(
            "--absent-zero wrote no zeros: some work is not matched to a row or needs your decision, "
            "and it may belong to a student who seems absent"
        )
    for grade in grades:
        if person := matches.people.get(grade.author.id):
            if unowned and grade.code == NO_PROGRAM:
                why = "you ignored this student's upload, and some unmatched work may be its replacement"
                grade = replace(grade, share=None, reasons=(why,))
            filler.fill(grade, person.row)
            if grade.author.id in matches.by_name:
                output.notes.append(f"{grade.label}: matched to {person.label} in the sheet, by name only")
        elif members := matches.teams.get(grade.author.id):
            for member in members:
                name = f"{member.name or member.pseudonym} of {plain_name(grade.author)}"
                filler.fill(replace(grade, author=replace(grade.author, name=name)), member.row)
        elif people := matches.ambiguous.get(grade.author.id):
            lines = " or ".join(f"{person.label} on line {person.row.line}" for person in people)
            output.missing.append(f"{grade.label}: not filled in; could be {lines}, but judge cannot be sure")
        elif grade.handed_in:
            text = (
                f"the grade is {grades.text(grade.share)}" if grade.share is not None else grade.why_pending
            )
            output.missing.append(f"{grade.label}: not in the sheet; {text}")
    unclaimed = matches.unclaimed(class_list)
    files = unowned_files(unclaimed, class_list, request.results.notices)
    for person in unclaimed:
        nobody = ExportedGrade(Author(person.label, person.label), Fraction(0), False, (), ())
        if stray := files.get(person):
            why = f"{stray.path} is named after this student, and was not graded; grade again with --roster"
            nobody = replace(nobody, share=None, reasons=(why,))
        filler.fill(nobody, person.row)
    output.notes += target.notes(filler.filled)
    if not request.comments and any(grade.comments for grade in grades):
        how = (
            "--comments sends them"
            if target.comment_column is not None
            else "they are on the students' pages"
        )
        output.notes.append(f"the comments from your marks sheets are not in this file; {how}")
    if filler.zeroed:
        output.notes.append(
            f"these students get 0, as the report has no work of theirs: {'; '.join(filler.zeroed)}"
        )
    if filler.absent:
        hint = "" if request.absent_zero else " (--absent-zero writes 0)"
        output.notes.append(
            f"these students have nothing to grade, so their cells are unchanged{hint}: "
            f"{'; '.join(filler.absent)}"
        )
    if header.spans[0][0] > 1:
        output.notes.append(
            f"the header is on line {header.line}: delete the lines above it before uploading"
        )
    output.data = sheet.filled(filler.cells)
    output.summary = f"{count(len(filler.cells), 'grade')} in '{column.title}'"
    return output
