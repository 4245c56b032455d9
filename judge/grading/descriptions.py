"""What each test gives a program and expects of it, cut to the size that results.json stores."""

import posixpath
import re
from collections.abc import Sequence

from judge.base.codec import key_of
from judge.base.encoding import is_utf8
from judge.base.text import excerpt, visible
from judge.model.job import PATTERNS, RAISES, RETURNS, UNCHECKED, Checker, Comparison, Digest
from judge.model.problem import Group, Problem, Test
from judge.model.results import WHOLE, FileInfo, TestInfo
from judge.store import Store

_SAMPLE_CHARACTERS = 1_000_000
_HIDDEN_CHARACTERS = 600
_LONG_CHARACTERS = 10_000  # a sample's file, a call or a unit test
_FILES_OF_TEST = 20
_FILES_OF_PROBLEM = 200
_WORD = re.compile(r"""[^\s'"=,()<>]+""")


def _expects(checker: Checker | None) -> str:
    kinds = *PATTERNS, UNCHECKED, RETURNS, RAISES
    return checker.kind if isinstance(checker, Comparison) and checker.kind in kinds else WHOLE


def _file(store: Store, name: str, digest: Digest, *, sample: bool, expects: str = WHOLE) -> FileInfo:
    shown = _LONG_CHARACTERS if sample else _HIDDEN_CHARACTERS
    start, size = store.read(digest, 4 * shown + 4), store.size(digest)
    is_text = b"\0" not in start and is_utf8(start, whole=len(start) == size)
    return FileInfo(visible(name), size, excerpt(start, shown) if is_text else None, expects)


def _shared_files(problem: Problem, test: Test, input: str) -> tuple[str, ...]:
    if not problem.data_files:
        return ()
    case = test.case
    words = _WORD.findall(" ".join((*case.arguments, case.call, test.source)))
    words += [word for word in _WORD.findall(input) if "." in word or "/" in word]  # not prose
    named = {*map(posixpath.normpath, {*case.arguments, *words})} - {file.name for file in case.data_files}
    return tuple(visible(file.name) for file in problem.data_files if file.name in named)[:_FILES_OF_TEST]


def _run_digest(problem: Problem, test: Test) -> str:
    """Empty for a plain test, as in a report that was written before there were any others."""
    case, expects = test.case, _expects(test.case.checker)
    files = [(file.name, file.digest) for file in problem.data_files + case.data_files]
    # A unit test's whole files count: a change to their set-up changes it too.
    unit_test = case.unit_test and (case.unit_test.method, [f.digest for f in case.unit_test.suite.files])
    parts = case.arguments, files, case.call, unit_test, case.exit, case.output_files, case.memcheck
    return key_of(expects, parts) if expects != WHOLE or any(parts) else ""


def _test(store: Store, problem: Problem, group: Group, test: Test) -> TestInfo:
    case, sample = test.case, group.sample
    shown = _SAMPLE_CHARACTERS if sample else _HIDDEN_CHARACTERS
    input, answer = (excerpt(store.read(each, 4 * shown + 4), shown) for each in (case.input, case.answer))
    return TestInfo(
        name=test.name,
        group=group.name,
        sample=sample,
        input_digest=case.input,
        answer_digest=case.answer,
        input=input,
        answer=answer,
        input_bytes=store.size(case.input),
        answer_bytes=store.size(case.answer),
        expects=_expects(case.checker),
        arguments=tuple(map(visible, case.arguments)),
        data_files=tuple(
            _file(store, f.name, f.digest, sample=sample) for f in case.data_files[:_FILES_OF_TEST]
        ),
        more_data_files=len(case.data_files[_FILES_OF_TEST:]),
        shared_files=_shared_files(problem, test, input),
        call=excerpt(case.call, _LONG_CHARACTERS),
        framework=case.unit_test.suite.framework if case.unit_test else "",
        source=excerpt(test.source, _LONG_CHARACTERS),
        exit=case.exit,
        output_files=tuple(
            _file(store, f.name, f.answer, sample=sample, expects=_expects(f.comparison))
            for f in case.output_files
        ),
        memcheck=case.memcheck,
        run_digest=_run_digest(problem, test),
    )


def describe_tests(store: Store, problem: Problem) -> tuple[TestInfo, ...]:
    return tuple(_test(store, problem, group, test) for group in problem.groups for test in group.tests)


def describe_shared_files(store: Store, problem: Problem, tests: Sequence[TestInfo]) -> tuple[FileInfo, ...]:
    """Those that samples name come first, and then those that other tests name."""
    named = {name for test in tests for name in test.shared_files}
    in_samples = {name for test in tests if test.sample for name in test.shared_files}
    files = sorted(problem.data_files, key=lambda file: (file.name not in in_samples, file.name not in named))
    return tuple(
        _file(store, f.name, f.digest, sample=f.name in in_samples) for f in files[:_FILES_OF_PROBLEM]
    )
