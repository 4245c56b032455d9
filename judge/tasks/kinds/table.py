"""Every kind of task, and what the rest of judge needs to know of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from judge.model.job import PATTERNS, Case, Job, Outcome, Task
from judge.tasks.kinds import batch, call, interactive, multipass, output_only, unit_tests
from judge.tasks.tools.checking import Check
from judge.tasks.worker import Worker


@dataclass(frozen=True, kw_only=True)
class TaskKind:
    run: Callable[[Worker, Job, Case], Outcome]
    # Runs the reference and gives its output to a function, to make an answer. None: tests need no answers.
    run_reference: Callable[[Worker, Job, Case, Check], Outcome] | None
    has_one_output: bool  # a test is one run with one output, which review may tidy and check again
    keys: tuple[str, ...] = ()  # its keys in problem.yaml; a kind that does not list one refuses it
    test_keys: tuple[str, ...] = ()  # what its tests may state, beside an input and a whole answer
    run_pass: multipass.RunPass | None = None  # one pass of several, for a kind with the key `passes`
    runs_program: bool = True  # False: students hand in one output file for each test
    has_interactor: bool = False  # a setter's program talks to the student's, and gives the verdict

    @property
    def needs_answers(self) -> bool:
        return self.run_reference is not None


_OTHER_WAYS_TO_RUN = ("call", "unit_tests", "memcheck", "ignore_prompts")

# By the value of `kind:` in problem.yaml.
KINDS = {
    "batch": TaskKind(
        run=batch.run,
        run_reference=batch.run_once,
        has_one_output=True,
        keys=("input_file", "output_file", "passes"),
        test_keys=("args", "files", "exit", "output_files", *PATTERNS, *_OTHER_WAYS_TO_RUN),
        run_pass=batch.run_pass,
    ),
    "interactive": TaskKind(
        run=interactive.run,
        run_reference=None,
        has_one_output=False,
        keys=("passes",),
        test_keys=("args", "files"),
        run_pass=interactive.run,
        has_interactor=True,
    ),
    "output-only": TaskKind(
        run=output_only.run, run_reference=batch.run_once, has_one_output=False, runs_program=False
    ),
}


# Single tests of a batch task may be of these kinds.
_CALL = TaskKind(run=call.run, run_reference=call.run_once, has_one_output=False)
_UNIT_TEST = TaskKind(run=unit_tests.run, run_reference=None, has_one_output=False)


def kind_of(task: Task, case: Case | None = None) -> TaskKind:
    """Of the task, or of one of its tests. `passes` turns a kind into its multi-pass form."""
    if case is not None and not case.runs_whole_program:
        return _CALL if case.call else _UNIT_TEST
    kind = KINDS[task.kind]
    if task.passes == 1 or kind.run_pass is None:
        return kind
    run = partial(multipass.run, kind.run_pass)
    return replace(kind, run=run, run_reference=None, has_one_output=False, test_keys=("args", "files"))
