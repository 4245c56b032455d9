"""A setter's program with the headers and modules that it names, from anywhere in its problem."""

import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from judge.base.encoding import normalise
from judge.languages.sources import MAX_SOURCE_FILES

_INCLUDE = re.compile(
    r"""(?im)^[ \t]*(?:\#[ \t]*include[ \t]*(?:"(?P<quoted>[^"\n\0]+)"|<(?P<angled>[\w./+-]+)>)"""
    r"""|\{\$i(?:nclude)?[ \t]+'?(?P<pascal>[\w./+-]+))"""
)
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+)?import[ \t(]+([\w., \t]*)")

Read = Callable[[str], bytes | None]  # a path from the problem's top -> the file, if there is one


class _Need(NamedTuple):
    name: str  # as the source has it
    beside: bool  # it is first looked for beside the file that names it
    from_top: bool = True  # the problem's top may supply it


def _needs(name: str, data: bytes) -> Iterator[_Need]:
    text = normalise(data).decode(errors="replace")
    if not name.lower().endswith(".py"):
        for found in _INCLUDE.finditer(text):
            # `<vector>` is the system's, whatever the problem holds.
            if not found["angled"] or "." in found["angled"]:
                yield _Need(found["quoted"] or found["angled"] or found["pascal"], not found["angled"])
        return
    for package, listed in _IMPORT.findall(text):
        modules = [words[0] for each in listed.split(",") if (words := each.split())]
        for module in [package, *(f"{package}.{each}" for each in modules)] if package else modules:
            parts = module.split(".")[:8]
            is_own = parts[0] not in sys.stdlib_module_names
            for path in ("/".join(parts[:count]) for count in range(1, len(parts) + 1)):
                yield from (_Need(path + end, False, is_own) for end in (".py", "/__init__.py"))


def _joined(folder: str, name: str) -> str | None:
    path = posixpath.normpath(posixpath.join(folder, name))
    return None if path.startswith("/") or path.split("/")[0] == ".." else path


def _gather(own: Mapping[str, bytes], home: str, top: str, read: Read) -> dict[str, bytes]:
    """Each file at the path where the compiler will look for it, which need not be where it is kept."""
    files = {posixpath.join(home, name): data for name, data in own.items()}
    waiting = [(place, place) for place in files]
    while waiting and len(files) <= MAX_SOURCE_FILES:
        place, kept = waiting.pop()
        # Python searches the folder where the program starts, and compilers search the program's top.
        searched = home if place.lower().endswith(".py") else top
        for need in _needs(place, files[place]):
            folders = [(posixpath.dirname(place), posixpath.dirname(kept))] * need.beside
            folders += [(searched, home)] + [(searched, "")] * need.from_top
            for wanted, source in ([_joined(each, need.name) for each in pair] for pair in folders):
                if wanted in files:
                    break
                if wanted and source and (data := read(source)) is not None:
                    files[wanted] = data
                    waiting.append((wanted, source))
                    break
    return files


def with_includes(own: Mapping[str, bytes], home: str, read: Read) -> tuple[dict[str, bytes], str]:
    """`own` lies in the folder `home`. Gives all the files, and what now goes before the names of `own`.

    That is nothing, unless a path such as `../params.h` makes the program start at a higher folder.
    """
    top = home = "" if home == "." else home
    while True:
        files = _gather(own, home, top, read)
        start = top and f"{top}/"
        if all(name.startswith(start) for name in files):
            named = {name.removeprefix(start): data for name, data in files.items()}
            return named, posixpath.join(home, "").removeprefix(start)
        top = posixpath.dirname(top)
