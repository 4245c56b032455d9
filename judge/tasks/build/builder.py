"""Build a program, with whatever shortcuts are safe, or take it from the cache."""

import functools
import importlib.util
import marshal
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

import judge
from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.languages import dialects, java
from judge.languages.macros import with_defines
from judge.languages.sources import name_for_compiler
from judge.languages.variants import Variant
from judge.model.job import Build, Program, Verdict
from judge.tasks import artifacts
from judge.tasks.artifacts import Artifact
from judge.tasks.build.compiler import Compiled, Compiler
from judge.tasks.build.shortcuts import Shortcuts
from judge.tasks.machine import Machine


@functools.cache
def _kit() -> dict[str, bytes]:
    """judge.kit, to lie beside every setter's Python program."""
    package = Path(judge.__file__).parent
    paths = [package / "__init__.py", *sorted(package.glob("kit/*.py"))]
    return {str(path.relative_to(package.parent)): path.read_bytes() for path in paths}


@functools.cache
def _compiled_kit() -> dict[str, bytes]:
    """Programs cannot write bytecode, and compiling the kit at each start would double its cost."""
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little")  # 1: valid without a look at the source
    compiled = {}
    for name, source in _kit().items():
        path = PurePosixPath(name)
        cached = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
        code = compile(source, name, "exec", dont_inherit=True, optimize=0)
        compiled[str(cached)] = header + importlib.util.source_hash(source) + marshal.dumps(code)
    return _kit() | compiled


def build_key(machine: Machine, program: Program, tool: bool) -> str:
    toolchain = machine.toolchain(program.language)
    kit = _kit() if tool and toolchain.language.kit else None
    return key_of("build", machine.settings_key, program, toolchain.fingerprint, kit)


class Builder:
    def __init__(self, compiler: Compiler) -> None:
        self.machine, self.toolchain = compiler.machine, compiler.toolchain
        self.language = self.toolchain.language
        self._compiler = compiler

    def _compile_in_any_dialect(self, template: str, files: Mapping[str, bytes], entry: str) -> Compiled:
        """Try the usual dialect, then the others. If all fail, report the usual one's errors."""
        quick = Shortcuts(self._compiler).compile(template, files, entry)
        usual = quick or self._compiler.run(files, entry, template=template)
        listed = self.language.dialects
        if not usual.build.failure or usual.hit_limit or not listed or listed[0] not in template:
            return usual
        source = b"\n".join(files.values()).decode(errors="replace")
        others = dialects.others(self.language, source, usual.build.output)
        with suppress(StopIteration):
            dialect = next(others)
            while True:
                given = {**files, **dialect.prelude(source, files)}
                other = self._compiler.run(given, entry, template=dialect.command(template))
                if not other.build.failure:
                    build = Build(output=f"{dialect}\n{other.build.output}", dialect=str(dialect))
                    return replace(other, build=build)
                dialect = others.send(other.build.output)
        return usual

    def _require_header(self, build: Build) -> None:
        """Online judges all offer this header, so a compiler without it, such as Apple's, gives JE."""
        header = self.language.header
        if header and re.search(
            rf"(?m)fatal error: '?{re.escape(header)}('|:) (file not found|No such)", build.output
        ):
            raise JudgeError(f"{self.toolchain.tool} has no <{header}>. Install GNU g++ and grade again.")

    def _sources(self, program: Program) -> tuple[dict[str, bytes], str]:
        given = {file.name: self.machine.store.read(file.digest) for file in program.files}
        names = {name: name_for_compiler(self.language, name, data) for name, data in given.items()}
        if len(set(names.values())) < len(names):
            return given, program.entry
        return {names[name]: data for name, data in given.items()}, names.get(program.entry, program.entry)

    def _make(self, program: Program, tool: bool, key: str) -> Artifact:
        files, entry = self._sources(program)
        compiled = Compiled(Build(), {})
        if self.language.compile:
            template = with_defines(self.toolchain, program.defines, files.values())
            compiled = self._compile_in_any_dialect(template, files, entry)
        build, main = compiled.build, ""
        if not build.failure and self.language.naming == "java":
            main = java.main_class(compiled.files, entry, files.get(entry, b"")) or ""
            if not main and Variant.of(self.language.id).uses:
                main = "Main"  # unit tests need none; a test that runs the whole program fails by itself
            if not main:
                build = Build(
                    Verdict.CE, "no class has a method public static void main(String[] args)", build.output
                )
        if build.failure:
            self._require_header(build)
            return Artifact(build)
        kept = compiled.files if self.language.keep else files
        kit = _compiled_kit() if tool and self.language.kit else {}
        return artifacts.save(self.machine.store, key, build, kept | kit, entry, main)

    def build(self, program: Program, tool: bool, *, reuse: bool) -> Artifact:
        key = build_key(self.machine, program, tool)
        cached = artifacts.load(self.machine.store, key) if reuse else None
        return cached or self._make(program, tool, key)
