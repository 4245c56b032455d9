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

BIN = Path(__file__).resolve().parent.parent / ".venv-peers/bin"

_VALIDATOR = "import sys\nsys.exit(42)\n"


def _languages(python: Path) -> dict[str, dict[str, object]]:
    languages: dict[str, dict[str, object]] = {
        "python3": {
            "name": "Python 3",
            "priority": 9001,
            "files": "*.py",
            "compile": f"{python} -m py_compile {{files}}",
            "run": f"{python} {{mainfile}}",
        }
    }
    for priority, id in enumerate(("c", "cpp"), 9002):
        ours = Languages.load()[id]
        command = ours.compile.format(tool=ours.tool[0], shortcuts=ours.static, sources="{files}")
        languages[id] = {
            "name": ours.name,
            "priority": priority,
            "files": f"*{ours.extensions[0]}",
            "compile": command.replace(".program", "{binary}"),
            "run": "{binary}",
        }
    return languages


class Peers:
    def __init__(self, root: Path, tests: Tests, sources: Mapping[str, str]) -> None:
        if not (BIN / "bt").exists():
            sys.exit("BAPCtools and problemtools are not installed: run `make peers`.")
        self.root = root
        files = {f"submissions/accepted/{name}": text for name, text in sources.items()}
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
