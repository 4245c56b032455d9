"""Compile a program in the sandbox, or take it from the cache."""

import fnmatch
import functools
import os
import platform
import re
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import judge
from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.languages import java
from judge.languages.definition import command
from judge.languages.sources import compiled_files, is_source
from judge.languages.toolchain import Toolchain
from judge.model.facts import Facts
from judge.model.job import MIB, Build, Program, Verdict
from judge.sandbox import Box, Capture, RunSpec, View
from judge.tasks import artifacts
from judge.tasks.artifacts import Artifact
from judge.tasks.gate import Gate
from judge.tasks.header import opens_with_header
from judge.tasks.machine import Machine
from judge.tasks.runner import environment, open_result, placeholders, put_files, readable, resolve_command

MAX_MESSAGE_BYTES = 8 * MIB
MAX_FILE_BYTES = 256 * MIB
_SHOWN_BYTES = 16 * 1024
_MACHINE_TROUBLE = re.compile("No space left on device|Disk quota exceeded|Killed signal terminated program")


@dataclass(frozen=True)
class _Compiled:
    build: Build
    files: dict[str, bytes]
    hit_limit: bool = False


@functools.cache
def _kit() -> dict[str, bytes]:
    """judge.kit, to lie beside every setter's Python program."""
    package = Path(judge.__file__).parent
    paths = [package / "__init__.py", *sorted(package.glob("kit/*.py"))]
    return {str(path.relative_to(package.parent)): path.read_bytes() for path in paths}


@functools.cache
def _static_is_safe() -> bool:
    """Before glibc 2.34, a static program that starts a thread crashes."""
    library, version = platform.libc_ver()
    return library == "glibc" and [int(part) for part in version.split(".")[:2]] >= [2, 34]


def build_key(machine: Machine, program: Program, tool: bool) -> str:
    toolchain = machine.toolchain(program.language)
    kit = _kit() if tool and toolchain.language.kit else None
    return key_of("build", machine.rules, program, toolchain.fingerprint, kit)


def _limit_passed(facts: Facts, toolchain: Toolchain) -> str:
    language = toolchain.language
    if facts.stopped in ("starved", "cancelled") or (facts.signal == signal.SIGKILL and not facts.stopped):
        raise JudgeError("the compiler was ended from outside, or the machine was too busy to run it")
    reasons = {
        "": "",
        "memory": f"needed more than {language.compile_memory_mb} MB of memory",
        "output": f"printed more than {MAX_MESSAGE_BYTES // MIB} MB of messages",
        "scratch": "filled its working folder",
        "threads": "started too many processes",
    }
    return reasons.get(facts.stopped, f"took longer than {language.compile_time_s:g} s")


def _collect(box: Box, patterns: Sequence[str]) -> dict[str, bytes]:
    files = {}
    for folder, subfolders, names in os.walk(box.scratch):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in (os.path.relpath(os.path.join(folder, name), box.scratch) for name in names):
            if any(fnmatch.fnmatchcase(name, p) for p in patterns) and (file := open_result(box, name)):
                with file:
                    files[name] = file.read()
    return files


