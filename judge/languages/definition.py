"""One language, as an entry of languages.yaml describes it."""

import functools
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import msgspec

from judge.base.errors import suggestion
from judge.base.yamlfile import Document
from judge.model.job import MIB, Limits

PLACEHOLDERS = (
    "python tool root program scratch sources entry main shortcuts quick_start "
    "memory_mb soft_memory_mb stack_mb stack_kb"
).split()
_PLACEHOLDER = re.compile(r"\{(\w+)(?:\+(\d+))?\}")
_OWN_MACRO = re.compile(r"(?<!\S)(-\w)ONLINE_JUDGE(?!\S)")


@dataclass(frozen=True, slots=True)
class Language:
    id: str
    extensions: tuple[str, ...]
    tool: tuple[str, ...]
    run: str
    name: str = ""
    companions: tuple[str, ...] = ()
    claims: dict[str, str] = field(default_factory=dict)
    lexer: str = ""
    package: str = ""
    locate: str = ""
    locate_pattern: str = r"(/.*)"
    version: str = "{tool} --version"
    expose: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    compile: str = ""
    dialects: tuple[str, ...] = ()
    compile_time_s: float = 30
    compile_memory_mb: int = 1024
    static: str = ""
    header: str = ""
    warm_up: str = ""
    quick_run: str = ""
    quick_start: str = ""
    keep: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    naming: str = ""
    start_pattern: str = ""
    out_of_memory: str = ""
    allowance_mb: int = 0
    needs_utf8: bool = False
    processes: bool = False
    kit: bool = False
    probe: str = ""

    def with_allowance(self, limits: Limits) -> Limits:
        if not self.allowance_mb:
            return limits
        return replace(limits, memory_bytes=limits.memory_bytes + self.allowance_mb * MIB)


_split = functools.cache(shlex.split)


def fill(template: str, values: Mapping[str, object]) -> str:
    """Replace `{name}` and `{name+8}`. A value is never read again as a template."""

    def value_of(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return str(value + int(match[2])) if match[2] and isinstance(value, int) else str(value)

    return _PLACEHOLDER.sub(value_of, template)


def command(template: str, values: Mapping[str, object], lists: Mapping[str, Sequence[str]]) -> list[str]:
    """A template's words. No shell is involved, so a file name stays one word whatever it holds."""
    words: list[str] = []
    for word in _split(template):
        is_list = word[:1] == "{" and word[1:-1] in lists
        words += lists[word[1:-1]] if is_list else [fill(word, values)]
    return words


def with_defines(template: str, names: Sequence[str]) -> str:
    """Each compiler has its own option for a macro; the one for ONLINE_JUDGE shows it."""
    return _OWN_MACRO.sub(lambda own: " ".join([own[0], *(own[1] + name for name in names)]), template)


def _check_text(key: str, value: Any) -> None:
    if key in ("run", "quick_run", "compile", "locate", "version"):
        shlex.split(value)
        for name, _ in _PLACEHOLDER.findall(value):
            if name not in PLACEHOLDERS:
                raise ValueError(f"{{{name}}} is not a placeholder. {suggestion(name, PLACEHOLDERS)}")
    elif key in ("start_pattern", "out_of_memory", "locate_pattern"):
        re.compile(value)
    elif key == "claims":
        for pattern in value.values():
            re.compile(pattern)
    elif key in ("extensions", "companions") and not all(item.startswith(".") for item in value):
        raise ValueError("each must start with a dot, as in [.py]")


def read(document: Document, id: str, base: Language | None) -> Language:
    """The entry `id` of a document; with `base`, the entry holds only what changes."""
    entry = document.data[id]
    if not isinstance(entry, dict):
        raise document.error((id,), f"'{id}' must hold 'key: value' lines.")
    kinds = {item.name: item.type for item in fields(Language) if item.name != "id"}
    values: dict[str, Any] = {}
    for key, raw in entry.items():
        if key not in kinds:
            raise document.error((id, key), f"unknown key '{key}'. {suggestion(key, kinds)}")
        if kinds[key] == tuple[str, ...] and isinstance(raw, str):
            raw = [raw]
        try:
            values[key] = msgspec.convert("" if raw is None else raw, kinds[key], strict=False)
            _check_text(key, values[key])
        except (ValueError, re.error, msgspec.ValidationError) as error:
            raise document.error((id, key), f"{key}: {error}") from None
    if base is not None:
        # A shortcut stands for one command: it must not outlive a change to that command.
        if "run" in values:
            values.setdefault("quick_run", "")
        if "compile" in values:  # whoever writes a standard into it means that one
            values.setdefault("dialects", ())
        return replace(base, **values)
    for key in ("extensions", "tool", "run"):
        if not values.get(key):
            raise document.error((id,), f"'{id}' is a new language, so it needs a line '{key}: ...'.")
    return Language(id, **{"name": id, "lexer": id, **values})
