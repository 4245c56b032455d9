"""Compare what a Python function returned with what is expected. Both come as the text of a literal."""

import ast
import math
import threading
from collections.abc import Callable
from functools import partial

from judge.base.text import excerpt, one_line
from judge.checkers import numbers
from judge.checkers.comparing import ACCEPTED
from judge.model.job import Comparison, Judgement, Verdict

_SHOWN = 160
_NAMED_FLOATS = {"inf": math.inf, "nan": math.nan}
_KINDS = {bool: "a bool", int: "a number", float: "a number", str: "a string", bytes: "bytes"}
_PARSING = threading.Lock()  # Python 3.11's parser is not safe in two threads at once

_Same = Callable[[object, object], bool]


class _NamedFloats(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_NAMED_FLOATS[node.id]) if node.id in _NAMED_FLOATS else node


def read_literal(text: str) -> object:
    """Like `ast.literal_eval`, with `inf` and `nan`. Raises ValueError if the text is none."""
    try:
        with _PARSING:
            tree = ast.parse(text.strip(), mode="eval")
        return ast.literal_eval(_NamedFloats().visit(tree))
    except (SyntaxError, TypeError, MemoryError, RecursionError, OverflowError) as error:
        raise ValueError(error) from None


def _same_number(comparison: Comparison, actual: float, expected: float) -> bool:
    if actual == expected or (actual != actual and expected != expected):
        return True
    has_tolerance = (comparison.absolute_tolerance, comparison.relative_tolerance) != (None, None)
    if not has_tolerance or float not in (type(actual), type(expected)):
        return False
    try:
        texts = [repr(float(each)).encode() for each in (actual, expected)]
    except OverflowError:
        return False
    return numbers.decimal_closeness(comparison)(*texts)


def _keyed(key: object) -> object:
    """Python takes True for 1 in a set, or as a key."""
    return tuple(map(_keyed, key)) if isinstance(key, tuple) else (isinstance(key, bool), key)


def _same(comparison: Comparison, actual: object, expected: object) -> bool:
    same: _Same = partial(_same, comparison)
    match actual, expected:
        case (bool(), _) | (_, bool()):
            return actual is expected
        case (int() | float() as found, int() | float() as wanted):
            return _same_number(comparison, found, wanted)
        case (list() | tuple() as items, list() | tuple() as others) if type(items) is type(others):
            return len(items) == len(others) and all(map(same, items, others))
        case (dict() as mapping, dict() as other):
            same_keys = {*map(_keyed, mapping)} == {*map(_keyed, other)}
            return same_keys and all(same(mapping[key], value) for key, value in other.items())
        case (set() as members, set() as other_members):
            return {*map(_keyed, members)} == {*map(_keyed, other_members)}
        case (str() as text, str() as other_text) if comparison.ignore_case:
            return text.casefold() == other_text.casefold()
    return actual == expected


def _kind(value: object) -> str:
    return _KINDS.get(type(value), f"a {type(value).__name__}")


def shown(literal: str) -> str:
    return one_line(excerpt(literal.strip(), _SHOWN))


def longest_right(expected: str) -> int:
    """No longer text can be right, so none is parsed. A float may have many more digits than expected."""
    return 16 * len(expected) + 4096


def compare_value(comparison: Comparison, actual: str, expected: str) -> Judgement:
    wanted, why = read_literal(expected), ""
    try:
        found = read_literal(actual) if len(actual) <= longest_right(expected) else ...
    except ValueError:  # an object of a class, which no literal can equal
        found = ...
    if _same(comparison, found, wanted):
        return ACCEPTED
    if found not in (None, ...) and wanted is not None and _kind(found) != _kind(wanted):
        why = f": {_kind(wanted)}, not {_kind(found)}"
    elif _same(Comparison(absolute_tolerance=1e-9, relative_tolerance=1e-9), found, wanted):
        why = "; the problem allows no such rounding error"
    return Judgement(Verdict.WA, message=f"returned {shown(actual)}; expected {shown(expected)}{why}")
