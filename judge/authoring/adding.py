"""Add tests to a problem: all of them, or none."""

import contextlib
import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.authoring import new_inputs
from judge.authoring.answers import answer_for
from judge.authoring.candidates import Candidate, refuse_all, with_final_newline
from judge.authoring.phrases import sameness, verdict_and_message
from judge.authoring.run_keys import given_keys, listed, pattern_kind
from judge.authoring.saving import NewTest, save
from judge.authoring.verify.findings import identity
from judge.base.encoding import normalise
from judge.base.errors import JudgeError, UserError, suggestion
from judge.base.progress import step
from judge.base.text import count, short_list
from judge.formats import load_problem
from judge.formats.detect import is_native
from judge.formats.native.groups import SAMPLE, full_name
from judge.formats.native.loader import load_directory
from judge.formats.native.testfiles import MAX_TESTS
from judge.grading import Engine, prepare
from judge.grading.legacy_text import utf8_files
from judge.model.job import Case, Comparison, Digest, Tool, Verdict
from judge.model.problem import Group, Problem
from judge.tasks import Worker
from judge.tasks.case import run_case
from judge.tasks.kinds.table import kind_of
from judge.tasks.tools.checking import check_bytes

_NAME = re.compile(r"\w[\w.+-]{0,99}")
_DUPLICATES_LISTED = 4
_NO_PROGRAM = {"call", "unit_tests"}
_PYTHONS = {"python", "pypy"}
# Under these, a final newline is part of the answer.
_STRICT_COMPARISONS = ("exact", "kattis-spaces", "dmoj-rstripped")


def open_for_adding(engine: Engine, path: Path, problems_folder: Path) -> Problem:
    if path.is_dir() and is_native(path):
        return load_directory(path, engine.store, engine.languages, problems_folder, allow_empty=True)
    # Says what is wrong, if it is no package at all.
    load_problem(path, engine.store, engine.languages, problems_folder)
    raise UserError(
        f"{path}: tests can be added only to a problem folder in judge's own format. Make one with `judge "
        "convert`."
    )


