"""ILIAS: `[Team <n>/]<last>_<first>_<login>_<id>/<file>` (Exercise/Submission/SubmissionManager.php).

A file that is uploaded again gets ` (2)`, and a late one gets translated words and ` - ` in front.
"""

import re
from collections.abc import Iterator

from judge.intake.handin import Handin
from judge.intake.tree import Node
from judge.model.submission import Author

_STUDENT = re.compile(r"(?P<last>\D[^_]*)_(?P<first>\D[^_]*)_(?P<login>.+)_[1-9]\d\d+")
_TEAM = re.compile(r"Team[ _]\d+")
_LATE = re.compile(r"(?i)(?:late.submission|versp.{1,2}tete.abgabe)[ _]-[ _](.+)")
_KNOWN_LANGUAGES = ("submissions", "abgaben")  # the folder's name in those that _LATE covers


def _is_student(node: Node) -> bool:
    return node.is_folder and bool(_STUDENT.fullmatch(node.name))


def is_team(node: Node) -> bool:
    """It has a folder for each member who uploaded something."""
    return bool(_TEAM.fullmatch(node.name)) and any(map(_is_student, node.children))


def _author(node: Node) -> Author:
    """The id is the folder's name. With more underscores, it is not known which part is the login."""
    found = _STUDENT.fullmatch(node.name)
    if not found or "_" in found["login"]:
        return Author(node.name, node.name, "ilias", folder=node.name)
    return Author(node.name, f"{found['first']} {found['last']}", "ilias", found["login"], folder=node.name)


def _handins(author: Author, folder: Node, knows_words: bool) -> Iterator[Handin]:
    doubtful = [] if knows_words else [node for node in folder.children if " - " in node.name]
    if not doubtful and not any(_LATE.fullmatch(node.name) for node in folder.children):
        yield Handin(author, folder)
        return
    for node in folder.children:
        late = _LATE.fullmatch(node.name)
        doubt = "the file's name may mean that it is late" if node in doubtful and not late else ""
        yield Handin(author, node, late[1] if late else node.name, bool(late), late_doubt=doubt)


def find_handins(folder: Node, entries: list[Node]) -> list[Handin]:
    found = [node for node in entries if _is_student(node) or is_team(node)]
    ids = {node.name.rpartition("_")[2] for node in found}
    if is_team(folder) or len(ids) <= max(1, sum(node.is_folder for node in entries) / 2):
        return []
    return [
        handin
        for node in found
        for own in (node.children if is_team(node) else [node])
        for handin in (
            _handins(_author(node), own, folder.name.lower() in _KNOWN_LANGUAGES)
            if own.is_folder
            else [Handin(_author(node), own, own.name)]
        )
    ]
