"""What intake finds in a folder or a download."""

from dataclasses import dataclass
from typing import Literal

from judge.model.job import Digest, Program


@dataclass(frozen=True, slots=True)
class Author:
    id: str  # unique and the same in every download: the platform's id, else the folder's name
    name: str  # unique too: namesakes get their id in brackets
    platform: str = ""  # a module's name in intake/platforms; empty for a plain folder
    username: str = ""
    email: str = ""
    folder: str = ""  # the download's own name for this author's folder or file prefix
    number: str = ""  # the student number, where the download has it
    other_ids: tuple[str, ...] = ()  # their ids in the other downloads: Moodle's differ by assignment
    team: str = ""  # the Moodle group whose work is theirs
    team_id: str = ""  # which may equal somebody's participant id

    @property
    def unit(self) -> tuple[str, str]:
        """The same for those who handed in one piece of work together."""
        return self.team, "" if self.team else self.id


# The rules for which of an author's attempts count.
LAST, BEST, BEST_PER_GROUP = "last", "best", "best-per-group"


# The codes of notices that other code acts on. docs/reports.md lists all codes.
IGNORED_BY_TEACHER = "ignored-by-teacher"
FILES_GUESSED = "files-guessed"
BEATEN_BY_NAME = "beaten-by-name"
MISSING_TOOLCHAIN = "missing-toolchain"
COURSE_POLICY = "course-policy"
ENCODING = "encoding"


@dataclass(frozen=True, slots=True)
class Notice:
    """A file that was not graded, or a guess, with the reason."""

    path: str
    message: str
    # unsettled: the teacher must decide, and a grade may be pending until then
    kind: Literal["guess", "ignored", "unsettled", "warning"] = "warning"
    author_id: str = ""
    problem: str = ""
    code: str = ""  # what happened, for programs; the message is for people and may be reworded


@dataclass(frozen=True, slots=True)
class OwnFile:
    """A source or header that may belong to a submission. If the build fails, others of these are tried."""

    path: str  # as the teacher knows it
    name: str  # with the author's own folders before it
    digest: Digest
    built_as: str = ""  # its name in the program; empty if it is left out
    chosen: bool = False  # by a line of its own in course.yaml
    for_other_problem: bool = False


@dataclass(frozen=True, slots=True)
class Submission:
    author: Author
    problem: str
    source: str  # where it was found, as the teacher knows it
    program: Program
    late: bool = False
    own_files: tuple[OwnFile, ...] = ()  # empty if there is no other way to read the upload
    attempt: int = 0  # from 1, the earliest first; 0 if it is the only one
    uploaded: str = ""  # in ISO 8601, or in the platform's words if they cannot be read
    late_s: int = 0  # by how much, if the platform says
    late_doubt: str = ""  # why it is not known whether the platform counts it as late


@dataclass(frozen=True, slots=True)
class Intake:
    authors: tuple[Author, ...]  # with those who handed in nothing
    submissions: tuple[Submission, ...]
    notices: tuple[Notice, ...]
