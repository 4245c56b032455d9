"""What a source's code says about the files around it. Comments and strings say nothing."""

import re
from functools import cached_property
from posixpath import splitext

from judge.languages.definition import Language

WORD = re.compile(r"\w+")
INCLUDE = r'^[ \t]*#[ \t]*include[ \t]*"(?P<included>[^"\n]+)"'

_PATH = re.compile(
    INCLUDE
    + r"|\b(?:from|import|require(?:_relative|_once)?|import_module|__import__|include!|(?<=#\[)path ?=)"
    + r"""\s{0,80}\(?\s{0,80}["'`](?P<quoted>[^"'`\n]{1,300})["'`]""",
    re.MULTILINE,
)
_NAMES = r"(?:\([^()]{0,2000}\)|(?:\\\n|[^\n;]){0,2000})"
_IMPORT = re.compile(
    rf"\bfrom[ \t]+(?P<package>[\w.]{{1,300}})(?:[ \t]|\\\n){{0,80}}import\b[ \t]*(?P<members>{_NAMES})"
    r"|\bimport[ \t]+(?![^;\n]{0,300}\bfrom\b)(?P<modules>(?:\\\n|[\w., \t]){1,2000})"
    r"|\bmod\s+(?P<module>\w+)\s*;"
    r"|(?:^|;|\b(?i:interface|implementation))[ \t]{0,80}(?i:uses)\s(?P<units>[^;]{1,2000})",
    re.MULTILINE,
)
_TEST_NAME = re.compile(r"(?i:(?<![a-z])(?:test(?:s|er)?|spec))(?![a-z])|Test(?:s|er)?(?![a-z])")
_TEST_LIBRARIES = {"unittest", "pytest", "assert", "node:assert", "node:test", "chai", "vitest"}

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b(.*)", re.MULTILINE)
_ONE_MACRO = re.compile(r"\s*(!?)\s*(?:defined\b)?[\s(]*([A-Za-z]\w*)[\s)]*")
_MACRO = re.compile(r"#[ \t]*define[ \t]+(\w+)")

_NO_DEFINITIONS = re.compile(r"^[ \t]*(?:#(?:\\\n|.)*|(?:import|package|using)\b.*?(?:;|$))", re.MULTILINE)
# A namespace, `extern "C"` and Go's `var (` hold top-level definitions.
_BRACKET = re.compile(r"(\b(?:namespace[\w:\s]{0,99}|extern\s{0,99})\{|\b(?:var|const|type) ?\()|[{}()]")
_CLASS = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_DEFINITION = re.compile(
    r"\bstatic\b[^;{(]{0,300}\(\)"  # private to its file
    r"|\btype\s+(?P<type>\w+)"
    r"|\b(?P<function>(?:\w+::~?)?\w+)[^\w\s(;{]{0,3}\s{0,99}(?=\(\)(?:(?!\bfunc\b)[^;{]){0,300}\{)"
)
_KEYWORDS = {"if", "for", "while", "switch", "catch", "func", "__attribute__", "noexcept", "throw"}
_END = "endoftext"


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def _without_unused_branches(code: str) -> str:
    """Drops what lies under `#ifdef X`, if the file does not define X. Any other condition may hold."""
    defined = {"ONLINE_JUDGE", *_MACRO.findall(code)}
    kept, position = [], 0
    holds: list[bool | None] = []  # for each open #if; None: not known
    for match in _DIRECTIVE.finditer(code):
        if False not in holds:
            kept.append(code[position : match.start()])
        position, word = match.end(), match[1]
        if word.startswith("if"):
            macro = _ONE_MACRO.fullmatch(match[2][:200].strip())
            is_known = macro and macro[2] not in defined
            holds.append((word == "ifndef" or bool(macro[1])) if macro and is_known else None)
        elif holds and word == "endif":
            holds.pop()
        elif holds:
            holds[-1] = False if holds[-1] else None
    return "".join(kept) + code[position:]


def _outside_brackets(code: str) -> str:
    """`int f(int x) { ... }` becomes `int f() {}`. If a bracket is missing, the bodies stay."""
    kept, position = [], 0
    hides: list[bool] = []  # for each open bracket
    hidden = 0
    for match in _BRACKET.finditer(code):
        if not hidden:
            kept.append(code[position : match.start()])
        position = match.end()
        if match[0] not in "})":
            hides.append(not match[1])
            kept.append("" if hidden else ";" if match[1] else match[0])
            hidden += hides[-1]
        elif hides:
            hidden -= hides.pop()
            kept.append("" if hidden else match[0])
    return re.sub(r"\([^()]*\)", "()", code) if hides else "".join(kept) + code[position:]


