"""A job as it runs under the sanitizers, or with the checks that its compiler has."""

import functools
from dataclasses import replace
from pathlib import Path

from judge.base.errors import JudgeError
from judge.grading.cache import JobResult
from judge.grading.engine import Engine, Plan
from judge.languages.variants import (
    C_LANGUAGES,
    DEBUG,
    FILLED,
    GOLD,
    WARNINGS,
    WATCH,
    Variant,
    built_using,
    checked_memory,
)
from judge.model.job import MIB, Case, File, Job, Limits, Outcome, Verdict

SMALL_BYTES = 4096  # on an input of this size, a time-out is most likely a loop that never ends
# The variants to try, the best first. GCC fills variables that were never set only from version 12.
_C_WAYS = (DEBUG, FILLED, GOLD), (DEBUG, FILLED), (DEBUG,)
_WAYS = {"c": _C_WAYS, "cpp": _C_WAYS, "pascal": ((DEBUG,),)}
_PROBE_LIMITS = Limits(10, 256 * MIB)
_REPORT_S = 10  # for a sanitizer to look up the lines


@functools.cache
def _watch() -> str:
    return Path(__file__).with_name("watch.c").read_text()


def warnings_job(job: Job) -> Job:
    return replace(built_using(job, WARNINGS), cases=())


def _as_meant(outcome: Outcome) -> Outcome:
    if outcome.crash is None or outcome.verdict is not Verdict.RE:
        return outcome
    last = outcome.crash.then or outcome.crash
    return replace(
        outcome, verdict=Verdict.TLE if last.code == "never-ends" else Verdict.RE, message=last.detail
    )


class Debugger:
    """Raises JudgeError, with the reason, if a known good program fails in every way of building it."""

    def __init__(self, engine: Engine, language: str) -> None:
        self._engine, self._language = engine, engine.languages[language]
        store = engine.store
        name = f"probe{self._language.extensions[0]}"
        probe = engine.languages.program({name: self._language.probe.encode()}, store, language=language)
        case = Case(store.put(b"20 22\n"), store.put(b"42\n"))
        for self._uses in _WAYS[language]:
            (result,) = engine.run_jobs([self.job(Job(probe, (case,), _PROBE_LIMITS), _PROBE_LIMITS.time_s)])
            if not result.build.failure and result.outcomes[case].verdict is Verdict.AC:
                return
        ran = result.outcomes.get(case)
        raise JudgeError(
            f"{ran.message} {ran.stderr}" if ran else result.build.output or result.build.message
        )

    @staticmethod
    def knows(language: str) -> bool:
        return language in _WAYS

    def run(self, job: Job, seconds: float) -> Plan[JobResult]:
        """Its outcomes are by the job's own cases, and tell the fault in place of the sanitizer's status."""
        debugged = self.job(job, seconds)
        result = yield debugged
        pairs = zip(job.cases, map(result.outcomes.get, debugged.cases), strict=True)
        return JobResult(result.build, {case: _as_meant(outcome) for case, outcome in pairs if outcome})

    def job(self, job: Job, seconds: float) -> Job:
        """After `seconds` of CPU time, a C or C++ program is stopped and tells where it is."""
        program, memory = job.program, job.limits.memory_bytes
        variant = Variant.of(program.language).using(*self._uses)
        if variant.compiler.startswith("clang"):  # its sanitizers need a second process to name a line
            variant = replace(variant, compiler="")
        files = program.files
        if variant.base in C_LANGUAGES:
            stack_mb = min(2 * memory // MIB, 1024)
            defines = f"#define JUDGE_MILLISECONDS {seconds * 1000:.0f}\n#define JUDGE_STACK_MB {stack_mb}\n"
            watch = self._engine.store.put((defines + _watch()).encode())
            files += (File(WATCH + self._language.extensions[0], watch),)
        return replace(
            job,
            program=replace(program, language=variant.id, files=files),
            cases=tuple(replace(case, memcheck=False) for case in job.cases),
            limits=replace(job.limits, time_s=seconds + _REPORT_S, memory_bytes=checked_memory(memory)),
        )
