"""Compile rules into a seccomp filter with the system's libseccomp.

Through ctypes, because libseccomp's own Python binding cannot be installed with pip.
"""

import ctypes
import errno
import os
from collections.abc import Iterable

from judge.base.errors import JudgeError
from judge.sandbox.streams import memory_file

ALLOW = 0x7FFF0000
_KILL_PROCESS = 0x80000000
_BAD_ARCHITECTURE_ACTION = 2
# These have one number on every architecture, and an older library does not know their names.
_NEWER_CALLS = {
    "faccessat2": 439,
    "landlock_create_ruleset": 444,
    "landlock_add_rule": 445,
    "landlock_restrict_self": 446,
}


class Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("test", ctypes.c_int),
        ("a", ctypes.c_uint64),
        ("b", ctypes.c_uint64),
    )


def equals(argument: int, value: int) -> Condition:
    return Condition(argument, 4, value, 0)


def differs(argument: int, value: int) -> Condition:
    return Condition(argument, 1, value, 0)


def masked(argument: int, mask: int, value: int) -> Condition:
    return Condition(argument, 7, mask, value)


def fail_with(error: int) -> int:
    return 0x00050000 | error


class SyscallRule:
    def __init__(self, call: str, action: int, *conditions: Condition) -> None:
        self.call = call
        self.action = action
        self.conditions = conditions


def compile_filter(rules: Iterable[SyscallRule]) -> int:
    """A descriptor of the BPF program."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise JudgeError("libseccomp is not installed (the package is libseccomp2 or libseccomp)") from None
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(fail_with(errno.ENOSYS))))

    def check(result: int, step: str) -> None:
        if result < 0:
            raise JudgeError(f"libseccomp cannot {step}: {os.strerror(-result)}")

    try:
        check(
            library.seccomp_attr_set(context, _BAD_ARCHITECTURE_ACTION, ctypes.c_uint32(_KILL_PROCESS)),
            "start",
        )
        for rule in rules:
            number = _NEWER_CALLS.get(rule.call) or library.seccomp_syscall_resolve_name(rule.call.encode())
            if number >= 0:  # otherwise this architecture has no such call
                conditions = (Condition * len(rule.conditions))(*rule.conditions)
                added = library.seccomp_rule_add_array(
                    context, rule.action, number, len(conditions), conditions
                )
                check(added, f"add a rule for {rule.call}")
        program = memory_file("filter")
        check(library.seccomp_export_bpf(context, program), "build the filter")
        return program
    finally:
        library.seccomp_release(context)
