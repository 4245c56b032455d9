"""Every page of a report."""

from collections.abc import Iterator

import jinja2

from judge.model.results import Results
from judge.report.board import Board, Row

FOLDERS = ("students",)
_PAGE = """<!doctype html><meta charset="utf-8"><meta name="generator" content="judge"><title>{{ title }}</title>
<table>{% for row in rows %}<tr><th>{{ row.author.name }}{% for cell in row.cells %}
<td>{{ "pending" if cell.pending else cell.final }}{% endfor %}{% endfor %}</table>"""


class Site:
    def __init__(self, results: Results, downloads: tuple[str, ...] = ()) -> None:
        self.board = Board(results)
        self._template = jinja2.Template(_PAGE, autoescape=True)

    def student_page(self, row: Row) -> str:
        return self._template.render(title=row.author.name, rows=[row])

    def pages(self) -> Iterator[tuple[str, str]]:
        yield "index.html", self._template.render(title=self.board.results.title, rows=self.board.rows)
        for row in self.board.rows:
            yield f"students/{row.page}", self.student_page(row)
