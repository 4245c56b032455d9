"""From scores to grades: rosters, course policy, what moved, and the platforms' sheets."""

from judge.gradebook.comparison import changes
from judge.gradebook.course import Course
from judge.gradebook.course_file import load_course, open_course
from judge.gradebook.policy import apply
from judge.gradebook.roster import with_roster
from judge.gradebook.scores import scores_csv

__all__ = ["Course", "apply", "changes", "load_course", "open_course", "scores_csv", "with_roster"]
