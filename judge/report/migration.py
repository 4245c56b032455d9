"""Reports of the first release have no codes. This gives them the codes that other code acts on.

The sentences here are what that release stored. They stay as they are when today's are reworded.
"""

import re
from dataclasses import replace
from pathlib import PurePath

from judge.model.results import ADDED, NO_PROGRAM, NOTHING_HANDED_IN, SET, WAITING, Grade, Results
from judge.model.submission import COURSE_POLICY, IGNORED_BY_TEACHER, Notice

_NOT_GRADED = re.compile("the total leaves out (.+), which this grading does not include")


def _notice(notice: Notice, course_file: str) -> Notice:
    # The path was stored as it was typed, perhaps in another folder and with a line number.
    name = PurePath(re.sub(r":\d+$", "", notice.path)).name
    if notice.message == "Left out, as course.yaml says.":
        return replace(notice, code=IGNORED_BY_TEACHER)
    if course_file and not notice.author_id and name == PurePath(course_file).name:
        return replace(notice, code=COURSE_POLICY)
    return notice


def _override(reasons: tuple[str, ...]) -> str:
    if any(reason.startswith("set to ") for reason in reasons):
        return SET
    return ADDED if any(re.match("[^:]* (added|deducted): ", reason) for reason in reasons) else ""


def _grade(grade: Grade) -> Grade:
    lines = tuple(
        replace(line, code=NOTHING_HANDED_IN) if line.reasons[:1] == ("nothing handed in",) else line
        for line in grade.problems
    )
    if grade.reasons == ("no program among the files handed in",):
        grade = replace(grade, code=NO_PROGRAM)
    elif grade.reasons and grade.reasons[0].startswith("pending: waits for "):
        grade = replace(grade, code=WAITING)
    lines = tuple(replace(line, override=line.override or _override(line.reasons)) for line in lines)
    return replace(grade, problems=lines, override=grade.override or _override(grade.reasons))


def migrate(results: Results) -> Results:
    remarks = (_NOT_GRADED.fullmatch(notice.message) for notice in results.notices)
    return replace(
        results,
        notices=tuple(one if one.code else _notice(one, results.course_file) for one in results.notices),
        grades=tuple(map(_grade, results.grades)),
        not_graded=results.not_graded or next((tuple(one[1].split(", ")) for one in remarks if one), ()),
    )
