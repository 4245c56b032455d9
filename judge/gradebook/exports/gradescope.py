"""A Gradescope autograder's results.json. Students read all of it.

Each group is one of Gradescope's tests. It is written from the copies that the student's page is made
from, so it hides what that page hides. Gradescope has no pending grade. A lone student who can mend the
upload gets the points so far. After a failure of the judge there is no score, so that none is recorded.
"""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from judge.base.errors import UserError
from judge.base.text import count, excerpt, format_score
from judge.gradebook.author_index import AuthorIndex
from judge.gradebook.course import exact
from judge.gradebook.exports.exported_grades import ExportedGrade, ExportedGrades
from judge.gradebook.exports.request import Export, Request, zipped
from judge.gradebook.names import label
from judge.model.job import Verdict
from judge.model.results import ProblemGrade, SubmissionResult, TestResult

# Notices speak to the teacher, so these say the same to a student. By the notice's code.
_ABOUT_A_FILE = {
    "which-file": "one of several files that could be your solution of {problem}. Hand in only one.",
    "which-problem": "its name does not tell which problem it solves. Name it after one of: {problems}.",
    "cannot-grade": "it could not be graded. Hand in source files, each named after one of: {problems}.",
    "files-in-doubt": "it did not build, and it is not clear which of your files belong to it. "
    "Hand in only those, in one folder.",
    "files-changed": "it was built from {files}.",
    "not-used": "it was not used.",
    "beaten-by-name": "it was not used. If it is the solution, name it after {problem} or hand it in alone.",
}
_MAX_FILES = 20
_MAX_BLOCK_CHARACTERS = 10_000
_NOT_FINAL = (
    "This score is not final: part of your work is not graded yet. "
    "If nothing below tells you what to change, ask your teacher."
)
_JUDGE_FAILED = "The judge could not grade your work, through no fault of yours. Tell your teacher."


def _line(test: TestResult) -> str:
    line = f"{test.name}: {test.verdict.value}"
    if test.verdict not in (Verdict.SKIP, Verdict.CE):
        line += f", {test.cpu_s:.2f} s, {test.memory_mib:.0f} MB"
    return f"{line}: {test.message}" if test.message and test.verdict is not Verdict.CE else line


def _block(label: str, text: str) -> list[str]:
    lines = excerpt(text, _MAX_BLOCK_CHARACTERS).removesuffix("\n").split("\n") if text else ["(empty)"]
    return [f"{label}:", *(f"    {line}" for line in lines)]


