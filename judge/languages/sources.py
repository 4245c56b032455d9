"""Source files, as people save them, to a Program."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from judge.base.encoding import decode, normalise
from judge.base.errors import UserError
from judge.languages.definition import Language
from judge.model.job import MIB, File, Program
from judge.store import Store

MAX_SOURCE_BYTES = 8 * MIB
MAX_SOURCE_FILES = 500

INCLUDE = r'^[ \t]*#[ \t]*include[ \t]*"(?P<included>[^"\n]+)"'
_DECLARED_ENCODING = re.compile(rb"\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*(?!utf)[-\w.]+", re.IGNORECASE)


class ProgramError(UserError):
    """These files do not make one program."""


def check_limits(files: Mapping[str, bytes]) -> None:
    if len(files) > MAX_SOURCE_FILES:
        raise ProgramError(f"{len(files):,} files are over the limit of {MAX_SOURCE_FILES} for one program")
    size = sum(map(len, files.values()))
    if size > MAX_SOURCE_BYTES:
        raise ProgramError(f"{size / MIB:.1f} MB of source is over the limit of {MAX_SOURCE_BYTES // MIB} MB")


def is_source(language: Language, name: str) -> bool:
    extension = PurePosixPath(name).suffix
    return any(
        ending in (extension, extension.lower()) for ending in (*language.extensions, *language.claims)
    )


def compiled_files(language: Language, files: Mapping[str, bytes], entry: str) -> list[str]:
    """The files to hand to the compiler: not those that another one pulls in with #include."""
    included = {
        PurePosixPath(name.decode(errors="replace")).name
        for data in files.values()
        for name in re.findall(INCLUDE.encode(), data, re.MULTILINE)
    }
    return [
        name
        for name in files
        if name == entry or (is_source(language, name) and PurePosixPath(name).name not in included)
    ]


def _clean(language: Language, data: bytes) -> bytes:
    data = normalise(data)
    if language.needs_utf8 and not data.isascii() and not _DECLARED_ENCODING.match(data):
        return decode(data).encode()
    return data


def _find_entry(language: Language, texts: Mapping[str, str]) -> str:
    def imported(name: str) -> bool:
        stem = re.escape(PurePosixPath(name).stem)
        mention = re.compile(rf"\b(?:import|from|require|include|mod|uses)\b[^\n]{{0,200}}\b{stem}\b")
        return any(mention.search(text) for other, text in texts.items() if other != name)

    candidates = sorted(texts)
    if len(candidates) > 1:
        candidates = [name for name in candidates if not imported(name)] or candidates
        candidates = [name for name in candidates if texts[name].strip()] or candidates
        candidates = [
            name for name in candidates if re.search(language.start_pattern, texts[name])
        ] or candidates
        mains = [
            name for name in candidates if PurePosixPath(name).stem.strip("_").lower() in ("main", "index")
        ]
        candidates = mains or candidates
    if len(candidates) > 1:
        raise ProgramError(f"cannot tell which file starts the program: {' or '.join(candidates)}")
    return candidates[0]


def make_program(
    language: Language, files: Mapping[str, bytes], own: list[str], entry: str | None, store: Store
) -> Program:
    """`own` names the files that are in the language; the others are headers or data."""
    if not own:
        raise ProgramError("there are no files")
    cleaned = {
        name: _clean(language, data) if name in own else normalise(data) for name, data in files.items()
    }
    if entry is None:
        entry = _find_entry(language, {name: cleaned[name].decode(errors="replace") for name in own})
    elif entry and entry not in files:
        raise ProgramError(f"the program should start in {entry}, which is not among its files")
    return Program(
        language.id, tuple(File(name, store.put(cleaned[name])) for name in sorted(cleaned)), entry
    )
