"""Make a test's Outcome from the run's facts and the verdict, keeping only what a report needs."""

import hashlib
import os
from io import FileIO
from typing import BinaryIO, cast

from judge.base.text import excerpt
from judge.model.facts import Facts
from judge.model.job import Job, Judgement, Outcome, Tool, Verdict
from judge.store import Store
from judge.tasks.health import was_disturbed

MACHINE_NAME = os.uname().nodename

_SHOWN_CHARACTERS = 600
_KEPT_WRONG_BYTES = 256 * 1024
_KEPT_RIGHT_BYTES = 512  # enough to draw a sample's answer when there are several right ones


def _store_output(store: Store, job: Job, verdict: Verdict, output: BinaryIO) -> str | None:
    """The output's digest. A large wrong output is only hashed, so that review can still compare it."""
    accepted = verdict is Verdict.AC
    if accepted and not job.keep_output and not isinstance(job.checker, Tool):
        return None
    size = os.fstat(output.fileno()).st_size
    output.seek(0)
    is_small = size <= (_KEPT_RIGHT_BYTES if accepted else _KEPT_WRONG_BYTES)
    if is_small or (job.keep_output and verdict is not Verdict.OLE):
        return store.put(output.read())
    if accepted or verdict is Verdict.OLE:
        return None
    return hashlib.file_digest(cast(FileIO, output), "sha256").hexdigest()


def make_outcome(
    store: Store, job: Job, judgement: Judgement, facts: Facts, output: BinaryIO | None, stderr: str = ""
) -> Outcome:
    shown = ""
    if output is not None and judgement.verdict is not Verdict.AC:
        shown = excerpt(os.pread(output.fileno(), 4 * _SHOWN_CHARACTERS + 4, 0), _SHOWN_CHARACTERS)
    return Outcome(
        verdict=judgement.verdict,
        fraction=judgement.fraction,
        message=judgement.message,
        cpu_s=facts.cpu_s,
        wall_s=facts.wall_s,
        memory_bytes=facts.memory_bytes,
        exit_code=facts.exit_code,
        difference=judgement.difference,
        private_message=judgement.private_message,
        output=shown,
        output_digest=None if output is None else _store_output(store, job, judgement.verdict, output),
        stderr=stderr,
        machine=MACHINE_NAME,
        disturbed=was_disturbed(facts, job.limits, passed=judgement.verdict is Verdict.AC),
        crash=None if judgement.verdict is Verdict.AC else facts.crash,
    )
