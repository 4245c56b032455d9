"""statement.md, statement.<language>.md and the pictures that they name."""

import os
import re
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import unquote

from judge.base.encoding import decode, encoding_of, normalise
from judge.base.errors import UserError
from judge.base.text import excerpt
from judge.formats.native.directory import Directory, entries
from judge.model.job import File
from judge.model.problem import Statement

MAX_STATEMENT_BYTES = 1 << 20
MAX_PICTURE_BYTES = 16 << 20

_MARKUPS: dict[str, Literal["markdown", "latex", "html", "text"]] = {
    "md": "markdown",
    "tex": "latex",
    "html": "html",
    "txt": "text",
}
_NAME = re.compile(rf"statement(?:\.([a-z]{{2,}}(?:[-_][a-z0-9]+)?))?\.({'|'.join(_MARKUPS)})", re.IGNORECASE)
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_PICTURE = re.compile(
    r"""!\[[^][\n]*\]\(\s*(?:<([^<>\n]+)>|([^\s)]+))|^\[[^\]\n]+\]:\s*(\S+)|\bsrc=["']([^"'\n]+)"""
    r"|\\includegraphics(?:\[[^][\n]*\])?\{([^}\n]+)",
    re.MULTILINE,
)


def load(directory: Directory) -> tuple[tuple[Statement, ...], tuple[File, ...]]:
    statements: dict[str, Statement] = {}
    pictures: dict[str, File] = {}
    for path in entries(directory.root):
        if not (match := _NAME.fullmatch(path.name)):
            continue
        language = match[1] or "en"
        if language in statements:
            raise UserError(f"{path}: a second statement in language '{language}'. Keep one.")
        data = normalise(directory.read(path, MAX_STATEMENT_BYTES))
        text = decode(data)
        if (encoding := encoding_of(data)) != "utf-8":
            directory.notes.append(f"{path} is not UTF-8; it was read as {encoding}.")
        statements[language] = Statement(language, text, _MARKUPS[match[2].lower()])
        for named in _PICTURE.finditer(text):
            name = PurePosixPath(unquote(named[named.lastindex or 0])).as_posix()
            if ":" in name:
                continue
            choices = [name + suffix for suffix in ("", *_PICTURE_SUFFIXES)]
            choices = [each for each in choices if each.lower().endswith(_PICTURE_SUFFIXES)]
            if file := next((each for each in choices if os.path.isfile(directory.root / each)), None):
                data = directory.read(directory.root / file, MAX_PICTURE_BYTES)
                pictures[file] = File(file, directory.store.put(data))
            elif name.lower().endswith(_PICTURE_SUFFIXES):
                directory.notes.append(
                    f"{path} shows the picture {excerpt(name, 200)}, which does not exist."
                )
    ordered = sorted(statements.values(), key=lambda statement: statement.language != "en")
    return tuple(ordered), tuple(pictures.values())
