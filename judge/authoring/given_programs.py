"""The programs named on the command line of `judge run` and `judge stress`."""

from collections.abc import Sequence
from pathlib import Path

from judge.base.archives import is_archive
from judge.base.clutter import is_clutter
from judge.base.errors import UserError
from judge.formats import find_problems
from judge.formats.detect import is_native
from judge.grading import Engine
from judge.intake import collect
from judge.languages import MAX_SOURCE_BYTES, MAX_SOURCE_FILES
from judge.model.job import Program
from judge.model.problem import Problem
from judge.model.submission import Notice
from judge.tasks.kinds.table import kind_of


def program_at(engine: Engine, problem: Problem, path: Path, language: str | None = None) -> Program:
    """One program: a source file with the headers that it includes, or a folder of sources."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder. Check the name.")
    if language is None:
        for solution in problem.solutions:
            if (problem.path / solution.name).resolve() == path.resolve():
                return solution.program
    if not kind_of(problem.task).runs_program:
        found = collect(
            [path], {problem.id: problem}, engine.store, engine.languages, only=problem.id
        ).submissions
        if len(found) != 1:
            raise UserError(f"{path}: holds several authors' outputs. Use `judge grade`.")
        return found[0].program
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
        return engine.languages.program(files, engine.store, language=language, entry=entry)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def holds_submissions(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and is_archive(path.name))


def class_programs(
    engine: Engine, problem: Problem, paths: Sequence[Path], others: Sequence[str]
) -> tuple[list[tuple[str, Program]], list[Notice]]:
    """A class's submissions to one problem by author, and what intake could not settle."""
    problems = {problem.id: problem}
    found = collect(paths, problems, engine.store, engine.languages, only=problem.id, others=others)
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
