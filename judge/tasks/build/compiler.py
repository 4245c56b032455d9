"""One run of a compiler in the sandbox."""

import fnmatch
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.base.errors import JudgeError
from judge.languages.definition import command, fill
from judge.languages.messages import errors_in
from judge.languages.sources import compiled_files
from judge.languages.toolchain import Toolchain
from judge.model.facts import Facts
from judge.model.job import MIB, Build, Verdict
from judge.sandbox import Box, BoxSpec, Capture, RunSpec
from judge.tasks import health
from judge.tasks.admission import Admission
from judge.tasks.machine import Machine
from judge.tasks.runner import environment, open_result, placeholders, put_files, readable, resolve_command

MAX_MESSAGE_BYTES = 8 * MIB
MAX_FILE_BYTES = 256 * MIB
CACHE_FOLDER = ".cache"  # in the working folder, which is also the compiler's home
_READ_BYTES = MIB
_SHOWN_CHARACTERS = 16 * 1024
# Faults that have passed by the time that we could look.
_MACHINE_TROUBLE = (
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "Input/output error",
)


@dataclass(frozen=True)
class Compiled:
    build: Build
    files: dict[str, bytes]
    hit_limit: bool = False


def _collect(box: Box, patterns: Sequence[str]) -> dict[str, bytes]:
    def fail(error: OSError) -> None:
        raise error

    files = {}
    for folder, subfolders, names in os.walk(box.scratch, onerror=fail):
        subfolders[:] = [name for name in subfolders if not name.startswith(".") or f"{name}/*" in patterns]
        for name in (os.path.relpath(os.path.join(folder, name), box.scratch) for name in names):
            if any(fnmatch.fnmatchcase(name, p) for p in patterns) and (file := open_result(box, name)):
                with file:
                    files[name] = file.read()
    return files


@dataclass(frozen=True)
class Compiler:
    machine: Machine
    admission: Admission
    toolchain: Toolchain
    kept_box: Callable[[BoxSpec], Box]  # it stays open for the next compile

    def run(
        self,
        files: Mapping[str, bytes],
        entry: str,
        shortcuts: Sequence[str] = (),
        prebuilt: Path | None = None,
        template: str = "",
        cache: Mapping[str, Path] | None = None,
        keep: Sequence[str] = (),
    ) -> Compiled:
        """The shortcuts find the folder `prebuilt` at {program}. `cache` is copied in beside the sources.

        `template` and `keep` replace the language's own.
        """
        language = self.toolchain.language
        memory = language.compile_memory_mb * MIB
        with self.admission.enter(memory), Capture() as messages, open(os.devnull, "rb") as nothing:
            box = self.kept_box(BoxSpec(self.toolchain.expose, prebuilt, processes=True))
            try:
                self.machine.check_running()
                put_files(box, {**(cache or {}), **files})
                values = placeholders(self.toolchain, box, memory) | {"entry": f"./{entry}"}
                lists = {
                    # With ./ before it, no file name can pass for an option.
                    "sources": [f"./{name}" for name in compiled_files(language, files, entry)],
                    "shortcuts": [fill(flag, values) for flag in shortcuts],
                }
                words = command(template or language.compile, values, lists)
                spec = RunSpec(
                    argv=resolve_command(words, self.toolchain),
                    env=environment(self.toolchain, box, values),
                    cpu_s=language.compile_time_s,
                    wall_s=2 * language.compile_time_s + 30,
                    memory_bytes=memory,
                    output_bytes=MAX_MESSAGE_BYTES,
                    file_bytes=MAX_FILE_BYTES,
                )
                box.start(spec, nothing.fileno(), messages.writer, messages.writer)
                facts = box.wait()
                compiled = self._result(box, facts, messages, files, keep or language.keep)
                if compiled.build.failure:
                    health.check(self.machine, health.Run(self.toolchain, box, spec, facts))
            except BaseException:
                box.close()
                raise
            try:
                box.clean()
            except OSError:  # no later compile may see these files
                box.close()
            return compiled

    def _limit_passed(self, facts: Facts) -> str:
        language = self.toolchain.language
        reasons = {
            "": "",
            "cpu": f"took longer than {language.compile_time_s:g} s",
            "memory": f"needed more than {language.compile_memory_mb} MB of memory",
            "output": f"printed more than {MAX_MESSAGE_BYTES // MIB} MB of messages",
            "scratch": "filled its working folder",
            "threads": "started too many processes",
        }
        # No source can make a compiler sit idle: that is a slow disk or a busy machine.
        if facts.stopped not in reasons or health.was_killed(facts):
            raise JudgeError("the compiler stalled or was killed; grade again when the machine is less busy")
        return reasons[facts.stopped]

    def _result(
        self, box: Box, facts: Facts, messages: Capture, sources: Mapping[str, bytes], keep: Sequence[str]
    ) -> Compiled:
        output = readable(messages.head(_READ_BYTES), box)
        if len(output) > _SHOWN_CHARACTERS:
            # Warnings must not hide the errors from the student, or from the fallbacks.
            output = (errors_in(output) if facts.exit_code else output)[:_SHOWN_CHARACTERS] + "\n…"
        if limit := self._limit_passed(facts):
            return Compiled(Build(Verdict.CE, f"the compiler {limit}", output), {}, hit_limit=True)
        if facts.exit_code != 0:
            for trouble in _MACHINE_TROUBLE:  # unless the compiler only quotes the source
                if trouble in output and not any(trouble.encode() in text for text in sources.values()):
                    raise JudgeError(f"the compiler failed with '{trouble}': check the disk and the memory")
            return Compiled(Build(Verdict.CE, "the program does not compile", output), {})
        files = _collect(box, keep)
        if keep and not files:
            return Compiled(Build(Verdict.CE, "the source holds no program to run", output), {})
        return Compiled(Build(output=output), files)
