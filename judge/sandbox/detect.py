"""Choose the strongest mode that really works here, and open boxes in it."""

import functools
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from judge.base.errors import JudgeError, UserError
from judge.model.job import MIB
from judge.sandbox import exposure, inherited, scratch
from judge.sandbox.launched import LaunchedBox
from judge.sandbox.spec import Box, BoxSpec, RunSpec, SandboxFailed
from judge.sandbox.streams import Capture

MODES = ("namespaces", "landlock")

_OPTIONS = """Your options:
  - grade on Linux 5.13 or later; on macOS and Windows, a virtual machine, Docker or WSL 2 will do
  - allow user namespaces, or enable Landlock, on this kernel
  - add --no-sandbox, only for code you trust: that code can then read and change all your files"""


class SandboxUnavailable(UserError):
    def __init__(self, refused: dict[str, str]) -> None:
        reasons = "".join(f"  {mode}: {reason}\n" for mode, reason in refused.items())
        super().__init__(f"no sandbox works on this machine, so nothing was run.\n{reasons}{_OPTIONS}")
        self.refused = refused  # the reason for each mode


class Sandbox:
    def __init__(self, mode: str, scratch_root: Path, private: Iterable[Path] = ()) -> None:
        """`private` paths stay unreadable even when they lie inside a toolchain's folder."""
        self.mode = mode
        self.refused: dict[str, str] = {}  # stronger modes that do not work here, with the reason
        self._scratch_root = scratch_root
        self._plan = functools.cache(functools.partial(exposure.plan, private=tuple(private)))

    @classmethod
    def detect(cls, scratch_root: Path, private: Iterable[Path] = (), *, sandboxed: bool = True) -> Self:
        scratch.remove_abandoned(scratch_root)
        if not sandboxed:
            return cls("none", scratch_root)
        chosen = os.environ.get("JUDGE_SANDBOX")
        if chosen and chosen not in MODES:
            raise UserError(f"JUDGE_SANDBOX is '{chosen}'. Unset it, or set it to {' or '.join(MODES)}.")
        if sys.platform == "linux":
            inherited.refuse_if_too_low()
        private = tuple(private)
        refused = {}
        for mode in [chosen] if chosen else MODES:
            sandbox = cls(mode, scratch_root, private)
            try:
                sandbox._try_out()
            except JudgeError as error:
                refused[mode] = error.reason if isinstance(error, SandboxFailed) else str(error)
            else:
                sandbox.refused = refused
                return sandbox
        raise SandboxUnavailable(refused)

    def _try_out(self) -> None:
        """Sets up a box and runs a program in it, because `unshare` can succeed and a later step fail."""
        if sys.platform != "linux":
            raise JudgeError("it needs Linux")
        box = self.open(BoxSpec())
        try:
            with open(os.devnull, "rb") as nothing, Capture() as output:
                spec = RunSpec(("/bin/sh", "-c", "echo works"), (), 5, 10, 256 * MIB, MIB)
                box.start(spec, nothing.fileno(), output.writer, output.writer)
                facts = box.wait()
                if output.head(100) != b"works\n":
                    raise JudgeError(f"a trivial program does not run in it: {output.head(200)!r}, {facts}")
        finally:
            box.close()

    def open(self, box_spec: BoxSpec) -> Box:
        if self.mode == "none":
            from judge.sandbox.unconfined import UnconfinedBox  # late: psutil is slow to import

            return UnconfinedBox(box_spec, self._scratch_root)
        return LaunchedBox(self.mode, box_spec, self._plan(box_spec.expose), self._scratch_root)
