"""Stored results as a folder of pages. Jinja2, Pygments and Markdown load only when a page is rendered."""

from collections.abc import Callable, Iterator, Sequence

from judge.model.results import Results
from judge.report.folder import check_destination, load, newest, places, previous, write

__all__ = [
    "check_destination",
    "load",
    "newest",
    "places",
    "previous",
    "student_pages",
    "student_reasons",
    "write",
]


def student_reasons(results: Results) -> Callable[[str, Sequence[str]], Sequence[str]]:
    """Given an author's id and the reasons for a grade, what that author may read."""
    from judge.report.privacy import StudentView
    from judge.report.scoreboard import Scoreboard

    return StudentView(Scoreboard(results)).reasons


def student_pages(results: Results) -> Iterator[tuple[str, str]]:
    """Each author's id and self-contained page."""
    from judge.report.pages import Renderer

    renderer = Renderer(results)
    return ((row.author.id, renderer.student_page(row)) for row in renderer.board.rows)
