"""Pair input files with answer files by name: 1.in and 1.out, input1.txt and output1.txt, and others."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from judge.base.clutter import is_clutter
from judge.base.errors import UserError
from judge.base.text import natural_key

_INPUT_WORDS = ("inputs", "input", "inp", "in")
_ANSWER_WORDS = ("outputs", "output", "out", "answers", "answer", "ans", "expected")
# These mean an answer only as an extension: `a.in` and `sol.cpp` are something else.
_ANSWER_EXTENSIONS = ("a", "ok", "sol", "res")
_ROLE = re.compile(
    rf"(?<![^\W\d_])({'|'.join(_INPUT_WORDS + _ANSWER_WORDS)})(?![^\W\d_])"
    rf"|(?<=\.)({'|'.join(_ANSWER_EXTENSIONS)})$",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"(?:^|(?<=/))([IO])(?=\.[0-9]+$)", re.IGNORECASE)  # I.1 and O.1
_DATA_EXTENSION = re.compile(r"(\.(txt|dat))?(\.gz)?$", re.IGNORECASE)
_OTHER_EXTENSION = re.compile(r"\.[a-z][a-z+]*$|~$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pair:
    input: str
    answer: str | None
    name: str  # the input's name without words such as `in` and `input`
    folders: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _ParsedName:
    role: str  # input, answer, or empty when the name does not tell
    key: tuple[str, ...]  # the same for an input and its answer


def _parse_name(path: str) -> _ParsedName:
    spelt_out = _INITIAL.sub(lambda m: "in" if m[1] in "Ii" else "out", _DATA_EXTENSION.sub("", path))
    *folders, name = spelt_out.split("/")
    found = list(_ROLE.finditer(name))
    word = ""
    # `input.cpp` and `1.in.bak` are not tests.
    if (
        not _OTHER_EXTENSION.search(name)
        or (found and found[-1].end() == len(name))
        or _is_infix(name, found)
    ):
        roles = [folder for folder in folders if folder.lower() in _INPUT_WORDS + _ANSWER_WORDS]
        folders = [folder for folder in folders if folder not in roles]
        word = found[-1][0] if found else roles[-1] if roles else ""
    if word and found:
        name = ".".join(
            filter(None, (name[: found[-1].start()].rstrip("._- "), name[found[-1].end() :].lstrip("._- ")))
        )
    role = "" if not word else "input" if word.lower() in _INPUT_WORDS else "answer"
    return _ParsedName(role, (*folders, name))


def _is_infix(name: str, found: list[re.Match[str]]) -> bool:
    """`totem.in.big`, but not `1.in.bak`."""
    return (
        bool(found)
        and found[-1].start() > 0
        and not re.search(r"(?i)(\.(bak|orig|swp|gz|zip|py|c|cpp)|~)$", name)
    )


def _folded(parsed: _ParsedName) -> tuple[str, ...]:
    return tuple(part.casefold() for part in parsed.key)


def answer_beside(path: str, neighbours: Iterable[str]) -> list[str]:
    key = _folded(_parse_name(path))
    return [
        other
        for other in neighbours
        if (r := _parse_name(other)).role == "answer" and _folded(r) == key and other != path
    ]


def task_of(path: str) -> str:
    """What the name starts with, if it has COCI's form: totem.in.3 or totem.dummy.out.1."""
    found = re.fullmatch(r"(?i)([^.]+)(?:\.dummy)?\.(?:in|out)\.[0-9].*", path.rpartition("/")[2])
    return found[1] if found else ""


def has_answered_input(paths: Iterable[str]) -> bool:
    parsed = [*map(_parse_name, paths)]
    inputs = {_folded(name) for name in parsed if name.role == "input"}
    return any(name.role == "answer" and _folded(name) in inputs for name in parsed)


def pair_up(
    paths: Collection[str], where: str = "", *, all_named: bool = False
) -> tuple[list[Pair], list[str]]:
    """The pairs in natural order, and the files that are neither input nor answer.

    With `all_named`, the user named each file, so one that is not an answer is an input.
    """
    parsed_names = {
        path: _parse_name(path)
        for path in sorted(paths, key=natural_key)
        if all_named or not any(map(is_clutter, path.split("/")))
    }
    answered = {_folded(parsed) for parsed in parsed_names.values() if parsed.role == "answer"}
    named = {_folded(parsed) for parsed in parsed_names.values() if parsed.role == "input"}
    slots: dict[tuple[str, ...], dict[str, str]] = {}
    others = []
    for path, parsed in parsed_names.items():
        key = _folded(parsed)
        role = parsed.role or ("input" if all_named or (key in answered and key not in named) else "")
        if not role:
            others.append(path)
        elif (rival := slots.setdefault(key, {}).setdefault(role, path)) != path:
            raise UserError(f"{where}{rival} and {where}{path} are both the {role} of one test. Keep one.")
    pairs = []
    for slot in slots.values():
        if "input" not in slot:
            raise UserError(
                f"{where}{slot['answer']}: an answer without its input. Add the input, or remove it."
            )
        *folders, name = parsed_names[slot["input"]].key
        pairs.append(Pair(slot["input"], slot.get("answer"), name, tuple(folders)))
    return pairs, others
