"""Every kind of task, and what the rest of judge needs to know of it. Nothing else tests a kind's name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from judge.model.job import Case, Job, Outcome, Task
from judge.tasks.kinds import batch, interactive, multipass, output_only
from judge.tasks.tools.checking import Check
from judge.tasks.worker import Worker


@dataclass(frozen=True)
class TaskKind:
    run: Callable[[Worker, Job, Case], Outcome]
    # Runs the reference and gives its output to a function, to make an answer. None: tests need no answers.
    run_reference: Callable[[Worker, Job, Case, Check], Outcome] | None
    run_pass: multipass.RunPass | None = None  # runs one pass of several. None: `passes` is refused
    runs_program: bool = True  # False: students hand in one output file for each test
    has_interactor: bool = False  # a setter's program talks to the student's, and gives the verdict
    reads_input: bool = True  # False: `input_file` and `output_file` are refused
    has_one_output: bool = True  # one run prints one output, which review may tidy and check again

    @property
    def needs_answers(self) -> bool:
        return self.run_reference is not None


# By the value of `kind:` in problem.yaml.
KINDS = {
    "batch": TaskKind(batch.run, batch.run_once, batch.run_pass),
    "interactive": TaskKind(
        interactive.run, None, interactive.run, has_interactor=True, reads_input=False, has_one_output=False
    ),
    "output-only": TaskKind(
        output_only.run, batch.run_once, runs_program=False, reads_input=False, has_one_output=False
    ),
}


def kind_of(task: Task) -> TaskKind:
    """`passes` turns a kind into its multi-pass form."""
    kind = KINDS[task.kind]
    if task.passes == 1 or kind.run_pass is None:
        return kind
    return replace(kind, run=partial(multipass.run, kind.run_pass), run_reference=None, has_one_output=False)
