"""Inputs and answers that may become tests, read from files, folders and archives."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.authoring.pairs import Pair, answer_beside, pair_up
from judge.base.archives import ArchiveLimits, is_archive, read_archive
from judge.base.errors import UserError
from judge.formats.native.directory import MAX_FILE_BYTES
from judge.formats.native.testfiles import MAX_TESTS
from judge.model.job import Case

MAX_IMPORT_BYTES = 1 << 30
PLAIN = Case("", "")  # a test that gives a program nothing but its input


@dataclass(frozen=True, slots=True)
class Candidate:
    source: str  # as messages name it
    input: bytes
    answer: bytes | None = None
    answer_source: str = ""
    name: str = ""  # the preferred name; another is chosen if it is taken
    folders: tuple[str, ...] = ()  # its path inside an imported folder, which may name its group
    call: tuple[str, ...] | None = None  # for a generated test: the arguments, stored in place of the input
    is_typed: bool = True  # written by hand, so a missing final newline is added
    given: Case = PLAIN  # its arguments, data files and Python call
    raises: str = ""  # the exception that the call must raise; `answer` is what it must return


def read_limited(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check the name.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path}: is larger than {MAX_FILE_BYTES >> 20} MB, the limit for a test.")
    return data


def read_typed(*, may_be_empty: bool = False) -> bytes:
    if sys.stdin.isatty():
        print("Type the input, then press Ctrl-D on an empty line.", file=sys.stderr)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if not data.strip() and not may_be_empty:
        raise UserError("standard input is empty. Type or pipe the input, or name its file.")
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"standard input is larger than {MAX_FILE_BYTES >> 20} MB, the limit for a test.")
    return data


def with_final_newline(text: bytes) -> bytes:
    """With the final newline that editors often leave off. Binary data is left alone."""
    return text + b"\n" if text and not text.endswith(b"\n") and b"\0" not in text else text


def plain_name(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", text)[:80].strip("._+-")


def _candidate(pair: Pair, read: Callable[[str], bytes], where: str, problem_id: str) -> Candidate:
    name = re.sub(rf"(?i)^{re.escape(problem_id)}(?![^\W\d_])", "", pair.name)
    return Candidate(
        where + pair.input,
        read(pair.input),
        None if pair.answer is None else read(pair.answer),
        where + (pair.answer or ""),
        plain_name(name) or "".join(filter(str.isdecimal, pair.folders[-1:])),
        pair.folders,
    )


def from_files(paths: Sequence[Path], problem_id: str, *, find_answers: bool) -> list[Candidate]:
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
    pairs, _ = pair_up(names, all_named=True)
    return [
        _candidate(
            Pair(pair.input, pair.answer, pair.name, ()),
            lambda name: read_limited(Path(name)),
            "",
            problem_id,
        )
        for pair in pairs
    ]


def is_collection(path: Path) -> bool:
    return path.is_dir() or (is_archive(path.name) and path.is_file())


def _walk(folder: Path) -> dict[str, Path]:
    def refuse(error: OSError) -> None:
        raise error

    found = {}
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        # A link to a folder is not entered, but is listed, and so reported as left out.
        for name in (*files, *(name for name in folders if os.path.islink(Path(parent, name)))):
            found[Path(parent, name).relative_to(folder).as_posix()] = Path(parent, name)
        if len(found) > 2 * MAX_TESTS:
            raise UserError(
                f"{folder}: holds over {2 * MAX_TESTS:,} files. Name the folder of the tests alone."
            )
    return found


def from_collection(path: Path, problem_id: str) -> tuple[list[Candidate], list[str]]:
    """The tests in a folder or archive, and the files that are left out."""
    where = f"{path}/"
    if path.is_dir():
        files = _walk(path)
        pairs, others = pair_up(files, where)
        used = [files[name] for pair in pairs for name in (pair.input, pair.answer) if name]
        if odd := next((file for file in used if not file.is_file()), None):
            raise UserError(f"{odd}: is not an ordinary file. Replace it with one, or remove it.")
        if sum(file.stat().st_size for file in used) > MAX_IMPORT_BYTES:
            raise UserError(f"{path}: holds over {MAX_IMPORT_BYTES >> 30} GB of tests. Add them in parts.")
        found = [
            _candidate(pair, lambda name: read_limited(files[name]), where, problem_id) for pair in pairs
        ]
    else:
        packed = read_archive(path, ArchiveLimits(MAX_IMPORT_BYTES, 2 * MAX_TESTS, MAX_FILE_BYTES))
        pairs, others = pair_up(packed, where)
        found = [_candidate(pair, packed.__getitem__, where, problem_id) for pair in pairs]
    if not found:
        raise UserError(
            f"{path}: holds no tests. Name them like 1.in and 1.out, input1.txt and output1.txt, "
            f"or {problem_id}.in.1 and {problem_id}.out.1."
        )
    return found, [where + name for name in others]
