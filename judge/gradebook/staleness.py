"""Whether the course file was edited after a report was made."""

from pathlib import Path

from judge.base.errors import UserError
from judge.gradebook.course import DEFAULT_FILE, Course, load_course, remembered
from judge.gradebook.policy import apply
from judge.gradebook.remarks import not_graded
from judge.model.results import Results


def _figures(results: Results) -> list[object]:
    return [(each.total, each.max_total, [line.final for line in each.problems]) for each in results.grades]


def _counts_a_new_problem(results: Results, course: Course) -> bool:
    """Stored scores cannot show it. With --problem, the report has already said what it leaves out."""
    remark = not_graded(results, course)
    return bool(remark) and not any(notice.message == remark for notice in results.notices)


def unapplied_course(results: Results, folder: Path) -> Path | None:
    """The course file that the next grading would read, if it gives other grades than the stored ones."""
    path = remembered(results.course_file, folder) if results.course_file else DEFAULT_FILE
    if not path.is_file():
        return None
    if not results.course_file and path.stat().st_mtime <= (folder / "results.json").stat().st_mtime:
        return None  # it was there, and the grading went without it
    try:
        course = load_course(path)
        moved = _figures(apply(results, course)) != _figures(results)
        return path if moved or _counts_a_new_problem(results, course) else None
    except UserError:
        return path
