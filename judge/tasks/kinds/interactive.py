"""A test in which the program talks to an interactor, each in a box of its own.

A short conversation passes through the judge, which records it. One that turns out long is begun
again with the two sides joined directly, so that recording never costs a program its time.
"""

import os
import time
from contextlib import ExitStack
from dataclasses import replace
from typing import Literal

from judge.base.errors import JudgeError
from judge.checkers import protocols
from judge.checkers.marks import failed
from judge.model.facts import Facts
from judge.model.job import Case, Job, Judgement, Outcome, Tool, Verdict
from judge.sandbox import Capture
from judge.scoring import blame_thread, run_failure
from judge.tasks import hints
from judge.tasks.outcome import make_outcome
from judge.tasks.tools import checking
from judge.tasks.tools.conversation import Ending, Link, Pipe, Side, Transcript, converse
from judge.tasks.tools.interactor import prepare_interactor
from judge.tasks.tools.programs import Feedback
from judge.tasks.worker import Worker

Route = Literal["relay if short", "relay", "relay backwards", "direct"]

_SLOW_INTERACTOR = 0.1  # of the wall limit


class _Interaction:
    """One run of both sides."""

    facts: Facts
    interactor_says: Judgement
    ending: Ending

    def __init__(self, worker: Worker, job: Job, case: Case, tool: Tool, feedback: Feedback | None) -> None:
        self.worker, self.job, self.case, self.tool = worker, job, case, tool
        # A run that is thrown away must leave nothing for the next one.
        self.feedback = feedback and Feedback(dict(feedback.files))
        self.transcript = Transcript()
        self.interactor_cpu_s = 0.0
        self.runner = worker.runner_for(job, case)
        self.interactor = prepare_interactor(worker, tool, case, self.feedback)

    def _links(self, route: Route, opened: ExitStack) -> tuple[Link, Link]:
        scratch = self.runner.box.scratch if _uses_named_pipes(self.tool) else None
        hears, says = self.interactor.fifos or (None, None)
        ends = [(protocols.TO_PROGRAM, says), (protocols.FROM_PROGRAM, hears)]
        if route == "relay backwards":
            ends.reverse()
        links = []
        for mark, (name, theirs) in zip("><", ends, strict=True):
            own = far = Pipe(theirs)
            opened.callback(far.close)
            if route != "direct":
                own = Pipe(scratch / name if scratch else None)
                opened.callback(own.close)
            links.append(Link(mark, far, own) if mark == ">" else Link(mark, own, far))
        return links[0], links[1]

    def _program_ended(self, stderr: Capture) -> bool:
        self.facts = self.runner.wait(stderr)
        return False

    def _interactor_ended(self) -> bool:
        self.interactor_says, self.interactor_cpu_s = self.interactor.collect()
        return self.interactor_says.verdict in (Verdict.WA, Verdict.JE)

    def run(self, route: Route, extra_wall_s: float = 0) -> "_Interaction":
        runner, limits = self.runner, self.job.limits
        spec = replace(runner.spec(limits), wall_s=limits.wall_s + extra_wall_s, ignore_sigpipe=True)
        started = time.thread_time()
        with ExitStack() as opened:
            stderr = opened.enter_context(Capture())
            to_program, from_program = self._links(route, opened)
            stdin, stdout, args = to_program.sink.reader, from_program.source.writer, self.case.arguments
            if _uses_named_pipes(self.tool):
                stdin = stdout = os.open(os.devnull, os.O_RDWR)
                opened.callback(os.close, stdin)
                args = protocols.TO_PROGRAM, protocols.FROM_PROGRAM, *args
            try:
                self.interactor.start(from_program.sink.reader, to_program.source.writer, opened)
                if to_program.relayed and not to_program.source.path:
                    to_program.source.end()  # the interactor has its own copy, and may close it early
                runner.launch(spec, stdin, stdout, stderr.writer, args)
                self.ending = converse(
                    Side(runner.fileno(), runner.stop, lambda: self._program_ended(stderr)),
                    Side(
                        self.interactor.process.fileno(), self.interactor.process.stop, self._interactor_ended
                    ),
                    to_program,
                    from_program,
                    self.transcript,
                    output_bytes=limits.output_bytes,
                    patience_s=self.tool.limits.wall_s,
                    short_only=route == "relay if short",
                    may_be_backwards=route == "relay" and _uses_named_pipes(self.tool) and not extra_wall_s,
                )
            except BaseException:
                # A box with a run still in it would answer the next test with this one's facts.
                runner.close()
                self.interactor.process.close()
                raise
            self.stderr = runner.describe(stderr)
        self.interactor_cpu_s += time.thread_time() - started
        return self

    def judgement(self) -> Judgement:
        limits = self.runner.limits
        if self.ending == "program flooded":
            flooded = Facts(output_bytes=limits.output_bytes + 1)
            return run_failure(flooded, limits) or self.interactor_says
        if self.ending == "interactor hung":
            name = protocols.named(self.tool, interactive=True)
            return failed(
                f"{name} was still running {self.tool.limits.wall_s:g} s after the program had ended"
            )
        if self.interactor_says.verdict is Verdict.JE or self.ending == "interactor settled it":
            return self.interactor_says
        if broken := run_failure(self.facts, limits):
            hint = hints.in_conversation(self.facts, broken.verdict, self.interactor_says.verdict)
            return replace(broken, message=broken.message + hint)
        checker = self.case.checker or self.job.checker
        if (
            self.interactor_says.verdict is Verdict.AC
            and isinstance(checker, Tool)
            and self.tool.protocol == "testlib"
        ):
            written = self.interactor.written()
            if written is None:
                return failed(f"{protocols.named(self.tool, interactive=True)} removed its output file")
            with written:
                return checking.check(self.worker, checker, self.case, written)
        return self.interactor_says


