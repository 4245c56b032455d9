"""Records what was decided about each of one author's files: graded, left out, or up to the teacher."""

from typing import Literal, NamedTuple

from judge.intake.choices import IGNORE, choice_line
from judge.intake.uploads import Upload
from judge.model.job import Program
from judge.model.submission import Author, Notice, OwnFile, Submission

_MAX_LISTED = 3
# How to replace a file without editing the download's zip.
IN_EXTRA_FOLDER = "in a new folder extra/<student's name or id>/, and add extra to your `judge grade` command"
Place = tuple[str, ...]  # the folders around a file


class Holdings(NamedTuple):
    """What an author handed in, graded or not. It may show that they are several students."""

    programs: list[Upload]  # the first file of each whole program, without its data
    places: set[Place]  # of all files but the programs' modules and those that course.yaml settles


class Decisions:
    def __init__(self, author: Author, notices: list[Notice]) -> None:
        self.author, self.notices = author, notices
        self.submissions: dict[str, list[Submission]] = {}  # by problem: its attempts, the earliest first
        self.entries: dict[str, list[Upload]] = {}  # the first file of each of those
        self.is_superseded = False  # what is being decided cannot count, so it is not worth a question
        self.holdings = Holdings([], set())
        self.waiting: set[str] = set()  # problems that the teacher must settle; "" is any
        self.done: set[Upload] = set()  # graded, or given a notice

    def submit(
        self,
        problem: str,
        program: Program,
        uploads: list[Upload],
        source: str,
        own_files: tuple[OwnFile, ...] = (),
    ) -> None:
        late = any(upload.handin.late for upload in uploads)
        submission = Submission(
            self.author,
            problem,
            source,
            program,
            late,
            own_files,
            uploaded=max(upload.handin.uploaded for upload in uploads),
            late_doubt="" if late else max(upload.handin.late_doubt for upload in uploads),
        )
        self.submissions.setdefault(problem, []).append(submission)
        self.entries.setdefault(problem, []).append(uploads[0])
        self.done.update(uploads)

    def note(
        self,
        upload: Upload,
        kind: Literal["guess", "ignored", "unsettled"],
        message: str,
        problem: str | None,
        code: str,
    ) -> None:
        self.done.add(upload)
        if kind == "unsettled" and self.is_superseded:
            kind, message, code = "ignored", "Left out: a later attempt counts.", "not-used"
        self.notices.append(Notice(upload.path, message, kind, self.author.id, problem or "", code))
        if kind == "unsettled":
            self.waiting.add(problem or "")

    def leave_out(self, upload: Upload, reason: str, problem: str | None, code: str = "not-used") -> None:
        self.note(upload, "ignored", f"Left out: {reason}.", problem, code)

    def refuse(self, upload: Upload, reason: str, problem: str | None, fix: str, folder: str = "") -> None:
        # The upload is still there after a replacement has come by a second PATH.
        is_replaced = fix.endswith(IN_EXTRA_FOLDER)
        link = "Whether or not you replace it, leave the upload out" if is_replaced else "Or leave it out"
        ignore = f"put {choice_line(folder or upload.path, IGNORE)} under `files:` in course.yaml"
        message = f"Not graded: {reason.rstrip('.')}. {fix}. {link}: {ignore}."
        self.note(upload, "unsettled", message, problem, "cannot-grade")

    def ask_which_file(self, rivals: list[Upload], problem: str, what: str, hint: str = "") -> None:
        for upload in rivals:
            folder = upload.path.rpartition("/")[0] + "/"
            listed = [other for other in rivals[: _MAX_LISTED + 1] if other is not upload][:_MAX_LISTED]
            others = [other.path.removeprefix(folder) for other in listed]
            more = ", …" if len(rivals) > len(listed) + 1 else ""
            message = (
                f"Not graded: {len(rivals)} files could be {what}: this one and {', '.join(others)}{more}. "
                f"To grade this one, put {choice_line(upload.path, problem)} under `files:` in course.yaml."
            )
            self.note(upload, "unsettled", message + hint, problem, "which-file")

    def ask_which_problem(self, upload: Upload, reason: str, likely: list[str], holds: str | None) -> None:
        first, *others = [*likely, IGNORE]
        message = (
            f"Not graded: {reason}. If it is for {first}, put {choice_line(upload.path, first)} under "
            f"`files:` in course.yaml. If not, write {' or '.join(others)} in place of {first}."
        )
        self.note(upload, "unsettled", message, holds, "which-problem")
