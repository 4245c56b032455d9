"""Source files, as people save them, to a Program."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from judge.base.encoding import decode, encoding_of, normalise, to_utf8
from judge.base.errors import UserError
from judge.languages import java
from judge.languages.definition import Language
from judge.languages.legacy import CODING_LINE, is_legacy
from judge.languages.outline import INCLUDE, Outline, is_main, needs_start
from judge.model.job import MIB, File, Program
from judge.store import Store

MAX_SOURCE_BYTES = 8 * MIB
MAX_SOURCE_FILES = 500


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
    own = {PurePosixPath(name).name for name in files if is_source(language, name)}
    included: set[str] = set()
    for data in files.values() if len(files) > 1 else ():
        text = decode(data)
        # Few files name a source so, and only those are lexed.
        if any(PurePosixPath(path).name in own for path in re.findall(INCLUDE, text, re.MULTILINE)):
            included |= {PurePosixPath(path).name for path in Outline(language, text).paths}
    return [
        name
        for name in files
        if name == entry or (is_source(language, name) and PurePosixPath(name).name not in included)
    ]


def _clean(language: Language, data: bytes) -> bytes:
    """Converts only what would not build otherwise; see grading/legacy_text.py for the rest."""
    if (b"\0" in data or (language.needs_utf8 and not CODING_LINE.match(data))) and is_legacy(data):
        return to_utf8(data, encoding_of(data))
    return data


def _find_entry(language: Language, texts: Mapping[str, str]) -> str:
    outlines = {name: Outline(language, text) for name, text in texts.items()}
    stems = {name: PurePosixPath(name).stem for name in texts}

    def tests(user: str, name: str) -> bool:
        return user != name and outlines[user].tests(stems[user], stems[name])

    def is_imported(name: str) -> bool:
        path = PurePosixPath(name)
        return any(
            user != name and outline.asks_for(path.stem, path.parent.name) and not tests(user, name)
            for user, outline in outlines.items()
        )

    signs: list[Callable[[str], object]] = [
        lambda name: not needs_start(language) or outlines[name].starts,
        lambda name: not is_imported(name),
        lambda name: texts[name].strip(),
        lambda name: not any(tests(name, other) for other in texts),
        lambda name: outlines[name].starts,
        is_main,
        lambda name: re.search(language.start_pattern, texts[name]),  # a teacher's may look for a string
    ]
    candidates = sorted(texts)
    for sign in signs:
        if len(candidates) > 1:
            candidates = list(filter(sign, candidates)) or candidates
    if len(candidates) > 1:
        raise ProgramError(f"cannot tell which file starts the program: {' or '.join(candidates)}")
    return candidates[0]


def make_program(
    language: Language, files: Mapping[str, bytes], own: list[str], entry: str | None, store: Store
) -> Program:
    """`own` names the files that are in the language; the others are headers or data."""
    if not own:
        raise ProgramError("there are no files")
    saved = {name: normalise(data) for name, data in files.items()}
    cleaned = saved | {name: _clean(language, saved[name]) for name in own}
    if entry is None:
        entry = _find_entry(language, {name: cleaned[name].decode(errors="replace") for name in own})
    elif entry and entry not in files:
        raise ProgramError(f"the program should start in {entry}, which is not among its files")
    stored = (
        File(name, store.put(data), "" if data is saved[name] else store.put(saved[name]))
        for name, data in sorted(cleaned.items())
    )
    return Program(language.id, tuple(stored), entry)


def name_for_compiler(language: Language, name: str, source: bytes) -> str:
    if not is_source(language, name):
        return name
    if language.naming == "java":
        return java.file_name(name, source)
    path = PurePosixPath(name)
    return str(path.with_suffix(path.suffix.lower()))
