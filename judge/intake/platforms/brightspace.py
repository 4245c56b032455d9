"""Brightspace: `<user>-<assignment> - <name> - <date>/<file>` for each upload, or flat."""

import re

from judge.base.dates import iso_date, moment
from judge.intake.handin import Handin
from judge.intake.tree import Node
from judge.model.submission import Author

# The date is in the teacher's language, but always holds a year and ends in the time of day.
_DATE = r"(?:(?! - )[^_])*?\b20\d\d\b(?:(?! - )[^_])*? \d\d? ?[:_.h]? ?\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_ENTRY = re.compile(
    rf"(?P<id>\d+)-\d+ - (?P<who>.+?)(?: ?- |_)(?P<date>{_DATE})(?:(?: - |_)(?P<file>.+))?", re.DOTALL
)
_NUMBERED = re.compile(r"(?P<number>[^\W_]*\d[^\W_]*)[_ ](?P<name>.+)")


def find_handins(folder: Node, entries: list[Node]) -> list[Handin]:
    found = [
        (node, match, iso_date(match["date"]))
        for node in entries
        if (match := _ENTRY.fullmatch(node.name)) and (node.is_folder or match["file"])
    ]
    unordered = {match["id"] for _, match, date in found if not moment(date)}
    handins = []
    for node, match, date in found:
        numbered = _NUMBERED.fullmatch(match["who"])
        name, number = (numbered["name"], numbered["number"]) if numbered else (match["who"], "")
        author = Author(match["id"], name.replace("_", " "), "brightspace", folder=node.name, number=number)
        order = "" if match["id"] in unordered else date
        title = folder.name.partition(" Download ")[0]
        handins.append(
            Handin(author, node, match["file"] or "", attempt=order, assignment=title, uploaded=date)
        )
    return handins
