"""One file or folder that belongs to one author, with what the platform says about it."""

from dataclasses import dataclass

from judge.intake.tree import Node
from judge.model.submission import Author


@dataclass(frozen=True, slots=True)
class Handin:
    author: Author
    node: Node
    # The name that the author gave it. Only an extension (`.py`), or empty, if that name is not known.
    name: str = ""
    late: bool = False
    attempt: str = ""  # a later attempt sorts later
    assignment: str = ""  # its title, which may name the problem
    assignment_id: str = ""  # where one person has another id in each assignment
    skip: str = ""  # why this is the platform's own file, not work
