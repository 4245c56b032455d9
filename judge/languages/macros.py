"""Add a problem's `defines` to a compile command, which may be the teacher's own."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from judge.base.errors import JudgeError
from judge.languages.toolchain import Toolchain

_OWN_MACRO = re.compile(r"""(?<![^\s"'=])(-\w)ONLINE_JUDGE(?![^\s"'])""")
# The first word of the command, or of one that it gives to a shell.
_FIRST_WORD = re.compile(r"""(?:\A|\s-c\s+["']|&&|;)\s*([^\s"'&;]+)(?=\s)""")
_OPTIONS = {"-D": re.compile(r"(?:cc|\+\+|clang)(?:-[\d.]+)?$"), "-d": re.compile(r"\b(?:fpc|ppc\w+)\b")}
_HAVE_MACROS = ("c", "cpp", "pascal")
_READ_BY_LIBRARIES = re.compile(r"_|NDEBUG$")


def with_defines(toolchain: Toolchain, names: Sequence[str], sources: Iterable[bytes]) -> str:
    """The language's `compile`, with the macros beside ONLINE_JUDGE, or else after the compiler's name."""
    language = toolchain.language
    names = [name for name in names if not re.search(rf"-[Dd] ?{name}\b", language.compile)]
    if not names:
        return language.compile

    def after(words: str, option: str) -> str:
        return " ".join([words, *(option + name for name in names)])

    def after_compiler(word: re.Match[str]) -> str:
        name = toolchain.tool.name if word[1] == "{tool}" else PurePosixPath(word[1]).name
        return next((after(word[0], key) for key, known in _OPTIONS.items() if known.search(name)), word[0])

    changed, count = _OWN_MACRO.subn(lambda own: after(own[0], own[1]), language.compile)
    changed = changed if count else _FIRST_WORD.sub(after_compiler, changed)
    if changed == language.compile and language.base_id in _HAVE_MACROS:
        text = b"\n".join(sources)
        for name in names:
            if _READ_BY_LIBRARIES.match(name) or re.search(rb"\b%s\b" % name.encode(), text):
                raise JudgeError(
                    f"The problem defines {name}, but the `compile` of {language.name} in languages.yaml "
                    "has no place for a macro. Write -DONLINE_JUDGE (Pascal: -dONLINE_JUDGE) where the "
                    "compiler's flags go, and the problem's macros will be put beside it."
                )
    return changed
