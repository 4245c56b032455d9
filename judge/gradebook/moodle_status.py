"""The Status column of Moodle's worksheet (`col_status` in mod/assign/gradingtable.php).

A cell is a list of translated phrases: `Submitted for grading - 2 days 3 hours late - Graded -  - `.
The first is the state. The second, if the work was late, says by how much.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from judge.base.dates import iso_date
from judge.base.sheets import Row
from judge.base.text import count, excerpt
from judge.gradebook.names import label, phrases, squashed
from judge.model.submission import Author, Notice, Submission

_HEADERS = phrases("status, κατάσταση, statut, estado, estatus, stato")
_SUBMITTED = phrases(
    "submitted for grading, submitted, υποβλήθηκε για βαθμολόγηση, zur bewertung abgegeben, "
    "remis pour évaluation, enviado para calificar, consegnato per la valutazione, enviado para avaliação, "
    "opdracht ingestuurd om te beoordelen"
)
_DRAFT = phrases(
    "draft (not submitted), προσχέδιο (δεν υποβλήθηκε), entwurf (nicht abgegeben), brouillon (non remis), "
    "borrador (no enviado), bozza (non consegnato), rascunho (não enviado), kladwerk (nog niet ingestuurd)"
)
_STATES = 4  # no submission, draft, submitted, reopened
_NUMBER = re.compile(r"[\d.,]+")
_DATE = re.compile(r"\d{4}|\d[:.]\d\d")
_UNITS = {  # by their seconds: how the words of Moodle's format_time start
    365 * 86400: "year ετ χρον jahr an jaar jaren",
    86400: "day ημερ μερ tag jour dia giorn dag",
    3600: "hour ωρ stund heur hora ora ore uur uren",
    60: "min λεπτ",
    1: "sec sek seg δευτ",
}


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in f"{cell} ".split(" - ")]


def _how_late(cell: str) -> str:
    """In any language: the only other phrase with a number in it is the date of an extension."""
    return next((part for part in _parts(cell)[1:] if re.search(r"\d", part) and not _DATE.search(part)), "")


def _seconds(phrase: str) -> int:
    """0 if a unit is not known."""
    amounts = [
        next(
            (
                int(number) * size
                for size, starts in _UNITS.items()
                if squashed(unit).startswith(tuple(starts.split()))
            ),
            0,
        )
        for number, unit in re.findall(r"(\d{1,3})\s*([^\W\d]*)", phrase)
    ]
    return sum(amounts) if all(amounts) else 0


def with_lateness(submission: Submission, header: Row, row: Row, column: int | None) -> Submission:
    """By the author's row. The Status allows for an extension, which the date alone would not."""
    if column is None:
        return replace(submission, late_doubt="judge cannot find the worksheet's Status column")
    cell = row[column]
    # `Last modified (submission)`, then `Last modified (grade)`
    dates = [row[at] for at in range(column, len(header.cells)) if header[at].endswith((")", "）"))]
    is_extended = any(map(_DATE.search, _parts(cell)[1:]))
    if len(dates) > 1 and dates[0].strip("-") and not is_extended:
        submission = replace(submission, uploaded=iso_date(dates[0]))
    if squashed(_parts(cell)[0]) not in _SUBMITTED | _DRAFT or re.search(r"(?i)\bearly\b", cell):
        state = excerpt(_parts(cell)[0], 60)
        return replace(
            submission,
            late_doubt=f"the worksheet's Status, '{state}', does not say whether the work was on time",
        )
    return replace(submission, late=bool(_how_late(cell)), late_s=_seconds(_how_late(cell)))


def _is_maximum(rows: Sequence[Row], column: int) -> bool:
    cells = {row[column] for row in rows}
    return len(cells) == 1 and bool(_NUMBER.fullmatch(cells.pop()))


def is_status(header: Row, rows: Sequence[Row], column: int) -> bool:
    """Whether the column after the identifier holds states, as under anonymous marking, and not names."""
    cells = [row[column] for row in rows]
    # Names would be followed by the Status, and never straight away by a grade and its maximum.
    if squashed(header[column]) in _HEADERS or (
        all(_NUMBER.fullmatch(row[column + 1] or "0") for row in rows) and _is_maximum(rows, column + 2)
    ):
        return True
    states = {squashed(_parts(cell)[0]) for cell in cells}
    is_marked = any(cell.endswith(" -") for cell in cells) or bool(states & (_SUBMITTED | _DRAFT))
    return is_marked or 2 * len(states) < len(cells)


def find_column(header: Row, rows: Sequence[Row], start: int) -> int | None:
    """It follows the name and other details of the student, and comes before the grade's maximum."""
    columns = range(start, len(header.cells))
    if named := [column for column in columns if squashed(header[column]) in _HEADERS]:
        return named[-1]  # a site's own field of that name would come first
    found = []
    for column in columns:
        cells = {row[column] for row in rows}
        states = {_parts(cell)[0] for cell in cells}
        if column > start + 1 and _is_maximum(rows, column):
            break
        if len(states) <= _STATES and all(state and not re.search(r"[\d@]", state) for state in states):
            found.append((not any(" -" in cell for cell in cells), len(states) == 1, column))
    return min(found)[-1] if found else None


def notices(
    path: str, column: int | None, graded: Mapping[Author, Row], penalised: Container[Author]
) -> Iterator[Notice]:
    """The download holds late work and drafts like any other, so only the worksheet can tell."""
    if column is None:
        if graded:
            message = (
                "judge cannot find the worksheet's Status column, so check in Moodle for late work and drafts"
            )
            yield Notice(path, message, code="status-unknown")
        return
    unknown = defaultdict(list)
    for author, row in graded.items():
        cell = row[column]
        state = _parts(cell)[0]
        place, said = f"{path}:{row.line}", f"(Status: '{excerpt(cell.rstrip('- '), 120)}')"
        if _how_late(cell) and author not in penalised:
            message = (
                f"{label(author)} was late {said}. For a penalty, set late_penalty in course.yaml, "
                "and grade with this worksheet as the roster"
            )
            yield Notice(place, message, author_id=author.id, code="status-late")
        if squashed(state) in _DRAFT:
            message = f"{label(author)} left a draft {said}, which was graded as if it had been submitted"
            yield Notice(place, message, author_id=author.id, code="status-draft")
        elif state and squashed(state) not in _SUBMITTED:
            unknown[excerpt(state, 60)].append(label(author))
    if unknown:
        listed = "; ".join(
            f"'{state}' ({', '.join(names) if len(names) <= 10 else count(len(names), 'student')})"
            for state, names in unknown.items()
        )
        message = (
            "this work was graded, but check in Moodle whether its Status means a draft or not submitted: "
            f"{listed}"
        )
        yield Notice(path, message, code="status-unknown")