def _cause(work: SubmissionResult) -> Iterator[str]:
    """The first finding with its line of source, and the counterexample."""
    for finding in work.findings[:1]:
        yield from ("", f"{work.problem}: {finding.message}")
        source = next((file.text for file in work.files if file.name == finding.file), "").split("\n")
        if 1 <= finding.line <= len(source) and (code := source[finding.line - 1].strip()):
            yield from _block(f"{finding.file}, line {finding.line}", code)
        if finding.test:
            yield f"Seen on test {finding.test}."
    if example := work.counterexample:
        why = f": {example.message}" if example.message else ""
        yield from ("", f"{work.problem}: a small input that it fails ({example.verdict.value}{why})")
        yield from _block("Input", example.input)
        yield from _block("Expected", example.answer)
        yield from _block("Actual", example.output)
        if not example.validated:
            yield (
                "This input was made up to resemble the tests. "
                "If the assignment does not allow such an input, ignore it."
            )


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
    def __init__(self, request: Request, grades: ExportedGrades, maximum: Fraction) -> None:
        self.grades, self.notices = grades, request.results.notices
        self.scale = maximum / grades.maximum
        self.work = {key: [*map(request.for_author, own)] for key, own in request.results.work().items()}

    def groups(
        self, own: list[SubmissionResult], line: ProblemGrade, worth: Fraction
    ) -> Iterator[dict[str, Any]]:
        """Each from the attempt that counts for it."""
        work, by_number = own[0], {each.attempt: each for each in own}
        sources = {group.name: by_number[group.attempt] for group in line.groups}
        if work.is_refused:
            output = excerpt(f"It does not compile.\n{work.compiler_output or work.message}", 10_000)
            yield _entry(work.problem, Fraction(0), worth, False, output)
            return
        scale = worth / exact(work.max_score) if work.max_score else Fraction(0)
        for name in (group.name for group in work.groups):
            source = sources.get(name, work)
            group = next(group for group in source.groups if group.name == name)
            tests = [test for test in source.tests if test.group == name]
            attempt = [f"Attempt {source.attempt} of {len(own)}"] if source.attempt else []
            misfits = [test.message for test in tests if test.verdict == Verdict.CE]
            yield _entry(
                f"{work.problem}: {group.name}" if group.name else work.problem,
                exact(group.score or 0) * scale,
                exact(group.max_score) * scale,
                all(test.verdict == Verdict.AC for test in tests),
                "\n".join([*attempt, *dict.fromkeys(misfits), *map(_line, tests)]),
            )

    def about_files(self, grade: ExportedGrade) -> list[str]:
        problems = ", ".join(line.problem for line in grade.lines)
        is_open = grade.share is None
        lines = []
        for notice in sorted(self.notices, key=lambda notice: notice.kind != "unsettled"):
            is_own = notice.author_id == grade.author.id and notice.code in _ABOUT_A_FILE
            if is_own and (is_open or notice.kind != "unsettled"):
                own = self.work.get((grade.author.id, notice.problem), [])
                files = ", ".join(file.name for work in own[:1] for file in work.files)
                said = _ABOUT_A_FILE[notice.code].format(
                    problem=notice.problem, problems=problems, files=files
                )
                lines.append(f"{notice.path}: {said}")
        if not grade.handed_in:
            lines.append(f"No program was found. Hand in source files, each named after one of: {problems}.")
        return list(dict.fromkeys(lines))[:_MAX_FILES]

    def results(self, grade: ExportedGrade) -> bytes:
        waiting = [(grade.author.id, line.problem) for line in grade.lines if line.final is None]
        has_failed = any(work.score is None for key in waiting for work in self.work.get(key, ()))
        document = {"output": _JUDGE_FAILED} if grade.share is None and has_failed else self.scored(grade)
        document["output_format"] = "text"
        document["stdout_visibility"] = "hidden"  # `judge grade` prints for the teacher
        return json.dumps(document, indent=1).encode() + b"\n"

    def scored(self, grade: ExportedGrade) -> dict[str, Any]:
        tests: list[dict[str, Any]] = []
        causes: list[str] = []
        so_far = Fraction(0)
        for line in grade.lines:
            own = self.work.get((grade.author.id, line.problem))
            worth = (self.grades.maximum if self.grades.problem else exact(line.weight)) * self.scale
            score = exact(line.final or 0) * worth / (exact(self.grades.maxima[line.problem]) or 1)
            so_far += score
            if own and own[0].score is not None and line.final is not None:
                tests += self.groups(own, line, worth)
                causes += _cause(own[0])
            else:
                reasons = "\n".join(self.grades.readable(grade.author.id, line.reasons))
                tests.append(_entry(line.problem, score, worth, 0 < worth == score, reasons))
        for mark in grade.marks:
            score, worth = exact(mark.points or 0) * self.scale, exact(mark.max_points) * self.scale
            so_far += score
            tests.append(
                _entry(mark.item, score, worth, score == worth, "Not marked yet." * (mark.points is None))
            )
        share, heading = grade.share, []
        if share is None:
            share, heading = so_far / (self.grades.maximum * self.scale), [_NOT_FINAL]
        return {
            "score": float(self.grades.text(share)),
            "output": "\n".join(
                [
                    *heading,
                    *self.grades.comment(grade),
                    *self.grades.written(grade),
                    *self.about_files(grade),
                    *causes,
                ]
            ),
            "tests": tests,
        }


def _chosen(request: Request, grades: ExportedGrades) -> list[ExportedGrade]:
    if request.author is None:
        return [grade for grade in grades if grade.handed_in] or list(grades)
    author_index = AuthorIndex(request.results.authors)
    found = author_index.find(request.author)
    if not found:
        raise UserError(f"the report has no student '{request.author}'. {author_index.hint(request.author)}")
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
    writer, chosen = _Writer(request, grades, maximum), _chosen(request, grades)
    is_autograder = len(request.results.authors) == 1
    files = {
        grade.author.id: writer.results(grade) for grade in chosen if is_autograder or grade.share is not None
    }
    what = "no final score" if is_autograder else "no results"
    output.missing += [
        f"{grade.label}: {what}; {grade.why_pending}" for grade in chosen if grade.share is None
    ]
    output.summary = count(len(files), "grade")
    if len(chosen) == 1:
        output.name, output.data = "gradescope.json", files.get(chosen[0].author.id, b"")
        output.upload = "/autograder/results/results.json"
    else:
        output.name = "gradescope.zip"
        output.data = zipped((f"{_folder(key)}/results.json", data) for key, data in files.items())
    return output
