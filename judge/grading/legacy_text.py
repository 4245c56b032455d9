"""Tests and programs that are not saved as UTF-8.

They are graded as their UTF-8 form. If that loses points they are also graded as they are saved, and the
better result counts: a C program whose bytes match the answer file's is right, whatever chardet made of each.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from judge.base.codec import key_of
from judge.base.encoding import current_encoding, to_utf8
from judge.base.errors import UserError
from judge.grading.engine import Engine
from judge.grading.preparation import prepare
from judge.languages.legacy import encodings_of, file_encodings, in_utf8
from judge.model.job import Case, Digest, Program, Tool
from judge.model.problem import Conversion, Problem, Test
from judge.store import Store
from judge.tasks.case import try_build

T = TypeVar("T")
Converted = dict[Digest, tuple[Digest, str]]  # by the file as saved: its UTF-8 form, and its encoding


def keeps_bytes(problem: Problem) -> bool:
    """Other judges compare bytes, and their packages must give the same verdicts here."""
    return problem.binary or problem.format != "judge"


def utf8_files(engine: Engine, problem: Problem, new: Iterable[Digest] = ()) -> Converted:
    """For each test file, old or new, that needs converting. They share one guess.

    Remembered, so that large tests are not read again at every grading.
    """
    if keeps_bytes(problem):
        return {}
    store = engine.store
    digests = [*(each for test in problem.tests for each in test.case.texts), *new]
    journal = store.journal(key_of("UTF-8 tests", engine.machine.settings_key, current_encoding(), digests))
    converted = journal.get("files", Converted)
    if converted is None or not all(store.has(digest) for digest, _ in converted.values()):
        journal.put("files", converted := _convert(store, digests))
    return converted


def _convert(store: Store, digests: list[Digest]) -> Converted:
    converted = {}
    for digest, encoding in encodings_of(store, digests).items():
        data = store.read(digest)
        with suppress(UnicodeError):  # it is no text in that encoding, and keeps its bytes
            if "\0" not in data.decode(encoding):
                converted[digest] = store.put(to_utf8(data, encoding)), encoding
    return converted


def _with_cases(problem: Problem, cases: dict[str, Case]) -> Problem:
    def changed(test: Test) -> Test:
        return replace(test, case=cases[test.name]) if test.name in cases else test

    groups = (replace(group, tests=tuple(map(changed, group.tests))) for group in problem.groups)
    return replace(problem, groups=tuple(groups)) if cases else problem


def _with_utf8_tests(engine: Engine, problem: Problem) -> tuple[Problem, dict[str, str]]:
    """Also the encoding of each test that was converted."""
    files = utf8_files(engine, problem)
    cases, encodings = {}, {}
    for test in problem.tests if files else ():
        if legacy := [each for each in test.case.texts if each in files]:
            cases[test.name] = test.case.with_texts({each: files[each][0] for each in legacy})
            encodings[test.name] = files[legacy[0]][1]
    return _with_cases(problem, cases), encodings


def with_utf8_tools(engine: Engine, problem: Problem) -> Problem:
    """A checker, an interactor or a grader holds words that must match the tests' and the programs'."""
    store = engine.store

    def converted(tool: T) -> T:
        if not isinstance(tool, Tool) or (program := in_utf8(store, tool.program)) == tool.program:
            return tool
        return (
            tool if try_build(engine.worker, program, tool=True).failure else replace(tool, program=program)
        )

    own = {each: converted(each) for each in {test.case.checker for test in problem.tests}}
    cases = {
        test.name: replace(test.case, checker=own[test.case.checker])
        for test in problem.tests
        if own[test.case.checker] != test.case.checker
    }
    return replace(
        _with_cases(problem, cases),
        checker=converted(problem.checker),
        task=replace(problem.task, interactor=converted(problem.task.interactor)),
        graders={language: in_utf8(store, grader) for language, grader in problem.graders.items()},
        data_files=in_utf8(store, Program("", problem.data_files, "")).files,
        working_files={
            language: in_utf8(store, Program("", files, "")).files
            for language, files in problem.working_files.items()
        },
    )


def _without_made_answers(case: Case, loaded: Case) -> Case:
    files = zip(case.output_files, loaded.output_files, strict=True)
    output_files = tuple(file if first.answer else first for file, first in files)
    return replace(case, answer=case.answer if loaded.answer else "", output_files=output_files)


def _answered_again(engine: Engine, loaded: Problem, before: Problem, text: Problem, pins: bool) -> Problem:
    """An answer that the reference made from a legacy input is no answer to the UTF-8 one."""
    unanswered = {
        new.name: _without_made_answers(new.case, first.case)
        for first, old, new in zip(loaded.tests, before.tests, text.tests, strict=True)
        if first.case.lacks_answers
        and (new.case.given != old.case.given or text.data_files != before.data_files)
    }
    reference = text.reference and in_utf8(engine.store, text.reference)
    made = prepare(engine, replace(_with_cases(text, unanswered), reference=reference), pins)
    return replace(made, reference=text.reference)


def prepare_in_utf8(engine: Engine, problem: Problem, check_pins: bool = True) -> Problem:
    """The prepared problem, as it is graded. Pins are those of the files as they were made."""
    if keeps_bytes(problem):
        return prepare(engine, problem, check_pins)
    try:
        as_saved = prepare(engine, problem, check_pins)
    except UserError:  # the reference may be unable to read a legacy input
        text, encodings = _with_utf8_tests(engine, problem)
        if not encodings:
            raise
        text = _answered_again(engine, problem, problem, with_utf8_tools(engine, text), check_pins)
        return replace(text, conversion=Conversion(problem, None, encodings))
    text, encodings = _with_utf8_tests(engine, as_saved)
    text = with_utf8_tools(engine, text)
    if text == as_saved:
        return as_saved
    with suppress(UserError):  # or it may be unable to read any other
        text = _answered_again(engine, problem, as_saved, text, pins=False)
    return replace(text, conversion=Conversion(problem, as_saved, encodings))


def saved_form(problem: Problem) -> Problem:
    return (problem.conversion and problem.conversion.as_saved) or problem


def program_encodings(store: Store, problem: Problem, program: Program) -> dict[str, str]:
    """By name, for each file that is converted. Handed-in outputs are converted only if the tests may be."""
    return file_encodings(store, program) if program.language or not keeps_bytes(problem) else {}


def forms(store: Store, problem: Problem, program: Program) -> list[tuple[Problem, Program]]:
    """The two in UTF-8 and then, if that is not how they are saved, as they are."""
    text = in_utf8(store, program) if program_encodings(store, problem, program) else program
    saved = saved_form(problem)
    return [(problem, text)] + [(saved, program)] * (saved is not problem or text != program)
