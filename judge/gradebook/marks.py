"""Whose each row of the marks sheets is, and for what. A row in doubt is a question, and never a guess."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction

from judge.base.errors import suggestion
from judge.base.text import excerpt, format_score, one_line
from judge.gradebook.author_index import AuthorIndex
from judge.gradebook.course import Course, MarkRow, exact, parse_amount
from judge.gradebook.names import label, squashed
from judge.gradebook.policy_warnings import not_graded
from judge.model.results import Comment, Results
from judge.model.submission import COURSE_POLICY, Author, Notice


@dataclass
class Given:
    """All that people gave one author."""

    points: dict[str, tuple[Fraction, str]] = field(default_factory=dict)  # by item, with the row
    in_doubt: set[str] = field(default_factory=set)  # items; "" is the total
    comments: dict[Comment, None] = field(default_factory=dict)


class _Question(Exception):
    pass


def _points(text: str, item: str, maximum: Fraction) -> Fraction:
    number, slash, out_of = (part.strip() for part in text.partition("/"))
    if not number[:1].isdecimal():  # n/a, #DIV/0!
        number, slash = text, ""
    if re.fullmatch(r"\d{4}-\d\d-\d\d.*", text):
        raise _Question(f"the spreadsheet has turned the points into a date, {text[:10]}. Type them again")
    try:
        points = parse_amount(number).of(maximum)
        if slash and parse_amount(out_of).value != maximum:
            raise _Question(
                f"'{excerpt(text, 40)}' has the wrong maximum: {item} is out of {format_score(maximum)}"
            )
    except ValueError as error:
        raise _Question(excerpt(str(error).removesuffix("."), 200)) from None
    if not 0 <= points <= maximum:
        raise _Question(f"{text} is outside the 0 to {format_score(maximum)} points of {item}")
    return points


class Marks:
    def __init__(self, course: Course, results: Results) -> None:
        self.given: dict[str, Given] = defaultdict(Given)  # by Author.id
        self.notices: list[Notice] = []
        self._index = AuthorIndex(results.authors if course.marks else ())
        self._maxima = {problem.id: exact(problem.max_score) for problem in results.problems} | course.manual
        self._only_item = next(iter(course.manual)) if len(course.manual) == 1 else ""
        elsewhere = set(map(squashed, not_graded(results, course)))
        for row in course.marks:
            if squashed(row.item) not in elsewhere:
                self._take(row)

    def _take(self, row: MarkRow) -> None:
        authors, are_team = self._index.find_all(row.author)
        named, is_team_named = self._index.find_all(row.name)
        if not are_team and (is_team_named or len(named) == 1) and set(named) < set(authors):
            authors, are_team = named, is_team_named  # the name tells a participant's id from a group's
        if not authors and len(named) == 1 and named[0].id.lstrip("0") == row.author:
            authors = named  # a spreadsheet dropped the zeros that start the id
        item = ""
        try:
            item = self._item(row)
            if not row.author:
                raise _Question("this row names no student")
            if not authors:
                raise _Question(f"'{row.author}' matches no student. {self._index.hint(row.author)}")
            if len(authors) > 1 and not are_team:
                raise _Question(f"'{row.author}' could be {self._index.choices(row.author)}")
            if named and set(named).isdisjoint(authors):
                authors, other = authors + named, label(authors[0])
                raise _Question(f"the author column says {other}, but the name column says {row.name}")
            if row.fault:
                raise _Question(f"this row {row.fault}")
            for author in authors:
                self._give(row, author, item)
        except _Question as question:
            for author in authors:
                self.given[author.id].in_doubt.add(item)
            owner = authors[0].id if len(authors) == 1 else ""
            message = one_line(str(question))
            self.notices.append(Notice(row.where, message, "unsettled", owner, code=COURSE_POLICY))

    def _item(self, row: MarkRow) -> str:
        if not row.item and (self._only_item or not row.points):
            return self._only_item if row.points else ""
        found = [item for item in self._maxima if item == row.item] or [
            item for item in self._maxima if squashed(item) == squashed(row.item)
        ]
        if len(found) != 1:
            what = f"'{excerpt(row.item, 60)}' is neither a problem nor an item under 'manual' in course.yaml"
            raise _Question(
                f"{what if row.item else 'this row has points, but its item column is empty'}. "
                f"{suggestion(row.item, self._maxima)}"
            )
        return found[0]

    def _give(self, row: MarkRow, author: Author, item: str) -> None:
        given = self.given[author.id]
        if row.comment:
            given.comments[Comment(item, row.comment)] = None
        if row.points:
            points = _points(row.points, item, self._maxima[item])
            earlier, where = given.points.setdefault(item, (points, row.where))
            if earlier != points:
                raise _Question(
                    f"{label(author)} gets {format_score(points)} for {item} here, but "
                    f"{format_score(earlier)} in {where}. Keep one"
                )
