"""A built program in a box (one open sandbox) of its own, ready to run any number of times."""

import contextlib
import errno
import os
import shutil
import stat
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from judge.base.errors import JudgeError
from judge.base.text import count, visible
from judge.languages.definition import command, fill
from judge.languages.toolchain import Toolchain
from judge.model.facts import Facts
from judge.model.job import MIB, Limits
from judge.sandbox import Box, BoxSpec, Capture, RunSpec
from judge.sandbox.spec import STACK_MARGIN
from judge.tasks.artifacts import Artifact, place
from judge.tasks.health import Run
from judge.tasks.last_words import with_last_words
from judge.tasks.machine import Machine

# A run may go this far past its time limit, to show whether it was near enough to try again alone.
OVERRUN = 1.5

Source = Path | BinaryIO | bytes

_STDERR_BYTES = 1500
_STDERR_LINES = 30


def placeholders(toolchain: Toolchain, box: Box, memory_bytes: int) -> dict[str, object]:
    memory_mb = max(1, memory_bytes // MIB)
    # Past the allowance, so that the memory limit ends deep recursion, not the runtime's own guard.
    stack_mb = memory_mb + toolchain.language.allowance_mb + STACK_MARGIN // MIB // 2
    return {
        "tool": toolchain.tool,
        "root": toolchain.root,
        "program": box.program,
        "scratch": box.workdir,
        "memory_mb": memory_mb,
        "soft_memory_mb": max(1, memory_mb * 4 // 5),
        "stack_mb": min(stack_mb, 1024),
        "stack_kb": min(stack_mb, 1024) * 1024,
    }


def environment(toolchain: Toolchain, box: Box, values: Mapping[str, object]) -> tuple[str, ...]:
    """Nothing of the judge's own environment is passed on."""
    variables = {
        "PATH": f"{toolchain.tool.parent}:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "HOME": box.workdir,
        "TMPDIR": box.workdir,
        "ONLINE_JUDGE": "1",
    }
    variables |= {name: fill(value, values) for name, value in toolchain.language.env.items()}
    return tuple(f"{name}={value}" for name, value in variables.items())


def resolve_command(words: list[str], toolchain: Toolchain) -> tuple[str, ...]:
    """The launcher starts programs by path, so a bare name is looked up as a shell would."""
    if "/" not in words[0]:
        words[0] = shutil.which(words[0], path=f"{toolchain.tool.parent}:/usr/bin:/bin") or words[0]
    return tuple(words)


def put_files(box: Box, files: Mapping[str, Source]) -> None:
    """Copy files into the scratch folder. A name that ends in a slash makes an empty folder."""
    for name, source in files.items():
        if name.startswith("/") or ".." in Path(name).parts:
            raise JudgeError(f"'{name}' is not a name inside the working folder")
        path = place(box.scratch, name)
        if name.endswith("/"):
            path.mkdir()
        elif isinstance(source, bytes):
            path.write_bytes(source)
        elif isinstance(source, Path):
            shutil.copyfile(source, path)
        else:
            source.seek(0)
            with open(path, "wb") as copy:
                shutil.copyfileobj(source, copy)
        path.chmod(0o777 if name.endswith("/") else 0o666)


def open_result(box: Box, name: str) -> BinaryIO | None:
    """A regular file that a program left in the scratch folder. No link is followed on the way."""
    descriptor = os.open(box.scratch, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for part in Path(name).parts:
            inner = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        return open(os.dup(descriptor), "rb") if stat.S_ISREG(os.fstat(descriptor).st_mode) else None
    except OSError as error:
        # Only what the program could have caused means "no such file"; the rest is a fault of the machine.
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EACCES):
            return None
        raise
    finally:
        os.close(descriptor)


def readable(text: bytes, box: Box) -> str:
    """A program's messages without the sandbox's own paths."""
    for folder in (box.program, box.workdir):
        text = text.replace(os.fsencode(folder) + b"/", b"")
    return visible(text)


class Runner:
    """`prepare`, `launch`, then `wait`. `limits` are the last ones given, plus the runtime's allowance.

    Each finished run of a submission is added to `log`.
    """

    def __init__(
        self,
        machine: Machine,
        toolchain: Toolchain,
        artifact: Artifact,
        tool: bool,
        scratch: int,
        given: int,
        log: list[Run],
    ) -> None:
        self.toolchain = toolchain
        self.scratch_bytes, self.given_files = scratch, given
        self.limits = Limits(0, 0)
        self._machine = machine
        self._artifact = artifact
        self._overrun = 1.0 if tool else OVERRUN
        self._specs: dict[tuple[Limits, bool], tuple[RunSpec, Limits]] = {}
        self._log = None if tool else log
        self._folder = artifact.folder(machine.store)
        self._launched = 0.0
        processes = tool or toolchain.language.processes
        self._inode = self._check_build()
        self.box = machine.open_box(BoxSpec(toolchain.expose, self._folder, processes, scratch, given))

    def _check_build(self, inode: int | None = None) -> int:
        """Its folder's inode. The box holds the folder itself, so one made again in its place is no use."""
        with contextlib.suppress(FileNotFoundError):
            found = self._folder.stat().st_ino
            if inode in (None, found) and all((self._folder / f.name).exists() for f in self._artifact.files):
                return found
        raise JudgeError("a built program was removed from the cache during the grading; grade again")

    def spec(self, limits: Limits, *, quick: bool = False) -> RunSpec:
        """The usual run. `dataclasses.replace` it for another command or wall limit."""
        if (limits, quick) not in self._specs:
            language = self.toolchain.language
            applied = language.with_allowance(limits)
            values = placeholders(self.toolchain, self.box, limits.memory_bytes)
            values |= {"entry": self._artifact.entry, "main": self._artifact.main}
            values["quick_start"] = language.quick_start
            spec = RunSpec(
                argv=resolve_command(
                    command(language.quick_run if quick else language.run, values, {}), self.toolchain
                ),
                env=environment(self.toolchain, self.box, values),
                cpu_s=limits.time_s * self._overrun,
                wall_s=limits.wall_s,
                memory_bytes=applied.memory_bytes,
                output_bytes=limits.output_bytes,
            )
            self._specs[limits, quick] = spec, applied
        spec, self.limits = self._specs[limits, quick]
        return spec

    def prepare(self, files: Mapping[str, Source]) -> None:
        """Empty the working folder, and put `files` in it."""
        self._machine.check_running()
        self.box.clean()
        put_files(self.box, files)

    def launch(self, spec: RunSpec, stdin: int, stdout: int, stderr: int, args: Sequence[str] = ()) -> None:
        """Make any pipe among the streams with sandbox.pipe()."""
        self._spec, self._launched = spec, time.monotonic()
        self.box.start(replace(spec, argv=(*spec.argv, *args)) if args else spec, stdin, stdout, stderr)

    def fileno(self) -> int:
        """Readable once the run has ended."""
        return self.box.fileno()

    def stop(self) -> None:
        """End the run early; `wait` must still be called."""
        self.box.stop()

    def wait(self, stderr: Capture | None = None) -> Facts:
        """With `stderr`, a runtime that gave up for lack of memory, or lost a thread, is recognised."""
        facts = self.box.wait()
        if facts.stopped == "wall":
            # A judge that hears of it late was held up, as by Ctrl-Z, and passed no bytes on meanwhile.
            late_s = time.monotonic() - self._launched - facts.wall_s
            facts = replace(facts, waited_s=facts.waited_s + max(0, late_s))
        if self._log is not None:
            check_build = partial(self._check_build, self._inode)
            self._log.append(Run(self.toolchain, self.box, self._spec, facts, check_build))
        if stderr is None:
            return facts
        return with_last_words(facts, self.toolchain.language, stderr, partial(readable, box=self.box))

    def open_result(self, name: str) -> BinaryIO | None:
        return open_result(self.box, name)

    def describe(self, stderr: Capture) -> str:
        """Standard error for people: its two ends, as runtimes differ in where they name the cause."""
        whole = stderr.head(_STDERR_BYTES)
        if stderr.size() <= _STDERR_BYTES and whole.count(b"\n") <= _STDERR_LINES:
            return readable(whole, self.box)
        third, lines = _STDERR_BYTES // 3, _STDERR_LINES // 3
        start = whole[:third].splitlines(keepends=True)[:lines]
        start = start[:-1] if len(start) > 1 and not start[-1].endswith(b"\n") else start
        rest = stderr.size() - sum(map(len, start))
        end = stderr.tail(min(rest, 2 * third)).splitlines(keepends=True)
        end = (end[1:] if len(end) > 1 and rest > 2 * third else end)[-2 * lines :]
        first, last = b"".join(start), b"".join(end)
        hidden = stderr.count(b"\n") - first.count(b"\n") - last.count(b"\n")
        gap = f"… {count(hidden, 'more line')}\n" if hidden else "…\n"
        return readable(first.removesuffix(b"\n") + b"\n" + gap.encode() + last, self.box)

    def close(self) -> None:
        self.box.close()
