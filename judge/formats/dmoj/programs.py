"""A DMOJ problem's checkers, interactor, generators and signature grader."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import PurePosixPath

from judge.base.text import normalise
from judge.formats.dmoj import config
from judge.formats.dmoj.config import Data
from judge.formats.dmoj.unbuffered import unbuffered
from judge.formats.foreign.fields import Field
from judge.formats.foreign.package import Package
from judge.model.job import Checker, Comparison, Program, Protocol, Tool

_PLAIN_CHECKERS = {
    "standard": ("dmoj", ()),
    "identical": ("exact", ("pe_allowed",)),
    "easy": ("dmoj-easy", ()),
    "linecount": ("dmoj-linecount", ("feedback",)),
    "unordered": ("dmoj-unordered", ()),
}
_FLOAT_KINDS = {"default": "dmoj-floats", "absolute": "dmoj-floatsabs", "relative": "dmoj-floatsrel"}
_FLOAT_CHECKERS = {"floats": "default", "floatsabs": "absolute", "floatsrel": "relative"}
_PROTOCOLS: dict[str, Protocol] = {
    "default": "dmoj-default",
    "testlib": "testlib",
    "coci": "dmoj-coci",
    "peg": "dmoj-peg",
}
_LANGUAGES = {
    r"C|C[0-9]+|CLANG": "c",
    r"CPP[0-9]*|CLANGX|CLPP[0-9]+": "cpp",
    r"PY3|PYPY3": "python",
    r"PY2|PYPY": "python2",
    r"JAVA[0-9]*": "java",
    r"PAS": "pascal",
    r"NODEJS": "javascript",
}
_RESOURCE_KEYS = ("time_limit", "memory_limit", "compiler_time_limit", "preprocessing_time", "cached")
_BRIDGE_KEYS = ("files", "lang", "flags", "type", "feedback", "args_format_string", *_RESOURCE_KEYS)
_LINE_MATCHES = b"""\
import re

from dmoj.result import CheckerResult


def check(output, answer, point_value, point_distribution=(1,), filler_lines_required=True, **_):
    given, wanted = (re.findall(rb"[^\\r\\n]+", bytes(text)) for text in (output, answer))
    if len(wanted) != len(point_distribution):
        raise ValueError("point_distribution needs one number for each line of the answer")
    if filler_lines_required and len(given) != len(wanted):
        return False
    earned = sum(worth for worth, a, b in zip(point_distribution, given, wanted) if a == b)
    return earned > 0 and CheckerResult(True, point_value * earned / sum(point_distribution))
