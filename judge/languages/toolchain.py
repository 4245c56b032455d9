"""Find a language's real toolchain on this machine, behind any shim."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from judge.base.codec import key_of
from judge.base.errors import JudgeError
from judge.base.text import one_line
from judge.languages.definition import Language, command, fill
from judge.store import Store


class MissingToolchain(JudgeError):
    pass


@dataclass(frozen=True, slots=True)
class Toolchain:
    language: Language
    tool: Path
    root: Path  # the folder that it was installed into
    version: str
    expose: tuple[Path, ...]  # what it needs to read, beyond the system's libraries
    fingerprint: str  # changes with the definition and with the installed files


def _on_path(language: Language) -> Path:
    python = getattr(sys, "_base_executable", sys.executable)
    for candidate in language.tool:
        for folder in os.get_exec_path():
            found = shutil.which(os.path.expanduser(fill(candidate, {"python": python})), path=folder)
            if found and Path(found).resolve().name not in ("ccache", "sccache"):
                return Path(found).absolute()
    fix = f"Install the package {language.package}" if language.package else "Install it"
    raise MissingToolchain(
        f"{language.name} is not installed: {language.tool[0]} was not found. {fix} and grade again."
    )


def _output_of(language: Language, template: str, tool: Path) -> str:
    """Run one of the definition's own commands. No student's code is involved, so no sandbox is."""
    words = command(template, {"tool": tool}, {})
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, cwd="/", timeout=120)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingToolchain(f"{language.name} does not work: {error}") from None
    text = (done.stdout + done.stderr).decode(errors="replace").strip()
    if done.returncode and template == language.locate:
        raise MissingToolchain(
            f"{language.name} does not work: {tool} says '{one_line(text[:200])}'. "
            f"Fix it or install the package {language.package}, and grade again."
        )
    return text


def _is_shim(found: Path) -> bool:
    real = found.resolve()
    with open(real, "rb") as file:
        is_script = file.read(2) == b"#!"
    return is_script or found.name not in real.name or sys.platform == "darwin" or "shims" in found.parts


def _real_tool(language: Language, found: Path) -> Path:
    if not language.locate or not _is_shim(found):
        return found.resolve()
    match = re.search(language.locate_pattern, _output_of(language, language.locate, found))
    located = Path(match[1].strip()) if match else found
    return (located / "bin" / found.name if located.is_dir() else located).resolve()


def _paths_to_expose(tool: Path, root: Path) -> list[Path]:
    """The toolchain's own folder, but never the whole of a shared one such as /usr."""
    home = Path.home().resolve()
    if root in (Path("/usr"), Path("/usr/local"), home / ".local"):
        return [tool, root / "lib"]
    if tool.parent.name != "bin" or root == Path("/opt") or home.is_relative_to(root):
        return [tool]
    return [root]


def _matching(patterns: Iterable[str], root: Path) -> list[Path]:
    filled = (os.path.expanduser(fill(pattern, {"root": glob.escape(str(root))})) for pattern in patterns)
    return [Path(path) for pattern in filled for path in sorted(glob.glob(pattern)) if os.path.exists(path)]


def find(language: Language, store: Store) -> Toolchain:
    tool = _real_tool(language, _on_path(language))
    root = tool.parent.parent
    status = tool.stat()
    installed = key_of(language, str(tool), status.st_size, status.st_mtime_ns)
    versions = store.journal("toolchains")
    version = versions.get(installed, str)
    if version is None:
        version = one_line(_output_of(language, language.version, tool).partition("\n")[0][:200])
        versions.put(installed, version)
    exposed = _matching(language.expose, root)
    # A folder's date moves when a library is installed into it, which can turn a failure into a pass.
    dates = [path.stat().st_mtime_ns for path in (*exposed, *_matching(language.libraries, root))]
    return Toolchain(
        language, tool, root, version, (*_paths_to_expose(tool, root), *exposed), key_of(installed, dates)
    )
