"""Which of an author's sources belong together as one program."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from posixpath import splitext

from judge.base.encoding import decode
from judge.intake.context import Context
from judge.intake.problem_names import without_copy_mark
from judge.intake.uploads import Upload
from judge.languages.sources import INCLUDE

_WITH_HEADERS = ("", "c", "cpp", "pascal")
_IMPORTS = re.compile(
    INCLUDE
    + r"|^[ \t]*(?P<named>(?:import|from|(?i:uses)|(?:pub )?mod)[ \t][^\n#;]{1,300})"
    + r"""|\brequire\([ \t]*["'](?P<required>[^"'\n]+)""",
    re.MULTILINE,
)
_WORD = re.compile(r"\w+")


@dataclass(eq=False)
class Source:
    upload: Upload
    language: str  # empty for a companion
    start: str = ""  # the pattern of a `main` function, if the language needs one; without it, a module

    @cached_property
    def text(self) -> str:
        return decode(self.upload.data).replace("\r", "\n")

    @cached_property
    def stem(self) -> str:
        """As other sources would call it: Canvas renames a second `util.py` to `util-1.py`."""
        return without_copy_mark(self.upload.stem)

    @property
    def import_name(self) -> str:
        if self.stem == "__init__" and self.place:
            return self.place[-1]
        return self.stem.lower() if self.language == "pascal" else self.stem

    @cached_property
    def is_module(self) -> bool:
        return not self.language or self.stem == "__init__" or not re.search(self.start, self.text)

    @property
    def is_main(self) -> bool:
        return self.stem.strip("_").lower() == "main" and not self.is_module

    @cached_property
    def imports(self) -> set[str]:
        names: set[str] = set()
        for match in _IMPORTS.finditer(self.text):
            if path := match["included"] or match["required"]:
                names.add(splitext(path.rpartition("/")[2])[0])
            else:
                line = match["named"]
                names.update(_WORD.findall(line.lower() if self.language == "pascal" else line))
        return names

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.text))

    @property
    def place(self) -> tuple[str, ...]:
        return self.upload.folders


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
    if user is other or one.handin.attempt != two.handin.attempt:
        return False
    if two.folder_problem not in (None, one.folder_problem):
        return False
    if not other.language:
        return user.language in _WITH_HEADERS
    return not user.language or user.language == other.language


def _refers_to(user: Source, other: Source) -> bool:
    if not other.language:
        return other.stem in user.imports
    if not other.is_module:
        # `#include "totem.h"` does not ask for another program that is called totem.cpp.
        by_name = other.language not in _WITH_HEADERS and other.stem != user.stem
        return other.stem in user.imports and (by_name or f'{other.upload.name}"' in user.text)
    # Naming a class or a module is using it, unless it is named after a problem, as a variable may be.
    return other.stem in user.imports or other.upload.basis != "file" or user.is_main


def _uses(user: Source, by_stem: dict[str, list[Source]]) -> list[Source]:
    """The sources that it names: of several with one name, the nearest."""
    nearest: dict[str, Source] = {}
    for stem in sorted(by_stem.keys() & (user.imports | user.words)):
        usable = [other for other in by_stem[stem] if _compatible(user, other) and _refers_to(user, other)]
        for other in sorted(usable, key=lambda other: (-_shared_folders([user, other]), len(other.place))):
            nearest.setdefault(f"{stem}/{other.upload.name}", other)
    return list(nearest.values())


def _is_only_a_part(user: Source, other: Source) -> bool:
    """`totem.py` stays a program of its own though a test imports it, but not if `main.py` does."""
    upload = other.upload
    if upload.basis == "choice":
        return other.is_module or upload.choice == user.upload.choice
    misnamed = upload.folder_problem not in (None, upload.problem)
    return upload.basis != "file" or other.is_module or user.is_main or misnamed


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


def _source(upload: Upload, context: Context) -> Source:
    language = context.languages.detect(f"_{upload.name}", upload.data)
    if language is None:
        return Source(upload, "")
    # The probe is a known good program. If it has no `main`, as in Python, the language needs none.
    is_required = re.search(language.start_pattern, language.probe)
    return Source(upload, language.id, language.start_pattern if is_required else "")


def find_candidates(uploads: list[Upload], context: Context) -> list[Candidate]:
    """Every program among the sources. A module may serve several of them."""
    sources = []
    by_stem: dict[str, list[Source]] = defaultdict(list)
    for upload in uploads:
        sources.append(source := _source(upload, context))
        by_stem[source.import_name].append(source)
    uses = {source: _uses(source, by_stem) if len(sources) > 1 else [] for source in sources}

    def needs_no_start(source: Source) -> bool:
        problem = context.wanted.get(source.upload.problem or "")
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
    imported = {name for member in candidate.members for name in member.imports}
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