class Builder:
    def __init__(self, machine: Machine, gate: Gate, toolchain: Toolchain) -> None:
        self.machine = machine
        self.gate = gate
        self.toolchain = toolchain
        self.language = toolchain.language

    def _compile(
        self,
        files: Mapping[str, bytes],
        entry: str,
        shortcuts: Sequence[str] = (),
        header: Path | None = None,
        template: str = "",
    ) -> _Compiled:
        memory = self.language.compile_memory_mb * MIB
        with self.gate.enter(memory), Capture() as messages, open(os.devnull, "rb") as nothing:
            box = self.machine.open_box(View(self.toolchain.expose, header, processes=True))
            try:
                put_files(box, files)
                values = placeholders(self.toolchain, box, memory) | {"entry": f"./{entry}"}
                lists = {
                    # With ./ before it, no file name can pass for an option.
                    "sources": [f"./{name}" for name in compiled_files(self.language, files, entry)],
                    "shortcuts": [*shortcuts, *([f"-I{box.program}"] if header else [])],
                }
                spec = RunSpec(
                    argv=resolve_command(
                        command(template or self.language.compile, values, lists), self.toolchain
                    ),
                    env=environment(self.toolchain, box, values),
                    cpu_s=self.language.compile_time_s,
                    wall_s=2 * self.language.compile_time_s + 1,
                    memory_bytes=memory,
                    output_bytes=MAX_MESSAGE_BYTES,
                    file_bytes=MAX_FILE_BYTES,
                )
                box.start(spec, nothing.fileno(), messages.writer, messages.writer)
                return self._result(box, box.wait(), messages)
            finally:
                box.close()

    def _result(self, box: Box, facts: Facts, messages: Capture) -> _Compiled:
        output = readable(messages.head(_SHOWN_BYTES), box) + (
            "\n…" if messages.size() > _SHOWN_BYTES else ""
        )
        if limit := _limit_passed(facts, self.toolchain):
            return _Compiled(Build(Verdict.CE, f"the compiler {limit}", output), {}, hit_limit=True)
        if facts.exit_code != 0:
            if trouble := _MACHINE_TROUBLE.search(output):
                raise JudgeError(f"the compiler failed with '{trouble[0]}': check the disk and the memory")
            return _Compiled(Build(Verdict.CE, "the program does not compile", output), {})
        files = _collect(box, self.language.keep)
        if self.language.keep and not files:
            return _Compiled(Build(Verdict.CE, "the source holds no program to run", output), {})
        return _Compiled(Build(output=output), files)

    def _header(self) -> Path | None:
        store = self.machine.store
        key = key_of("header", self.machine.rules, self.toolchain.fingerprint)

        def cached() -> Path | None:
            artifact = artifacts.load(store, key)
            return artifact.folder(store) if artifact else None

        def build() -> Path | None:
            # The same command as for a program: a header built with other flags is not used.
            template = self.language.compile.replace("-x c++", "-x c++-header")
            source = f"header{self.language.extensions[0]}"
            text = f"#include <{self.language.header}>\n".encode()
            made = self._compile({source: text}, source, template=template)
            if made.build.failure or len(made.files) != 1:
                return None
            (data,) = made.files.values()
            return artifacts.save(store, key, Build(), {f"{self.language.header}.gch": data}).folder(store)

        return self.machine.headers.folder(self.language.id, cached, build)

    def _compile_quickly(self, files: Mapping[str, bytes], entry: str) -> _Compiled:
        """A failure with a shortcut is never the verdict: the plain command has the last word."""
        if self.machine.shortcuts and "{shortcuts}" in self.language.compile:
            flags = self.language.static.split() if _static_is_safe() else []
            header = self._header() if opens_with_header(self.language, files) else None
            if flags or header:
                compiled = self._compile(files, entry, flags, header)
                # Linking statically cannot be why a compiler ran out of time or memory.
                if not compiled.build.failure or (compiled.hit_limit and not header):
                    return compiled
        return self._compile(files, entry)

    def _name_for_compiler(self, name: str, source: bytes) -> str:
        if not is_source(self.language, name):
            return name
        if self.language.naming == "java":
            return java.file_name(name, source)
        path = PurePosixPath(name)
        return str(path.with_suffix(path.suffix.lower()))

    def _sources(self, program: Program) -> tuple[dict[str, bytes], str]:
        given = {file.name: self.machine.store.read(file.digest) for file in program.files}
        names = {name: self._name_for_compiler(name, data) for name, data in given.items()}
        if len(set(names.values())) < len(names):
            return given, program.entry
        return {names[name]: data for name, data in given.items()}, names.get(program.entry, program.entry)

    def _make(self, program: Program, tool: bool, key: str) -> Artifact:
        files, entry = self._sources(program)
        compiled = self._compile_quickly(files, entry) if self.language.compile else _Compiled(Build(), {})
        build, main = compiled.build, ""
        if not build.failure and self.language.naming == "java":
            main = java.main_class(compiled.files, entry) or ""
            if not main:
                build = Build(
                    Verdict.CE, "no class has a method public static void main(String[] args)", build.output
                )
        if build.failure:
            return Artifact(build)
        kept = compiled.files if self.language.keep else files
        kit = _kit() if tool and self.language.kit else {}
        return artifacts.save(self.machine.store, key, build, kept | kit, entry, main)

    def build(self, program: Program, tool: bool, *, reuse: bool) -> Artifact:
        key = build_key(self.machine, program, tool)
        cached = artifacts.load(self.machine.store, key) if reuse else None
        return cached or self._make(program, tool, key)
