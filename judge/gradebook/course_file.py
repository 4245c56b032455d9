"""Which course file and roster a grading uses: those given, else those of the last grading."""

import os
from dataclasses import replace
from pathlib import Path

from judge.base.errors import UserError
from judge.gradebook.course import DEFAULT_FILE, Course
from judge.model.results import Results
from judge.model.submission import COURSE_POLICY, Notice


def load_course(path: Path | None) -> Course:
    """With no path: course.yaml in the current folder, or no policy if there is none."""
    if path is None and not os.path.lexists(DEFAULT_FILE):
        return Course()
    from judge.gradebook.course_schema import read  # loads pydantic and YAML, which only a file needs

    return read(path or DEFAULT_FILE)


def stored_path(stored: str, out: Path) -> Path:
    path = Path(os.path.normpath(out.resolve() / stored))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _path_to_store(path: Path | None, out: Path) -> str:
    """Relative, so that a course's folder can be moved or copied with its reports."""
    return os.path.relpath(path.parent.resolve() / path.name, out.resolve()) if path else ""


def open_course(
    path: Path | None, roster: Path | None, out: Path, previous: Results | None, *, forget: bool = False
) -> Course:
    """The policy for a grading into `out`. A flag that is left out must not undo the overrides."""
    if forget and path:
        raise UserError("--course and --no-course contradict each other. Keep one.")
    notices = []
    if previous and previous.course_file and not path and not forget:
        path = stored_path(previous.course_file, out)
        if not path.exists():
            raise UserError(
                f"{path}: the last grading into {out} used this course file, which no longer exists. Give "
                "--course FILE, or --no-course to grade without its weights, penalties and overrides."
            )
        if path != DEFAULT_FILE:
            message = (
                "this course file was used again, as in the last grading. "
                "To change that, give --course FILE or --no-course"
            )
            notices.append(Notice(str(path), message, "guess", code=COURSE_POLICY))
    if not previous and not path and not forget and (out / "results.json").exists():
        message = (
            "the last grading's results cannot be read. "
            "If you gave --course or --roster then, give them again"
        )
        notices.append(Notice(str(out / "results.json"), message, code="unreadable-report"))
    course = Course() if forget else load_course(path)
    if previous and previous.roster_file and not roster and not course.roster and not forget:
        last = stored_path(previous.roster_file, out)
        if last.exists():
            roster = last
            message = "this roster was used again, as in the last grading"
            notices.append(Notice(str(last), message, "guess", code="roster-reused"))
        else:
            message = (
                "the last grading's roster no longer exists, so students who handed in nothing are not listed"
            )
            notices.append(Notice(str(last), f"{message}; give --roster FILE", code="roster-not-used"))
    return replace(
        course,
        roster=roster or course.roster,
        notices=tuple(notices),
        report_folder=stored_path("", out),
        course_file=_path_to_store(course.path, out),
        roster_file=_path_to_store(roster, out),
    )
