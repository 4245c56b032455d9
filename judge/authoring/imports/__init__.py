"""Tests that a teacher already holds: files, folders, archives and other tools' test files."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path, PurePosixPath

from judge.authoring.candidates import Candidate, Imported, plain_name, read_limited
from judge.authoring.imports import classroom, subtasks, vpl
from judge.authoring.imports.pairs import Pair, answer_beside, has_answered_input, pair_up, task_of
from judge.base.archives import ArchiveLimits, is_archive, read_archive
from judge.base.clutter import is_clutter
from judge.base.errors import UserError
from judge.base.text import short_list
from judge.formats.native.directory import MAX_FILE_BYTES
from judge.formats.native.testfiles import MAX_TESTS

MAX_IMPORT_BYTES = 1 << 30
FULL_GRADE = Fraction(100)
_MAX_TOOL_FILE_BYTES = 1 << 20  # its tests go into problem.yaml
_CLASSROOM_FILES = ("autograding.json", "classroom.yml", "classroom.yaml")
_HIDDEN_FOLDER = ".github"  # the one that may hold tests

Read = Callable[[str], bytes]


def _is_tool_file(name: str) -> bool:
    return name.lower().endswith((".cases", ".cases.txt", *_CLASSROOM_FILES))


def is_collection(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and (is_archive(path.name) or _is_tool_file(path.name)))


def _from_tool_file(data: bytes, where: str, problem_id: str, full_grade: Fraction) -> Imported:
    if len(data) > _MAX_TOOL_FILE_BYTES:
        raise UserError(
            f"{where}: is larger than {_MAX_TOOL_FILE_BYTES >> 20} MB, the limit for such a file."
        )
    is_classroom = where.lower().endswith(_CLASSROOM_FILES)
    imported = classroom.read(data, where, problem_id) if is_classroom else vpl.read(data, where, full_grade)
    if not imported.tests:
        raise UserError(f"{where}: holds no tests.")
    return imported


def _unpacking(read: Read, where: str) -> Read:
    """Reads NAME.gz as the file inside it. The limits hold for what is unpacked."""
    total = 0

    def unpacked(name: str) -> bytes:
        nonlocal total
        data = read(name)
        if name.lower().endswith(".gz"):
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise UserError(f"{where}{name}: it is damaged, or not a gzip file ({error}).") from None
        if len(data) > MAX_FILE_BYTES:
            raise UserError(
                f"{where}{name}: unpacks to over {MAX_FILE_BYTES >> 20} MB, the limit for a test."
            )
        if (total := total + len(data)) > MAX_IMPORT_BYTES:
            raise UserError(
                f"{where}{name}: with this file, the tests come to over {MAX_IMPORT_BYTES >> 30} GB. "
                "Add them in several parts."
            )
        return data

    return unpacked


def _from_pairs(pairs: Sequence[Pair], read: Read, where: str, problem_id: str) -> Imported:
    read, tests = _unpacking(read, where), []
    for pair in pairs:
        prefix = f"{re.escape(task_of(pair.input) or problem_id)}(?![^\\W\\d_])"
        name = plain_name(re.sub(f"(?i)^{prefix}", "", pair.name))
        answer = None if pair.answer is None else read(pair.answer)
        name = name or "".join(filter(str.isdecimal, pair.folders[-1:]))
        tests.append(
            Candidate(
                where + pair.input, read(pair.input), answer, where + (pair.answer or ""), name, pair.folders
            )
        )
    tasks = {task_of(pair.input) for pair in pairs}
    marked = subtasks.marked(tests, is_coci=all(tasks))
    if len(named := sorted(filter(None, tasks))) > 1:
        marked.notes.append(
            f"The tests named {short_list(named, 10)} may be for different tasks, but all were imported "
            "into this problem."
        )
    return marked


def from_files(paths: Sequence[Path], problem_id: str, *, find_answers: bool) -> Imported:
    """An input's answer is either among the paths or found in the same folder."""
    names = dict.fromkeys(path.as_posix() for path in paths)
    for path in paths:
        if not path.exists():
            raise UserError(f"{path}: no such file or folder. Check the name.")
    neighbours = {
        folder: [(folder / name).as_posix() for name in os.listdir(folder)]
        for folder in {p.parent for p in paths}
    }
    for path in paths if find_answers else ():
        names |= dict.fromkeys(answer_beside(path.as_posix(), neighbours[path.parent]))
    pairs = [replace(pair, folders=()) for pair in pair_up(names, all_named=True)[0]]
    return _from_pairs(pairs, lambda name: read_limited(Path(name)), "", problem_id)


