"""Answer files that no right program is likely to print. Only the two ends of each are read."""

from collections import defaultdict
from collections.abc import Iterator

from judge.base.encoding import is_utf8
from judge.model.job import Comparison, Digest
from judge.model.problem import Problem, Test
from judge.store import Store
from judge.tasks.kinds.table import kind_of

_END_BYTES = 1024
_EMPTY = "it is empty"
_DOCUMENTS = (b"{\\rtf", b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_CONTROLS = bytes([*range(8), *range(14, 26), *range(28, 32)])
# Each is a sign only if the test's input does not hold it too.
_SIGNS = {
    "it holds an error message": (
        *("Traceback (most recent call", "Exception in thread ", "Segmentation fault", "(core dumped)"),
        *(": command not found", ": No such file or directory", "is not recognized as an internal"),
        "terminate called ",
    ),
    "it holds text that a console window adds to a program's output": (
        *("Press any key to continue", "Process finished with exit code", "Process returned "),
        *("Process exited after ", "```", "\x1b["),
    ),
    "it holds the marks of a merge conflict": ("<<<<<<< ",),
    "it is a web page": ("<!DOCTYPE html", "<!doctype html", "404: Not Found"),
    "its letters were lost or garbled when it was saved": (
        "\ufffd",
        "Ã©",
        "Ã¤",
        "Ã¼",
        "Ã£",
        "Ã³",
        "Î±",
        "Ð°",
    ),
    "it holds an invisible character, such as a no-break space": ("\xa0", "\u200b", "\ufeff", "\x1a"),
}
_MARKS = [(mark.encode(), sign) for sign, marks in _SIGNS.items() for mark in marks]


def _ends(store: Store, digest: Digest) -> tuple[bytes, bytes]:
    with store.open(digest) as file:
        start = file.read(_END_BYTES)
        file.seek(max(len(start), store.size(digest) - _END_BYTES))
        return start, file.read()


def _signs(store: Store, input: Digest, answer: Digest) -> Iterator[str]:
    start, end = _ends(store, answer)
    text = start + end
    if not text.strip() and store.size(answer) == len(text):
        yield _EMPTY
    elif start.startswith(_DOCUMENTS) or len(text.translate(None, _CONTROLS)) < len(text):
        yield "it is not plain text"
    elif not is_utf8(start, whole=len(start) < _END_BYTES):
        yield "it is not UTF-8, and is compared byte for byte"
    for mark, sign in _MARKS:
        if mark in text and mark not in b"".join(_ends(store, input)):
            yield sign


def broken_answers(store: Store, problem: Problem) -> dict[str, list[str]]:
    """The names of the tests, by what is odd about their answers. The problem is prepared."""
    if not kind_of(problem.task).needs_answers:
        return {}
    found = defaultdict(list)
    first_with: dict[object, Test] = {}
    # A checker may use its answer files in any way, or not at all.
    compared = {t.name for t in problem.tests if isinstance(t.case.checker or problem.checker, Comparison)}
    for test in (test for test in problem.tests if test.case.has_whole_answer):
        case = test.case
        if sign := next(_signs(store, case.input, case.answer), ""):
            found[sign].append(test.name)
        if test.name in compared and kind_of(problem.task).runs_program:
            first = first_with.setdefault((case.given, case.checker), test)
            if case.answer != first.case.answer and _tokens(store, case.answer) != _tokens(
                store, first.case.answer
            ):
                found["an earlier test has the same input and another answer"].append(test.name)
    return {
        sign: names
        for sign, names in found.items()
        if not (problem.binary and sign != _EMPTY)
        and (compared.issuperset(names) or 2 * len(names) <= len(problem.tests))
    }


def _tokens(store: Store, digest: Digest) -> list[bytes]:
    return store.read(digest).split()
