"""A teacher's own `compile` refused the probe. Is the command at fault, or is it only strict?

A mistyped flag fails every source with the same words. A strict flag, or a file of the teacher's that has
its own `main`, fails the probe in words that are the probe's alone.
"""

import re

from judge.languages.messages import errors_in

_TEMPORARY_OBJECT = re.compile(r"(?<![\w.-])[\w.-]+\.o\b")
_PROBE_FILE = re.compile(r"\b(?:probe\.\w+|Sum\.java)\b")


def _errors(output: str) -> set[str]:
    return set(_TEMPORARY_OBJECT.sub("", errors_in(output)).splitlines()) - {""}


def is_the_commands_fault(of_probe: str, of_program: str | None) -> bool:
    """Takes what the compiler said of the probe, and of a program that failed too, if there is one."""
    probe = _errors(of_probe)
    if of_program is None:
        return not any(map(_PROBE_FILE.search, probe))
    program = _errors(of_program)
    return probe <= program or program <= probe
