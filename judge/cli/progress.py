"""Progress while grading: a live bar on a terminal, one plain line a submission in a pipe."""

import contextlib
import sys
from collections.abc import Iterator, Mapping, Sequence

from judge.base.text import format_score, one_line
from judge.grading import Evaluation
from judge.model.problem import Problem
from judge.model.submission import Submission


class Lines:
    def __init__(self, submissions: Sequence[Submission], problems: Mapping[str, Problem]) -> None:
        self._submissions = submissions
        self._problems = problems
        self._done = 0

    def describe(self, index: int, evaluation: Evaluation) -> str:
        submission, points = self._submissions[index], evaluation.score.points
        most = self._problems[submission.problem].max_score
        shown = "not graded" if points is None else f"{format_score(points, most)}/{format_score(most)}"
        return one_line(
            f"{submission.author.name}  {submission.problem}  {evaluation.score.verdict}  {shown}"
        )

    def say(self, step: str) -> None:
        """Steps are not worth a line in a log."""

    def graded(self, index: int, evaluation: Evaluation) -> None:
        self._done += 1
        print(f"[{self._done}/{len(self._submissions)}] {self.describe(index, evaluation)}", flush=True)


class Bar(Lines):
    def __init__(self, submissions: Sequence[Submission], problems: Mapping[str, Problem]) -> None:
        from rich import progress

        super().__init__(submissions, problems)
        self.live = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(bar_width=24),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            transient=True,
            refresh_per_second=5,
        )
        self._task = self.live.add_task("", total=len(submissions))

    def say(self, step: str) -> None:
        self.live.update(self._task, description=one_line(step))

    def graded(self, index: int, evaluation: Evaluation) -> None:
        self.live.update(self._task, advance=1, description=self.describe(index, evaluation))


@contextlib.contextmanager
def show_progress(submissions: Sequence[Submission], problems: Mapping[str, Problem]) -> Iterator[Lines]:
    if not sys.stdout.isatty():
        yield Lines(submissions, problems)
        return
    bar = Bar(submissions, problems)
    with bar.live:
        yield bar