def _uses_named_pipes(tool: Tool) -> bool:
    return tool.protocol == "cms" and protocols.FIFO_IO in tool.args


def run(worker: Worker, job: Job, case: Case, feedback: Feedback | None = None) -> Outcome:
    tool = job.task.interactor
    if tool is None:
        raise JudgeError("an interactive task needs an interactor")

    def interact(route: Route, extra_wall_s: float = 0) -> _Interaction:
        return _Interaction(worker, job, case, tool, feedback).run(route, extra_wall_s)

    # Two boxes cannot share a FIFO, so when both sides need one the judge is always between them.
    route: Route = "relay" if _uses_named_pipes(tool) else "relay if short"
    recorded = last = interact(route)
    if _uses_named_pipes(tool) and last.ending in ("backwards", "interactor hung"):
        # On CMS a FIFO has no direction, and older tasks use each the other way round.
        route = "relay backwards"
        last = interact(route)
    if last.ending == "too long to relay":
        route = "direct"
        last = interact(route)
    if route == "direct" and last.facts.stopped == "wall":
        # Only a relay can see the interactor close its output, which the program may be waiting for.
        relayed = interact("relay")
        last = last if relayed.facts.stopped else relayed
    if last.facts.stopped == "wall" and last.interactor_cpu_s > _SLOW_INTERACTOR * job.limits.wall_s:
        # The program may have spent its wall time waiting for the other side to think.
        route = "relay" if route == "relay if short" else route
        last = interact(route, tool.limits.time_s)
    if route == "direct" and last.interactor_says.verdict is Verdict.JE:
        # Only a relay can count the output, and a flood that broke the interactor is the program's fault.
        counted = interact("relay")
        last = counted if counted.ending == "program flooded" else last
    if feedback and last.feedback:
        feedback.files = last.feedback.files
    judgement = last.judgement()
    if last.ending != "interactor settled it":
        judgement = blame_thread(judgement, last.facts, last.runner.limits)
    stderr = "" if judgement.verdict is Verdict.AC else last.stderr
    transcript = (
        recorded.transcript.text(whole=False) if route == "direct" else last.transcript.text(whole=True)
    )
    return replace(
        make_outcome(worker.store, job, judgement, last.facts, None, stderr), transcript=transcript
    )