def _walk(folder: Path) -> dict[str, Path]:
    def refuse(error: OSError) -> None:
        raise error

    found = {}
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".") or name == _HIDDEN_FOLDER]
        # A link to a folder is not entered, but is listed, and so reported as left out.
        for name in (*files, *(name for name in folders if os.path.islink(Path(parent, name)))):
            found[Path(parent, name).relative_to(folder).as_posix()] = Path(parent, name)
        if len(found) > 2 * MAX_TESTS:
            raise UserError(
                f"{folder}: holds over {2 * MAX_TESTS:,} files. Name a folder that holds only the tests."
            )
    return found


def _opened(path: Path) -> tuple[Collection[str], Read]:
    if not path.is_dir():
        packed = read_archive(path, ArchiveLimits(MAX_IMPORT_BYTES, 2 * MAX_TESTS, MAX_FILE_BYTES))
        return packed, packed.__getitem__
    files = _walk(path)

    def read(name: str) -> bytes:
        if not files[name].is_file():
            raise UserError(f"{files[name]}: is not an ordinary file. Replace it with one, or remove it.")
        return read_limited(files[name])

    return files, read


def _of_one_folder(names: Collection[str], problem_id: str) -> tuple[list[str], list[str]]:
    """Of folders side by side, such as ex01 and ex02, the one that is named like the problem."""
    own = re.compile(rf"(?i)((?:[^/]+/)*?){re.escape(problem_id)}/")
    found = next(filter(None, map(own.match, names)), None)
    if not found or subtasks.names_a_part(problem_id):
        return list(names), []
    folders: dict[str, set[str]] = {}
    for name in names:
        if name.startswith(found[1]):
            folders.setdefault(name.removeprefix(found[1]).partition("/")[0], set()).add(name)
    tasks = {f for f, held in folders.items() if not subtasks.names_a_part(f) and has_answered_input(held)}
    others = {folder for folder in tasks if folder.casefold() != problem_id.casefold()}
    if others in (tasks, set()):
        return list(names), []
    theirs = {name for other in others for name in folders[other]}
    kept = [name for name in names if name not in theirs]
    return kept, [f"the files of {short_list(sorted(others), 10)}: they belong to other tasks"]


def _of_one_task(names: Collection[str], problem_id: str, path: Path) -> tuple[list[str], list[str]]:
    """A contest's archive holds the tests of all its tasks, mostly each in a folder of its own."""
    homes = {task: name.rpartition("/")[0] for name in names if (task := task_of(name))}
    own = next((task for task in homes if task.casefold() == problem_id.casefold()), None)
    if len(homes) < 2 or (own is None and len(set(homes.values())) < 2):
        return _of_one_folder(names, problem_id)
    if own is None:
        raise UserError(
            f"{path}: holds the tests of several tasks ({short_list(sorted(homes), 10)}). "
            "Give the problem one of these names, or name that task's folder."
        )
    kept = [name for name in names if task_of(name) == own or (own in name.split("/") and not task_of(name))]
    return kept, [f"the files of {short_list(sorted(homes.keys() - {own}), 10)}: they belong to other tasks"]


def from_collection(path: Path, problem_id: str, full_grade: Fraction = FULL_GRADE) -> Imported:
    """`full_grade` is what VPL's grade reductions are taken from."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder. Check the name.")
    if not is_collection(path):
        raise UserError(
            f"{path}: is not a folder, a zip, a tarball, VPL's vpl_evaluate.cases, "
            "or GitHub Classroom's autograding.json or classroom.yml."
        )
    if path.is_file() and _is_tool_file(path.name):
        return _from_tool_file(read_limited(path), str(path), problem_id, full_grade)
    where = f"{path}/"
    names, read = _opened(path)
    of_tools = [name for name in names if _is_tool_file(name) and not is_clutter(PurePosixPath(name).name)]
    # A repository may keep both. Then its workflow only starts the tests of autograding.json.
    of_tools = [name for name in of_tools if name.endswith(".json")] or of_tools
    has_files = not of_tools or has_answered_input(names)
    if not has_files and of_tools[1:]:
        raise UserError(f"{path}: holds several files of tests ({short_list(of_tools)}). Name one of them.")
    if not has_files:
        return _from_tool_file(read(of_tools[0]), where + of_tools[0], problem_id, full_grade)
    names, left_out = _of_one_task(names, problem_id, path)
    pairs, others = pair_up(names, where)
    if not pairs:
        raise UserError(
            f"{path}: holds no tests. Name them like 1.in and 1.out, input1.txt and output1.txt, "
            f"or {problem_id}.in.1 and {problem_id}.out.1."
        )
    left_out += [
        f"{where}{name}: tests for VPL or GitHub Classroom; "
        "to import them instead, name this file in the command"
        for name in of_tools
    ]
    left_out += [
        f"{where}{name}: not named like an input or an answer" for name in others if name not in of_tools
    ]
    return replace(_from_pairs(pairs, read, where, problem_id), left_out=left_out)
