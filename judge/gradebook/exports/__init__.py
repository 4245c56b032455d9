"""Grades in the form that a learning platform takes back.

A platform is one module here with `export(request) -> Export`, and one line in PLATFORMS.
"""

import importlib
from dataclasses import dataclass

from judge.base.errors import UserError
from judge.gradebook.exports.request import Export, Request, open_questions

__all__ = ["PLATFORMS", "Export", "Request", "export"]


@dataclass(frozen=True)
class Platform:
    summary: str
    options: tuple[str, ...]  # the fields of Request that it honours
    sheet: str = ""  # where the teacher gets the sheet, if one is filled in


_FILLING = ("column", "maximum", "problem", "comments", "absent_zero")

PLATFORMS = {
    "moodle": Platform("fill in the grading worksheet", _FILLING, "Download grading worksheet"),
    "moodle-feedback": Platform(
        "write a zip of the students' pages, to upload as feedback files", ("absent_zero",)
    ),
    "canvas": Platform(
        "fill in the gradebook's CSV", ("column", "maximum", "problem", "absent_zero"), "Grades > Export"
    ),
    "blackboard": Platform("fill in the Grade Center's download", _FILLING, "Work Offline > Download"),
    "eclass": Platform("write a workbook for Open eClass's grade import", ("maximum", "problem", "comments")),
    "gradescope": Platform("write an autograder's results.json", ("maximum", "problem", "author")),
}


def export(platform: str, request: Request) -> Export:
    results = request.results
    if not results.grades:
        raise UserError("this report holds no grades. Run `judge grade` again.")
    output: Export = importlib.import_module(f"{__name__}.{platform.replace('-', '_')}").export(request)
    for notice in open_questions(results):
        output.missing.append(
            f"needs your decision, so a grade may be wrong: {notice.path}: {notice.message}"
        )
    if results.sandbox == "none":
        output.notes.append("these grades were made without a sandbox")
    return output
