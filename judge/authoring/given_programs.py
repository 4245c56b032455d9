"""The programs named on the command line of `judge run` and `judge stress`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from judge.base.archives import is_archive
from judge.base.clutter import is_clutter
from judge.base.errors import UserError
from judge.base.progress import step
from judge.formats import find_problems
from judge.formats.detect import is_native
from judge.grading import Engine
from judge.grading.engine import Plan
from judge.grading.rereading import Errors, InDoubt, errors_of, reread
from judge.intake import collect
from judge.languages import MAX_SOURCE_BYTES, MAX_SOURCE_FILES
from judge.model.job import Program
from judge.model.problem import Problem, Test
from judge.model.submission import BEST, Author, Notice, OwnFile, Submission
from judge.tasks.kinds.table import kind_of


def program_at(engine: Engine, problem: Problem, path: Path, language: str | None = None) -> Program:
    """One program, as this problem takes it."""
    if language is None:
        for solution in problem.solutions:
            if (problem.path / solution.name).resolve() == path.resolve():
                return solution.program
    if not kind_of(problem.task).runs_program and path.exists():
        found = collect(
            [path], {problem.id: problem}, engine.store, engine.languages, only=problem.id
        ).submissions
        if len(found) != 1:
            raise UserError(f"{path}: holds several authors' outputs. Use `judge grade`.")
        return found[0].program
    # If only unit tests start it, any class that they use will do as its entry.
    is_library = problem.unit_test_files and not (problem.starts_programs or problem.module_names)
    return source_at(engine, path, language, problem.tested_names if is_library else ())


def source_at(
    engine: Engine, path: Path, language: str | None = None, entries: Collection[str] = ()
) -> Program:
    """A source file with the headers that it includes, or a folder of sources."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder. Check the name.")
    root = path if path.is_dir() else path.parent
    files = {}
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = file.relative_to(root).as_posix()
        is_wanted = engine.languages.detect(name) or engine.languages.is_companion(name)
        if file == path or (is_wanted and file.is_file() and not any(map(is_clutter, name.split("/")))):
            with open(file, "rb") as source:
                files[name] = source.read(MAX_SOURCE_BYTES + 1)
        if len(files) > MAX_SOURCE_FILES:
            break
    if path.is_file():
        for header in root.iterdir():
            is_header = engine.languages.is_companion(header.name) and header.is_file()
            if is_header and header.name.encode(errors="replace") in files[path.name]:
                files[header.name] = header.read_bytes()
    try:
        entry = path.name if path.is_file() and len(files) > 1 else None
        if path.is_dir():
            entry = next((name for name in files if Path(name).stem in entries), None)
        return engine.languages.program(files, engine.store, language=language, entry=entry)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def as_it_builds(
    engine: Engine, problem: Problem, path: Path, program: Program, tests: Sequence[Test]
) -> tuple[Program, list[Notice]]:
    """A folder's program, less the files that keep it from building, as `judge grade` would grade it."""
    is_the_setters = any(program == solution.program for solution in problem.solutions)
    if len(program.files) < 2 or not program.language or is_the_setters:
        return program, []
    own_files = tuple(OwnFile(file.name, file.name, file.digest, file.name) for file in program.files)
    submission = Submission(Author("", ""), problem.id, str(path), program, own_files=own_files)

    def attempt(program: Program) -> Plan[Errors | None]:
        job = problem.job_for(program, dict.fromkeys(test.case for test in tests))
        result = yield replace(job, stop_on_failure=True)
        return errors_of(result.build, result.outcomes.values())

    (errors,) = engine.run_plans([attempt(program)])
    if errors is None:
        return program, []
    try:
        ((submission, notices),) = engine.run_plans([reread(engine, problem, submission, errors, attempt)])
    except InDoubt as doubt:
        raise UserError(f"{path}: {doubt.reason}. See {' and '.join(doubt.paths)}.") from None
    return submission.program, notices


def holds_submissions(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and is_archive(path.name))


@step("Reading the submissions")
def class_programs(
    engine: Engine, problem: Problem, paths: Sequence[Path], others: Sequence[str]
) -> tuple[list[tuple[str, Program]], list[Notice]]:
    """A class's submissions to one problem by author, and the files that need the teacher's decision."""
    problems = {problem.id: problem}
    found = collect(
        paths, problems, engine.store, engine.languages, only=problem.id, others=others, attempts=BEST
    )
    programs = [(f"{each.author.name} ({each.source})", each.program) for each in found.submissions]
    return programs, [notice for notice in found.notices if notice.kind == "unsettled"]


def problems_for(file: Path, directory: Path) -> list[Path]:
    """The problems that a program could be for: just one, if its folder or its name tells which."""
    for folder in file.resolve().parents:
        if folder.name == "solutions" and is_native(folder.parent):
            return [folder.parent]
    known = find_problems(directory)
    for word in (file.stem, file.resolve().parent.name):
        for problem_id, path in known.items():
            if word.casefold() == problem_id.casefold():
                return [path]
    return list(known.values())