class Outline:
    """A source is lexed when it is first asked about. One that cannot be lexed is searched as it is."""

    def __init__(self, language: Language, text: str, *, lex: bool = True) -> None:
        self.language, self.text, self._lex = language, text, lex

    @cached_property
    def _views(self) -> tuple[str, str]:
        """The text with its comments blanked, and with its strings blanked too. Both have one length."""
        if not self._lex:
            return self.text, self.text
        from pygments.token import Comment, String  # a class of single files never needs Pygments here

        from judge.base.lexing import tokens

        found = tokens(f"{self.text}\n\n{_END}\n", self.language.lexer, self.language.extensions[0][1:]) or []
        uncommented, code = [], []
        for kind, value in found:
            is_directive = kind in Comment.Preproc or kind in Comment.PreprocFile
            is_comment = (kind in Comment and not is_directive) or kind in String.Doc
            uncommented.append(_blank(value) if is_comment else value)
            code.append(
                _blank(value) if is_comment or kind in String or kind in Comment.PreprocFile else value
            )
        views = "".join(uncommented).rstrip(), "".join(code).rstrip()
        if not views[1].endswith(_END):  # also if a comment is never closed, and so would hide the code
            return self.text, self.text
        return views[0].removesuffix(_END), views[1].removesuffix(_END)

    @cached_property
    def code(self) -> str:
        """What the compiler sees of it, without its strings."""
        code = self._views[1]
        return _without_unused_branches(code) if "endif" in code else code

    @cached_property
    def starts(self) -> bool:
        """Whether the language's `start_pattern` is found."""
        pattern = self.language.start_pattern
        if not self._lex or _is_for_raw_text(self.language):
            return bool(re.search(pattern, self.text))
        return bool(re.search(pattern, self.code))

    @cached_property
    def paths(self) -> set[str]:
        """The files that it asks for in quotes, as in `#include "util.h"` or `require("./util")`."""
        uncommented, code = self._views
        return {
            match["included"] or match["quoted"]
            for match in _PATH.finditer(uncommented)
            if code[match.end() - len(match[0].lstrip())] != " "  # else the statement itself is in a string
        }

    @cached_property
    def _modules(self) -> list[tuple[str, list[str]]]:
        """Each module that it imports, such as `os.path`, with the names that it takes from it."""
        found = []
        for match in _IMPORT.finditer(self._views[1]):
            if match["package"]:
                found.append((match["package"], WORD.findall(match["members"])))
            else:
                listed = match["modules"] or match["module"] or match["units"].lower()
                found += [
                    (name, []) for name in re.findall(r"[\w.]+", re.sub(r"\b(as\s+\w+|in)\b", "", listed))
                ]
        return found

    @property
    def packages(self) -> set[str]:
        return {name.partition(".")[0] for name, _ in self._modules} - {""}

    @cached_property
    def imports(self) -> set[str]:
        """The names in its imports and paths. `from math import gcd` gives `math/gcd`, but not `gcd`."""
        files = {re.split(r"[/\\]", path.rstrip("/"))[-1] for path in self.paths}
        names = files | {splitext(name)[0] for name in files}
        for module, members in self._modules:
            folder = module.rpartition(".")[2]
            names.update(WORD.findall(module), (f"{folder}/{name}".lstrip("/") for name in members))
        return names

    def asks_for(self, stem: str, folder: str) -> bool:
        """Whether it imports the file with this stem, which lies in a folder of that name."""
        names = {*called(stem, folder), f"{folder}/{stem}"}
        if self.language.id == "pascal":
            names.add(stem.lower())
        return not names.isdisjoint(self.imports)

    @cached_property
    def words(self) -> set[str]:
        return set(WORD.findall(self._views[1]))

    @cached_property
    def _top_level(self) -> str:
        return _outside_brackets(_NO_DEFINITIONS.sub("", self.code))

    @cached_property
    def declared(self) -> set[str]:
        """The words outside all brackets. Its global variables are among them."""
        return self.defined if self.language.naming == "java" else set(WORD.findall(self._top_level))

    @cached_property
    def defined(self) -> set[str]:
        """The types and functions that it offers to files that are compiled with it."""
        if self.language.naming == "java":
            return set(_CLASS.findall(self._top_level))
        return {name for names in _DEFINITION.findall(self._top_level) for name in names} - {"", *_KEYWORDS}

    def tests(self, own_stem: str, other_stem: str) -> bool:
        """`test_sum.py` tests `sum.py` and all else it imports. A beginner's `test.py` may be the program."""
        if not is_test(own_stem):
            return False
        subject = _TEST_NAME.sub("", own_stem).strip("_-. ")
        return other_stem.lower() in own_stem.lower() or not self.imports.isdisjoint(
            {subject, *_TEST_LIBRARIES}
        )


def called(stem: str, folder: str) -> tuple[str, ...]:
    """The names under which a file is imported: `lib/__init__.py` and `lib/index.js` are also `lib`."""
    return (stem, folder) if folder and stem in ("__init__", "index", "mod") else (stem,)


def is_test(stem: str) -> bool:
    return bool(_TEST_NAME.search(stem))


def is_main(name: str) -> bool:
    """Whether a file has the name that its language's users give to the one that starts a program."""
    stem, extension = splitext(name.rpartition("/")[2].lower())
    return stem.strip("_") == "main" or (stem == "index" and extension.endswith("js"))


def needs_start(language: Language) -> bool:
    """The probe is a known good program. If it has no `main`, as in Python, the language needs none."""
    return bool(language.start_pattern and re.search(language.start_pattern, language.probe))


def _is_for_raw_text(language: Language) -> bool:
    """A teacher's `start_pattern` may look for a comment or a string. The probe shows that."""
    if not needs_start(language):
        return False
    return not re.search(language.start_pattern, Outline(language, language.probe).code)
