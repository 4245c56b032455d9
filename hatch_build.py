"""Compile the sandbox launcher into the package. Off Linux the package installs without it."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LAUNCHER = "judge/sandbox/judge-launcher"


class LauncherHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sys.platform != "linux":
            return
        root = Path(self.root)
        sources = sorted(map(str, root.glob("judge/sandbox/launcher/*.c")))
        compiler = shlex.split(os.environ.get("CC", "gcc"))
        flags = ["-std=gnu11", "-O2", "-Wall", "-Wextra", *shlex.split(os.environ.get("CFLAGS", ""))]
        try:
            subprocess.run([*compiler, *flags, "-o", str(root / LAUNCHER), *sources], check=True)
        except FileNotFoundError:
            sys.exit(f"judge needs a C compiler to build its sandbox, and {compiler[0]} is not installed.")
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["artifacts"].append(f"/{LAUNCHER}")
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform}"
