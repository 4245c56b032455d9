"""Causes that the compiler's or the interpreter's own words give away. No score is measured for them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from judge.base.text import excerpt
from judge.model.results import Flag, Results, SubmissionResult

_CPP_HEADERS = r"iostream|cstdio|cstdlib|cstring|cmath|vector|string|algorithm|bits/stdc\+\+\.h"
# The kind of flag, the complaint, and what the teacher is told. The first that fits is taken.
_SYMPTOMS = [
    (
        "other-language",
        re.compile(rf"\.c:\d+:\d+: fatal error: ({_CPP_HEADERS}): No such file"),
        "It is C++ in a .c file, and was compiled as C. To grade it as C++, give its path the value "
        "{problem}.cpp under `files:` in course.yaml.",
    ),
    (
        "missing-library",
        re.compile(r"fatal error: ([\w./+-]{1,80}): No such file|No module named '([\w.]{1,80})'"),
        "It needs {name}, which is neither installed here nor among its files.",
    ),
    (
        "pasted-characters",
        re.compile(
            r"invalid non-printable character U\+|invalid character '[\u2013\u2018\u2019\u201c\u201d]'"
            r"|error: stray .\\(?:302|342). in program"
            r"|error: extended character [\xa0\u2013\u2018\u2019\u201c\u201d] is not valid"
        ),
        "It holds invisible or typographic characters, as code copied from a document or a web page does.",
    ),
]


def _complaints(submission: SubmissionResult) -> Iterator[tuple[str, str]]:
    """Each line that the toolchain or the program wrote, with its test."""
    failed = ((test.name, test.stderr) for test in submission.tests if test.fraction < 1)
    for test, text in [("", submission.compiler_output), *failed]:
        for line in text.splitlines():
            yield test, line.strip()


def _import_names(file: str) -> tuple[str, str]:
    """Windows and macOS find `Util.h` for `util.h`."""
    return file.lower(), file.lower().removesuffix(".py")


def _flag(submission: SubmissionResult, left_out: set[str]) -> Flag | None:
    def flag(kind: str, message: str, line: str, test: str) -> Flag:
        return Flag(kind, submission.problem, (submission.author_id,), message, excerpt(line, 300), test)

    sources = [file.text for file in submission.files]
    handed_in = sorted(left_out.union(file.name for file in submission.files))
    for test, line in _complaints(submission):
        for kind, pattern, message in _SYMPTOMS:
            if match := pattern.search(line):
                name = next(filter(None, match.groups()), "")
                namesakes = (file for file in handed_in if name.lower() in _import_names(file))
                if kind == "missing-library" and (file := next(namesakes, None)):
                    text = f"It needs {name}. {file} was handed in, but its name or place differs."
                    return flag(kind, text, line, test)
                return flag(kind, message.format(name=name, problem=submission.problem), line, test)
    for name in sorted(left_out):
        quoted = re.compile(rf"""["'/]{re.escape(name)}["']""")
        for source in sources:
            # A file that is opened only off the judge, or in a comment, cost nothing.
            if "ONLINE_JUDGE" in source:
                continue
            for line in map(str.strip, source.splitlines()):
                if quoted.search(line) and not line.startswith(("#", "//")):
                    message = (
                        f"It names {name}, which was handed in too, but programs run without data files."
                    )
                    return flag("data-file", message, line, "")
    return None


def symptoms(results: Results, explained: list[Flag]) -> list[Flag]:
    """For the low scores that have no flag yet."""
    done = {(author, flag.problem) for flag in explained for author in flag.author_ids}
    left_out: dict[str, set[str]] = defaultdict(set)
    for notice in results.notices:
        if notice.kind in ("ignored", "unsettled"):
            left_out[notice.author_id].add(notice.path.rpartition("/")[2])
    return [
        flag
        for one in results.submissions
        if one.language and one.score is not None and 2 * one.score < one.max_score
        if (one.author_id, one.problem) not in done and (flag := _flag(one, left_out[one.author_id]))
    ]
