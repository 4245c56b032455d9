"""A workbook for Open eClass (modules/work/import.php): username, grade, comment, and no header.

One bad row fails the whole import, and so does a user who uploaded nothing. It is a workbook
because the importer guesses the separator of a CSV file and the type of each cell.
"""

import io

import openpyxl

from judge.base.text import count, one_line
from judge.gradebook.exports.exported_grades import Marks
from judge.gradebook.exports.request import Export, Request


def export(request: Request) -> Export:
    marks, done = Marks(request), Export("eclass.xlsx", upload="the assignment's Import grades")
    marks.scale_to(request.maximum or marks.maximum, done)
    if not request.maximum:
        done.notes.append("if the assignment's maximum in eClass is another, give --max POINTS")
    book = openpyxl.Workbook()
    page = book.worksheets[0]
    written = 0
    for mark in marks:
        author = mark.author
        username = author.username or ("" if author.platform else author.id)
        if mark.share is None:
            done.missing.append(f"{mark.label}: left out; {mark.why_pending}")
        elif not mark.handed_in:
            done.notes.append(f"{mark.label}: left out; nothing to grade")
        elif not author.folder:
            done.missing.append(f"{mark.label}: left out; eClass takes no grade for one who uploaded nothing")
        elif not username or "(" in username:  # eClass would read only what is in the brackets
            done.missing.append(
                f"{mark.label}: left out; has no username. Grade again with a roster that has it"
            )
        else:
            written += 1
            page.cell(written, 2, float(marks.text(mark.share)))
            texts = {1: username} | ({} if request.comments is False else {3: ", ".join(marks.comment(mark))})
            for column, text in texts.items():
                cell = page.cell(written, column, one_line(text))
                cell.data_type, cell.quotePrefix = "s", True  # never a formula, even after editing
            if author.platform == "eclass" and "_" in username and not author.email:
                done.notes.append(
                    f"{mark.label}: the download writes '_' for '.', so '{username}' may be "
                    f"'{username.replace('_', '.')}'; grading with --roster settles it"
                )
    buffer = io.BytesIO()
    book.save(buffer)
    done.data, done.summary = buffer.getvalue() if written else b"", count(written, "grade")
    return done
