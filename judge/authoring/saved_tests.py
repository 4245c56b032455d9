"""Write a test and a program's output on it into a folder, whole. Nothing there is overwritten."""

import itertools
import re
import shlex
from pathlib import Path

from judge.base.errors import UserError
from judge.model.job import UNCHECKED, Case, Comparison, Job
from judge.store import Store


def _is_free(path: Path, data: bytes) -> bool:
    return not (path.exists() or path.is_symlink()) or (path.is_file() and path.read_bytes() == data)


def save(store: Store, folder: Path, name: str, job: Job, case: Case, output: bytes) -> list[Path]:
    """The test's own files are NAME.in, .ans, .out and so on. Data files keep their names."""
    is_unchecked = isinstance(case.checker, Comparison) and case.checker.kind == UNCHECKED
    optional = {
        ".args": shlex.join(case.arguments),
        ".call": case.call,
        ".test": case.unit_test.method if case.unit_test else "",
    }
    texts = {".in": store.read(case.input), ".out": output}
    texts |= {} if is_unchecked else {".ans": store.read(case.answer)}
    texts |= {suffix: f"{text}\n".encode() for suffix, text in optional.items() if text}
    texts |= {f".{file.name.replace('/', '-')}.ans": store.read(file.answer) for file in case.output_files}
    data = {folder / file.name: store.read(file.digest) for file in job.working_files + case.data_files}
    if taken := next((path for path in data if not _is_free(path, data[path])), None):
        raise UserError(
            f"{taken}: already exists, and the test needs a file of that name. "
            "Name another folder for --save."
        )
    stem = re.sub(r"[^\w.+-]+", "-", name)[:100]
    stems = (stem + f"-{number}" * (number > 1) for number in itertools.count(1))
    choices = ({folder / (each + suffix): text for suffix, text in texts.items()} for each in stems)
    own = next(
        files for files in choices if all(path not in data and _is_free(path, files[path]) for path in files)
    )
    try:
        for path, text in (own | data).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
    except OSError as error:
        raise UserError(f"{error.filename}: cannot be written: {error.strerror}.") from None
    return [*own, *data]
