"""Progress while grading: a live bar on a terminal, one plain line a submission in a pipe."""

import sys
from contextlib import AbstractContextManager, closing

from judge.base.text import format_score, one_line
from judge.grading import Graded


def _describe(graded: Graded) -> str:
    score, most = graded.evaluation.score, graded.problem.max_score
    shown = (
        "not graded" if score.points is None else f"{format_score(score.points, most)}/{format_score(most)}"
    )
    return one_line(f"{graded.submission.author.name}  {graded.problem.id}  {score.verdict}  {shown}")


class ProgressLines:
    def start(self, submissions: int) -> None:
        self._done, self._total = 0, submissions

    def say(self, step: str) -> None:
        """Steps are not worth a line in a log."""

    def graded(self, graded: Graded) -> None:
        self._done += 1
        print(f"[{self._done}/{self._total}] {_describe(graded)}", flush=True)

    def close(self) -> None:
        pass


class ProgressBar:
    def __init__(self) -> None:
        from rich import progress  # slow to import, and of no use in a pipe

        self._bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(bar_width=24),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            transient=True,
            refresh_per_second=5,
        )

    def start(self, submissions: int) -> None:
        self._task = self._bar.add_task("", total=submissions)
        self._bar.start()

    def say(self, step: str) -> None:
        self._bar.update(self._task, description=one_line(step))

    def graded(self, graded: Graded) -> None:
        self._bar.update(self._task, advance=1, description=_describe(graded))

    def close(self) -> None:
        self._bar.stop()


def show_progress() -> AbstractContextManager[ProgressBar | ProgressLines]:
    return closing(ProgressBar() if sys.stdout.isatty() else ProgressLines())
