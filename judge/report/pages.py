"""Turns results into pages, the last step of a grading. Read `Renderer.pages` from top to bottom.

`Results`, the contents of results.json, is the only input, so `judge report` can render a report again
with no problems or submissions at hand.

1. scoreboard.py arranges the results as rows (authors), columns (problems) and cells.
2. summaries.py works out the figures for the whole class, and mistakes.py groups those who failed alike.
3. Each page is a Jinja template in templates/. explanation.py says what happened to a program, listings.py
   marks its source, and widgets.py draws the small parts that repeat.
4. The teacher's pages get the whole scoreboard. A student's page gets only what privacy.py copies for it.

folder.py calls `Renderer.pages` and writes what it yields. Each page carries its own style and script, so
it works alone and offline.
"""

import base64
import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from judge.base.text import count, excerpt, one_line
from judge.model.results import Results
from judge.report import copies, explanation, summaries, widgets
from judge.report.highlight import highlight
from judge.report.listings import Listings
from judge.report.mistakes import find_mistakes
from judge.report.pictures import figure
from judge.report.privacy import StudentView
from judge.report.scoreboard import NO_LIMITS, Row, Scoreboard
from judge.report.template_cache import TemplateCache

_TEMPLATES = Path(__file__).with_name("templates")


class Renderer:
    def __init__(self, results: Results) -> None:
        self.board = Scoreboard(results)
        self.student_view = StudentView(self.board)
        self._toolchains = {toolchain.language: toolchain for toolchain in results.toolchains}
        self._on_every_page = {
            "title": results.title or "Grading report",
            "created": widgets.date(results.created),
            "version": results.judge_version,
            "unsandboxed": results.sandbox == "none",
            "rule": results.attempts,
            "language": self._language_name,
            "listings": Listings(results.toolchains),
        }

    def pages(self, downloads: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        """Yields each page's path and HTML, so that a large class is never all in memory.

        `downloads` are the files beside the pages, such as scores.csv, which the pages link to.
        """
        board = self.board
        failures = {column.problem.id: summaries.failures(column) for column in board.columns}
        teacher_page = functools.partial(
            self._render,
            board=board,
            results=board.results,
            to_review=summaries.ToReview(board, self.student_view),
            downloads=downloads,
            root="../",  # the way from this page to the report's folder, and to pages/
            pages="",
        )

        # The scoreboard, and the three pages about the whole grading.
        hardest = summaries.most_failed(test for tests in failures.values() for test in tests.values())
        yield "index.html", teacher_page("index.html", root="", pages="pages/", hardest=hardest)
        for name in ("review.html", "intake.html", "setup.html"):
            yield f"pages/{name}", teacher_page(name)

        # The list of similar programs, and each pair side by side.
        if board.results.compared:
            yield "pages/copies.html", teacher_page("copies.html")
        for number, pair in enumerate(board.results.similar, 1):
            page = teacher_page("pair.html", pair=pair, number=number, sides=copies.sides(board, pair))
            yield f"pages/copies-{number}.html", page

        # One page for each problem.
        for column in board.columns:
            tests, mistakes = failures[column.problem.id], find_mistakes(column)
            page = teacher_page("problem.html", column=column, failures=tests, mistakes=mistakes)
            yield f"pages/problem-{column.page}", page

        # Two pages for each author: the teacher's, which links to its neighbours, and the student's own.
        for before, row, after in zip([None, *board.rows], board.rows, [*board.rows[1:], None], strict=False):
            withheld = self.student_view.withheld(row)
            page = teacher_page("author.html", row=row, before=before, after=after, withheld=withheld)
            yield f"pages/author-{row.page}", page
            yield f"students/{row.page}", self.student_page(row)

    def student_pages(self) -> Iterator[tuple[str, str]]:
        """Each author's id and page, for an export."""
        return ((row.author.id, self.student_page(row)) for row in self.board.rows)

    def student_page(self, row: Row) -> str:
        """The template gets neither the scoreboard nor the row, so it cannot reach anything private."""
        own = (cell for cell in row.cells if cell.concerns_author)
        cells, missing = explanation.set_missing_apart(own, for_teacher=False)
        return self._render(
            "student.html",
            name=row.author.name,
            total=row.total,
            max_total=row.max_total,
            reasons=self.student_view.reasons(row.author.id, row.reasons),
            works=[self.student_view.own_work(cell) for cell in cells],
            missing=missing,
            team=row.author.team,
            marks=row.marks,
            comments=self.student_view.comments(row.author.id, row.comments),
        )

    def _render(self, template: str, **values: object) -> str:
        return _environment().get_template(template).render(self._on_every_page, **values)

    def _language_name(self, language: str) -> str:
        toolchain = self._toolchains.get(language)
        return toolchain.name if toolchain else language


@functools.cache
def _environment() -> jinja2.Environment:
    """Jinja, with the filters and names that every template may use."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=TemplateCache(),
    )
    environment.filters.update(count=count, excerpt=excerpt, line=one_line, number="{:g}".format)
    script = (_TEMPLATES / "teacher.js").read_text("utf-8")
    environment.globals.update(
        w=widgets,
        no_limits=NO_LIMITS,
        summaries=summaries,
        explanation=explanation,
        figure=figure,
        highlight=highlight,
        statement=_statement,
        style=Markup(environment.get_template("common.css").render()),
        teacher_style=Markup((_TEMPLATES / "teacher.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return environment


def _statement(*arguments: Any) -> Markup:
    from judge.report.statement import render  # Markdown and LaTeX, only for problems that have a statement

    return render(*arguments)
