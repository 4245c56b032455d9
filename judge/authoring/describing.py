"""What a test gives a program and what it expects, as texts under their headings."""

import shlex

from judge.authoring.run_keys import keys_of
from judge.base.text import short_list
from judge.model.job import PATTERNS, RAISES, RETURNS, UNCHECKED, Case, Checker, Comparison
from judge.model.problem import Problem, Test
from judge.store import Store

Texts = dict[str, bytes | str]

_FILES_SHOWN = 3
_MUST = {**PATTERNS, RETURNS: "must return", RAISES: "must raise"}


def given_texts(store: Store, problem: Problem, test: Test) -> Texts:
    case = test.case
    shown = case.data_files[:_FILES_SHOWN]
    others = {file.name for file in (*problem.data_files, *case.data_files)} - {file.name for file in shown}
    stated = {
        "unit test": test.source or (case.unit_test.method if case.unit_test else ""),
        "call": case.call,
        "arguments": shlex.join(case.arguments),
        "other files" if shown else "files": short_list(sorted(others)),
    }
    texts: Texts = {label: text for label, text in stated.items() if text}
    texts |= {f"file {file.name}": store.read(file.digest) for file in shown}
    if store.size(case.input) or not keys_of(case):
        texts["input"] = store.read(case.input)
    return texts


def _kind(checker: Checker | None) -> str:
    return checker.kind if isinstance(checker, Comparison) else ""


def expected_texts(store: Store, case: Case) -> Texts:
    texts: Texts = {}
    if must := _MUST.get(_kind(case.checker)):
        texts[f"the {'call' if case.call else 'output'} {must}"] = store.read(case.answer)
    elif _kind(case.checker) != UNCHECKED:
        texts["answer"] = store.read(case.answer)
    for file in case.output_files:
        texts[f"the file {file.name} {_MUST.get(file.comparison.kind, 'must hold')}"] = store.read(
            file.answer
        )
    if case.exit != "any" and "exit" in keys_of(case):
        texts["the exit status must be"] = str(case.exit)
    return texts
