"""List a file's JUnit tests from its source, with nothing compiled."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Literal

from judge.formats.native.unit_tests.methods import Method, TestClass
from judge.languages import java

_TOKEN = re.compile(r"@\s*[\w$.]+|[\w$]+|[{}();=<>]")
_TEST = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"}
_DISABLING = {"Disabled", "Ignore"}
_TYPES = ("class", "interface", "enum", "record")
# Exercism ships every test but the first so, for a learner to switch on one by one.
_TO_BE_REMOVED = re.compile(r'@(?:Disabled|Ignore)\(\s*"Remove to run[^"\n]{0,80}"\s*\)')
_PACKAGES = {"org.assertj.": "libassertj-core-java", "org.hamcrest.": "libhamcrest-java"}


def enabled(text: str) -> str:
    return _TO_BE_REMOVED.sub("", text)


def framework_of(texts: Iterable[str]) -> Literal["junit4", "junit5"]:
    return "junit5" if any("org.junit.jupiter" in java.code_of(text) for text in texts) else "junit4"


def packages(texts: Iterable[str]) -> list[str]:
    """Debian's names for what these sources use."""
    code = "\n".join(map(java.code_of, texts))
    found = ["junit5"] * ("org.junit.jupiter" in code)
    found += ["junit4"] * bool(
        not found or re.search(r"\borg\.junit\.(?!jupiter|platform)|junit\.framework", code)
    )
    return found + [package for prefix, package in _PACKAGES.items() if prefix in code]


def class_names(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in re.findall(r"\b[A-Z][\w$]*", java.code_of(text))}


def tested_classes(names: Iterable[str]) -> list[str]:
    stems = (PurePosixPath(name).stem for name in names)
    return [tested for stem in stems if (tested := re.sub(r"^Test|Tests?$", "", stem)) not in ("", stem)]


def _class(words: list[str], annotations: set[str], outer: TestClass | None) -> TestClass:
    at = next(index for index, word in enumerate(words) if word in _TYPES)
    is_concrete = words[at] == "class" and "abstract" not in words[:at]
    # JUnit cannot make an instance of any other inner class.
    is_reachable = outer is None or "Nested" in annotations or "static" in words[:at]
    path = (*(outer.path if outer else ()), *words[at + 1 : at + 2])
    is_disabled = bool(annotations & _DISABLING) or bool(outer and outer.is_disabled)
    return TestClass(path, tuple(words[at + 2 :]), is_concrete and is_reachable, is_disabled)


def read(name: str, text: str) -> list[TestClass]:
    """Follows declarations in the bodies of classes, and skips all that is inside other brackets."""
    classes: list[TestClass] = []
    open_classes: list[TestClass] = []
    words: list[str] = []  # of the declaration so far
    annotations: set[str] = set()
    start = depth = angles = 0
    method = previous = ""
    for token in _TOKEN.finditer(java.code_of(text)):
        word, ends = token[0], False
        if depth:
            depth += (word in "({") - (word in ")}")
            ends = not depth and word == "}"
            if ends and open_classes and _is_test(method, words, annotations, open_classes[-1]):
                is_disabled = bool(annotations & _DISABLING)
                open_classes[-1].methods.append(Method(method, name, start, token.end(), is_disabled))
        elif word == "{" and "=" not in words and any(each in _TYPES for each in words[:-1]):
            classes.append(_class(words, annotations, open_classes[-1] if open_classes else None))
            open_classes.append(classes[-1])
            ends = True
        elif word in "({":
            depth = 1
            method = method or (previous if word == "(" and not previous.startswith("@") else "")
        elif word in "};":
            ends = True
            if word == "}" and open_classes:
                open_classes.pop()
        elif word in "<>":
            angles += 1 if word == "<" else -1
        else:
            start = start if words or annotations else token.start()
            if word.startswith("@") and word != "@interface":
                annotations.add(word[1:].strip().rpartition(".")[2])
            elif angles <= 0:
                words.append(word.lstrip("@"))
        previous = word
        if ends:
            words, annotations, method, angles = [], set(), "", 0
    return classes


def _is_test(method: str, words: list[str], annotations: set[str], owner: TestClass) -> bool:
    is_junit3 = "TestCase" in owner.bases and method.startswith("test") and {"public", "void"} <= {*words}
    return bool(method and (annotations & _TEST or is_junit3))


def blank(source: str) -> str:
    return "\n" * source.count("\n")
