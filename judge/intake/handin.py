"""The files and folders of a PATH, each with its author and what the platform says about it."""

from dataclasses import dataclass, field

from judge.intake.tree import Node
from judge.model.submission import Author, Notice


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
    folders: tuple[str, ...] = ()  # those above the author's own that are named after a problem
    uploaded: str = ""  # these two as in Submission
    late_doubt: str = ""


@dataclass
class Layout:
    """What was found in one PATH."""

    handins: list[Handin] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    is_class: bool = False  # known to be the work of several authors
    is_download: bool = False  # a platform named its authors, so there is no doubt of that
