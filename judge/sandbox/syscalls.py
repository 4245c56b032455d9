"""Which system calls a program may make. Any other fails with ENOSYS."""

import errno
import os
import socket
from collections.abc import Iterator

from judge.sandbox.seccomp import ALLOW, SyscallRule, differs, equals, fail_with, masked

_ALWAYS = """
read write readv writev pread64 pwrite64 preadv pwritev lseek close dup dup2 dup3 pipe pipe2 sendfile
stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
getdents getdents64 getcwd chdir fchdir umask creat ftruncate fsync fdatasync fadvise64 flock
mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
brk munmap mremap mprotect msync membarrier
futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam
sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu getpriority
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
alarm getitimer setitimer timerfd_create timerfd_settime timerfd_gettime pause restart_syscall
poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2
clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
getpid getppid gettid getpgid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
uname sysinfo getrandom getsockname getsockopt recvfrom shutdown wait4 waitid exit exit_group
""".split()
_WITH_PROCESSES = "fork vfork execve recvmsg sendmsg symlink symlinkat link linkat copy_file_range".split()
# Landlock does not guard these, and they would reach the input file. They succeed and do nothing,
# as a linker or a library that copies a file must not see them fail.
_FILE_ATTRIBUTES = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes".split()
_LAUNCHER_ONLY = """
execve kill prlimit64 setpgid prctl recvmsg sendmsg mount umount2 utimensat seccomp ioctl
landlock_create_ruleset landlock_add_rule landlock_restrict_self
""".split()

_MAP_SHARED, _MAP_ANONYMOUS, _MAP_HUGETLB = 0x1, 0x20, 0x40000
_CLONE_FILES, _CLONE_THREAD, _CLONE_NAMESPACES = 0x400, 0x10000, 0x7E020080
_SIGNALS_BUT_KILL = ((0, 8), (8, 1), (10, 2), (12, 4), (16, 16), (32, 32), (64, 1))  # first, count
_ALLOWED_VALUES = {
    # Not F_SETOWN and F_SETLEASE, which reach other processes, or F_SETPIPE_SZ, which hides memory.
    ("fcntl", 1): (0, 1, 2, 3, 4, 5, 6, 7, 1030, 1032),
    # TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
    ("ioctl", 1): (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451),
    # Not MADV_PAGEOUT, which would move memory out of sight.
    ("madvise", 2): (0, 1, 2, 3, 4, 8, 10, 11, 14, 15, 16, 17),
    ("prctl", 0): (15, 16),  # a thread's name
    ("sendto", 4): (0,),  # no address
}


def _opening() -> Iterator[SyscallRule]:
    """O_TMPFILE would hide a file, and before Linux 6.2 Landlock lets O_RDONLY | O_TRUNC through."""
    nameless = os.O_TMPFILE & ~os.O_DIRECTORY
    for name, flags in (("open", 1), ("openat", 2)):
        yield SyscallRule(name, ALLOW, masked(flags, nameless | os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield SyscallRule(name, ALLOW, masked(flags, nameless | os.O_ACCMODE, mode))


def _signalling(processes: bool) -> Iterator[SyscallRule]:
    """The sandbox mode decides who can be signalled. For a submission, SIGKILL must mean "killed from
    outside", so it can neither send that signal nor cause it by lowering its own CPU limit.
    """
    for name, position in (("kill", 1), ("tkill", 1), ("tgkill", 2)):
        for first, count in ((0, 128),) if processes else _SIGNALS_BUT_KILL:
            yield SyscallRule(name, ALLOW, masked(position, (1 << 64) - count, first))
    yield SyscallRule("prlimit64", ALLOW, equals(0, 0), equals(2, 0))  # reading its own
    for limit in range(0 if processes else 1, 16):
        yield SyscallRule("prlimit64", ALLOW, equals(0, 0), equals(1, limit))
        yield SyscallRule("setrlimit", ALLOW, equals(0, limit))


def rules(processes: bool, key: int) -> Iterator[SyscallRule]:
    """`key` lets the launcher, which is bound by the same filter, make its own calls."""
    allowed = _ALWAYS + (_WITH_PROCESSES if processes else [])
    yield from (SyscallRule(name, ALLOW) for name in allowed)
    yield from (SyscallRule(name, ALLOW, equals(5, key)) for name in _LAUNCHER_ONLY if name not in allowed)
    yield from (SyscallRule(name, fail_with(0)) for name in _FILE_ATTRIBUTES)
    yield SyscallRule("utimensat", fail_with(0), differs(5, key))
    # Mono gives up unless it may set a thread's priority, so the call succeeds and does nothing.
    yield SyscallRule("sched_setscheduler", fail_with(0))
    yield SyscallRule("socket", fail_with(errno.EPERM))
    yield SyscallRule("fallocate", fail_with(errno.EOPNOTSUPP))  # it can pass the file size limit
    yield from _opening()
    for (name, position), values in _ALLOWED_VALUES.items():
        yield from (SyscallRule(name, ALLOW, equals(position, value)) for value in values)
    # Shared anonymous memory and huge pages can leave the resident size while keeping their contents.
    for flags in (0, _MAP_SHARED, _MAP_ANONYMOUS):
        yield SyscallRule("mmap", ALLOW, masked(3, _MAP_SHARED | _MAP_ANONYMOUS | _MAP_HUGETLB, flags))
    # Connected pairs only: a datagram socket could be aimed at any address.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        yield SyscallRule("socketpair", ALLOW, equals(0, socket.AF_UNIX), masked(1, 0xF, kind))
    yield from _signalling(processes)
    if processes:
        yield SyscallRule("clone", ALLOW, masked(0, _CLONE_NAMESPACES, 0))
    else:
        thread = _CLONE_THREAD | _CLONE_FILES
        yield SyscallRule("clone", ALLOW, masked(0, thread | _CLONE_NAMESPACES, thread))
        yield SyscallRule("clone", ALLOW, equals(2, key))
