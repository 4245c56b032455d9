"""A problem directory -> Problem."""

import re
from dataclasses import replace
from pathlib import Path

from judge.base.clutter import is_clutter
from judge.base.errors import UserError
from judge.formats.grader_data import working_files
from judge.formats.native import builds, groups, programs, runs, statements
from judge.formats.native.directory import Directory, entries, folder_name
from judge.formats.native.schema import CheckerKeys, ProblemKeys, ProgramKeys, ToolKeys
from judge.languages import Languages
from judge.model.job import Checker, Comparison, Limits, Program, Task, Tool
from judge.model.problem import Group, Problem, Test
from judge.store import Store
from judge.tasks.kinds.table import KINDS, kind_of

_KATTIS_KEYS = ("problem_format_version", "limits", "validation", "validator_flags", "uuid", "name")
_CHECKER_NAME = re.compile(r"check(?![a-z])|checker|interact(or|(?![a-z]))|output.?validator", re.IGNORECASE)
_DOCUMENTS = (".md", ".txt", ".tex", ".html", ".pdf", ".png", ".jpg", ".svg")


def load_directory(
    path: Path,
    store: Store,
    languages: Languages,
    problems_folder: Path | None = None,
    *,
    allow_empty: bool = False,
) -> Problem:
    """`allow_empty` admits groups that have no test yet, for the command that adds the first."""
    directory = Directory(path, store, languages, problems_folder)
    _refuse_half_a_kattis_package(directory)
    keys = directory.document.validate(ProblemKeys)
    directory.keeps_bytes = keys.binary
    for language in keys.languages:
        programs.check_language(directory, language, ("languages",))
    limits = Limits(keys.time_limit, keys.memory_limit, keys.output_limit)
    reference, solutions = programs.solutions(directory, keys)
    texts, images = statements.load(directory)
    problem_id = folder_name(path)
    graders = {name: programs.grader(directory, name, each) for name, each in keys.graders.items()}
    checker = _checker(directory, keys)
    task = _task(directory, keys)
    runs.refuse_unused_keys(directory, keys, task)
    data_files = runs.data_files(directory, keys.files, ("files",))
    problem = Problem(
        id=problem_id,
        path=path,
        problems_folder=problems_folder,
        title=keys.title.strip() or problem_id,
        limits=limits,
        groups=groups.load(directory, keys, checker, allow_empty=allow_empty),
        checker=checker,
        task=task,
        data_files=data_files,
        language_limits=_language_limits(directory, keys, limits),
        graders=graders,
        working_files=working_files(graders, languages),
        statements=texts,
        images=images,
        credit=keys.source.strip(),
        aliases=keys.aliases,
        reference=reference,
        solutions=solutions,
        validators=_validators(directory, keys),
        generator=_program(directory, keys.generator, "generator"),
        stress_args=tuple(keys.stress),
        binary=keys.binary,
        visualizer=_program(directory, keys.visualizer, "visualizer"),
        languages=keys.languages,
        defines=keys.defines,
        max_source_bytes=keys.source_limit,
        submission_names={
            name: each.submission_name for name, each in keys.graders.items() if each.submission_name
        },
    )
    problem = builds.with_builds(directory, keys, problem)
    runs.check_working_folders(directory, problem)
    finished = tuple(
        replace(
            group,
            tests=tuple(
                _complete(directory, problem, _with_full_score(problem, group, test)) for test in group.tests
            ),
        )
        for group in problem.groups
    )
    _note_missing_answers(directory, problem)
    _refuse_unused_checker(directory, problem)
    _check_checker_args(directory, keys, problem)
    _note_unused_checker_files(directory, keys, problem)
    return replace(problem, groups=finished, notes=directory.all_notes())


def _refuse_half_a_kattis_package(directory: Directory) -> None:
    """Without its data/ folder, such a package is taken for one of ours."""
    given = directory.document.value
    if not isinstance(given, dict) or given.keys() & {"time_limit", "memory_limit"}:
        return
    if key := next((key for key in _KATTIS_KEYS if key in given), None):
        raise directory.error(
            (key,),
            f"'{key}' is a key of a Kattis package, but the folder {directory.root / 'data'} is missing. "
            "Put the tests in data/secret and data/sample. For judge's own format, write 'title', "
            "'time_limit' and 'memory_limit' instead, and put the tests in tests/.",
        )


