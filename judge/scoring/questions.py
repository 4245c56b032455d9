"""Which of intake's questions still wait for the teacher."""

from dataclasses import replace

from judge.model.results import Grade, Results
from judge.model.submission import COURSE_POLICY, Notice


def _is_overridden(notice: Notice, grade: Grade | None) -> bool:
    """A question keeps a grade pending, so if none that it could concern is, an override gave them."""
    if notice.kind != "unsettled" or grade is None or notice.code == COURSE_POLICY:
        return False
    held = [
        line for line in grade.problems if (line.problem == notice.problem if notice.problem else line.weight)
    ]
    return bool(held) and all(line.final is not None for line in held)


def notices_to_show(results: Results) -> list[Notice]:
    """The stored notice stays a question, so that taking the override away opens the grade again."""
    grades = {grade.author_id: grade for grade in results.grades}
    return [
        replace(
            notice,
            kind="ignored",
            message=f"No decision is needed, because your override sets the grade. {notice.message}",
        )
        if _is_overridden(notice, grades.get(notice.author_id))
        else notice
        for notice in results.notices
    ]
