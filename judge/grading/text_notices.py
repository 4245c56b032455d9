"""Notices about text: which encoding a file was read in, and answer files that look broken."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from judge.base.encoding import is_guess, non_ascii_words
from judge.base.text import excerpt, short_list
from judge.grading.broken_answers import broken_answers
from judge.grading.evaluation import Graded
from judge.grading.legacy_text import program_encodings
from judge.model.job import Program
from judge.model.problem import Problem
from judge.model.submission import ENCODING, Notice
from judge.store import Store

_EXAMPLE_BYTES = 65_536
_AS_SAVED = (
    "The program earns more when neither it nor the tests are converted to UTF-8, so it was graded that way."
)


def read_as(encoding: str, example: str = "") -> str:
    if not is_guess(encoding):
        return f"read as {encoding}."
    shown = f', which gives "{example}"' if example else ""
    return f"read as {encoding}{shown}. If that guess is wrong, set `encoding:` in course.yaml."


def _tests(names: list[str]) -> str:
    return f"test{'s' * (len(names) > 1)} {short_list(names)}"


def about_tests(store: Store, problem: Problem) -> Iterator[Notice]:
    """The problem is prepared."""
    path, cases = str(problem.path), {test.name: test.case for test in problem.tests}
    converted = defaultdict(list)
    for name, encoding in problem.conversion.encodings.items() if problem.conversion else ():
        converted[encoding].append(name)
    for encoding, names in converted.items():
        case = cases[names[0]]
        starts = (store.read(each, _EXAMPLE_BYTES) for each in (case.answer, case.input) if each)
        words = non_ascii_words(b"\n".join(starts))
        message = f"Not UTF-8: {_tests(names)}, {read_as(encoding, excerpt(b' '.join(words[:3]), 40))}"
        yield Notice(path, message, "guess", problem=problem.id, code=ENCODING)
    for sign, names in broken_answers(store, problem).items():
        message = f"Check the answer of {_tests(names)}: {sign}. Correct programs may fail because of this."
        yield Notice(path, message, problem=problem.id, code="broken-answer")


def about_program(store: Store, problem: Problem, program: Program) -> Iterator[str]:
    encodings = program_encodings(store, problem, program)
    for encoding in dict.fromkeys(encodings.values()):
        names = short_list(name for name in encodings if encodings[name] == encoding)
        yield f"Not UTF-8: {f'{names}, ' if len(program.files) > 1 else ''}{read_as(encoding)}"


def text_notices(store: Store, problems: Iterable[Problem], graded: Iterable[Graded]) -> Iterator[Notice]:
    for problem in problems:
        yield from about_tests(store, problem)
    for one in graded:
        submission = one.submission
        said = [
            *about_program(store, one.problem, submission.program),
            *[_AS_SAVED] * one.evaluation.as_saved,
        ]
        if said:
            yield Notice(
                submission.source, " ".join(said), "guess", submission.author.id, one.problem.id, ENCODING
            )
