"""Plan the work, consult the cache, and report progress."""

from judge.grading.engine import Engine
from judge.grading.evaluation import Evaluation, Progress
from judge.grading.jobs import JobResult

__all__ = ["Engine", "Evaluation", "JobResult", "Progress"]
