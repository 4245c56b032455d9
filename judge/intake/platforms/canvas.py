"""Canvas: `<name>[_LATE]_<user id>_<file id>_<file>`, all in one folder."""

import re

from judge.intake.handin import Handin
from judge.intake.tree import Node
from judge.model.submission import Author

# Anonymous grading has no name, and `anon_<code>` for the id. Typed text and links have no file id.
# Canvas keeps combining marks in a name, and Python's \w has none.
_ENTRY = re.compile(
    r"(?:(?P<late_anon>LATE_)?(?P<anon>anon_[A-Za-z0-9]{5})"
    r"|(?P<name>(?:[0-9A-Za-z_]|[^\x00-\x7f])*?)(?P<late>_LATE|_late)?_(?P<id>\d+))"
    r"_(?:\d+_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)


def find_handins(folder: Node, entries: list[Node]) -> list[Handin]:
    handins = []
    names: dict[str, str] = {}
    for node in entries:
        if not node.is_folder and (match := _ENTRY.fullmatch(node.name)):
            key = match["id"] or match["anon"]
            name = match["name"] or key
            if name != name.lower() and not match["anon"]:
                continue
            if names.setdefault(key, name) != name:
                return []  # `<name>_<year>_<month>_...`: these numbers are not ids
            author = Author(key, name, "canvas", folder=match["anon"] or f"{match['name']}_{key}")
            late = bool(match["late"] or match["late_anon"])
            handins.append(Handin(author, node, match["file"] or match["page"], late, assignment=folder.name))
    # Other files may be named so by chance, but not most of a folder.
    return handins if 2 * len(handins) >= len(entries) else []
