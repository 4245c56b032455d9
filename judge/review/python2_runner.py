"""Runs a Python 2 program on Python 3, as far as class exercises need. Copied into the sandbox."""

import ast
import builtins
import functools
import os
import re
import sys
from typing import Any

_STRING_OR_CODE = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[^"'#;\n])"""
_PRINT = re.compile(
    rf"(^[ \t]*(?:(?:if|elif|else|for|while)\b{_STRING_OR_CODE}*?:[ \t]*)?|;[ \t]*)"
    rf"print\b({_STRING_OR_CODE}*)",
    re.MULTILINE,
)
_REWRITES = (
    (r"(?m)^([ \t]*except [\w.]+), *(\w+):", r"\1 as \2:"),
    (r"\.iter(items|keys|values)\(", r".\1("),
    (r"\.has_key\(", ".__contains__("),
    (r"\bsys\.maxint\b", "sys.maxsize"),
    (r"\b(\d+)L\b", r"\1"),
    (" <> ", " != "),
)


def _as_call(match: re.Match[str]) -> str:
    arguments, extra = match[2].strip(), ""
    if arguments.endswith(","):
        arguments, extra = arguments[:-1], "end=' ', "
    if arguments.startswith(">>"):
        stream, _, arguments = arguments[2:].partition(",")
        extra += f"file={stream}"
    return f"{match[1]}print({arguments}{', ' if arguments.strip() else ''}{extra})"


def _divide(left: Any, right: Any) -> Any:
    return left // right if isinstance(left, int) and isinstance(right, int) else left / right


class _OldDivision(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.Call(ast.Name("_divide", ast.Load()), [node.left, node.right], [])

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        return ast.parse("{0} = _divide({0}, {1})".format(*map(ast.unparse, (node.target, node.value)))).body[
            0
        ]


def _listing(function: Any) -> Any:
    return lambda *arguments: list(function(*arguments))


def run(entry: str) -> None:
    path = os.path.join(os.path.dirname(__file__), entry)
    sys.path.insert(0, os.path.dirname(path))
    with open(path, encoding="utf-8", errors="replace") as file:
        source = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(), file.read())
    future = " ".join(re.findall(r"(?m)^from __future__ import (.*)", source))
    if "print_function" not in future:
        source = _PRINT.sub(_as_call, source)
    for pattern, replacement in _REWRITES:
        source = re.sub(pattern, replacement, source)
    tree = ast.parse(source, entry)
    if "division" not in future:
        tree = ast.fix_missing_locations(_OldDivision().visit(tree))
    names = {
        **{name: _listing(getattr(builtins, name)) for name in ("range", "map", "filter", "zip")},
        "xrange": range,
        "long": int,
        "unicode": str,
        "basestring": str,
        "unichr": chr,
        "raw_input": input,
        "input": lambda prompt="": ast.literal_eval(input(prompt).strip()),
        "reduce": functools.reduce,
        "_divide": _divide,
        "__name__": "__main__",
    }
    exec(compile(tree, entry, "exec"), names)
