"""A test of several runs, each with an input that the checker or interactor made from the last."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from judge.base.errors import JudgeError
from judge.checkers.protocols import NEXT_PASS
from judge.model.job import Case, Job, Outcome, Tool, Verdict
from judge.tasks.tools.programs import Feedback
from judge.tasks.worker import Worker

RunPass = Callable[[Worker, Job, Case, Feedback], Outcome]


def run(run_pass: RunPass, worker: Worker, job: Job, case: Case) -> Outcome:
    tool = job.task.interactor or case.checker or job.checker
    if not isinstance(tool, Tool) or tool.protocol != "kattis":
        raise JudgeError("a task of several passes needs a checker or interactor with `protocol: kattis`")
    feedback = Feedback()
    passes: list[Outcome] = []
    while len(passes) < job.task.passes:
        passes.append(run_pass(worker, job, case, feedback))
        following = feedback.files.pop(NEXT_PASS, None)
        if passes[-1].verdict is not Verdict.AC or following is None:
            return _together(passes)
        case = replace(case, input=worker.store.put(following))
    message = f"{tool.program.entry} still wrote {NEXT_PASS} after {len(passes)} passes, the most allowed"
    return replace(_together(passes), verdict=Verdict.JE, fraction=Fraction(0), message=message)


def _together(passes: list[Outcome]) -> Outcome:
    """The last pass decides. Limits apply to each pass, so the figures are those of the worst."""
    last = passes[-1]
    transcripts = (f"pass {n}\n{one.transcript}" for n, one in enumerate(passes, 1) if one.transcript)
    place = "" if last.verdict is Verdict.AC else f"pass {len(passes)}: "
    return replace(
        last,
        message=(place + last.message).removesuffix(": "),
        cpu_s=max(one.cpu_s for one in passes),
        wall_s=max(one.wall_s for one in passes),
        memory_bytes=max(one.memory_bytes for one in passes),
        transcript="".join(transcripts),
    )
