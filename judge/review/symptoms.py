"""Causes that the compiler's or the interpreter's own words give away. No score is measured for them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge.base.encoding import decode
from judge.base.text import excerpt
from judge.grading import Evaluation, Graded
from judge.model.results import Flag
from judge.model.submission import Notice
from judge.store import Store
from judge.tasks import hints

_NOT_FOUND = "It needs {name}, which is neither installed here nor among its files."
# The kind of flag, the error message, and what the teacher is told. The first that fits is taken.
_SYMPTOMS = [
    (
        "other-language",
        hints.CPP_IN_C,
        "It is C++ in a .c file, and was compiled as C. To grade it as C++, give its path the value "
        "{problem}.cpp under `files:` in course.yaml.",
    ),
    ("missing-library", hints.MISSING_HEADER, _NOT_FOUND),
    ("missing-library", hints.MISSING_MODULE, _NOT_FOUND),
    (
        "pasted-characters",
        hints.PASTED_CHARACTERS,
        "It holds invisible or typographic characters, as code copied from a document or a web page does.",
    ),
]


def error_lines(evaluation: Evaluation) -> Iterator[tuple[str, str]]:
    """Each line that the compiler or a failing run wrote, with its test."""
    failed = ((name, one.stderr) for name, one in evaluation.score.outcomes.items() if one.fraction < 1)
    for test, text in [("", evaluation.build.output), *failed]:
        for line in text.splitlines():
            yield test, line.strip()


def _import_names(file: str) -> tuple[str, str]:
    """Windows and macOS find `Util.h` for `util.h`."""
    return file.lower(), file.lower().removesuffix(".py")


def _flag(store: Store, graded: Graded, left_out: set[str]) -> Flag | None:
    submission = graded.submission

    def flag(kind: str, message: str, line: str, test: str) -> Flag:
        return Flag(kind, submission.problem, (submission.author.id,), message, excerpt(line, 300), test)

    handed_in = sorted(left_out.union(file.name for file in submission.program.files))
    for test, line in error_lines(graded.evaluation):
        for kind, pattern, message in _SYMPTOMS:
            if match := pattern.search(line):
                name = next(filter(None, match.groups()), "")
                namesakes = (file for file in handed_in if name.lower() in _import_names(file))
                if kind == "missing-library" and (file := next(namesakes, None)):
                    text = f"It needs {name}. {file} was handed in, but its name or place differs."
                    return flag(kind, text, line, test)
                return flag(kind, message.format(name=name, problem=submission.problem), line, test)
    sources = [decode(store.read(file.digest)) for file in submission.program.files] if left_out else []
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


def symptoms(
    store: Store, graded: Sequence[Graded], notices: Sequence[Notice], explained: list[Flag]
) -> list[Flag]:
    """For the low scores that have no flag yet."""
    done = {(author, flag.problem) for flag in explained for author in flag.author_ids}
    left_out: dict[str, set[str]] = defaultdict(set)
    for notice in notices:
        if notice.kind in ("ignored", "unsettled"):
            left_out[notice.author_id].add(notice.path.rpartition("/")[2])
    flags = []
    for one in graded:
        author, points = one.submission.author.id, one.evaluation.score.points
        is_low = one.submission.program.language and points is not None and 2 * points < one.problem.max_score
        if is_low and (author, one.problem.id) not in done and (flag := _flag(store, one, left_out[author])):
            flags.append(flag)
    return flags
