"""Write new tests into a problem's folder: all of them, or none."""

import contextlib
import stat
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.authoring import entries
from judge.authoring.candidates import Candidate
from judge.authoring.run_keys import keys_of, pattern_kind
from judge.base.atomic import write_atomically
from judge.base.encoding import is_utf8, normalise
from judge.base.errors import UserError
from judge.base.text import excerpt
from judge.checkers import vpl
from judge.formats.native import generated
from judge.formats.native.directory import SETTINGS_NAMES, find
from judge.formats.native.groups import full_name
from judge.formats.native.loader import load_directory
from judge.formats.native.testfiles import tests_folder
from judge.grading import Engine
from judge.model.job import VPL, Case, Comparison, Digest, File
from judge.model.problem import Group, Problem

_INLINE_BYTES = 200


@dataclass(frozen=True, slots=True)
class NewTest:
    candidate: Candidate
    group: Group
    case: Case
    stem: str = ""
    encoding: str = ""  # what its files were read as, if they are not UTF-8
    has_own_comparison: bool = False  # and not its group's

    @property
    def needs_entry(self) -> bool:
        """Whether two files under tests/ cannot say it all."""
        return bool(keys_of(self.case)) or self.has_own_comparison or self.candidate.weight != 1

    @property
    def name(self) -> str:
        return full_name(self.group.name, self.stem)


def save(engine: Engine, problem: Problem, tests: Sequence[NewTest]) -> None:
    with contextlib.ExitStack() as undo:
        writer = _Writer(engine, problem, undo)
        writer.add_generated([test for test in tests if test.candidate.call is not None])
        for test in tests:
            if not test.needs_entry and test.candidate.call is None:
                # The answer goes first: if the power fails between the two, loading says so.
                writer.create(writer.path_of(test, ".ans"), test.case.answer)
                writer.create(writer.path_of(test, ".in"), test.case.input)
        writer.add_entries([test for test in tests if test.needs_entry])
        undo.pop_all()