def _refuse_unused_checker(directory: Directory, problem: Problem) -> None:
    """Refuses a checker or `passes` that would have no effect."""
    error, task = directory.error, problem.task
    decider = task.interactor or problem.checker
    if task.passes > 1 and not (isinstance(decider, Tool) and decider.protocol == "kattis"):
        raise error(("passes",), "several passes need a checker or an interactor with 'protocol: kattis'.")
    if task.interactor is None:
        return
    for checker in dict.fromkeys(test.case.checker or problem.checker for test in problem.tests):
        if isinstance(checker, Tool) and task.interactor.protocol != "testlib":
            raise error(
                ("checker",),
                f"the checker {checker.program.entry} would never run: the interactor decides, unless it has "
                "'protocol: testlib'. Remove the checker.",
            )
        if isinstance(checker, Comparison) and checker.kind in ("lines", "exact", "float"):
            raise error(
                ("checker",), f"'{checker.kind}' would compare nothing: the interactor decides. Remove it."
            )


def _check_checker_args(directory: Directory, keys: ProblemKeys, problem: Problem) -> None:
    """A comparison reads no arguments, so a tolerance that is given there would be lost."""
    if problem.task.interactor:
        return
    given = {("groups", group.name): group.tests for group in problem.groups if group.name in keys.groups}
    given |= {("tests", test.name): (test,) for test in problem.tests if test.name in keys.tests}
    for (section, name), tests in given.items():
        args = (keys.tests[name] if section == "tests" else keys.groups[name]).checker_args
        if args and tests and not any(isinstance(t.case.checker or problem.checker, Tool) for t in tests):
            raise directory.error(
                (section, name, "checker_args"),
                "a built-in comparison takes no arguments. Remove them; for a tolerance, write "
                "'checker: {type: float, tolerance: 1e-6}' here.",
            )


def _note_unused_checker_files(directory: Directory, keys: ProblemKeys, problem: Problem) -> None:
    """Warns of a file that is named like a checker but is not used, so that tokens are compared."""
    if keys.checker or problem.task.interactor or isinstance(problem.checker, Tool):
        return
    if any(isinstance(test.case.checker, Tool) for test in problem.tests):
        return
    others = (problem.generator, problem.visualizer, *(tool.program for tool in problem.validators))
    used = {file.name for each in (*others, *problem.graders.values()) if each for file in each.files}
    for path in entries(directory.root):
        is_other = path.name in used or path in directory.named or is_clutter(path.name)
        is_other = is_other or path.suffix.lower() in _DOCUMENTS
        if _CHECKER_NAME.search(path.name) and not is_other:
            directory.notes.append(
                f"{path} is not used, so outputs are compared with the answers. Name it under 'checker:' "
                "or 'interactor:' in problem.yaml, or write 'checker: tokens' there."
            )


def _note_missing_answers(directory: Directory, problem: Problem) -> None:
    """An interactor needs no answers, but one that gets them for some tests is likely to read them."""
    if kind_of(problem.task).needs_answers:
        return
    hidden = [test for group in problem.groups if not group.sample for test in group.tests]
    if any(test.case.answer and directory.store.size(test.case.answer) for test in hidden):
        for test in (test for test in hidden if not test.case.answer):
            directory.note_file(
                test.origin,
                "has no answer file, though other tests do, so it gets an empty answer",
                "have no answer file, though other tests do, so they get empty answers",
            )


def _program(directory: Directory, keys: ProgramKeys | None, role: str) -> Program | None:
    if keys is None and (name := programs.find_by_name(directory, role)):
        keys = ProgramKeys(file=name)
    return programs.program(directory, keys, (role,)) if keys else None


def _checker(directory: Directory, keys: ProblemKeys) -> Checker:
    if keys.checker is None:
        name = programs.find_by_name(directory, "checker")
        return programs.checker(directory, CheckerKeys(file=name), ("checker",)) if name else Comparison()
    checker = programs.checker(directory, keys.checker, ("checker",))
    if isinstance(checker, Comparison) and (name := programs.find_by_name(directory, "checker")):
        directory.notes.append(
            f"{directory.root / name} is not used: problem.yaml asks for '{checker.kind}'."
        )
    return checker


