"""Run a C or C++ program again on a test that it passed, to find leaks and invalid accesses.

AddressSanitizer sees past the end of local and global arrays, which Valgrind cannot. Valgrind sees leaks
and uninitialised values, which AddressSanitizer cannot in the sandbox.
"""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from posixpath import basename
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError

from judge.base.errors import JudgeError
from judge.base.text import excerpt, one_line
from judge.languages.crashes import read_crash
from judge.languages.variants import (
    C_LANGUAGES,
    SANITIZER,
    VALGRIND,
    VALGRIND_REPORT,
    Variant,
    built_using,
    checked_memory,
)
from judge.model.facts import Crash, Facts
from judge.model.job import Case, Job, Limits, Outcome, Verdict
from judge.sandbox import Capture
from judge.scoring import run_failure
from judge.tasks.runner import Runner, readable
from judge.tasks.worker import Worker

LONGEST_S = 300  # for each of its two runs

_SLOWDOWN = 300  # of Valgrind on unoptimised code, at worst
_REPORT_BYTES = 64 * 1024
_SHOWN = 1500
_SANITIZER_ERROR = re.compile(r"(?m)^==\d+==ERROR: AddressSanitizer: (?:attempting )?([\w-]+)(?s:.*)")
_NAMELESS_FRAME = re.compile(r"(?m)^ +#\d+ \S+  \(.*\n")  # Clang's sanitizer cannot read names in the sandbox
_NO_ACCESS = ("stack-overflow", "out-of-memory", "allocator", "failed")  # the tool's own overhead
# The library allocates these for the caller to free. What else it keeps, such as buffers, is its own.
_CALLER_FREES = re.compile(r"fopen|fdopen|strn?dup|getline|getdelim|asprintf|opendir")


@dataclass(frozen=True, slots=True)
class _Fault:
    message: str
    report: str
    crash: Crash


def check(worker: Worker, job: Job, case: Case, passed: Outcome) -> Outcome:
    """Raises JudgeError if the check cannot be made, or does not finish."""
    if Variant.of(job.program.language).base not in C_LANGUAGES:
        return passed
    memory = checked_memory(job.limits.memory_bytes)
    limits = Limits(min(20 + _SLOWDOWN * passed.cpu_s, LONGEST_S), memory, job.limits.output_bytes)
    own = {basename(file.name) for file in job.program.files}
    doubts = []
    for tool in (VALGRIND, SANITIZER):  # only Valgrind names the line under every compiler
        checked = replace(built_using(job, tool), limits=limits)
        if (build := worker.artifact(checked.program).build).failure:
            raise JudgeError(
                f"the program cannot be built for memcheck: {one_line(build.output.strip()[-400:])}"
            )
        with worker.admission.enter(memory):
            runner = worker.runner_for(checked, case)
            facts, said = _run(worker, runner, checked, case)
            fault = _sanitizer_fault(said, own) if tool == SANITIZER else _valgrind_fault(runner, said, own)
        if fault:
            message = f"memcheck: {one_line(fault.message)}"
            failed = replace(passed, verdict=Verdict.RE, fraction=Fraction(0), message=message)
            return replace(failed, stderr=excerpt(fault.report, _SHOWN), crash=fault.crash)
        if failure := run_failure(facts, runner.limits, case.exit):
            doubts.append(f"under the {tool}, the program {failure.message}. {one_line(said.strip()[-300:])}")
    if doubts:
        raise JudgeError(f"memcheck did not finish: {doubts[0].replace('the valgrind', 'Valgrind')}".strip())
    return passed


def _run(worker: Worker, runner: Runner, job: Job, case: Case) -> tuple[Facts, str]:
    spec = replace(runner.spec(job.limits), output_file=job.task.output_file or "")
    with (
        open(os.devnull, "rb") if job.task.input_file else worker.store.open(case.input) as stdin,
        Capture() as stdout,
        Capture() as stderr,
    ):
        runner.launch(spec, stdin.fileno(), stdout.writer, stderr.writer, case.arguments)
        return runner.wait(stderr), readable(stderr.tail(_REPORT_BYTES), runner.box)


def _place(frames: Iterable[tuple[str, int]], own: set[str]) -> str:
    return next((f" at {file}:{line}" for file, line in frames if file in own), "")


def _sanitizer_fault(said: str, own: set[str]) -> _Fault | None:
    found = _SANITIZER_ERROR.search(said)
    if found is None or found[1] in _NO_ACCESS or (crash := read_crash("c", found[0])) is None:
        return None
    report = _NAMELESS_FRAME.sub("", re.split(r"\n(?:HINT|SUMMARY): ", found[0])[0])
    return _Fault(f"an invalid use of memory ({found[1]}){_place(crash.places, own)}", report, crash)


def _errors(report: BinaryIO) -> Iterator[Element]:
    """As far as it is written: a run that is stopped leaves it unfinished."""
    from defusedxml.ElementTree import iterparse

    try:
        yield from (element for _, element in iterparse(report) if element.tag == "error")
    except ParseError:
        raise JudgeError("memcheck did not finish: the program was stopped under Valgrind") from None


def _is_own_block(frames: list[Element], own: set[str]) -> bool:
    """The first frame is the allocator's."""
    for index, frame in enumerate(frames):
        if frame.findtext("file") in own:
            in_library = [
                each for each in frames[1:index] if basename(each.findtext("obj", "")) != ".program"
            ]
            return not in_library or bool(_CALLER_FREES.search(in_library[-1].findtext("fn", "")))
    return False


def _valgrind_fault(runner: Runner, stderr: str, own: set[str]) -> _Fault | None:
    report = runner.open_result(VALGRIND_REPORT)
    if report is None:
        raise JudgeError(f"Valgrind did not start for memcheck: {one_line(stderr.strip()[-400:])}")
    with report:
        for error in _errors(report):
            kind, frames = error.findtext("kind", ""), error.findall("stack[1]/frame")
            if kind in ("Leak_StillReachable", "Leak_PossiblyLost") and not _is_own_block(frames, own):
                continue
            lines = [(frame.findtext("file", ""), int(frame.findtext("line", "0"))) for frame in frames]
            said, place = error.findtext("what") or error.findtext("xwhat/text", ""), _place(lines, own)
            if kind.startswith("Leak_"):
                size = int(error.findtext("xwhat/leakedbytes", "0"))
                message = f"a leak: {size:,} bytes that were allocated{place} are never freed"
                cause = "leak", "The memory that it allocates here is never freed."
            elif kind.startswith("Uninit"):
                message = f"a use of a value that was never set{place}"
                cause = "uninitialised", "It uses a value that was never set."
            else:
                message = said[:1].lower() + said[1:] + place
                cause = "bad-pointer", "It uses or frees memory that is not its own."
            calls = (
                f"  in {frame.findtext('fn', '?')}" + (f" ({file}:{line})" if file in own else "")
                for frame, (file, line) in zip(frames, lines, strict=True)
            )
            crash = Crash(*cause, detail=one_line(said), places=tuple(lines))
            return _Fault(message, "\n".join([said, *calls]), crash)
    return None
