"""When a precompiled header is safe to use, and when building one will pay."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from judge.languages import Language
from judge.tasks.machine import Machine

# Building the header takes about as long as it saves in four compiles.
PAYS_FROM = 5

_COMMENTS_AND_SPACE = re.compile(rb"(?:\s+|//[^\n\\]*\n|/\*.*?\*/)*+", re.DOTALL)


def opens_with_header(language: Language, sources: Mapping[str, bytes]) -> bool:
    """Only then can nothing of the student's, such as a macro or a pragma, change what the header means."""
    if not language.header or len(sources) != 1:
        return False
    (source,) = sources.values()
    skipped = _COMMENTS_AND_SPACE.match(source)
    include = re.compile(rb"#[ \t]*include[ \t]*<%s>" % re.escape(language.header.encode()))
    return include.match(source, skipped.end() if skipped else 0) is not None


class Headers:
    """One worker builds a language's header; the others compile without it meanwhile."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._expected: Counter[str] = Counter()
        self._asked: Counter[str] = Counter()
        self._claimed: set[str] = set()
        self._folders: dict[str, Path | None] = {}

    def expect(self, language: str, compiles: int) -> None:
        self._expected[language] = compiles

    def folder(
        self, language: str, cached: Callable[[], Path | None], build: Callable[[], Path | None]
    ) -> Path | None:
        with self._lock:
            if language not in self._folders:
                self._folders[language] = cached()
            self._asked[language] += 1
            pays = max(self._expected[language], self._asked[language]) >= PAYS_FROM
            if self._folders[language] or language in self._claimed or not pays:
                return self._folders[language]
            self._claimed.add(language)
        self._folders[language] = build()
        return self._folders[language]


def headers_of(machine: Machine) -> Headers:
    return machine.once(Headers, Headers)
