"""The Status column of Moodle's worksheet (`col_status` in mod/assign/gradingtable.php).

A cell is a list of translated phrases: `Submitted for grading - 2 days 3 hours late - Graded -  - `.
The first is the state. The second, if the work was late, says by how much.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from judge.base.sheets import Row
from judge.base.text import count, excerpt
from judge.gradebook.names import label, phrases, squashed
from judge.model.submission import Author, Notice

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


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in f"{cell} ".split(" - ")]


def _is_late(cell: str) -> bool:
    """In any language: the only other phrase with a number in it is the date of an extension."""
    return any(re.search(r"\d", part) and not _DATE.search(part) for part in _parts(cell)[1:])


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


def notices(path: str, column: int | None, graded: Mapping[Author, Row]) -> Iterator[Notice]:
    """The download holds late work and drafts like any other, so only the worksheet can tell."""
    if column is None:
        if graded:
            message = "no column is plainly the Status, so check in Moodle for late work and drafts"
            yield Notice(path, message, code="status-unknown")
        return
    unknown = defaultdict(list)
    for author, row in graded.items():
        cell = row[column]
        state = _parts(cell)[0]
        place, said = f"{path}:{row.line}", f"(Status: '{excerpt(cell.rstrip('- '), 120)}')"
        if _is_late(cell):
            message = (
                f"{label(author)} was late {said}. The Status brings no penalty: for one, give the author "
                "'late: true' under overrides in course.yaml"
            )
            yield Notice(place, message, author_id=author.id, code="status-late")
        if squashed(state) in _DRAFT:
            message = f"{label(author)} left a draft {said}, which was graded as if it had been submitted"
            yield Notice(place, message, author_id=author.id, code="status-draft")
        elif state and squashed(state) not in _SUBMITTED:
            unknown[excerpt(state, 60)].append(label(author))
    if unknown:
        listed = "; ".join(
            f"'{state}' ({', '.join(names) if len(names) <= 10 else count(len(names), 'author')})"
            for state, names in unknown.items()
        )
        message = f"work was graded whose Status may mean a draft, or that it was not submitted: {listed}"
        yield Notice(path, message, code="status-unknown")
