"""Old packages call both Pythons `.py`, and few have a first line that tells them apart."""

import ast
import re
import warnings

_FIRST_LINE = re.compile(rb"#![^\n]*(?:python|pypy)([23])")
_SIGNS = re.compile(rb"(?m)(^|:)[ \t]*print[ \t]*[\w\"'>]|\b(raw_input|xrange)\b")
_OLD_NAMES = {"raw_input", "xrange"}


def is_python2(name: str, data: bytes) -> bool:
    if not name.endswith(".py"):
        return name.endswith(".py2")
    if version := _FIRST_LINE.match(data):
        return version[1] == b"2"
    if not _SIGNS.search(data):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            names = [node for node in ast.walk(ast.parse(data)) if isinstance(node, ast.Name)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    used = {node.id for node in names}
    defined = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return bool((used & _OLD_NAMES) - defined) and "NameError" not in used
