"""The known languages: the built-in ones with the user's changes."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from judge.base import yamlfile
from judge.base.encoding import decode
from judge.base.errors import suggestion
from judge.languages import definition, sources, variants
from judge.languages.definition import Language
from judge.languages.sources import ProgramError
from judge.model.job import Program
from judge.store import Store

_BUILT_IN = Path(__file__).with_name("languages.yaml")
_PLAIN = " (built-in compile)"


class Languages:
    def __init__(self, languages: Iterable[Language]) -> None:
        """Of two languages that list one extension, the later has it."""
        self._by_id = {language.id: language for language in languages}
        self._variants: dict[str, Language] = {}
        self._by_extension = {ending.lower(): each for each in self for ending in each.extensions}
        self._companions = {ending.lower() for each in self for ending in each.companions}

    @classmethod
    def load(cls, extra: Path | None = None) -> "Languages":
        known: dict[str, Language] = {}
        for path in filter(None, (_BUILT_IN, extra)):
            document = yamlfile.load(path)
            if document and not document.is_mapping:
                raise document.error("must hold one entry for each language, such as 'cpp:'.")
            for id, entry in document.entries().items() if document else ():
                known[id] = definition.read(entry, known.get(id))
                if entry["extensions"].given:
                    known[id] = known.pop(id)
        return cls(known.values())

    def __iter__(self) -> Iterator[Language]:
        return iter(self._by_id.values())

    def __getitem__(self, id: str) -> Language:
        if id.endswith(_PLAIN) and (plain := self.plain(id.removesuffix(_PLAIN))):
            return plain
        if id not in self._by_id and (base := self.get(id.partition(definition.VARIANT_MARK)[0])):
            if id not in self._variants:
                self._variants[id] = variants.define(base, variants.Variant.of(id))
            return self._variants[id]
        if id not in self._by_id:
            raise ProgramError(f"there is no language '{id}'. {suggestion(id, self._by_id)}")
        return self._by_id[id]

    def plain(self, id: str) -> Language | None:
        """The language with the built-in `compile`, if the user changed that and gave no probe for it."""
        own = self[id]
        built_in = _built_in().get(own.base_id)
        if built_in is None or own.compile == built_in.compile or own.probe != built_in.probe:
            return None
        # The user's `run` is tried too, unless it starts something that only the user's `compile` makes.
        fits = own.keep == built_in.keep and ("{main}" in own.run) == ("{main}" in built_in.run)
        run = own.run if fits else built_in.run
        return replace(own, id=id + _PLAIN, compile=built_in.compile, keep=built_in.keep, run=run)

    def get(self, id: str) -> Language | None:
        return self._by_id.get(id)

    def detect(self, name: str, data: bytes = b"") -> Language | None:
        extension = PurePosixPath(name).suffix
        for language in self if data else ():
            pattern = language.claims.get(extension) or language.claims.get(extension.lower())
            if pattern and re.search(pattern, decode(data[:4096], whole=False)):
                return language
        return self._by_extension.get(extension.lower())

    def is_companion(self, name: str) -> bool:
        return PurePosixPath(name).suffix.lower() in self._companions

    def program(
        self,
        files: Mapping[str, bytes],
        store: Store,
        *,
        language: str | None = None,
        entry: str | None = None,
    ) -> Program:
        sources.check_limits(files)
        detected = {name: found for name, data in files.items() if (found := self.detect(name, data))}
        chosen = self[language] if language else detected.get(entry or "") or self._only(detected, files)
        own = [name for name, found in detected.items() if found is chosen or sources.is_source(chosen, name)]
        return sources.make_program(chosen, files, own or list(files), entry, store)

    @staticmethod
    def _only(detected: Mapping[str, Language], files: Iterable[str]) -> Language:
        found = {language.id: language for language in detected.values()}
        if not found:
            raise ProgramError(
                f"no source file in a known language among: {', '.join(sorted(files)) or 'nothing'}"
            )
        for language in found.values():
            if all(each is language or sources.is_source(language, name) for name, each in detected.items()):
                return language
        names = " and ".join(sorted(language.name for language in found.values()))
        raise ProgramError(f"one program cannot mix {names}: {', '.join(sorted(detected))}")


@functools.cache
def _built_in() -> Languages:
    return Languages.load()
