"""Tell a library that one worker lacks from one that the client lacks too. Only the second fails a program.

The program's complaint only names the library. A probe of our own then looks for it on each side, so no
submission runs on the client, and none gains by printing such a complaint.
"""

import contextlib
import re
from collections.abc import Collection
from dataclasses import replace

from judge.base.errors import JudgeError
from judge.executors.cluster.messages import BatchResult, Library
from judge.model.job import Build, Outcome, Verdict
from judge.tasks import Machine, Worker
from judge.tasks.case import try_build
from judge.tasks.tools.programs import run_tool

# What a toolchain says, and a program that needs nothing but that library.
_PROBES = {
    re.compile(r"fatal error: '?([\w./+-]{1,80})(?:: No such file|' file not found)"): (
        "#if !__has_include(<NAME>)\n#error\n#endif\nint main(void) { return 0; }\n"
    ),
    re.compile(r"No module named '([\w.]{1,80})'"): "import NAME\n",
    re.compile(r"Cannot find (?:module|package) '([\w@][\w./-]{0,80})'"): 'require.resolve("NAME");\n',
    re.compile(r"Can't find unit ([\w.]{1,80})"): "uses NAME; begin end.\n",
}


def _missed_by(language: str, result: Build | Outcome) -> Library | None:
    if isinstance(result, Build):
        complaint = result.output if result.failure is Verdict.CE else ""
    else:
        complaint = "" if result.verdict is Verdict.JE else result.stderr
    for pattern, probe in _PROBES.items() if complaint and language else ():
        if names := pattern.findall(complaint):
            return Library(language, names[-1], probe.replace("NAME", names[-1]))
    return None


def _has(worker: Worker, library: Library) -> bool:
    machine = worker.machine

    def look() -> bool:
        name = f"probe{machine.languages[library.language].extensions[0]}"
        files = {name: library.probe.encode()}
        program = machine.languages.program(files, machine.store, language=library.language)
        build = try_build(worker, program, tool=True)
        if build.failure is Verdict.JE:
            raise JudgeError(build.message)
        return not build.failure and not run_tool(worker, program).failure

    return machine.once(library, look)


def absent(worker: Worker, language: str, result: BatchResult) -> set[Library]:
    """On a worker: the libraries that the program complained of, and that are indeed not there."""
    named = {_missed_by(language, result.build), *(_missed_by(language, each) for each in result.outcomes)}
    return {library for library in named if library and not _has(worker, library)}


def installed(machine: Machine, libraries: Collection[Library]) -> set[Library]:
    """On the client: those of them that it has."""
    with contextlib.closing(Worker(machine)) as worker:
        return {library for library in libraries if _has(worker, library)}


def blame_machine(result: BatchResult, lacking: Library, machine: str) -> str:
    """Turns each failure for want of the library into a JE, which is not cached and is tried elsewhere."""
    why = (
        f"{machine} lacks the library {lacking.name}, which the machine that runs `judge grade` has. "
        "Install it there."
    )
    if _missed_by(lacking.language, result.build) == lacking:
        result.build = replace(result.build, failure=Verdict.JE, message=why)
    result.outcomes = [
        Outcome(Verdict.JE, message=why) if _missed_by(lacking.language, each) == lacking else each
        for each in result.outcomes
    ]
    return why
