"""A Gradescope autograder's results.json. Students read all of it.

Each group is one of Gradescope's tests. A hidden test shows its verdict, time and memory alone,
as on the student's page. Without a results.json Gradescope reports a failed autograder, which
is what a pending grade is.
"""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from judge.base.errors import UserError
from judge.base.text import count, excerpt, format_score
from judge.gradebook.author_index import AuthorIndex
from judge.gradebook.exports.exported_grades import ExportedGrade, ExportedGrades
from judge.gradebook.exports.request import Export, Request, zipped
from judge.gradebook.names import label
from judge.gradebook.policy import exact
from judge.model.job import Verdict
from judge.model.results import Results, SubmissionResult, TestResult


def _line(number: int, test: TestResult, is_open: bool) -> str:
    name = test.name if is_open else f"#{number}"  # a name such as `n-is-zero` gives the input away
    line = f"{name}: {test.verdict.value}"
    if test.verdict not in (Verdict.SKIP, Verdict.CE):
        line += f", {test.cpu_s:.2f} s, {test.memory_mib:.0f} MB"
    return f"{line}: {test.message}" if is_open and test.message and test.verdict != Verdict.JE else line


def _entry(name: str, score: Fraction, maximum: Fraction, passed: bool, output: str) -> dict[str, Any]:
    return {
        "name": name,
        "score": float(format_score(score, maximum)),
        "max_score": float(format_score(maximum)),
        "status": "passed" if passed else "failed",
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    }


class _Writer:
    def __init__(self, results: Results, grades: ExportedGrades, maximum: Fraction) -> None:
        self.grades = grades
        self.scale = maximum / grades.maximum
        self.submissions = {(each.author_id, each.problem): each for each in results.submissions}
        self.open = {
            (problem.id, test.name)
            for problem in results.problems
            for test in problem.tests
            if results.is_open(problem.id, test)
        }

    def groups(self, work: SubmissionResult, worth: Fraction) -> Iterator[dict[str, Any]]:
        if work.verdict == Verdict.CE:
            output = excerpt(f"It does not compile.\n{work.compiler_output or work.message}", 10_000)
            yield _entry(work.problem, Fraction(0), worth, False, output)
            return
        scale = worth / exact(work.max_score) if work.max_score else Fraction(0)
        for group in work.groups:
            tests = {number: test for number, test in enumerate(work.tests, 1) if test.group == group.name}
            lines = (_line(n, test, (work.problem, test.name) in self.open) for n, test in tests.items())
            yield _entry(
                f"{work.problem}: {group.name}" if group.name else work.problem,
                exact(group.score or 0) * scale,
                exact(group.max_score) * scale,
                all(test.verdict == Verdict.AC for test in tests.values()),
                "\n".join(lines),
            )

    def results(self, grade: ExportedGrade, share: Fraction) -> bytes:
        tests: list[dict[str, Any]] = []
        for line in grade.lines:
            work = self.submissions.get((grade.author.id, line.problem))
            worth = (self.grades.maximum if self.grades.problem else exact(line.weight)) * self.scale
            if work and work.score is not None:
                tests += self.groups(work, worth)
            else:
                score = exact(line.final or 0) * worth / (exact(self.grades.maxima[line.problem]) or 1)
                reasons = "\n".join(self.grades.readable(grade.author.id, line.reasons))
                tests.append(_entry(line.problem, score, worth, 0 < worth == score, reasons))
        document = {
            "score": float(self.grades.text(share)),
            "output": "\n".join(self.grades.comment(grade)),
            "output_format": "text",
            "stdout_visibility": "hidden",  # `judge grade` prints for the teacher
            "tests": tests,
        }
        return json.dumps(document, indent=1).encode() + b"\n"


def _chosen(request: Request, grades: ExportedGrades) -> list[ExportedGrade]:
    if request.author is None:
        return [grade for grade in grades if grade.handed_in] or list(grades)
    author_index = AuthorIndex(request.results.authors)
    found = author_index.find(request.author)
    if not found:
        raise UserError(f"the report has no author '{request.author}'. {author_index.hint(request.author)}")
    if len(found) > 1:
        raise UserError(f"'{request.author}' could be {' or '.join(map(label, found))}. Give the id.")
    return [grade for grade in grades if grade.author == found[0]]


def _folder(author_id: str) -> str:
    """Percent-encoded, so that no two ids share one."""
    return re.sub(r'^\.|[%/\\:*?"<>|\x00-\x1f]', lambda found: f"%{ord(found[0]):02X}", author_id)


def export(request: Request) -> Export:
    grades, output = ExportedGrades(request), Export()
    maximum = request.maximum or grades.maximum
    grades.scale_to(maximum, output)
    writer, chosen = _Writer(request.results, grades, maximum), _chosen(request, grades)
    files = {
        grade.author.id: writer.results(grade, grade.share) for grade in chosen if grade.share is not None
    }
    output.missing += [
        f"{grade.label}: no results; {grade.why_pending}" for grade in chosen if grade.share is None
    ]
    output.summary = count(len(files), "grade")
    if len(chosen) == 1:
        output.name, output.data = "gradescope.json", files.get(chosen[0].author.id, b"")
        output.upload = "/autograder/results/results.json"
    else:
        output.name = "gradescope.zip"
        output.data = zipped((f"{_folder(key)}/results.json", data) for key, data in files.items())
    return output
