"""Moodle: `<name>_<id>_assignsubmission_<plugin>[_]/<file>`, or flat with `_<file>` at the end."""

import re

from judge.intake.handin import Handin
from judge.intake.tree import Node
from judge.model.submission import Author

# A team has its group's name and id; the default team has no id.
_ENTRY = re.compile(r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+)(?:_(?P<file>.*))?")
_DOWNLOAD = re.compile(r"-(\d+)(?: ?\(\d+\))?(?:\.zip)?$")  # <course>-<assignment>[-<group>]-<id>.zip


def find_handins(folder: Node, entries: list[Node]) -> list[Handin]:
    download = _DOWNLOAD.search(folder.name)
    title = folder.name[: download.start()] if download else folder.name
    handins = []
    for node in entries:
        if match := _ENTRY.fullmatch(node.name):
            prefix = node.name if node.is_folder else match["prefix"]
            author = Author(match["id"] or match["name"], match["name"], "moodle", folder=prefix)
            assignment_id = download[1] if download else folder.path
            handins.append(
                Handin(author, node, match["file"] or "", assignment=title, assignment_id=assignment_id)
            )
    return handins
