"""Every kind of task, and what the rest of judge needs to know of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from judge.model.job import Case, Job, Outcome, Task
from judge.tasks.kinds import batch, interactive, multipass, output_only
from judge.tasks.tools.checking import Check
from judge.tasks.worker import Worker


@dataclass(frozen=True, kw_only=True)
class TaskKind:
    run: Callable[[Worker, Job, Case], Outcome]
    # Runs the reference and gives its output to a function, to make an answer. None: tests need no answers.
    run_reference: Callable[[Worker, Job, Case, Check], Outcome] | None
    has_one_output: bool  # a test is one run with one output, which review may tidy and check again
    keys: tuple[str, ...] = ()  # its keys in problem.yaml; a kind that does not list one refuses it
    run_pass: multipass.RunPass | None = None  # one pass of several, for a kind with the key `passes`
    runs_program: bool = True  # False: students hand in one output file for each test
    has_interactor: bool = False  # a setter's program talks to the student's, and gives the verdict

    @property
    def needs_answers(self) -> bool:
        return self.run_reference is not None


# By the value of `kind:` in problem.yaml.
KINDS = {
    "batch": TaskKind(
        run=batch.run,
        run_reference=batch.run_once,
        has_one_output=True,
        keys=("input_file", "output_file", "passes"),
        run_pass=batch.run_pass,
    ),
    "interactive": TaskKind(
        run=interactive.run,
        run_reference=None,
        has_one_output=False,
        keys=("passes",),
        run_pass=interactive.run,
        has_interactor=True,
    ),
    "output-only": TaskKind(
        run=output_only.run, run_reference=batch.run_once, has_one_output=False, runs_program=False
    ),
}


def kind_of(task: Task) -> TaskKind:
    """`passes` turns a kind into its multi-pass form."""
    kind = KINDS[task.kind]
    if task.passes == 1 or kind.run_pass is None:
        return kind
    return replace(kind, run=partial(multipass.run, kind.run_pass), run_reference=None, has_one_output=False)
