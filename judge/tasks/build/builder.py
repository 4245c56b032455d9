"""Build a program, with whatever shortcuts are safe, or take it from the cache."""

import functools
import importlib.util
import marshal
import platform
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
from judge.languages.sources import is_source
from judge.languages.toolchain import Toolchain
from judge.languages.variants import Variant
from judge.model.job import Build, Program, Verdict
from judge.tasks import artifacts
from judge.tasks.admission import Admission
from judge.tasks.artifacts import Artifact
from judge.tasks.build.compiler import CACHE_FOLDER, Compiled, Compiler
from judge.tasks.build.header import headers_of, opens_with_header
from judge.tasks.machine import Machine

# Linked statically, glibc would call a program's own function of such a name. Others fail to link.
_REPLACES_LIBC = re.compile(rb"\b(?:void|char|int|long)[\s*]+(?:memcpy|fwrite|strtou?l)\s*\(")
_ERROR_AT_A_LINE = re.compile(r"(?m)^\S.*:\d+:\d+: (?:fatal )?error: ")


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


@functools.cache
def _static_is_safe() -> bool:
    """Before glibc 2.34, a static program that starts a thread crashes."""
    library, version = platform.libc_ver()
    return library == "glibc" and [int(part) for part in version.split(".")[:2]] >= [2, 34]


def build_key(machine: Machine, program: Program, tool: bool) -> str:
    toolchain = machine.toolchain(program.language)
    kit = _kit() if tool and toolchain.language.kit else None
    return key_of("build", machine.settings_key, program, toolchain.fingerprint, kit)


class Builder:
    def __init__(self, machine: Machine, admission: Admission, toolchain: Toolchain) -> None:
        self.machine = machine
        self.toolchain = toolchain
        self.language = toolchain.language
        self._admission = admission
        self._compiler = Compiler(machine, admission, toolchain)

    def _header(self) -> Path | None:
        store = self.machine.store
        key = key_of("header", self.machine.settings_key, self.toolchain.fingerprint)

        def cached() -> Path | None:
            artifact = artifacts.load(store, key)
            return artifact.folder(store) if artifact else None

        def build() -> Path | None:
            # The same command as for a program: a header built with other flags is not used.
            template = self.language.compile.replace("-x c++", "-x c++-header")
            source = f"header{self.language.extensions[0]}"
            text = f"#include <{self.language.header}>\n".encode()
            made = self._compiler.run({source: text}, source, template=template)
            if made.build.failure or len(made.files) != 1:
                return None
            (data,) = made.files.values()
            return artifacts.save(store, key, Build(), {f"{self.language.header}.gch": data}).folder(store)

        return headers_of(self.machine).folder(self.language.id, cached, build)

    def _warm_cache(self) -> dict[str, Path]:
        """What the compiler caches for the language's own program. Nothing of a student's is ever in it."""
        store = self.machine.store
        key = key_of("warm-up", self.machine.settings_key, self.toolchain.fingerprint)

        def find() -> dict[str, Path]:
            artifact = artifacts.load(store, key)
            if artifact is None:
                source = f"warm{self.language.extensions[0]}"
                made = self._compiler.run(
                    {source: self.language.warm_up.encode()}, source, keep=[f"{CACHE_FOLDER}/*"]
                )
                if made.build.failure:
                    return {}
                artifact = artifacts.save(store, key, Build(), made.files)
            folder = artifact.folder(store)
            return {file.name: folder / file.name for file in artifact.files}

        return self.machine.once(key, find, wait=not self._admission.entered)

    def _compile_quickly(self, template: str, files: Mapping[str, bytes], entry: str) -> Compiled:
        """A shortcut may itself break a build, so only the plain command can give CE."""
        if self.machine.shortcuts:
            takes_flags = "{shortcuts}" in template
            is_static = (
                takes_flags and _static_is_safe() and not any(map(_REPLACES_LIBC.search, files.values()))
            )
            flags = self.language.static.split() if is_static else []
            header = self._header() if takes_flags and opens_with_header(self.language, files) else None
            cache = self._warm_cache() if self.language.warm_up else None
            if flags or header or cache:
                compiled = self._compiler.run(files, entry, flags, header, template, cache)
                # Linking statically cannot be why a compiler ran out of time or memory, or refused a line.
                before_linking = compiled.hit_limit or _ERROR_AT_A_LINE.search(compiled.build.output)
                if not compiled.build.failure or (before_linking and not header and not cache):
                    return compiled
        return self._compiler.run(files, entry, template=template)

    def _compile_in_any_dialect(self, template: str, files: Mapping[str, bytes], entry: str) -> Compiled:
        """Try the usual dialect, then the others. If all fail, report the usual one's errors."""
        usual = self._compile_quickly(template, files, entry)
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