"""


def checker(package: Package, field: Field) -> Checker:
    named = field.only(("name", "args"))["name"] if field.is_mapping else field
    args = field["args"] if field.is_mapping else Field(field.document, field.location, None)
    name = named.text("standard")
    if "." in name or name == "linematches":
        sources = package.sources(name) if "." in name else {"linematches.py": _LINE_MATCHES}
        values = config.typed(package, args) if args.entries() else {}
        options = tuple(f"{key}={json.dumps(value, default=str)}" for key, value in values.items())
        return Tool(package.needed(name, sources, "python"), "dmoj", options, "points")
    if name == "bridged":
        return _bridged(package, args.only(_BRIDGE_KEYS))
    if name in _FLOAT_CHECKERS:
        mode = args.only(("precision", "error_mode"))["error_mode"].choice(
            _FLOAT_KINDS, _FLOAT_CHECKERS[name]
        )
        return Comparison(_FLOAT_KINDS[mode], 10.0 ** -min(args["precision"].integer(6), 400))
    if name == "rstripped":
        is_filtered = args.only(("filter_new_line",))["filter_new_line"].flag()
        return Comparison("dmoj-rstripped-filtered" if is_filtered else "dmoj-rstripped")
    if name == "sorted":
        by_lines = args.only(("split_on",))["split_on"].choice(("lines", "whitespace"), "lines") == "lines"
        return Comparison("dmoj-sorted" if by_lines else "dmoj-unordered")
    others = ("bridged", "linematches", "rstripped", "sorted", *_FLOAT_CHECKERS)
    kind, known = _PLAIN_CHECKERS[named.choice((*_PLAIN_CHECKERS, *others), "standard")]
    args.only(known)
    return Comparison(kind)


def interactor(package: Package, field: Field) -> Tool:
    tool = _bridged(package, field.only((*_BRIDGE_KEYS, "unbuffered")))
    if not field["unbuffered"].flag(True):
        return tool
    return replace(tool, program=unbuffered(package, tool.program))


def _bridged(package: Package, field: Field) -> Tool:
    """A checker or an interactor that is a program of its own."""
    protocol = _PROTOCOLS[field["type"].choice(_PROTOCOLS, "default")]
    if protocol == "dmoj-peg" and not field["feedback"].flag(True):
        raise field["feedback"].refuse("a peg checker without feedback, whose partial marks DMOJ drops")
    try:
        words = shlex.split(field["args_format_string"].text())
    except ValueError as error:
        raise field["args_format_string"].error(f"args_format_string: {str(error).lower()}.") from None
    args = tuple(re.sub(r"\{(input|output|answer)_file\}", r"{\1}", word) for word in words)
    if args and args == tuple(words):
        raise field["args_format_string"].refuse("an args_format_string that names none of the test's files")
    program = _program(package, field["files"], field["lang"], field["flags"])
    return Tool(program, protocol, args, "points" if protocol == "testlib" else "fraction")


def generator(package: Package, field: Field) -> tuple[Program, tuple[str, ...]]:
    """The program, and the arguments for a case that gives none."""
    if not field.is_mapping:
        nothing = Field(field.document, field.location, None)
        return _program(package, field, nothing, nothing), ()
    field.only(("source", "language", "flags", "args", *_RESOURCE_KEYS))
    program = _program(package, field["source"], field["language"], field["flags"])
    return program, config.arguments(package, field["args"])


def _program(package: Package, files: Field, lang: Field, flags: Field) -> Program:
    names = [item.text() for item in files.items()]
    if not names:
        raise files.error(f"'{files.name}' is missing. Name the program's source.")
    sources = {file: data for name in names for file, data in package.sources(name).items()}
    known = (language for code, language in _LANGUAGES.items() if re.fullmatch(code, lang.text()))
    language = next(known, lang.text().lower())
    definitions = b""
    for flag in flags.words():
        if macro := re.fullmatch(r"-D(\w+)(?:=(.*))?", flag):
            definitions += f"#define {macro[1]} {'1' if macro[2] is None else macro[2]}\n".encode()
        elif not re.fullmatch(r"-(O.*|W[^l].*|w|g|lm|std=.*)", flag):
            raise flags.refuse(f"the compiler flag {flag}")
    is_c = re.compile(r".*\.(c|cc|cpp)").fullmatch
    sources = {name: definitions + data if is_c(name) else data for name, data in sources.items()}
    return package.needed(names[0], sources, language)


def signature_graders(
    field: Field, data: Data, package: Package
) -> tuple[dict[str, Program], dict[str, str]]:
    """The graders, and the names that they give a submission. DMOJ has these for C and C++ only."""
    field.only(("entry", "header", "allow_main"))
    for key in ("entry", "header"):
        if not field[key]:
            raise field.error(f"signature_grader needs '{key}'. Add it.")
    header = PurePosixPath(field["header"].text()).name
    flag = b"#define SIGNATURE_GRADER 1\n"
    hidden_main = "" if field["allow_main"].flag() else "#define main main_of_the_submission\n"
    graders, names = {}, {}
    for language in ("c", "cpp"):
        names[language] = f"submission.{language}"
        wrapper = f'#include "{header}"\n{hidden_main}#include "{names[language]}"\n'
        sources = {
            f"grader.{language}": flag + normalise(data.read(field["entry"])),
            f"with_header.{language}": flag + wrapper.encode(),
            header: normalise(data.read(field["header"])),
        }
        graders[language] = Program(language, package.files(sources), f"grader.{language}")
    return graders, names
