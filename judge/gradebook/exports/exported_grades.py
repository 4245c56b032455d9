"""The grades to send, on the platform's scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from judge.base.errors import UserError, suggestion
from judge.base.text import format_score
from judge.gradebook.course import exact
from judge.gradebook.exports.request import Export, Request
from judge.gradebook.names import label
from judge.gradebook.policy_warnings import rarely_handed_in
from judge.gradebook.scores import shown
from judge.model.results import Comment, Grade, Mark, ProblemGrade
from judge.model.submission import Author


@dataclass(frozen=True)
class ExportedGrade:
    author: Author
    share: Fraction | None  # of full marks; None: pending
    handed_in: bool
    lines: tuple[ProblemGrade, ...]
    reasons: tuple[str, ...]  # of the total
    code: str = ""  # of the total
    marks: tuple[Mark, ...] = ()
    comments: tuple[Comment, ...] = ()

    @property
    def label(self) -> str:
        return label(self.author)

    @property
    def why_pending(self) -> str:
        open_lines = [line for line in self.lines if line.final is None and line.reasons]
        own = [f"{line.reasons[0]} ({line.problem})" for line in open_lines]
        return "; ".join(own or self.reasons)


class ExportedGrades:
    """Everybody's total, or their grade for the one problem asked for."""

    def __init__(self, request: Request) -> None:
        results = self._results = request.results
        self.problem, self.readable = request.problem, request.readable
        self._comments = request.readable_comments
        self.maxima = {problem.id: problem.max_score for problem in results.problems}
        if self.problem is not None and self.problem not in self.maxima:
            raise UserError(
                f"the report has no problem '{self.problem}'. {suggestion(self.problem, self.maxima)}"
            )
        self.maximum = exact(self.maxima[self.problem] if self.problem else results.grades[0].max_total)
        if not self.maximum:
            raise UserError("the grades are out of 0 points. Give the problem a weight, or use --problem.")
        self._target = self.maximum
        authors = {author.id: author for author in results.authors}
        self._grades = [self._exported(authors[stored.author_id], stored) for stored in results.grades]

    def __iter__(self) -> Iterator[ExportedGrade]:
        return iter(self._grades)

    def _exported(self, author: Author, stored: Grade) -> ExportedGrade:
        lines = tuple(line for line in stored.problems if self.problem in (None, line.problem))
        if self.problem:
            score = None if lines[0].final is None else exact(lines[0].final)
            handed_in = lines[0].handed_in
        else:
            score = None if stored.total is None else Fraction(stored.exact_total or exact(stored.total))
            handed_in = stored.handed_in
        share = None if score is None else score / self.maximum
        marks = () if self.problem else stored.marks
        comments = tuple(
            each for each in stored.comments if self.problem is None or each.item in ("", self.problem)
        )
        return ExportedGrade(author, share, handed_in, lines, stored.reasons, stored.code, marks, comments)

    def scale_to(self, maximum: Fraction, output: Export) -> None:
        """Says what the grades are, and how they were scaled."""
        counted = [line.problem for line in self._grades[0].lines if line.weight or self.problem]
        items = [mark.item for mark in self._grades[0].marks]
        source = f"the grades for {', '.join(counted + items)}"
        if maximum == self.maximum:
            output.notes.append(f"{source} are out of {format_score(maximum)}")
        else:
            output.notes.append(
                f"{source} were scaled from {format_score(self.maximum)} to {format_score(maximum)}"
            )
        output.notes += rarely_handed_in(self._results, counted)
        if self.problem and (left_out := [mark.item for mark in self._results.grades[0].marks]):
            output.notes.append(f"--problem leaves out the marks for {', '.join(left_out)}")
        self._target = maximum
        for grade, stored in zip(self._grades, self._results.grades, strict=True):
            if self.problem and stored.reasons and stored.handed_in and stored.total is not None:
                reasons = "; ".join(stored.reasons)
                output.notes.append(
                    f"{grade.label}: --problem leaves out your override of the total ({reasons})"
                )

    def text(self, share: Fraction) -> str:
        """Never above the maximum, which a platform would refuse."""
        text = format_score(share * self._target, self._target)
        return text if Fraction(text) <= self._target else str(float(self._target))

    def comment(self, grade: ExportedGrade) -> list[str]:
        """Only scores and the teacher's reasons, so that no hidden test's data can reach a student."""
        sentences = []
        for line in grade.lines:
            if not (line.weight or self.problem) and not line.handed_in:
                continue  # somebody else's stray file brought this problem into the report
            maximum = self.maxima[line.problem]
            score = f" {shown(line.final, maximum)}/{shown(maximum)}" if line.final is not None else ""
            was = [f"raw score {shown(line.raw, maximum)}"] if line.raw not in (None, line.final) else []
            was += [line.counted] if line.counted else []
            why = "; ".join([*was, *self.readable(grade.author.id, line.reasons)])
            sentences.append(f"{line.problem}:{score}" + (f" ({why})" if why else ""))
        sentences += [
            f"{mark.item}: {shown(mark.points, mark.max_points)}/{shown(mark.max_points)}"
            for mark in grade.marks
            if mark.points is not None
        ]
        own = grade.reasons if grade.handed_in and not self.problem else ()
        return sentences + [f"total: {reason}" for reason in self.readable(grade.author.id, own)]

    def written(self, grade: ExportedGrade) -> list[str]:
        """The comments from the marks sheets, with their line breaks."""
        readable = self._comments(grade.author.id, grade.comments)
        return [f"{each.item}: {each.text}" if each.item else each.text for each in readable]

    def as_text(self, grade: ExportedGrade) -> str:
        return "\n".join([", ".join(self.comment(grade)), *self.written(grade)])
