"""Run a setter's program in any language: a generator, a validator, a checker or an interactor."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judge.base.errors import JudgeError
from judge.checkers import protocols
from judge.checkers.marks import failed
from judge.checkers.protocols import ANSWER, FEEDBACK, INPUT, NEXT_PASS, Reply
from judge.model.facts import Facts
from judge.model.job import MIB, TOOL_LIMITS, Case, Digest, Judgement, Limits, Program, Tool, Verdict
from judge.sandbox import Capture
from judge.scoring import run_failure
from judge.tasks.runner import Runner, Source
from judge.tasks.worker import Worker

_SCRATCH_BYTES = 4096 * MIB  # a ceiling for the test's files and the tool's own; nothing is reserved
_READ_BYTES = 1 << 16


@dataclass(frozen=True)
class ToolRun:
    facts: Facts
    stdout: bytes
    stderr: str  # cut short, for people
    failure: str  # empty after a clean exit with status 0
    whole_stderr: bytes = b""


@dataclass
class Feedback:
    """A Kattis tool's feedback folder, which lasts from one pass of a test to the next."""

    files: dict[str, bytes] = field(default_factory=dict)


def run_tool(
    worker: Worker,
    program: Program,
    args: Sequence[str] = (),
    stdin: Digest | None = None,
    limits: Limits = TOOL_LIMITS,
) -> ToolRun:
    """Run a generator or a validator to its end."""

    def run(quick: bool) -> ToolRun:
        runner = worker.runner(program, True)
        with (
            worker.admission.enter(limits.memory_bytes),
            open(worker.store.path(stdin) if stdin else os.devnull, "rb") as source,
            Capture() as stdout,
            Capture() as stderr,
        ):
            runner.prepare({})
            runner.launch(
                runner.spec(limits, quick=quick), source.fileno(), stdout.writer, stderr.writer, args
            )
            facts = runner.wait(stderr)
            failure = run_failure(facts, runner.limits)
            if failure and failure.verdict is Verdict.JE:
                raise JudgeError(f"{program.entry}: {failure.message}")
            output, errors = stdout.head(limits.output_bytes), stderr.head(limits.output_bytes)
            return ToolRun(facts, output, runner.describe(stderr), failure.message if failure else "", errors)

    if worker.machine.has_quick_start(program.language):
        done = worker.with_retry(lambda: run(True))
        # The quick start may have caused a crash, but not a validator's refusal.
        if not (done.failure and "Traceback" in done.stderr):
            return done
    return worker.with_retry(lambda: run(False))


def runner_of(worker: Worker, tool: Tool) -> Runner:
    return worker.runner(tool.program, True, _SCRATCH_BYTES)


def files_for(worker: Worker, tool: Tool, case: Case, feedback: Feedback | None) -> dict[str, Source]:
    files: dict[str, Source] = {INPUT: worker.store.path(case.input), ANSWER: worker.store.path(case.answer)}
    if tool.protocol == "kattis":
        files[FEEDBACK] = b""
        files.update((FEEDBACK + name, data) for name, data in (feedback.files if feedback else {}).items())
    return files


def _feedback_left(runner: Runner) -> Mapping[str, bytes]:
    files = {}
    root = runner.box.scratch / FEEDBACK
    for folder, _, names in os.walk(root):
        for name in (os.path.relpath(os.path.join(folder, name), root) for name in names):
            if file := runner.open_result(FEEDBACK + name):
                with file:
                    files[name] = file.read()
    return files


def verdict_of(
    runner: Runner,
    tool: Tool,
    case: Case,
    facts: Facts,
    streams: tuple[Capture, Capture],
    feedback: Feedback | None,
    interactive: bool = False,
) -> Judgement:
    """What a tool that has ended says. `feedback` is None unless the task has several passes."""
    stdout, stderr = streams
    name = protocols.named(tool, interactive)
    if facts.exit_code is None or facts.stopped:
        broken = run_failure(facts, runner.limits)
        return failed(f"{name} failed: {broken.message if broken else ''}", runner.describe(stderr))
    said = stderr.head(_READ_BYTES)
    if stderr.size() > _READ_BYTES:
        said += b"\n" + stderr.tail(_READ_BYTES)
    left = _feedback_left(runner) if tool.protocol == "kattis" else {}
    reply = Reply(facts.exit_code, stdout.head(_READ_BYTES), said, left, interactive)
    judgement = protocols.interpret(tool, case, reply)
    if feedback is not None:
        feedback.files = dict(left)
    elif NEXT_PASS in left and judgement.verdict is not Verdict.JE:
        return failed(f"{name} wrote {NEXT_PASS}, but the problem has one pass; set `passes`")
    return judgement
