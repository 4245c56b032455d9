"""From scores to grades: rosters, course policy, what moved, and the platforms' sheets."""

from judge.gradebook.comparison import changes
from judge.gradebook.course import Course
from judge.gradebook.course_file import load_course, open_course
from judge.gradebook.mark_sheets import BLANK, blank
from judge.gradebook.policy import apply
from judge.gradebook.roster import with_roster
from judge.gradebook.scores import scores_csv
from judge.model.results import Results

__all__ = [
    "Course",
    "apply",
    "changes",
    "load_course",
    "open_course",
    "report_sheets",
    "scores_csv",
    "with_roster",
]


def report_sheets(results: Results) -> dict[str, bytes]:
    """The files that a report holds beside its pages."""
    return {"scores.csv": scores_csv(results), BLANK: blank(results)}
