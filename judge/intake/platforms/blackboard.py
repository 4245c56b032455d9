"""Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt `..._<time>.txt`."""

import os
import re

from judge.base.encoding import decode
from judge.base.text import one_line
from judge.intake.handin import Handin
from judge.intake.tree import Node, Unreadable
from judge.model.submission import Author

# The word `attempt` is in the course's language.
_ENTRY = re.compile(
    r"(?P<prefix>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_NAME_LINE = re.compile(r"[^:\n]+:\s*(?P<name>.*?)\s*\((?P<username>[^()]+)\)\s*")
_MAX_RECEIPT_BYTES = 1 << 20


def _person(receipt: Node, prefix: str) -> tuple[str, str] | None:
    """The username and the name, from a receipt's first line."""
    try:
        text = decode(receipt.read()) if receipt.size <= _MAX_RECEIPT_BYTES else ""
    except Unreadable:
        return None
    match = _NAME_LINE.fullmatch(text[:500].partition("\n")[0])
    if match and prefix.endswith(f"_{match['username']}"):
        return match["username"], one_line(match["name"] or match["username"])
    return None


def _username(prefix: str, titles: list[str]) -> str:
    """Titles and usernames may both hold `_`, so the title is learnt from the rest of the download."""
    title = next((title for title in titles if title and prefix.startswith(title)), None)
    return prefix.removeprefix(title) if title else prefix.rpartition("_")[2]


def find_handins(folder: Node, entries: list[Node]) -> list[Handin]:
    found = [(node, match) for node in entries if (match := _ENTRY.fullmatch(node.name))]
    people = {
        match["prefix"]: person
        for node, match in found
        if not match["file"] and (person := _person(node, match["prefix"]))
    }
    if not people and not any(match["word"] == "attempt" for _, match in found):
        return []
    titles = sorted(
        {prefix.removesuffix(person[0]) for prefix, person in people.items()}, key=len, reverse=True
    )
    common = os.path.commonprefix([match["prefix"] for _, match in found])  # noqa: RUF071 (not paths)
    titles.append(common[: common.rfind("_") + 1])
    handins = []
    for node, match in found:
        prefix = match["prefix"]
        username, name = people.get(prefix) or (_username(prefix, titles),) * 2
        author = Author(username, name, "blackboard", username, folder=prefix)
        skip = "" if match["file"] else "it is Blackboard's receipt"
        title = prefix.removesuffix(f"_{username}")
        date = "{}-{}-{}T{}:{}:{}".format(*match["time"].split("-"))
        handins.append(
            Handin(author, node, match["file"] or "", False, date, title, skip=skip, uploaded=date)
        )
    return handins
