"""Have a problem's visualizer draw a few of each submission's outputs."""

from collections.abc import Sequence

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.grading.engine import Engine
from judge.grading.evaluation import Graded
from judge.model.job import Case, Digest, Program, Verdict
from judge.model.problem import Test
from judge.model.submission import Notice
from judge.store import Store
from judge.tasks import Worker
from judge.tasks.tools import checking

_Subject = tuple[Program, Case, Digest]  # the visualizer, the test and the output
_CHECKED = (Verdict.AC, Verdict.PA, Verdict.WA)
_FAILED = (Verdict.PA, Verdict.WA, Verdict.RE, Verdict.TLE, Verdict.MLE, Verdict.OLE)


def _worth_drawing(store: Store, graded: Graded) -> dict[str, _Subject]:
    """The first failed sample, or else the smallest sample; and the smallest hidden test with a wrong output.

    A sample on which the program crashed is drawn too, with whatever it had printed.
    """
    problem, outcomes = graded.problem, graded.evaluation.score.outcomes
    if problem.visualizer is None:
        return {}

    def tests(sample: bool, *verdicts: Verdict) -> list[Test]:
        every = (test for group in problem.groups if group.sample == sample for test in group.tests)
        return [test for test in every if outcomes[test.name].verdict in verdicts]

    def smallest_first(tests: list[Test]) -> list[Test]:
        return sorted(tests, key=lambda test: store.size(test.case.input))

    samples = tests(True, *_FAILED) + smallest_first(tests(True, Verdict.AC))
    chosen = {}
    for candidates in (samples, smallest_first(tests(False, Verdict.WA, Verdict.PA))):
        for test in candidates:
            if (output := outcomes[test.name].output_digest) and store.has(output):
                chosen[test.name] = problem.visualizer, test.case, output
                break
    return chosen


def draw_figures(engine: Engine, graded: Sequence[Graded]) -> tuple[list[dict[str, str]], list[Notice]]:
    """For each submission, SVG by test name. A visualizer's fault is a notice and changes no grade."""
    wanted = [_worth_drawing(engine.store, one) for one in graded]
    owners = {
        subject: one.problem
        for one, chosen in zip(graded, wanted, strict=True)
        for subject in chosen.values()
    }
    checked = {
        subject
        for one, chosen in zip(graded, wanted, strict=True)
        for name, subject in chosen.items()
        if one.evaluation.score.outcomes[name].verdict in _CHECKED
    }
    faults: dict[str, Notice] = {}

    def draw(worker: Worker, subject: _Subject) -> str:
        visualizer, case, output = subject
        problem = owners[subject]
        journal = worker.store.journal(key_of("figure", engine.machine.settings_key, subject))
        figure = journal.get("svg", str)
        if figure is None and problem.id not in faults:
            try:
                figure = checking.draw(worker, visualizer, case, worker.store.read(output))
                journal.put("svg", figure)
            except JudgeError as error:
                if subject not in checked:  # a visualizer need not understand an unfinished output
                    return ""
                faults[problem.id] = Notice(
                    str(problem.path), f"No figure was drawn: {error}", problem=problem.id, code="no-figure"
                )
        return figure or ""

    drawn = dict(zip(owners, engine.map(draw, owners), strict=True))
    figures = [{name: drawn[subject] for name, subject in chosen.items()} for chosen in wanted]
    return figures, list(faults.values())
