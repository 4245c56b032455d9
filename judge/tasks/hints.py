"""Notes for a failed test's message, on what the program does that the task or the sandbox does not allow."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from judge.base.text import one_line
from judge.model.facts import Facts
from judge.model.job import Case, Job, Outcome, Program, Verdict
from judge.store import Store
from judge.tasks.machine import Machine

_INPUT_NAME = re.compile(rb"""["']([\w./-]{1,60}\.(?:in|inp|txt))["']""", re.IGNORECASE)
_PROCESSES = re.compile(
    rb"\b(?:multiprocessing|ProcessPoolExecutor|subprocess|child_process|ProcessBuilder|os/exec"
    rb"|process::Command|(?:fork|popen)(?=\s*\())\b"
)
_TEMPORARY = re.compile(rb"""\btmpfile(?=\s*\()|(?<=["'])/tmp\b""")
_OWN_FOLDER = re.compile(rb"\b(?:__file__|__dirname|import\.meta)\b")
_CRT = re.compile(rb"(?i)\buses\b[\w\s,]{0,200}\bcrt\b")


def with_notes(message: str, notes: Iterable[str]) -> str:
    joined = "; ".join(notes)
    return f"{message} ({joined})".lstrip() if joined else message


def _source(store: Store, program: Program) -> bytes:
    return b"\n".join(store.read(file.digest) for file in program.files)


def misplaced_streams(
    store: Store, job: Job, case: Case, folder: Path, bytes_read: int, bytes_printed: int
) -> Iterator[str]:
    """The program used files where the task has streams, or the reverse. `folder` is where it ran."""
    input_file, output_file = job.task.input_file, job.task.output_file
    given = {file.name for file in job.working_files + case.data_files}
    given.update(file.name for file in case.output_files)
    if input_file:
        if input_file.rpartition(".")[0].lower().encode() + b"." not in _source(store, job.program).lower():
            yield f"the input is in the file {input_file}, not on standard input"
    elif not bytes_read and store.size(case.input):
        names = map(bytes.decode, _INPUT_NAME.findall(_source(store, job.program)))
        if named := next((name for name in names if os.path.normpath(name) not in given), None):
            yield f"the program names the file {named}, but the input is on standard input"
    known = {input_file, *(name.partition("/")[0] for name in given)}
    if output_file and bytes_printed:
        yield f"the program printed to standard output, but only the file {output_file} is judged"
    elif not output_file and not bytes_printed and (written := set(os.listdir(folder)) - known):
        judged = "" if case.output_files else ", but only standard output is judged"
        yield f"the program wrote the file {one_line(min(written)[:60])}{judged}"


def in_conversation(facts: Facts, program: Verdict, interactor: Verdict) -> str:
    """What to add to the message of an interactive program that did not end well."""
    if program is Verdict.RE and interactor is Verdict.AC:
        return "; the interactor had found no fault"
    return "; is its output flushed after each line?" if facts.stopped == "wall" else ""


def _unsupported_features(machine: Machine, job: Job) -> Iterator[str]:
    """What the program uses that works in a terminal and not here. Its own errors seldom say."""
    language = machine.languages[job.program.language]
    source = _source(machine.store, job.program)
    if machine.sandbox.mode != "none":
        if not language.processes and (used := _PROCESSES.search(source)):
            yield f"the program uses {used[0].decode()}, which the sandbox refuses: it allows only threads"
        if used := _TEMPORARY.search(source):
            yield f"the program uses {used[0].decode()}, but it can write only in its working folder"
    if (named := job.task.input_file or job.task.output_file) and (used := _OWN_FOLDER.search(source)):
        yield f"the program uses {used[0].decode()}, but {named} is in the working folder, not beside it"
    if language.base_id == "pascal" and _CRT.search(source):
        yield "the program uses the unit crt, which breaks long lines as a screen does"
    if language.id == "javascript" and b"/dev/stdout" in source and b"process.exit" in source:
        yield "the program names /dev/stdout, so it writes to a pipe, where process.exit can cut output short"


def explained(machine: Machine, job: Job, outcome: Outcome) -> Outcome:
    if outcome.verdict not in (Verdict.WA, Verdict.RE, Verdict.TLE):
        return outcome
    notes = machine.once(("hints", job.program, job.task), lambda: list(_unsupported_features(machine, job)))
    return replace(outcome, message=with_notes(outcome.message, notes))