def _validators(directory: Directory, keys: ProblemKeys) -> tuple[Tool, ...]:
    listed = keys.validator
    if listed is None:
        listed = [ToolKeys(file=name)] if (name := programs.find_by_name(directory, "validator")) else []
    return tuple(
        programs.tool(directory, each, ("validator", index), "validator") for index, each in enumerate(listed)
    )


def _task(directory: Directory, keys: ProblemKeys) -> Task:
    error = directory.error
    chosen = keys.interactor
    if chosen is None and (name := programs.find_by_name(directory, "interactor")):
        chosen = ToolKeys(file=name)
    kind = keys.kind or ("interactive" if chosen else "batch")
    if KINDS[kind].has_interactor and chosen is None:
        raise error(("kind",), f"the kind {kind} needs an interactor. Add 'interactor: FILE'.")
    if not KINDS[kind].has_interactor and chosen is not None:
        raise error(
            ("kind",),
            f"a problem of the kind {kind} does not use the interactor {chosen.file}. "
            "Remove that file or this line.",
        )
    for key in (key for other in KINDS.values() for key in other.keys if key not in KINDS[kind].keys):
        if getattr(keys, key) != ProblemKeys.model_fields[key].default:
            raise error((key,), f"'{key}' has no meaning when the kind is {kind}. Remove it.")
    if keys.input_file and keys.input_file == keys.output_file:
        raise error(("output_file",), "the output file has the input file's name. Rename one.")
    interactor = programs.tool(directory, chosen, ("interactor",), "interactor") if chosen else None
    return Task(kind, interactor=interactor, **{key: getattr(keys, key) for key in KINDS[kind].keys})


def _language_limits(directory: Directory, keys: ProblemKeys, limits: Limits) -> dict[str, Limits]:
    for language in keys.language_limits:
        programs.check_language(directory, language, ("language_limits", language))
    return {
        language: Limits(
            own.time_limit or limits.time_s,
            own.memory_limit or limits.memory_bytes,
            own.output_limit or limits.output_bytes,
        )
        for language, own in keys.language_limits.items()
    }


def _with_full_score(problem: Problem, group: Group, test: Test) -> Test:
    """A tool that gives absolute points must know what the test is worth."""
    tools = (problem.task.interactor, test.case.checker or problem.checker)
    gives_points = any(isinstance(tool, Tool) and tool.scale == "points" for tool in tools)
    if not gives_points or test.case.full_score is not None or not group.points:
        return test
    share = test.weight / sum(each.weight for each in group.tests) if group.scoring == "sum" else 1
    return replace(test, case=replace(test.case, full_score=group.points * share or None))


def _complete(directory: Directory, problem: Problem, test: Test) -> Test:
    """Makes sure that whatever the test lacks can be made."""
    if test.recipe and not (test.recipe.generator or problem.generator):
        raise UserError(f"{test.origin}: there is no generator to make this test. Add generator.py.")
    kind, case = kind_of(problem.task, test.case), test.case
    is_file = not (case.unit_test or test.origin.startswith(f"{directory.document.path}:"))
    is_all_it_gets = kind.runs_program and not kind.has_interactor and not any(case.given[1:])
    if is_file and is_all_it_gets and case.input and not directory.store.size(case.input):
        directory.note_file(test.origin, "is empty", "are empty")
    if not case.lacks_answers:
        return test
    if not kind.needs_answers:
        # One plain run of the reference cannot make such an answer; the setter's program decides alone.
        return replace(test, case=replace(test.case, answer=directory.store.put(b"")))
    if problem.reference is None or not problem.reference.language:
        fix = "Add" if test.recipe else f"Add {Path(test.origin).stem}.ans beside it, or"
        if not is_file or case.answer or case.call:
            missing = (
                "`returns`" if case.call else "the text of each output file" if case.answer else "`output`"
            )
            fix = f"State {missing} for the test '{test.name}', or add"
        raise UserError(f"{test.origin}: has no answer. {fix} solutions/reference.* to make answers.")
    if test.recipe is None and is_file and not case.answer:
        directory.note_file(
            test.origin,
            "has no answer file, so the reference's output is used",
            "have no answer file, so the reference's output is used",
        )
    return test
