"""A DMOJ problem's checkers, interactor, generators and signature grader."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import PurePosixPath

from judge.base.encoding import normalise
from judge.base.yamlnode import Node
from judge.formats.dmoj import config
from judge.formats.dmoj.config import CaseFiles
from judge.formats.dmoj.unbuffered import unbuffered
from judge.formats.foreign.package import Package
from judge.formats.native.values import MAX_SECONDS, MAX_SIZE
from judge.model.job import TOOL_LIMITS, Checker, Comparison, Limits, Program, Protocol, Tool
from judge.model.problem import Recipe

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
    "testlib": "dmoj-testlib",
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


def checker(package: Package, node: Node) -> Checker:
    named = node.only(("name", "args"))["name"] if node.is_mapping else node
    args = node["args"] if node.is_mapping else node.at()
    name = named.text("standard")
    if "." in name or name == "linematches":
        sources = package.sources(name) if "." in name else {"linematches.py": _LINE_MATCHES}
        values = config.python_value(package, args) if args.entries() else {}
        options = tuple(f"{key}={json.dumps(value, default=str)}" for key, value in values.items())
        return Tool(package.required_program(name, sources, "python"), "dmoj", options, "points")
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


def interactor(package: Package, node: Node) -> Tool:
    tool = _bridged(package, node.only((*_BRIDGE_KEYS, "unbuffered")))
    if not node["unbuffered"].flag(True):
        return tool
    return replace(tool, program=unbuffered(package, tool.program))


def _bridged(package: Package, node: Node) -> Tool:
    """A checker or an interactor that is a program of its own."""
    protocol = _PROTOCOLS[node["type"].choice(_PROTOCOLS, "default")]
    if protocol == "dmoj-peg" and not node["feedback"].flag(True):
        raise node["feedback"].refuse("a peg checker without feedback, whose partial marks DMOJ drops")
    try:
        words = shlex.split(node["args_format_string"].text())
    except ValueError as error:
        raise node["args_format_string"].error(f"args_format_string: {str(error).lower()}.") from None
    args = tuple(re.sub(r"\{(input|output|answer)_file\}", r"{\1}", word) for word in words)
    if args and args == tuple(words):
        raise node["args_format_string"].refuse("an args_format_string that names none of the test's files")
    program = _program(package, node["files"], node["lang"], node["flags"])
    return Tool(
        program, protocol, args, "points" if protocol == "dmoj-testlib" else "fraction", _limits(node)
    )


def _limits(node: Node) -> Limits:
    """Ours are only raised: DMOJ's own defaults are lower, and it measures memory in another way."""
    usual = TOOL_LIMITS
    seconds = float(node["time_limit"].number(0) + node["preprocessing_time"].number(0))
    return replace(
        usual,
        time_s=min(max(usual.time_s, seconds), MAX_SECONDS),
        memory_bytes=min(max(usual.memory_bytes, int(node["memory_limit"].number(0) * 1024)), MAX_SIZE),
    )


def generator(package: Package, node: Node) -> Recipe:
    """With the arguments for a case that gives none."""
    if not node.is_mapping:
        nothing = node.at()
        return Recipe((), generator=_program(package, node, nothing, nothing))
    node.only(("source", "language", "flags", "args", *_RESOURCE_KEYS))
    program = _program(package, node["source"], node["language"], node["flags"])
    return Recipe(config.arguments(package, node["args"]), generator=program, limits=_limits(node))


def _program(package: Package, files: Node, lang: Node, flags: Node) -> Program:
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
    return package.required_program(names[0], sources, language)


def signature_graders(
    node: Node, data: CaseFiles, package: Package
) -> tuple[dict[str, Program], dict[str, str]]:
    """The graders, and the names that they give a submission. DMOJ has these for C and C++ only."""
    node.only(("entry", "header", "allow_main"))
    for key in ("entry", "header"):
        if not node[key]:
            raise node.error(f"signature_grader needs '{key}'. Add it.")
    header = PurePosixPath(node["header"].text()).name
    flag = b"#define SIGNATURE_GRADER 1\n"
    hidden_main = "" if node["allow_main"].flag() else "#define main main_of_the_submission\n"
    graders, names = {}, {}
    for language in ("c", "cpp"):
        names[language] = f"submission.{language}"
        wrapper = f'#include "{header}"\n{hidden_main}#include "{names[language]}"\n'
        sources = {
            f"grader.{language}": flag + normalise(data.read(node["entry"])),
            f"with_header.{language}": flag + wrapper.encode(),
            header: normalise(data.read(node["header"])),
        }
        graders[language] = Program(language, package.files(sources), f"grader.{language}")
    return graders, names
