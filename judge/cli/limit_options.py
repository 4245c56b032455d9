"""The time and memory options of the commands that make a problem from tests."""

from collections.abc import Callable

from judge.cli.options import DEFAULT_MEMORY, DEFAULT_TIME, checked
from judge.formats.native import values


def add_limit_options(add: Callable[..., object], time_flag: str, memory_flag: str) -> None:
    add(
        time_flag,
        type=checked(values.seconds),
        metavar="T",
        help=f"the CPU time limit for one test, such as 2 or 500ms (default: {DEFAULT_TIME:g} s)",
    )
    add(
        memory_flag,
        type=checked(values.memory),
        metavar="M",
        help=f"the memory limit, such as 64 or 1GB (default: {DEFAULT_MEMORY >> 20} MB)",
    )
