"""Read a YAML file without YAML's surprises.

Every scalar stays text until a schema says what it is, so `1e-6`, `010` and `NO` mean what
they look like. Duplicate keys are refused, and every value remembers its line.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from judge.base.encoding import decode
from judge.base.errors import UserError
from judge.base.text import excerpt
from judge.base.yamlnode import Location, Node

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_VALUES = 200_000  # counted with aliases expanded

# Where 5 and "5" must differ. The value there is left as PyYAML's node, which knows its quotes.
IsTyped = Callable[[Location], bool]

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _Reader:
    def __init__(self, path: Path, is_typed: IsTyped | None) -> None:
        self.path, self.is_typed = path, is_typed
        self.lines: dict[Location, int] = {}
        self.values = 0

    def refuse(self, node: yaml.Node, message: str) -> UserError:
        return UserError(f"{self.path}:{node.start_mark.line + 1}: {message}")

    def text(self, node: yaml.ScalarNode) -> str:
        """Values become file names and arguments, which cannot hold these characters."""
        if re.search("[\0\ud800-\udfff]", node.value):
            raise self.refuse(
                node,
                f"'{excerpt(node.value, 60)}' holds a NUL or another invalid character. "
                "Between double quotes a backslash starts an escape such as \\0, so use single quotes.",
            )
        return str(node.value)

    def read(self, node: yaml.Node, location: Location) -> Any:
        self.values += 1
        if self.values > MAX_VALUES or len(location) > MAX_DEPTH:
            raise self.refuse(
                node,
                f"with its YAML aliases (*name) filled in, the file has over {MAX_VALUES:,} values or "
                f"{MAX_DEPTH} levels.",
            )
        self.lines.setdefault(location, node.start_mark.line + 1)
        if isinstance(node, yaml.ScalarNode):
            return None if not node.style and node.value in ("", "~", "null") else self.text(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*location, index)) for index, item in enumerate(node.value)]
        return self.read_mapping(node, location)

    def read_mapping(self, node: yaml.Node, location: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.refuse(key, "a key must be plain text.")
            inner = (*location, self.text(key))
            if key.value in own:
                raise self.refuse(key, f"'{key.value}' is already set on line {self.lines[inner]}. Keep one.")
            self.lines[inner] = key.start_mark.line + 1
            data = self.read(value, inner)
            if key.value != "<<":
                own[key.value] = value if self.is_typed and self.is_typed(inner) else data
                continue
            for source in data if isinstance(data, list) else [data]:
                if not isinstance(source, dict):
                    raise self.refuse(key, "'<<' must merge a mapping.")
                merged = source | merged
        return merged | own


def _check_depth(path: Path, text: str) -> None:
    """Runs before composing, which recurses once for each level."""
    depth = 0
    for event in yaml.parse(text, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise UserError(f"{path}:{line}: nested over {MAX_DEPTH} levels deep.")


def parse(data: bytes, path: Path, is_typed: IsTyped | None = None) -> Node:
    if len(data) > MAX_BYTES:
        raise UserError(f"{path}: larger than {MAX_BYTES >> 20} MB, the limit for a YAML file.")
    text = decode(data)
    reader = _Reader(path, is_typed)
    try:
        _check_depth(path, text)
        root = yaml.compose(text, Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        has_tab = "\t" in "".join(text.splitlines()[line : line + 1])
        fix = (
            "Indent with spaces, not tabs."
            if has_tab
            else "Check the indentation and brackets here and just above; quote text that holds a colon."
        )
        if text.lstrip().startswith("```"):
            fix = "Delete the lines of backquotes around the text."
        elif ":\u00a0" in "".join(text.splitlines()[max(0, line - 1) : line + 1]):
            fix = "A colon here or just above is followed by a no-break space. Type an ordinary one."
        if "alias" in f"{error.context} {error.problem}":
            fix = "Put a pattern that starts with * in quotes."
        raise UserError(f"{path}:{line + 1}: not valid YAML ({error.problem}). {fix}") from None
    except yaml.YAMLError:
        raise UserError(f"{path}: holds control characters. Save it as plain UTF-8 text.") from None
    return Node(path, reader.lines, (), None if root is None else reader.read(root, ()))


def load(path: Path, is_typed: IsTyped | None = None) -> Node:
    try:
        with open(path, "rb") as file:
            return parse(file.read(MAX_BYTES + 1), path, is_typed)
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}).") from None
