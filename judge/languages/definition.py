"""One language, as an entry of languages.yaml describes it."""

import functools
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from judge.base.errors import suggestion
from judge.base.yamlnode import Node
from judge.model.job import MIB, Limits

PLACEHOLDERS = (
    "python tool root program scratch sources entry main shortcuts quick_start "
    "memory_mb soft_memory_mb stack_mb stack_kb"
).split()
VARIANT_MARK = " with "  # in the id of a variant: see variants.py
_PLACEHOLDER = re.compile(r"\{(\w+)(?:\+(\d+))?\}")
_split = functools.cache(shlex.split)


def _checked_command(template: str) -> str:
    _split(template)
    for name, _ in _PLACEHOLDER.findall(template):
        if name not in PLACEHOLDERS:
            raise ValueError(f"{{{name}}} is not a placeholder. {suggestion(name, PLACEHOLDERS)}")
    return template


def _checked_endings(endings: tuple[str, ...]) -> tuple[str, ...]:
    if not all(ending.startswith(".") for ending in endings):
        raise ValueError("each must start with a dot, as in [.py]")
    return endings


def _checked_pattern(pattern: str) -> str:
    try:
        return re.compile(pattern).pattern
    except re.error as error:
        raise ValueError(error) from None


_List = Annotated[tuple[str, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
_Whole = Annotated[int, BeforeValidator(lambda text: float(str(text)))]  # also reads 1e3
_Endings = Annotated[_List, AfterValidator(_checked_endings)]
_Command = Annotated[str, AfterValidator(_checked_command)]
_Pattern = Annotated[str, AfterValidator(_checked_pattern)]


@dataclass(frozen=True, slots=True)
class Language:
    id: str
    extensions: _Endings
    tool: _List
    run: _Command
    name: str = ""
    companions: _Endings = ()
    claims: dict[str, _Pattern] = field(default_factory=dict)
    lexer: str = ""
    package: str = ""
    locate: _Command = ""
    locate_pattern: _Pattern = r"(/.*)"
    version: _Command = "{tool} --version"
    expose: _List = ()
    libraries: _List = ()
    compile: _Command = ""
    dialects: _List = ()
    fallbacks: bool = False
    compile_time_s: float = 30
    compile_memory_mb: _Whole = 1024
    link: str = ""
    static: str = ""  # ignored; files of format 1 may have it
    header: str = ""  # a header to precompile
    warm_up: str = ""  # a program whose compile leaves a .cache folder for later compiles
    save_start: _Command = ""  # flags that make the compiler write compiler.start as it builds `probe`
    load_start: _Command = ""  # flags that read that file from {program}
    quick_run: _Command = ""  # a command to try before `run`
    quick_start: str = ""  # the text that {quick_start} stands for in it
    keep: _List = ()
    env: dict[str, str] = field(default_factory=dict)
    naming: str = ""
    start_pattern: _Pattern = ""
    out_of_memory: _Pattern = ""
    uncaught: _Pattern = ""
    thread_died: _Pattern = ""
    allowance_mb: _Whole = 0
    needs_utf8: bool = False
    processes: bool = False
    kit: bool = False
    probe: str = ""
    jars: dict[str, _List] = field(default_factory=dict)

    @property
    def base_id(self) -> str:
        """The id of the language that it is a variant of, or else its own."""
        return self.id.partition(VARIANT_MARK)[0]

    def with_allowance(self, limits: Limits) -> Limits:
        if not self.allowance_mb:
            return limits
        return replace(limits, memory_bytes=limits.memory_bytes + self.allowance_mb * MIB)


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


def read(entry: Node, base: Language | None) -> Language:
    """With `base`, the entry holds only what changes."""
    id = entry.name
    if not entry.is_mapping:
        raise entry.error(f"'{id}' must hold 'key: value' lines.")
    kinds: dict[str, Any] = {item.name: item.type for item in fields(Language) if item.name != "id"}
    values: dict[str, Any] = {}
    for key, node in entry.only(kinds).entries().items():
        is_text = kinds[key] in (str, _Command, _Pattern)
        values[key] = node.validate(kinds[key], "" if is_text else None)
    if base is not None:
        # `quick_run` is a faster form of the built-in `run`, so it goes when `run` is changed.
        if "run" in values:
            values.setdefault("quick_run", "")
        if "compile" in values:  # a standard named in it must be the only one tried
            values.setdefault("dialects", ())
        if "dialects" in values:
            values.setdefault("fallbacks", False)
        return replace(base, **values)
    for key in ("extensions", "tool", "run"):
        if not values.get(key):
            raise entry.error(f"'{id}' is a new language, so it needs a line '{key}: ...'.")
    return Language(id, **{"name": id, "lexer": id, **values})
