"""The one place where a run's facts become a verdict."""

import signal

from judge.model.facts import Facts
from judge.model.job import MIB, ExitStatus, Judgement, Limits, Verdict

_SIGNALS = {
    signal.SIGSEGV: "segmentation fault: a null pointer, an index out of range or another bad address",
    signal.SIGABRT: "aborted: a failed assertion or an uncaught exception",
    signal.SIGFPE: "arithmetic error, usually a division by zero",
    signal.SIGBUS: "bus error: a bad memory address",
    signal.SIGILL: "illegal instruction, often a function that ends without returning its value",
    signal.SIGTRAP: "trapped: the program reached code that must never run",
    signal.SIGPIPE: "broken pipe: it wrote output after the reader had stopped",
    signal.SIGSYS: "a system call that the sandbox forbids",
}


def _describe_signal(number: int) -> str:
    try:
        known = signal.Signals(number)
    except ValueError:
        return f"ended by signal {number}"
    return f"{_SIGNALS.get(known, 'ended by a signal')} ({known.name})"


def _exceeded(facts: Facts, limits: Limits) -> str:
    """The limit that stopped the run, else the first that it passed: time, memory, output."""
    if facts.stopped:
        return facts.stopped
    if facts.cpu_s > limits.time_s:
        return "cpu"
    if facts.memory_bytes > limits.memory_bytes or facts.out_of_memory:
        return "memory"
    if facts.output_bytes > limits.output_bytes or facts.signal == signal.SIGXFSZ:
        return "output"
    return ""


def _limit_verdict(limit: str, facts: Facts, limits: Limits) -> tuple[Verdict, str]:
    memory = f"{limits.memory_bytes / MIB:g} MB"
    match limit:
        case "cpu" if facts.stopped:
            return (
                Verdict.TLE,
                f"stopped after {facts.cpu_s:.2f} s of CPU time; the limit is {limits.time_s:g} s",
            )
        case "cpu":
            return Verdict.TLE, f"took {facts.cpu_s:.3f} s of CPU time; the limit is {limits.time_s:g} s"
        case "wall":
            return Verdict.TLE, (
                f"idle: stopped after {limits.wall_s:g} s by the clock, with only {facts.cpu_s:.2f} s of CPU "
                "time used; it was sleeping, or waiting for input that never came"
            )
        case "memory" if facts.memory_bytes <= limits.memory_bytes:
            return Verdict.MLE, f"asked for more memory than it could have; the limit is {memory}"
        case "memory":
            # A stopped run might have gone on to need far more.
            how = "stopped at" if facts.stopped else "used"
            return Verdict.MLE, f"{how} {facts.memory_bytes / MIB:.1f} MB of memory; the limit is {memory}"
        case "output":
            return Verdict.OLE, f"wrote more than the limit of {limits.output_bytes / MIB:g} MB"
        case "scratch":
            return Verdict.OLE, "filled its working folder with files"
        case "threads":
            return Verdict.RE, "started too many threads or processes"
        case "starved":
            return Verdict.JE, "the machine was too busy to run the program; grade again when it is quieter"
    return Verdict.JE, "the judge ended the run early"


def run_failure(facts: Facts, limits: Limits, exit: ExitStatus = 0) -> Judgement | None:
    """The verdict of a run that passed a limit or crashed. None if it ended well, and the checker decides."""
    if limit := _exceeded(facts, limits):
        verdict, message = _limit_verdict(limit, facts, limits)
        return Judgement(verdict, message=message)
    if facts.signal == signal.SIGKILL:
        # The sandbox does not let a program send itself this one.
        return Judgement(
            Verdict.JE, message="killed from outside the judge; the machine may be out of memory"
        )
    if facts.signal:
        return Judgement(Verdict.RE, message=_describe_signal(facts.signal))
    return _wrong_status(facts, exit)


def _wrong_status(facts: Facts, expected: ExitStatus) -> Judgement | None:
    said = f"exited with status {facts.exit_code}"
    if expected == 0:
        return Judgement(Verdict.RE, message=said) if facts.exit_code else None
    # Or a program that only crashes would pass every test that expects status 1.
    if facts.uncaught:
        return Judgement(Verdict.RE, message=f"{said} after an uncaught exception, which counts as a crash")
    if expected in ("any", facts.exit_code) or (expected == "nonzero" and facts.exit_code):
        return None
    return Judgement(
        Verdict.WA, message=f"{said}; expected {'another' if expected == 'nonzero' else expected}"
    )


def blame_thread(judgement: Judgement, facts: Facts, limits: Limits) -> Judgement:
    """A wrong output, or an endless wait, after a thread died is that thread's crash. Points are kept."""
    waited = judgement.verdict is Verdict.TLE and facts.stopped == "wall"
    if not facts.thread_died or not (waited or judgement.verdict is Verdict.WA) or judgement.fraction:
        return judgement
    if facts.thread_died == "memory":
        verdict, message = _limit_verdict("memory", facts, limits)
        return Judgement(verdict, message=f"a thread {message}")
    return Judgement(Verdict.RE, message="an uncaught exception ended one of its threads")
