"""A zip for Moodle's `Upload multiple feedback files in a zip` (mod/assign/feedback/file).

Moodle cuts a folder's name at underscores into name, participant id and plugin, and skips
ids that the assignment does not have.
"""

import re

from judge.base.errors import UserError
from judge.base.text import count
from judge.gradebook.exports.exported_grades import ExportedGrades
from judge.gradebook.exports.request import Export, Request, zipped
from judge.gradebook.names import plain_name
from judge.gradebook.teams import seem_to_be_groups
from judge.model.submission import Author


def _folder(author: Author, participant: str) -> str:
    if re.fullmatch(rf"[^_/\\]+_{participant}_assignsubmission_[a-z]+_?", author.folder):
        return author.folder
    name = " ".join(re.findall(r"[^\W_]+", plain_name(author))) or "Participant"
    return f"{name}_{participant}_assignsubmission_file_"


def export(request: Request) -> Export:
    if not any(author.platform == "moodle" and author.folder for author in request.results.authors):
        raise UserError("this report was not made from a Moodle download, so it has no participant ids.")
    everyone = request.results.authors
    fix = "Grade again with --roster and the grading worksheet, which lists each group's members."
    if not any(author.team for author in everyone) and seem_to_be_groups(everyone):
        raise UserError(
            "the work seems to be by groups, and Moodle would mistake the groups' ids for students' ids. "
            f"{fix}"
        )
    output = Export("moodle-feedback.zip", upload="Upload multiple feedback files in a zip")
    if not any(author.team or author.email for author in everyone) and not request.results.roster_file:
        output.notes.append(
            f"if this was group work, do not upload this zip: the pages would reach the wrong students. {fix}"
        )
    authors = {}
    for grade in ExportedGrades(request):
        if not grade.handed_in and not request.absent_zero:
            continue
        if grade.share is None:
            output.missing.append(f"{grade.label}: no page; {grade.why_pending}")
        elif grade.author.platform != "moodle" or not grade.author.id.isdecimal():
            output.missing.append(f"{grade.label}: no page; has no Moodle participant id")
        else:
            authors[grade.author.id] = grade.author
    output.data = zipped(
        (f"{_folder(authors[key], participant)}/feedback.html", page.encode())
        for key, page in request.pages()
        if key in authors
        for participant in filter(str.isdecimal, (key, *authors[key].other_ids))
    )
    output.summary = count(len(authors), "page")
    return output
