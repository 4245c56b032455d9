"""Which of an author's sources belong together as one program."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from posixpath import splitext

from judge.base.encoding import decode
from judge.intake.context import Context
from judge.intake.problem_names import without_copy_mark
from judge.intake.uploads import UNNUMBERED, Upload
from judge.languages.definition import Language
from judge.languages.outline import WORD, Outline, called, is_main, needs_start
from judge.model.problem import Problem

_WITH_HEADERS = ("", "c", "cpp", "pascal")


@dataclass(eq=False)
class Source:
    upload: Upload
    syntax: Language  # for a companion, a language that has such files
    language: str  # empty for a companion
    is_alone: bool = True  # no other source has to do with it, so it is not worth lexing

    @cached_property
    def text(self) -> str:
        return decode(self.upload.data).replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.syntax, self.text, lex=not self.is_alone)

    @cached_property
    def stem(self) -> str:
        """As other sources would call it: Canvas renames a second `util.py` to `util-1.py`."""
        return without_copy_mark(self.upload.stem)

    @cached_property
    def is_module(self) -> bool:
        lacks_start = needs_start(self.syntax) and not self.outline.starts
        return not self.language or self.stem == "__init__" or lacks_start

    def is_tested(self, problem: Problem | None) -> bool:
        """Whether the problem's calls or unit tests use it by its name."""
        return bool(problem and self.language in problem.languages and self.stem in problem.tested_names)

    @property
    def is_main(self) -> bool:
        return is_main(self.stem + self.upload.extension) and not self.is_module

    @property
    def place(self) -> tuple[str, ...]:
        return self.upload.folders

    @property
    def folder(self) -> str:
        return self.place[-1] if self.place else ""

    def imports(self, other: "Source") -> bool:
        return any(self.outline.asks_for(stem, other.folder) for stem in (other.stem, other.upload.stem))


@dataclass(eq=False)
class Candidate:
    """Sources that make one program, which may be the submission."""

    entry: Source
    members: list[Source]  # the entry first
    named_by: Upload  # the member whose name says which problem this is


class DuplicateFile(Exception):
    def __init__(self, name: str, upload: Upload) -> None:
        super().__init__(f"two files of one program would be called {name}")
        self.upload = upload


