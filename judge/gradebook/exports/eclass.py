"""A workbook for Open eClass (modules/work/import.php): username, grade, comment, and no header.

One bad row fails the whole import, and so does a user who uploaded nothing. It is a workbook
because the importer guesses the separator of a CSV file and the type of each cell.
"""

import io

import openpyxl

from judge.base.text import count, visible
from judge.gradebook.exports.exported_grades import ExportedGrades
from judge.gradebook.exports.request import Export, Request


def export(request: Request) -> Export:
    grades, output = ExportedGrades(request), Export("eclass.xlsx", upload="the assignment's Import grades")
    grades.scale_to(request.maximum or grades.maximum, output)
    if not request.maximum:
        output.notes.append("if the assignment's maximum in eClass is different, give --max POINTS")
    book = openpyxl.Workbook()
    page = book.worksheets[0]
    written = 0
    for grade in grades:
        author = grade.author
        username = author.username or ("" if author.platform else author.id)
        if grade.share is None:
            output.missing.append(f"{grade.label}: left out; {grade.why_pending}")
        elif not grade.handed_in:
            output.notes.append(f"{grade.label}: left out; nothing to grade")
        elif not author.folder:
            output.missing.append(
                f"{grade.label}: left out; eClass accepts no grade for a student who uploaded nothing"
            )
        elif not username or "(" in username:  # eClass would read only what is in the brackets
            output.missing.append(
                f"{grade.label}: left out; has no username. Grade again with a roster that lists usernames"
            )
        else:
            written += 1
            page.cell(written, 2, float(grades.text(grade.share)))
            texts = {1: username} | ({} if request.comments is False else {3: grades.as_text(grade)})
            for column, text in texts.items():
                cell = page.cell(written, column, visible(text))
                cell.data_type, cell.quotePrefix = "s", True  # never a formula, even after editing
            if author.platform == "eclass" and "_" in username and not author.email:
                output.notes.append(
                    f"{grade.label}: the download writes '_' for '.', so '{username}' may be "
                    f"'{username.replace('_', '.')}'; to be sure, grade again with --roster FILE"
                )
    buffer = io.BytesIO()
    book.save(buffer)
    output.data, output.summary = buffer.getvalue() if written else b"", count(written, "grade")
    return output
