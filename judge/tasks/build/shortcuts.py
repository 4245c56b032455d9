"""What goes into a compile command's {shortcuts}, and other ways to build sooner. See docs/performance.md."""

import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from judge.base.codec import key_of
from judge.languages.sources import name_for_compiler
from judge.languages.variants import DEBUG, WATCH, Variant
from judge.model.job import Build
from judge.tasks import artifacts
from judge.tasks.build.compiler import CACHE_FOLDER, Compiled, Compiler
from judge.tasks.build.header import headers_of, opens_with_header

_SAVED_START = "compiler.start"
_ERROR_AT_A_LINE = re.compile(r"(?m)^\S.*:\d+:\d+: (?:fatal )?error: ")


class Shortcuts:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._machine, self._language = compiler.machine, compiler.toolchain.language

    def compile(self, template: str, files: Mapping[str, bytes], entry: str) -> Compiled | None:
        """None if the plain command must decide: a shortcut may itself break a build, so it gives no CE."""
        is_on, takes_flags = self._machine.shortcuts, "{shortcuts}" in template
        flags = self._language.link.split() if takes_flags and sys.platform == "linux" else []
        prebuilt, given = None, files
        if is_on and takes_flags:
            prebuilt, using = self._prebuilt_for(files)
            given = self._with_watch_compiled(template, files)
            flags += [*using, *(given.keys() - files.keys())]
        cache = self._warm_cache() if is_on and self._language.warm_up else None
        if not flags and not cache:
            return None
        compiled = self._compiler.run(given, entry, flags, prebuilt, template, cache)
        # The way of linking cannot be why a compiler ran out of time or memory, or refused a line.
        before_linking = compiled.hit_limit or _ERROR_AT_A_LINE.search(compiled.build.output)
        only_linking_differs = given is files and not prebuilt and not cache
        return compiled if not compiled.build.failure or (before_linking and only_linking_differs) else None

    def _key(self, *parts: object) -> str:
        return key_of(*parts, self._machine.settings_key, self._compiler.toolchain.fingerprint)

    def _prebuilt_for(self, files: Mapping[str, bytes]) -> tuple[Path | None, list[str]]:
        """A folder that all of the language's compiles share, and the flags that use it."""
        if opens_with_header(self._language, files):
            folder, flags = self._prebuilt(self._make_header), "-I{program}"
        elif self._language.save_start:
            folder, flags = self._prebuilt(self._save_start), self._language.load_start
        else:
            folder, flags = None, ""
        return folder, flags.split() if folder else []

    def _prebuilt(self, make: Callable[[], dict[str, bytes]]) -> Path | None:
        store, key = self._machine.store, self._key("header")

        def cached() -> Path | None:
            artifact = artifacts.load(store, key)
            return artifact.folder(store) if artifact else None

        def build() -> Path | None:
            files = make()
            return artifacts.save(store, key, Build(), files).folder(store) if files else None

        return headers_of(self._machine).folder(self._language.id, cached, build)

    def _make_header(self) -> dict[str, bytes]:
        language = self._language
        # The same command as for a program: a header built with other flags is not used.
        template = language.compile.replace("-x c++", "-x c++-header")
        source = f"header{language.extensions[0]}"
        text = f"#include <{language.header}>\n".encode()
        keep = language.keep or ["*.gch"]  # a build for its warnings keeps nothing
        made = self._compiler.run({source: text}, source, template=template, keep=keep).files
        return {f"{language.header}.gch": data for data in made.values() if len(made) == 1}

    def _save_start(self) -> dict[str, bytes]:
        """The compiler's own classes, as they are loaded to compile our known good program."""
        language = self._language
        probe = language.probe.encode()
        source = name_for_compiler(language, f"probe{language.extensions[0]}", probe)
        return self._compiler.run(
            {source: probe}, source, language.save_start.split(), keep=[_SAVED_START]
        ).files

    def _with_watch_compiled(self, template: str, files: Mapping[str, bytes]) -> Mapping[str, bytes]:
        """Our own source in a debug build takes as long to compile as a student's, so it is compiled once."""
        name = WATCH + self._language.extensions[0]
        if DEBUG not in Variant.of(self._language.id).uses or name not in files:
            return files
        made = self._machine.once(
            self._key(template, files[name]),
            lambda: self._compiler.run({name: files[name]}, name, ["-c"], template=template).files,
            wait=not self._compiler.admission.entered,
        )
        if len(made) != 1:
            return files
        others = {other: data for other, data in files.items() if other != name}
        return others | {f"{WATCH}.o": data for data in made.values()}

    def _warm_cache(self) -> dict[str, Path]:
        """What the compiler caches for the language's own program. Nothing of a student's is ever in it."""
        store, key = self._machine.store, self._key("warm-up")

        def find() -> dict[str, Path]:
            artifact = artifacts.load(store, key)
            if artifact is None:
                source = f"warm{self._language.extensions[0]}"
                made = self._compiler.run(
                    {source: self._language.warm_up.encode()}, source, keep=[f"{CACHE_FOLDER}/*"]
                )
                if made.build.failure:
                    return {}
                artifact = artifacts.save(store, key, Build(), made.files)
            folder = artifact.folder(store)
            return {file.name: folder / file.name for file in artifact.files}

        return self._machine.once(key, find, wait=not self._compiler.admission.entered)
