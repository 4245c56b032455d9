"""`encoding:` in course.yaml. Every command that reads tests or sources follows it, not only `grade`."""

import codecs
import string
from contextlib import suppress
from pathlib import Path

from judge.base import yamlfile
from judge.base.errors import UserError
from judge.gradebook.course import DEFAULT_FILE

_ASCII = string.ascii_letters + string.digits + " \n+-&~\\u0041"


def _codec(name: str) -> str:
    """Python's name for it, if a source or a test can be saved in it."""
    for spelling in (name, name.lower().replace("windows-", "cp").replace(" ", "")):
        with suppress(LookupError, ValueError):
            codec = codecs.lookup(spelling).name
            has_letters = bytes(range(128, 256)).decode(codec, "ignore") or codec == "utf-8"
            if has_letters and _ASCII.encode().decode(codec) == _ASCII:
                return codec
    return ""


def read_encoding(path: Path, *, must_open: bool = True) -> str:
    """Empty if the file states none. Its other keys are not looked at."""
    try:
        document = yamlfile.load(path)
    except UserError:
        if must_open:
            raise
        return ""
    if not document.is_mapping or (name := document["encoding"].value) is None:
        return ""
    if not isinstance(name, str) or not (codec := _codec(name.strip())):
        raise document["encoding"].error(
            f"{name!r} is not a code page. Name the older encoding that your class's files are saved in, "
            "such as cp1252 (Western), cp1250 (Central European), cp1251 (Cyrillic), cp1253 (Greek) or gbk. "
            "UTF-8 and UTF-16 are recognised without this line."
        )
    return codec


def course_encoding(path: Path | None) -> str:
    """For a command that needs nothing else from the course file, and so works while that is half written."""
    return read_encoding(path or DEFAULT_FILE, must_open=path is not None)
