"""The order in which waiting jobs start."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from judge.base.errors import JudgeError
from judge.model.job import Program
from judge.tasks import Machine
from judge.tasks.build.header import opens_with_header

T = TypeVar("T")


def _uses_header(machine: Machine, program: Program) -> bool:
    language = machine.languages.get(program.language)
    if language is None or not language.header:
        return False
    try:
        return opens_with_header(
            language, {file.name: machine.store.read(file.digest) for file in program.files}
        )
    except JudgeError:  # its build will say what is wrong
        return False


def header_first(
    machine: Machine, waiting: Iterable[T], program_of: Callable[[T], Program]
) -> tuple[list[T], Counter[str]]:
    """Start the precompiled header's build first, and do the work that does not need it meanwhile.

    Also counts, by language, the programs that could use a header.
    """
    items = list(waiting)
    users = {program for program in set(map(program_of, items)) if _uses_header(machine, program)}
    later = [item for item in items if program_of(item) in users]
    others = [item for item in items if program_of(item) not in users]
    return later[:1] + others + later[1:], Counter(program.language for program in users)