class _Writer:
    def __init__(self, engine: Engine, problem: Problem, undo: contextlib.ExitStack) -> None:
        self._engine, self._problem, self._undo = engine, problem, undo
        self._folder = tests_folder(problem.path)
        self._has_written = False

    def path_of(self, test: NewTest, suffix: str) -> Path:
        group = test.group.name
        return ((group and find(self._folder, group.lower())) or self._folder / group) / (test.stem + suffix)

    def _make_folder(self, path: Path) -> None:
        if not path.is_dir():
            self._make_folder(path.parent)
            path.mkdir()
            self._undo.callback(path.rmdir)

    def create(self, path: Path, digest: Digest) -> None:
        self._make_folder(path.parent)
        with open(path, "xb") as file:
            self._undo.callback(path.unlink)
            file.write(self._engine.store.read(digest))
        self._has_written = True

    def _before_changing(self, path: Path) -> None:
        if path.exists():
            self._undo.callback(_replace, path, path.read_bytes())
        else:
            self._undo.callback(path.unlink, missing_ok=True)

    def add_generated(self, tests: Sequence[NewTest]) -> None:
        if not tests:
            return
        lines = [generated.Line(0, t.name, generated.pinned(t.candidate.call or (), t.case)) for t in tests]
        self._make_folder(self._folder)
        self._before_changing(
            path := find(self._folder, generated.FILE_NAME) or self._folder / generated.FILE_NAME
        )
        generated.append(path, lines)
        self._has_written = True

    def _inline(self, digest: Digest) -> str:
        """Empty if it is too long for a line, or no text."""
        if self._engine.store.size(digest) > _INLINE_BYTES:
            return ""
        data = self._engine.store.read(digest)
        return entries.quoted(data.decode()) if is_utf8(data) and b"\0" not in data else ""

    def _is_in_problem(self, file: File) -> bool:
        path = self._problem.path / file.name
        if not path.is_file():
            return False
        data = path.read_bytes()
        return self._engine.store.read(file.digest) == (data if self._problem.binary else normalise(data))

    def _data_files(self, test: NewTest) -> str:
        if all(map(self._is_in_problem, test.case.data_files)):
            return entries.sequence(file.name for file in test.case.data_files)
        written = {}
        for file in test.case.data_files:
            if self._is_in_problem(file):
                written[file.name] = entries.mapping({"file": entries.word(file.name)})
            elif text := self._inline(file.digest):
                written[file.name] = text
            else:
                copy = f"files/{test.name}/{file.name}"
                self.create(self._problem.path / copy, file.digest)
                written[file.name] = entries.mapping({"file": entries.word(copy)})
        return entries.mapping(written)

    def _text_or_file(self, test: NewTest, digest: Digest, suffix: str) -> str:
        if not (text := self._inline(digest)):
            self.create(self.path_of(test, suffix), digest)
        return text

    def _output(self, test: NewTest) -> str:
        kind, case = pattern_kind(test.case.checker), test.case
        if not kind:
            return self._text_or_file(test, case.answer, ".ans") if case.has_whole_answer else ""
        answer = self._engine.store.read(case.answer)
        texts = [
            entries.quoted(each.decode()) for each in (vpl.alternatives(answer) if kind == VPL else [answer])
        ]
        return entries.mapping({kind: f"[{', '.join(texts)}]" if texts[1:] else texts[0]})

    def _keys(self, test: NewTest) -> dict[str, str]:
        case, store = test.case, self._engine.store
        keys = {
            "call": case.call and entries.quoted(case.call),
            "args": entries.sequence(case.arguments) if case.arguments else "",
            "files": self._data_files(test) if case.data_files else "",
        }
        if test.candidate.call is None:
            output = self._output(test)
            # Without `input`, `output` or `call`, an entry would be no test.
            if store.size(case.input) or not (output or case.call):
                keys["input"] = self._text_or_file(test, case.input, ".in")
            keys["output"] = output
        keys["exit"] = str(case.exit) if "exit" in keys_of(case) else ""
        if test.has_own_comparison and case.has_whole_answer and isinstance(case.checker, Comparison):
            keys["checker"] = case.checker.kind
        if test.candidate.weight != 1:
            keys["weight"] = entries.number(test.candidate.weight)
        if test.candidate.raises:
            keys["raises"] = entries.word(test.candidate.raises)
        elif case.call:
            keys["returns"] = entries.python_value(store.read(case.answer).decode())
        return {key: value for key, value in keys.items() if value}

    def add_entries(self, tests: Sequence[NewTest]) -> None:
        if not tests:
            return
        lines = [f"{entries.word(test.name)}: {entries.mapping(self._keys(test))}" for test in tests]
        entry = "\n  ".join(lines)
        path = find(self._problem.path, *SETTINGS_NAMES)
        assert path is not None
        if (changed := entries.with_entries(path.read_bytes(), lines)) is None:
            fix = (
                "Write 'tests:' with one entry a line, and add the test again."
                if self._has_written  # the line alone would not be the whole test
                else f"Put this entry under 'tests:' yourself:\n  {entry}"
            )
            raise UserError(
                f"{path}: judge cannot add a line to 'tests:' the way that it is written. "
                f"Nothing was added. {fix}"
            )
        self._before_changing(path)
        _replace(path, changed)
        if fault := self._fault_on_loading(tests):
            raise UserError(f"with this entry, {fault}\n  {excerpt(entry, 2000)}\nNothing was added.")

    def _fault_on_loading(self, tests: Sequence[NewTest]) -> str:
        engine, old = self._engine, self._problem
        try:
            problem = load_directory(
                old.path, engine.store, engine.languages, old.problems_folder, allow_empty=True
            )
        except UserError as error:
            return f"the problem would not load: {error}"
        cases = {test.name: test.case for test in problem.tests}
        for new in tests:
            found = cases.get(new.name, Case("", ""))
            if new.candidate.call is not None:
                found = replace(found, input=new.case.input, answer=new.case.answer)
            if (found.given, found.answer) != (new.case.given, new.case.answer):
                return f"{new.name} would not be the test that was checked:"
        return next((f"{test.name} would be lost:" for test in old.tests if test.name not in cases), "")


def _replace(path: Path, data: bytes) -> None:
    write_atomically(path.resolve(), data, mode=stat.S_IMODE(path.stat().st_mode), durable=True)