def _shared_folders(sources: Sequence[Source]) -> int:
    levels = zip(*(source.place for source in sources), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _compatible(user: Source, other: Source) -> bool:
    one, two = user.upload, other.upload
    if user is other or two.attempt not in (one.attempt, (one.handin.attempt, UNNUMBERED)):
        return False
    if two.folder_problem not in (None, one.folder_problem):
        return False
    if not other.language:
        return user.language in _WITH_HEADERS
    return not user.language or user.language == other.language


def _mentions(sources: list[Source]) -> dict[Source, list[Source]]:
    """For each source, those whose names are anywhere in its text. Tokens then tell which it uses."""
    by_word: dict[str, list[Source]] = defaultdict(list)
    for source in sources:
        for name in called(source.stem, source.folder):
            for word in WORD.findall(name.lower())[-1:]:
                by_word[word].append(source)
    mentions = {}
    for user in sources:
        words = by_word.keys() & WORD.findall(user.text.lower()) if len(sources) > 1 else ()
        named = dict.fromkeys(other for word in sorted(words) for other in by_word[word])
        mentions[user] = [other for other in named if _compatible(user, other)]
    return mentions


def _refers_to(user: Source, other: Source) -> bool:
    outline = user.outline
    if not other.language:
        return user.imports(other)
    if other.is_module:
        # Naming a class or a module is using it, unless it is named after a problem, as a variable may be.
        is_named = other.stem in outline.words and (other.upload.basis != "file" or user.is_main)
        return is_named or user.imports(other)
    if other.language in _WITH_HEADERS:
        # `#include "totem.h"` does not ask for another program that is called totem.cpp.
        return other.upload.name in outline.imports
    if other.syntax.naming == "java" and other.upload.basis != "file":  # a class may have a `main` to test it
        return other.stem in (outline.words - outline.defined) & other.outline.defined
    return user.imports(other) and (
        other.stem != user.stem or other.folder in outline.imports - {user.folder}
    )


def _uses(user: Source, mentioned: list[Source]) -> list[Source]:
    """The sources that it names: of several with one name, the nearest."""
    nearest: dict[str, Source] = {}
    usable = [other for other in mentioned if _refers_to(user, other)]
    for other in sorted(usable, key=lambda other: (-_shared_folders([user, other]), len(other.place))):
        nearest.setdefault(f"{called(other.stem, other.folder)[-1]}/{other.upload.name}", other)
    return sorted(nearest.values(), key=lambda other: other.stem)


def _is_only_a_part(user: Source, other: Source) -> bool:
    """`totem.py` stays a program of its own though a test imports it, but not if `main.py` does."""
    upload = other.upload
    if other.is_module:
        return True
    if user.outline.tests(user.stem, other.stem) or not (user.imports(other) or user.is_main):
        return False
    if upload.basis == "choice":
        return upload.choice == user.upload.choice
    misnamed = upload.folder_problem not in (None, upload.problem)
    return upload.basis != "file" or user.is_main or misnamed


def _with_all_it_uses(entry: Source, uses: dict[Source, list[Source]]) -> list[Source]:
    members = dict.fromkeys([entry])
    waiting = [entry]
    while waiting:
        for other in uses[waiting.pop()]:
            if other not in members and other.language in ("", entry.language):
                members[other] = None
                waiting.append(other)
    return list(members)


def _lies_with(entry: Source, module: Source) -> bool:
    """A module that nothing names still belongs to the program in whose own folder it lies."""
    upload = module.upload
    if upload.basis in ("file", "none") or upload.problem != entry.upload.problem:
        return False
    return _compatible(entry, module) and module.place[: len(entry.place)] == entry.place


def _named_by(entry: Source, members: list[Source]) -> Upload:
    """`main.py` takes its problem from the `totem.py` that it imports."""
    own = entry.upload
    named = [one.upload for one in members if one.language and one.upload.basis in ("file", "choice")]
    if own.basis in ("file", "choice") or len({upload.problem for upload in named}) != 1:
        return own
    return own if own.basis == "folder" and own.problem != named[0].problem else named[0]


def read_sources(uploads: list[Upload], context: Context) -> list[Source]:
    sources = []
    for upload in uploads:
        language = context.languages.detect(f"_{upload.name}", upload.data)
        with_companion = (
            one for one in context.languages if upload.extension in map(str.lower, one.companions)
        )
        sources.append(Source(upload, language or next(with_companion), language.id if language else ""))
    return sources


def _join_tested(sources: list[Source], uses: dict[Source, list[Source]], context: Context) -> None:
    """Files that the unit tests use belong together, even if none of them names another."""
    by_place: dict[tuple[str, ...], list[Source]] = defaultdict(list)
    for source in sources:
        by_place[source.place].append(source)
    for source in sources:
        problem = context.wanted.get(source.upload.problem or "")
        if source.is_tested(problem):
            have = {source.stem, *(other.stem for other in uses[source])}
            uses[source] += [
                other
                for other in by_place[source.place]
                if other.is_tested(problem) and other.stem not in have and _compatible(source, other)
            ]


def find_candidates(sources: list[Source], context: Context) -> list[Candidate]:
    """Every program among the sources. A module may serve several of them."""
    mentions = _mentions(sources)
    mentioned = {other for others in mentions.values() for other in others}
    rivals = Counter(source.upload.problem for source in sources)
    for source in sources:
        source.is_alone = not (mentions[source] or source in mentioned or rivals[source.upload.problem] > 1)
    uses = {source: _uses(source, mentions[source]) for source in sources}

    _join_tested(sources, uses, context)

    def needs_no_start(source: Source) -> bool:
        problem = context.wanted.get(source.upload.problem or "")
        if problem and not problem.starts_programs and source.is_tested(problem):
            return True
        return bool(
            problem and source.language in problem.graders and source.upload.basis in ("file", "choice")
        )

    parts = {other for user in sources for other in uses[user] if _is_only_a_part(user, other)}
    parts = {part for part in parts if not needs_no_start(part)}
    candidates: list[Candidate] = []
    placed: set[Source] = set()
    # Parts come last: they start a program only if they import each other in a circle.
    for source in sorted(sources, key=lambda one: (one in parts, one.is_module, not one.is_main)):
        if source in placed and source in parts:
            continue
        members = _with_all_it_uses(source, uses)
        hosts = [
            one
            for one in candidates
            if source.is_module and not one.entry.is_module and _lies_with(one.entry, source)
        ]
        for host in hosts:
            host.members += [other for other in members if other not in host.members]
        if source.language and not hosts:
            candidates.append(Candidate(source, members, _named_by(source, members)))
        if source.language or hosts:
            placed.update(members)
    return candidates


def file_names(candidate: Candidate, problem: str) -> dict[str, Source]:
    """The members by the names under which they are built, the entry first."""
    if len(candidate.members) == 1:
        # One plain name lets identical programs be built once, but `queue.py` would hide Python's own.
        hides_module = problem in sys.stdlib_module_names and candidate.entry.upload.extension.startswith(
            ".py"
        )
        return {("solution" if hides_module else problem) + candidate.entry.upload.extension: candidate.entry}
    shared = _shared_folders(candidate.members)
    imported = {name for member in candidate.members for name in member.outline.imports}
    names: dict[str, Source] = {}
    for member in candidate.members:
        upload = member.upload
        # In a flat folder the stem is taken for the author's name, but `NAME.c` may include `NAME.h`.
        written = upload.stem or splitext(upload.node.name)[0]
        stem = (written if written in imported else member.stem) or f"part{len(names)}"
        extension = upload.extension if member.language else upload.name.removeprefix(upload.stem)
        name = "/".join((*member.place[shared:], stem + extension))
        if names.setdefault(name, member) is not member:
            raise DuplicateFile(name, upload)
    return names
