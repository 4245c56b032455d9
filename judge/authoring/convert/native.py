"""Any problem as a directory in our own format."""

from collections.abc import Iterable
from dataclasses import asdict
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any, TypeVar

from judge.authoring.convert.draft import Draft, decimal
from judge.base.text import natural_key
from judge.formats.groups import worths
from judge.model.job import MIB, TOOL_LIMITS, Checker, Comparison, Limits, Program, Task, Tool, Verdict
from judge.model.problem import Group, Solution, Test
from judge.tasks.kinds.table import kind_of

Keys = dict[str, Any]
T = TypeVar("T")

_STATEMENT_SUFFIXES = {"markdown": "md", "latex": "tex", "html": "html", "text": "txt"}
_SHORTFALLS = (Verdict.PA, Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE)


def write(draft: Draft) -> None:
    _Writer(draft).write()


def _given(**keys: Any) -> Keys:
    """Without the keys that are empty or false."""
    said = {key: list(value) if isinstance(value, tuple) else value for key, value in keys.items()}
    return {
        key: value for key, value in said.items() if value is not False and value not in (None, "", [], {})
    }


def _number(number: Fraction) -> int | float | str:
    return decimal(number) if Fraction(str(decimal(number))) == number else str(number)


def _size(size: int) -> str:
    return f"{size // MIB} MB" if size % MIB == 0 else f"{size} B"


def _limits(limits: Limits) -> Keys:
    return {
        "time_limit": f"{decimal(limits.time_s)} s",
        "memory_limit": _size(limits.memory_bytes),
        "output_limit": _size(limits.output_bytes),
    }


def _shared(values: Iterable[T]) -> T | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _words(verdicts: Iterable[Verdict]) -> list[str]:
    return [verdict.value for verdict in verdicts]


