"""The value of `returns:` as a Python literal. Quotes make a string, as in Python: 5 is not "5"."""

import yaml

from judge.checkers.returned import read_literal

_TAG = "!python"
_YAML_WORDS = {"": "None", "~": "None", "null": "None", "true": "True", "false": "False"} | {
    ".inf": "inf",
    "-.inf": "-inf",
    ".nan": "nan",
}


def _is_literal(text: str) -> bool:
    try:
        return read_literal(text) is not ...
    except ValueError:
        return False


def _scalar(node: yaml.ScalarNode) -> str:
    text: str = node.value
    if node.tag == _TAG:
        if not _is_literal(text):
            raise ValueError(f"'{text:.60}' is not a Python literal, such as (1, 2) or {{'a': [1]}}.")
        return text.strip()
    if node.style:
        return repr(text)
    if text.lower() in _YAML_WORDS:
        return _YAML_WORDS[text.lower()]
    if _is_literal(text):
        return text
    if not text[0].isalpha() or text.endswith(")"):
        raise ValueError(
            f"'{text:.60}' could be a string or another value. Put a string in quotes, and write "
            f'any other Python value like {_TAG} "(1, 2)".'
        )
    return repr(text)


def _written(node: yaml.Node) -> str:
    if node.tag.startswith("!") and (node.tag != _TAG or not isinstance(node, yaml.ScalarNode)):
        raise ValueError(f'the only tag is {_TAG}, before a text in quotes: {_TAG} "[(1, 2)]".')
    if isinstance(node, yaml.ScalarNode):
        return _scalar(node)
    if isinstance(node, yaml.SequenceNode):
        return f"[{', '.join(map(_written, node.value))}]"
    if node.value and all(
        not value.value and not getattr(value, "style", "") and value.id == "scalar"
        for _, value in node.value
    ):
        raise ValueError(f'this could be a set or a dict. Write it like {_TAG} "{{1, 2}}".')
    return "{" + ", ".join(f"{_written(key)}: {_written(value)}" for key, value in node.value) + "}"


def literal_of(node: object) -> str:
    if not isinstance(node, yaml.Node):
        raise ValueError("must be written in the test itself.")
    if not _is_literal(text := _written(node)):
        raise ValueError(f"'{text:.60}' is not a Python value.")
    return text
