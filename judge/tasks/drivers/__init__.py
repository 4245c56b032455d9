"""Small programs that run in the sandbox with a submission: they make a call, or run unit tests."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from judge.model.job import File, Program
from judge.store import Store

FOLDER = "judge_drivers"  # their own, so that no file of a student's hides a module from them


@functools.cache
def _source(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()


def started_by(store: Store, program: Program, driver: str, helpers: Iterable[str] = ()) -> Program:
    added = tuple(File(f"{FOLDER}/{name}", store.put(_source(name))) for name in (driver, *helpers))
    own = tuple(file for file in program.files if not file.name.startswith(f"{FOLDER}/"))
    return replace(program, files=own + added, entry=added[0].name)