class TestAdder:
    """Call `without_duplicates`, then `plan`, which checks each test, then `write`."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        self._cases = new_inputs.NewCases(engine, problem)
        self._groups = {group.name: group for group in problem.groups}
        args = self._cases.validator_args
        self._groups.setdefault(SAMPLE, Group(SAMPLE, Fraction(0), (), sample=True, validator_args=args))

    def group(self, name: str) -> Group:
        if name not in self._groups:
            known = filter(None, self._groups)
            raise UserError(f"{self._problem.path}: there is no group '{name}'. {suggestion(name, known)}")
        return self._groups[name]

    def _put(self, data: bytes, *, typed: bool = True) -> str:
        if not self._problem.binary:
            data = with_final_newline(normalise(data)) if typed else normalise(data)
        return self._engine.store.put(data)

    def without_duplicates(self, candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[str]]:
        """The new inputs, and sentences about the others: one for each, or one for many."""
        tests = self._problem.tests
        if any(test.recipe and not test.recipe.input_pin for test in tests):
            tests = prepare(self._engine, self._problem).tests
        # An interactor may keep a test's real content in the answer file.
        by_answer = kind_of(self._problem.task).has_interactor
        known: dict[tuple[str, object], dict[str | None, str]] = {}  # by group, the test's name
        homes = {test.name: group.name for group in self._problem.groups for test in group.tests}
        for test in tests:
            # A pin is the start of the input's digest, so large tests need not be built to compare them.
            prefix = test.case.input or (test.recipe.input_pin if test.recipe else "")
            rest = _beside_input(test.case, test.case.answer, by_answer)
            known.setdefault((prefix, rest), {}).setdefault(homes[test.name], test.name)
        lengths = {64, *(len(prefix) for prefix, _ in known)}
        fresh, repeats = [], []
        for candidate in candidates:
            digests = [self._put(candidate.input, typed=typed) for typed in (candidate.is_typed, False)]
            if candidate.is_typed and not self._problem.binary:  # an inline input may lack its last newline
                digests.append(self._put(normalise(candidate.input).removesuffix(b"\n"), typed=False))
            answer = self._put(candidate.answer or b"", typed=candidate.given.has_whole_answer)
            rest = _beside_input(candidate.given, answer, by_answer)
            keys = ((digest[:length], rest) for digest in digests for length in lengths)
            # Subtasks often share a test, and each needs it.
            is_bound = candidate.subtask and candidate.group is not None
            twins = (each for key in keys for each in known.get(key, {}).items())
            if twin := next(
                (name for group, name in twins if group == candidate.group or not is_bound), None
            ):
                repeats.append((candidate.source, f"a duplicate, with {sameness(candidate.given)} as {twin}"))
            else:
                known.setdefault((digests[0], rest), {})[candidate.group] = candidate.source
                fresh.append(candidate)
        if len(repeats) > _DUPLICATES_LISTED:
            sources = short_list(source for source, _ in repeats)
            return fresh, [f"{count(len(repeats), 'duplicate')} of other tests: {sources}"]
        return fresh, [f"{source}: {reason}" for source, reason in repeats]

    def _check(
        self, worker: Worker, problem: Problem, candidate: Candidate, chosen: Group | None
    ) -> NewTest | str:
        """The test, or why it is refused."""
        data = self._put(candidate.input, typed=candidate.is_typed)
        chosen = chosen or (None if candidate.group is None else self.group(candidate.group))
        choices = [chosen] if chosen else new_inputs.groups_for(problem, candidate.given)
        group = new_inputs.home_of(worker, problem, replace(candidate.given, input=data), choices)
        if isinstance(group, str):
            return f"the validator refuses the input: {group}"
        has_reference = bool(problem.reference and problem.reference.language)
        case = self._cases.case_in(group, data, "", candidate.given)
        if candidate.given.call:
            return self._check_call(worker, problem, NewTest(candidate, group, case), has_reference)
        is_own = candidate.given.checker not in (None, case.checker or problem.checker)
        case = replace(
            case, checker=candidate.given.checker if is_own else case.checker, exit=candidate.given.exit
        )
        if candidate.answer is None and not has_reference and kind_of(problem.task).needs_answers:
            return (
                "the test has no answer. Give one with --answer FILE, or add a reference solution "
                "(solutions/reference.*) to make it."
            )
        if candidate.answer is None and (why := new_inputs.why_unanswerable(problem)):
            return f"the test has no answer, and needs one: {why}. Give the answer with --answer FILE."
        try:
            made = answer_for(worker, problem, case) if has_reference else self._put(b"")
        except JudgeError as error:
            keys = new_inputs.keys_lacking(problem, case)
            return (
                f"{error}\nEvery scored test has {listed(keys)}, but this test does not."
                if keys
                else str(error)
            )
        case = replace(case, answer=made)
        if candidate.answer is not None:
            checker = case.checker or problem.checker
            counts_spaces = isinstance(checker, Comparison) and checker.kind in _STRICT_COMPARISONS
            is_loose = candidate.is_typed and case.has_whole_answer and not counts_spaces
            case = replace(case, answer=self._put(candidate.answer, typed=is_loose))
        fault = self._disagreement(worker, problem, candidate, case, made) if has_reference else ""
        return fault or NewTest(candidate, group, case, has_own_comparison=is_own)

    def _check_call(
        self, worker: Worker, problem: Problem, test: NewTest, has_reference: bool
    ) -> NewTest | str:
        candidate = test.candidate
        case = self._cases.as_call(test.case, candidate.given.call, candidate.raises)
        if candidate.answer is not None:
            case = replace(case, answer=self._engine.store.put(candidate.answer))
        if not has_reference:
            unknown = (
                "the call has no expected result. Give --returns or --raises, or add solutions/reference.py."
            )
            return replace(test, case=case) if case.answer else unknown
        try:
            case = replace(case, answer=case.answer or answer_for(worker, problem, case))
        except JudgeError as error:
            return f"{error}\nIf the call is meant to fail, give --raises."
        outcome = run_case(worker, problem.job_for(new_inputs.reference_of(problem, "adding a test")), case)
        if outcome.verdict != Verdict.AC:
            return f"the reference gets {verdict_and_message(outcome)}"
        return replace(test, case=case)

    def _disagreement(
        self, worker: Worker, problem: Problem, candidate: Candidate, case: Case, made: str
    ) -> str:
        store = self._engine.store
        checker = case.checker or problem.checker
        is_given = candidate.answer is not None
        if not kind_of(problem.task).runs_program:
            said = check_bytes(worker, checker, case, store.read(made))
            verdict, message = said.verdict, f"{said.verdict}: {said.message}"
        else:
            job = problem.job_for(new_inputs.reference_of(problem, "adding a test"))
            outcome = run_case(worker, job, case)
            verdict, message = outcome.verdict, verdict_and_message(outcome)
        if verdict != Verdict.AC:
            against = f"against the answer in {candidate.answer_source}" if is_given else "on this input"
            return f"{against}, the reference gets {message}"
        # A checker may read only part of an answer, so the given one must also pass as an output.
        if (
            is_given
            and kind_of(problem.task).needs_answers
            and isinstance(checker, Tool)
            and checker.protocol == "judge"
        ):
            said = check_bytes(worker, checker, replace(case, answer=made), store.read(case.answer))
            if said.verdict != Verdict.AC:
                return (
                    f"the answer in {candidate.answer_source} would itself get {said.verdict} from the "
                    f"checker: {said.message}"
                )
        return ""

    def _check_all(self, candidates: Sequence[Candidate], group: Group | None) -> list[NewTest | str]:
        """Legacy text is checked in UTF-8 and as it is saved, like a submission."""
        engine, store, problem = self._engine, self._engine.store, self._problem
        given = [[self._put(data or b"", typed=False) for data in (c.input, c.answer)] for c in candidates]
        files = utf8_files(engine, problem, itertools.chain(*given))
        text = new_inputs.with_utf8_programs(engine, problem)
        language = problem.reference and engine.languages.get(problem.reference.language)

        def check(worker: Worker, index: int) -> NewTest | str:
            candidate, (input, answer) = candidates[index], given[index]
            encoding = next((files[each][1] for each in (input, answer) if each in files), "")
            if candidate.given.call:  # Python has one encoding
                return self._check(worker, text, candidate, group)
            if candidate.call is not None or (not encoding and text == problem):  # a pin is of the bytes made
                return self._check(worker, problem, candidate, group)
            converted = replace(
                candidate,
                input=store.read(files[input][0]) if input in files else candidate.input,
                answer=store.read(files[answer][0]) if answer in files else candidate.answer,
            )
            in_utf8 = self._check(worker, text, converted, group)
            if encoding.startswith("utf"):
                return in_utf8 if isinstance(in_utf8, str) else replace(in_utf8, encoding=encoding)
            as_saved = self._check(worker, problem, candidate, group)
            # A reference that reads bytes was written for the files as they are.
            if isinstance(as_saved, NewTest) and (
                isinstance(in_utf8, str) or not (language and language.needs_utf8)
            ):
                return replace(as_saved, encoding=encoding)
            if isinstance(in_utf8, str):
                return in_utf8
            case = in_utf8.case
            if input in files:
                case = replace(case, input=self._encoded(case.input, encoding))
            if answer in files or (input in files and candidate.answer is None):
                case = replace(case, answer=self._encoded(case.answer, encoding))
            return replace(in_utf8, case=case, encoding=encoding)

        with step("Checking the new tests"):
            return engine.map(check, range(len(candidates)))

    def _encoded(self, digest: Digest, encoding: str) -> Digest:
        """A test is stored in its own code page, so that `encoding:` can still correct a wrong guess."""
        store = self._engine.store
        with contextlib.suppress(UnicodeError):
            return store.put(store.read(digest).decode().encode(encoding))
        return digest

    def _refuse_misfit(self, given: Case) -> None:
        problem = self._problem
        if given.runs_whole_program and new_inputs.runs_no_program(problem):
            keys = listed(
                sorted({key for test in problem.tests for key in given_keys(test.case)} & _NO_PROGRAM)
            )
            raise UserError(
                f"{problem.path}: every test here has {keys}, so no program reads an input. "
                "Add a method to the unit tests, or a Python call with --call. Nothing was added."
            )
        languages = {*problem.languages, *([problem.reference.language] if problem.reference else [])}
        if given.call and (others := languages - _PYTHONS):
            raise UserError(
                f"{problem.path}: --call works only with Python, but this problem uses {min(others)}."
            )

    def plan(
        self, candidates: Sequence[Candidate], group: Group | None = None, name: str = ""
    ) -> list[NewTest]:
        """Raises UserError unless every one can be added."""
        if name and not _NAME.fullmatch(name):
            raise UserError(f"'{name}' cannot name a test. Use letters, digits, '.', '+', '-' and '_'.")
        if len({identity(test) for test in self._problem.tests}) + len(candidates) > MAX_TESTS:
            raise UserError(f"{self._problem.path}: would hold over {MAX_TESTS:,} tests, the limit.")
        for candidate in candidates:
            self._refuse_misfit(candidate.given)
        results = self._check_all(candidates, group)
        refuse_all([(c.source, r) for c, r in zip(candidates, results, strict=True) if isinstance(r, str)])
        taken = {test.name.casefold() for test in self._problem.tests}
        # An entry GROUP/NAME would move the unit test NAME into that group.
        methods = [test.name.rpartition("/")[2] for test in self._problem.tests if test.case.unit_test]
        taken |= {full_name(group, method).casefold() for group in self._groups for method in methods}
        planned = []
        for test in (result for result in results if isinstance(result, NewTest)):
            if name and full_name(test.group.name, name).casefold() in taken:
                raise UserError(
                    f"there is already a test {full_name(test.group.name, name)}. Choose another --name."
                )
            avoided = taken
            if not kind_of(self._problem.task).runs_program:
                # If two groups had a test `3`, a student's `3.out` would match neither.
                avoided = {full_name(test.group.name.casefold(), each.rpartition("/")[2]) for each in taken}
            planned.append(replace(test, stem=name or _free_name(test, avoided)))
            taken.add(planned[-1].name.casefold())
        return planned

    def write(self, tests: Sequence[NewTest]) -> None:
        save(self._engine, self._problem, tests)


def _beside_input(case: Case, answer: Digest, by_answer: bool) -> object:
    """Tests that look for different things in one output are no duplicates."""
    pattern = pattern_kind(case.checker)
    return replace(case, input="").given, pattern, answer if by_answer or pattern else ""


def _free_name(test: NewTest, taken: set[str]) -> str:
    preferred = test.candidate.name
    prefix = full_name(test.group.name, "").casefold()
    if preferred and prefix + preferred.casefold() not in taken:
        return preferred
    if preferred and not preferred.isdecimal():
        return next(
            f"{preferred}-{n}"
            for n in itertools.count(2)
            if f"{prefix}{preferred.casefold()}-{n}" not in taken
        )
    stems = (name.removeprefix(prefix) for name in taken if name.startswith(prefix))
    return str(1 + max((int(stem) for stem in stems if stem.isdecimal()), default=0))