class _Writer:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.problem = draft, draft.problem
        self.programs: dict[Program, Keys] = {}
        self.tests: dict[str, Keys] = {}
        self.homes: dict[tuple[str, str], str] = {}  # where an input and its answer are first written
        self.names = {group.name: self._group_name(group) for group in self.problem.groups}

    def write(self) -> None:
        draft, problem, task = self.draft, self.problem, self.problem.task
        groups = {self.names[group.name]: self._group(group) for group in problem.groups}
        solutions, reference = self._solutions()
        is_checked = task.interactor is None or isinstance(problem.checker, Tool)
        aliases = dict.fromkeys(name for name in (*problem.aliases, problem.id) if name != draft.name)
        keys = _given(
            title=problem.title,
            source=problem.credit,
            aliases=tuple(aliases),
            **_limits(problem.limits),
            language_limits={name: _limits(limits) for name, limits in problem.language_limits.items()},
            languages=problem.languages,
            defines=problem.defines,
            source_limit=problem.max_source_bytes and _size(problem.max_source_bytes),
            binary=draft.has_binary_tests() or draft.has_binary_data(),
            kind=task.kind != "batch" and task.kind,
            **{
                key: value
                for key in kind_of(task).keys
                if (value := getattr(task, key)) != getattr(Task(), key)
            },
            checker=is_checked and self._checker(problem.checker),
            interactor=task.interactor and self._tool("interactor", task.interactor),
            validator=[self._tool("validator", validator) for validator in problem.validators],
            generator=problem.generator and self._program("generator", problem.generator),
            visualizer=problem.visualizer and self._program("visualizer", problem.visualizer),
            graders={name: self._grader(name, grader) for name, grader in problem.graders.items()},
            **groups.pop("", {}),
            groups=groups,
            tests=self.tests,
            reference=reference,
            solutions=solutions,
            stress=[list(call) for call in problem.stress_args],
        )
        draft.add_yaml("problem.yaml", keys)
        for language, statement in {each.language: each for each in problem.statements}.items():
            stem = "statement" if language == "en" else f"statement.{language}"
            draft.add(f"{stem}.{_STATEMENT_SUFFIXES[statement.markup]}", statement.text)
        draft.files |= {image.name: image.digest for image in problem.images}

    def _group_name(self, group: Group) -> str:
        if not group.name:
            return ""
        # A lone group called `sample` would leave our format without a scored one.
        name = "all" if len(self.problem.groups) == 1 and group.name == "sample" else group.name
        return self.draft.unused_path("tests", name.removeprefix("secret/")).removeprefix("tests/")

    def _group(self, group: Group) -> Keys:
        name = self.names[group.name]
        # Tests that lie straight in tests/ have no group to hold what they share.
        sharing = group.tests if name else ()
        checker = _shared(test.case.checker for test in sharing)
        args = _shared(test.case.checker_args for test in sharing)
        validator_args = _shared(test.validator_args for test in sharing)
        members: list[str] = []
        for test, worth in zip(group.tests, worths(group), strict=True):
            member, is_included = self._place(name, group, test, members)
            members.append(member)
            own = _given(
                weight=_number(test.weight) if test.weight != 1 else None,
                checker=not checker and test.case.checker and self._checker(test.case.checker),
                checker_args=() if args else test.case.checker_args,
                full_score=self._full_score(test, worth),
                validator_args=(() if name else group.validator_args)
                + (() if validator_args else test.validator_args),
                output_names=test.case.output_names,
            )
            if own or (is_included and member in self.tests):
                self.tests[f"{name}/{member}".removeprefix("/")] = own
        included = [member for member in members if "/" in member]
        usual_order = included + sorted(set(members) - set(included), key=natural_key)
        return _given(
            points=_number(group.points),
            scoring=group.scoring != "sum" and group.scoring,
            stop_on_failure=group.stop_on_failure,
            requires=[self.names[other] for other in group.requires],
            gates=[self.names[other] for other in group.gates],
            checker=checker and self._checker(checker),
            checker_args=args,
            validator_args=name and group.validator_args + (validator_args or ()),
            include=included,
            order=members != usual_order and members,
        ) | ({"sample": group.sample} if group.sample != (name == "sample") else {})

    def _place(self, name: str, group: Group, test: Test, members: list[str]) -> tuple[str, bool]:
        """The test's name within its group, and whether it is another group's test, included."""
        home = self.homes.get(files := (test.case.input, test.case.answer), "")
        if name and "/" in home and not home.startswith(f"{name}/") and home not in members:
            return home, True
        stem = test.name.removeprefix(f"{group.name}/").removeprefix("secret/")
        path = self.draft.unused_path(
            f"tests/{name}".removesuffix("/"), "test-readme" if stem.lower() == "readme" else stem
        )
        self.draft.files |= {f"{path}.in": test.case.input, f"{path}.ans": test.case.answer}
        self.homes.setdefault(files, path.removeprefix("tests/"))
        return path.rpartition("/")[2], False

    def _full_score(self, test: Test, worth: Fraction) -> int | float | str | None:
        """Only where it is not what our loader would work out."""
        tools = (self.problem.task.interactor, test.case.checker or self.problem.checker)
        implied = worth or None if any(isinstance(t, Tool) and t.scale == "points" for t in tools) else None
        is_needed = test.case.full_score != implied and any(isinstance(tool, Tool) for tool in tools)
        return _number(test.case.full_score or Fraction(0)) if is_needed else None

    def _program(self, stem: str, program: Program, folder: str = "") -> Keys:
        if folder or program not in self.programs:
            path = self.draft.add_program(folder, stem, program)
            detected = self.draft.engine.languages.detect(program.entry)
            self.programs[program] = _given(
                file=path,
                language=(detected is None or detected.id != program.language) and program.language,
                entry=len(program.files) > 1 and program.entry,
            )
        return dict(self.programs[program])

    def _tool(self, stem: str, tool: Tool) -> Keys:
        scale = tool.scale != "fraction" and tool.scale
        own, usual = _limits(tool.limits), _limits(TOOL_LIMITS)
        limits = {key: own[key] for key in ("time_limit", "memory_limit") if own[key] != usual[key]}
        keys = _given(protocol=tool.protocol, args=tool.args, scale=scale, **limits)
        return self._program(stem, tool.program) | keys

    def _checker(self, checker: Checker) -> Keys | str:
        if not isinstance(checker, Comparison):
            return self._tool("checker", checker)
        options = asdict(checker)
        kind = options.pop("kind")
        return {"type": kind, **_given(**options)} if _given(**options) else str(kind)

    def _grader(self, language: str, grader: Program) -> Keys:
        self.draft.add_files(folder := f"graders/{language}", grader)
        return _given(
            files=folder, entry=grader.entry, submission_name=self.problem.submission_names.get(language)
        )

    def _solutions(self) -> tuple[Keys, Keys | None]:
        declared, reference = {}, None
        for solution in self.problem.solutions:
            path = PurePosixPath(solution.name)
            label = "-".join(path.parts[1:-1])
            keys = self._program(path.stem, solution.program, f"solutions/{label}".removesuffix("/"))
            expected = self._expected(solution)
            if reference is None and solution.program == self.problem.reference:
                reference = dict(keys)
                # Ours must get full marks unless it says otherwise; another judge's need not.
                expected = _given(verdict=tuple(expected.get("permitted", ()))) | expected
            name = keys.pop("file").removeprefix("solutions/")
            declared[name] = keys | expected
        return declared, reference

    def _expected(self, solution: Solution) -> Keys:
        """Our format declares results only for the whole problem, and for the tests that grading runs."""
        permitted, required, score = solution.permitted, solution.required, solution.score
        for rule in solution.expectations:
            if len(rule.tests) < len(self.problem.tests) or rule.message:
                self.draft.notes.append(f"Not copied: the rule '{rule.name}' for {solution.name}.")
            elif rule.exclusive:
                required = _SHORTFALLS
            else:
                permitted = tuple(
                    v for v in permitted or rule.permitted if v in (rule.permitted or permitted)
                )
                is_first_failure = set(permitted) - {Verdict.AC, Verdict.PA} <= set(rule.required)
                required = required or (rule.required if is_first_failure else ())
                score = score or rule.score
        return _given(
            verdict=_words(solution.verdicts),
            score=score and "..".join(dict.fromkeys(str(_number(bound)) for bound in score)),
            groups={self.names.get(name, name): _words(verdicts) for name, verdicts in solution.groups},
            permitted=_words(permitted),
            required=_words(required),
        )
