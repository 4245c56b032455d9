"""BAPCtools and problemtools, given the same tests, sources, compiler flags, CPython and workers."""

import json
import shutil
import sys
import uuid
import venv
from collections.abc import Mapping
from pathlib import Path

from benchmarks.timing import run
from benchmarks.workloads import Tests, write_files
from judge.languages import Languages
from judge.languages.definition import fill

BIN = Path(__file__).resolve().parent.parent / ".venv-peers/bin"

_VALIDATOR = "import sys\nsys.exit(42)\n"


def bare_commands(python: Path) -> dict[str, tuple[str, str]]:
    """How to compile and how to run, with judge's flags and none of its shortcuts."""
    ours = Languages.load()
    commands = {
        "python3": (f"{python} -m py_compile {{files}}", f"{python} {{mainfile}}"),
        "java": (
            fill(ours["java"].compile, {"tool": "javac", "shortcuts": "", "sources": "{files}"}).replace(
                "-d .", "-d {path}"
            ),
            "java -XX:+UseSerialGC -XX:-UsePerfData -Xss64m -cp {path} {mainclass}",
        ),
    }
    for id in ("c", "cpp"):
        plain = ours[id].compile.replace(" -fno-lto", "")  # a shortcut too
        command = plain.format(tool=ours[id].tool[0], shortcuts="", sources="{files}")
        commands[id] = command.replace(".program", "{binary}"), "{binary}"
    return commands


def _languages(python: Path) -> dict[str, dict[str, object]]:
    endings = {"python3": "py", "java": "java", "c": "c", "cpp": "cpp"}
    return {
        id: {"name": id, "priority": priority, "files": f"*.{endings[id]}", "compile": compile, "run": start}
        for priority, (id, (compile, start)) in enumerate(bare_commands(python).items(), 9001)
    }


def _place(name: str) -> str:
    folder = "wrong_answer" if name.startswith("wrong") else "accepted"
    return f"submissions/{folder}/{name.replace('.java', '/Main.java')}"


class Peers:
    def __init__(self, root: Path, tests: Tests, sources: Mapping[str, str]) -> None:
        if not (BIN / "bt").exists():
            sys.exit("BAPCtools and problemtools are not installed: run `make peers`.")
        self.root = root
        files = {_place(name): text for name, text in sources.items()}
        files["input_validators/any.py"] = _VALIDATOR
        for number, (input, answer) in enumerate(tests):
            stem = f"data/{'secret' if number else 'sample'}/{number:04}"
            files |= {f"{stem}.in": input, f"{stem}.ans": answer}
        statement = "\\problemname{Bench}\n"
        common = f"name: Bench\nuuid: {uuid.uuid4()}\n"
        current = f"problem_format_version: 2025-09\n{common}limits: {{time_limit: 2.0}}\n"
        write_files(
            root / "bt/bench", files | {"problem.yaml": current, "statement/problem.en.tex": statement}
        )
        write_files(
            root / "pt/bench", files | {"problem.yaml": common, "problem_statement/problem.en.tex": statement}
        )
        # A Python with no packages, so that this machine's start-up hooks do not slow the peers.
        venv.create(root / "python", symlinks=True)
        languages = json.dumps(_languages(root / "python/bin/python"))
        write_files(root, {"bt/languages.yaml": languages, "config/problemtools/languages.yaml": languages})

    def _env(self) -> dict[str, str]:
        (self.root / "tmp").mkdir(exist_ok=True)
        return {"TMPDIR": str(self.root / "tmp"), "XDG_CONFIG_HOME": str(self.root / "config")}

    def bapctools(self, workers: int, *, cold: bool = True) -> float:
        if cold:
            shutil.rmtree(self.root / "tmp", ignore_errors=True)
        words = [
            BIN / "bt",
            "run",
            "--no-generate",
            "--no-bar",
            "--no-test-case-sanity-checks",
            "-j",
            workers,
        ]
        return run(words, self.root / "bt/bench", self._env()).seconds

    def problemtools(self, workers: int) -> float:
        words = [BIN / "verifyproblem", "bench", "-p", "submissions", "-t", 2, "-j", workers]
        return run(words, self.root / "pt", self._env()).seconds
