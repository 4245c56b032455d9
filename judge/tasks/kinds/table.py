"""Every kind of task, and what the rest of judge needs to know of it. Nothing else tests a kind's name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from judge.model.job import Case, Job, Outcome, Task
from judge.tasks.kinds import batch, interactive, multipass, output_only
from judge.tasks.worker import Worker


@dataclass(frozen=True)
class TaskKind:
    run: Callable[[Worker, Job, Case], Outcome]
    run_pass: multipass.RunPass | None = None  # None: the kind refuses `passes`
    runs_program: bool = True  # False: students hand in one output file for each test
    has_interactor: bool = False  # a setter's program talks to the student's, and gives the verdict
    gives_input: bool = True  # the program reads the test's input; allows `input_file` and `output_file`
    needs_answers: bool = True  # a missing answer is made by one batch run of the reference
    has_one_output: bool = True  # one run prints one output, which review may tidy and check again


# By the value of `kind:` in problem.yaml.
KINDS = {
    "batch": TaskKind(batch.run, batch.run_pass),
    "interactive": TaskKind(
        interactive.run,
        interactive.run,
        has_interactor=True,
        gives_input=False,
        needs_answers=False,
        has_one_output=False,
    ),
    "output-only": TaskKind(output_only.run, runs_program=False, gives_input=False, has_one_output=False),
}


def kind_of(task: Task) -> TaskKind:
    """`passes` turns a kind into its multi-pass form."""
    kind = KINDS[task.kind]
    if task.passes == 1 or kind.run_pass is None:
        return kind
    return replace(kind, run=partial(multipass.run, kind.run_pass), needs_answers=False, has_one_output=False)
