"""What a failed program uses that works in a terminal and not here. Its own errors seldom say."""

import re
from collections.abc import Iterator
from dataclasses import replace

from judge.model.job import Job, Outcome, Verdict
from judge.tasks.machine import Machine

_PROCESSES = re.compile(
    rb"\b(?:multiprocessing|ProcessPoolExecutor|subprocess|child_process|ProcessBuilder|os/exec"
    rb"|process::Command|(?:fork|popen)(?=\s*\())\b"
)
_TEMPORARY = re.compile(rb"""\btmpfile(?=\s*\()|(?<=["'])/tmp\b""")
_OWN_FOLDER = re.compile(rb"\b(?:__file__|__dirname|import\.meta)\b")
_CRT = re.compile(rb"(?i)\buses\b[\w\s,]{0,200}\bcrt\b")


def _hints(machine: Machine, job: Job) -> Iterator[str]:
    language = machine.languages[job.program.language]
    source = b"\n".join(machine.store.read(file.digest) for file in job.program.files)
    if machine.sandbox.mode != "none":
        if not language.processes and (used := _PROCESSES.search(source)):
            yield f"the program uses {used[0].decode()}, which the sandbox refuses: it allows only threads"
        if used := _TEMPORARY.search(source):
            yield f"the program uses {used[0].decode()}, but it can write only in its working folder"
    if (named := job.task.input_file or job.task.output_file) and (used := _OWN_FOLDER.search(source)):
        yield f"the program uses {used[0].decode()}, but {named} is in the working folder, not beside it"
    if language.id == "pascal" and _CRT.search(source):
        yield "the program uses the unit crt, which breaks long lines as a screen does"
    if language.id == "javascript" and b"/dev/stdout" in source and b"process.exit" in source:
        yield "the program names /dev/stdout, so it writes to a pipe, where process.exit can cut output short"


def explained(machine: Machine, job: Job, outcome: Outcome) -> Outcome:
    if outcome.verdict not in (Verdict.WA, Verdict.RE, Verdict.TLE):
        return outcome
    note = machine.once(("hints", job.program, job.task), lambda: "; ".join(_hints(machine, job)))
    return replace(outcome, message=f"{outcome.message} ({note})".lstrip()) if note else outcome
