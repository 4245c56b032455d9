"""Whether the course file was edited after a report was made."""

from pathlib import Path

from judge.base.errors import UserError
from judge.gradebook.course import DEFAULT_FILE
from judge.gradebook.course_file import load_course, stored_path
from judge.gradebook.policy import apply
from judge.model.results import Results


def _numbers(results: Results) -> list[object]:
    return [
        (each.total, each.max_total, [line.final for line in each.problems], each.comments)
        for each in results.grades
    ]


def next_course_file(results: Results, folder: Path) -> Path | None:
    """The one that the next grading into this report would read."""
    path = stored_path(results.course_file, folder) if results.course_file else DEFAULT_FILE
    if not path.is_file():
        return None
    if not results.course_file and path.stat().st_mtime <= (folder / "results.json").stat().st_mtime:
        return None  # it was there, and the grading went without it
    return path


def unapplied_course(results: Results, folder: Path) -> Path | None:
    """The course file, if it or its marks now give other grades or comments than the stored ones."""
    if not (path := next_course_file(results, folder)):
        return None
    try:
        course = load_course(path)
        again = apply(results, course)
    except UserError:
        return path
    # The stored scores cannot show a weight for a problem that was not graded.
    has_new_problem = again.not_graded not in ((), results.not_graded)
    return (
        path
        if has_new_problem or course.attempts != results.attempts or _numbers(again) != _numbers(results)
        else None
    )
