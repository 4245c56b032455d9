"""Counts the steps that judge's regular expressions take, so that growth is tested without a clock.

`re` does not say how much it backtracked. The matcher here makes the same tries in the same order and
counts them. Results still come from `re`, and each is compared with the matcher's own.
"""

import functools
import re
import sys
from re import _compiler, _parser

import pytest


class _Matcher:
    """What is left to match is a linked list: (node, rest), or None."""

    def __init__(self, pattern):
        self.tree, self.flags, self.steps = _parser.parse(pattern.pattern, pattern.flags), pattern.flags, 0
        self.leaves = {}

    def leaf(self, node):
        """One character, an anchor or a look-behind."""
        if id(node) not in self.leaves:
            self.leaves[id(node)] = _compiler.compile(_parser.SubPattern(self.tree.state, [node]), self.flags)
        return self.leaves[id(node)]

    def end(self, nodes, text, at, *, whole=False, groups=None):
        def then(nodes, rest):
            return functools.reduce(lambda rest, node: (node, rest), reversed(list(nodes)), rest)

        tries = [(then(nodes, None), at, groups or {})]
        while tries:
            self.steps += 1
            left, at, groups = tries.pop()
            if left is None:
                if not whole or at == len(text):
                    return at
                continue
            node, rest = left
            match (str(node[0]), node[1]):
                case "BRANCH", (_, choices):
                    tries += [(then(choice, rest), at, groups) for choice in reversed(choices)]
                case "SUBPATTERN", (number, _, _, inside):
                    tries.append((then([*inside, ("CLOSE", (number, at))], rest), at, groups))
                case "CLOSE", (number, start):
                    tries.append((rest, at, groups | {number: text[start:at]}))
                case "GROUPREF", number:
                    if text.startswith(groups[number], at):
                        tries.append((rest, at + len(groups[number]), groups))
                case ("MAX_REPEAT" | "MIN_REPEAT") as kind, (least, most, inside, *last_start):
                    again = (kind, (least - 1, most - 1, inside, at))
                    more = [(then([*inside, again], rest), at, groups)] * (most > 0 and last_start != [at])
                    done = [(rest, at, groups)] * (least <= 0)
                    tries += done + more if kind == "MAX_REPEAT" else more + done
                case ("POSSESSIVE_REPEAT" | "ATOMIC_GROUP") as kind, inside:
                    inside = inside if kind == "ATOMIC_GROUP" else [("MAX_REPEAT", inside)]
                    if (end := self.end(inside, text, at, groups=groups)) is not None:
                        tries.append((rest, end, groups))
                case ("ASSERT" | "ASSERT_NOT") as kind, (1, inside):
                    if (self.end(inside, text, at, groups=groups) is not None) == (kind == "ASSERT"):
                        tries.append((rest, at, groups))
                case _:
                    if found := self.leaf(node).match(text, at):
                        tries.append((rest, found.end(), groups))
        return None


class _Counted:
    """Stands in for a compiled pattern."""

    def __init__(self, pattern):
        self.real, self.matcher = pattern, _Matcher(pattern)

    def __getattr__(self, method):
        def call(*args, **options):
            self.count(method, args[1] if method == "sub" else args[0])
            return getattr(self.real, method)(*args, **options)

        is_counted = method in ("match", "fullmatch", "search", "sub", "split", "findall", "finditer")
        return call if is_counted else getattr(self.real, method)

    def count(self, method, text):
        at = 0
        while at <= len(text):
            end = self.matcher.end(self.matcher.tree, text, at, whole=method == "fullmatch")
            found = (self.real.fullmatch if method == "fullmatch" else self.real.match)(text, at)
            assert end == (found.end() if found else None), (self.real, text, at)
            if method.endswith("match") or (found and method == "search"):
                return
            at = max(at + 1, end or 0)


class _CountingRe:
    """Stands in for the module."""

    def __init__(self):
        self.patterns = {}

    def compile(self, pattern, flags=0):
        real = re.compile(pattern, flags)
        if real not in self.patterns:
            self.patterns[real] = _Counted(real)
        return self.patterns[real]

    def __getattr__(self, name):
        if name not in ("match", "fullmatch", "search", "sub", "split", "findall", "finditer"):
            return getattr(re, name)
        return lambda pattern, *args, flags=0: getattr(self.compile(pattern, flags), name)(*args)


def steps(work, modules):
    """The steps that `work()` takes in the patterns of these packages, which must be imported already."""
    counting = _CountingRe()
    with pytest.MonkeyPatch.context() as patch:
        for module in [each for name, each in sys.modules.items() if name.startswith(modules)]:
            for name, value in list(vars(module).items()):
                if value is re or isinstance(value, re.Pattern):
                    patch.setattr(module, name, counting if value is re else counting.compile(value))
        work()
    return sum(each.matcher.steps for each in counting.patterns.values())


def assert_linear(work, *modules, size=12):
    """Each further `size` pieces of input may cost no more than those before."""
    work(1)  # imports what is imported on use
    small, middle, large = (steps(lambda n=n: work(n * size), modules) for n in (1, 2, 3))
    assert small < middle, "the input never reached a pattern"
    assert large - middle <= 1.05 * (middle - small), (small, middle, large)
