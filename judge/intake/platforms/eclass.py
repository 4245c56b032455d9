"""Open eClass: `<name> [<student number> ](<username>).<ext>`, or a folder so named with `1.<ext>`, ..."""

import re

from judge.intake.handin import Handin
from judge.intake.tree import Node
from judge.model.submission import Author

_ENTRY = re.compile(
    r"(?P<stem>(?P<name>[^.]*?)(?: (?P<number>[^ .]*\d[^ .]*))? \((?P<username>[^().]+)\))"
    r"(?P<extension>\..+)?"
)
_DOWNLOAD = re.compile(r"(?:^|_)work_\d+\b")


def find_handins(folder: Node, entries: list[Node]) -> list[Handin]:
    # `totem (1).py` has this shape too, so the folder must say that it is eClass's.
    if not _DOWNLOAD.search(folder.name) and not any(node.name == "index.html" for node in entries):
        return []
    handins = []
    for node in entries:
        match = _ENTRY.fullmatch(node.name)
        if not match or (match["username"].isdigit() and len(match["username"]) < 3):
            continue
        username, number = match["username"], match["number"] or ""
        author = Author(username, match["name"] or username, "eclass", username, "", match["stem"], number)
        extension = match["extension"] or ""
        if not node.is_folder:
            handins.append(Handin(author, node, extension))
            continue
        for child in node.children or [node]:
            numbered = re.fullmatch(r"\d+(\..+)?", child.name)
            handins.append(Handin(author, child, (numbered[1] or "") if numbered else child.name))
    return handins
