"""The small working problem that `judge new` starts from."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.base.errors import UserError

FILES = {
    "problem.yaml": """\

# The verdict that `judge verify` expects of each file under solutions/ (WA is a wrong answer).
# The reference must always get full marks.
solutions:
  ignores-signs.py: WA

# Generator arguments for `judge stress`. {1..8} is a random number from 1 to 8; {seed} is new each time.
stress:
  - random {1..8} {seed}
""",
    "statement.md": """\
Add up $N$ whole numbers.

## Input
The first line holds $N$ ($1 \\le N \\le 100\\,000$).
The second holds the numbers, each from $-1000$ to $1000$.

## Output
Their sum.
""",
    "validator.py": """\
from judge.kit import Input

with Input() as data:
    n = data.integer(1, data.constraint("max_n", 100_000), "N")
    data.end_line()
    data.integers(n, -1000, 1000, "number")
""",
    "generator.py": """\
import sys

from judge.kit import Random

RANGES = {"random": (-1000, 1000), "positive": (1, 1000), "negative": (-1000, -1)}

# Random() is seeded from all the arguments, so a third argument gives another test of the same kind.
low, high = RANGES[sys.argv[1]]
n = int(sys.argv[2])
print(n)
print(*Random().integers(n, low, high))
""",
    "solutions/reference.py": "input()\nprint(sum(map(int, input().split())))\n",
    "solutions/ignores-signs.py": "input()\nprint(sum(abs(int(word)) for word in input().split()))\n",
    "tests/generated.txt": """\
# Each line is a test that generator.py makes, written as 'name: arguments @ pins'.
# The pins are checksums of the input and the answer, so that judge notices if a test changes.
# To add a test, write only 'name: arguments', then run `judge verify --pin`.
# `judge add-test` adds tests that are written by hand.
sample/1: random 4 @ ca753fcc91ebe2c1/e41e445e7da7194e
single: negative 1 @ f4438fe8de0ddd0d/86358164f4a65874
positive: positive 10 @ 5d8e3d2fce8859f0/8a9917e61aa01e16
mixed: random 1000 @ aed79224d9fda151/457d6fde81cb5af3
largest: random 100000 @ e36d7aab34f1cfdc/03be40f4f4cfc9e8
""",
}


def settings(problem_id: str, time_limit: str, memory_limit: str) -> str:
    """The first lines of problem.yaml."""
    title = re.sub(r"[-_]+", " ", problem_id).strip().capitalize()
    # Plain, these would be read as a number, a truth value or nothing.
    if not title[:1].isalpha() or title.lower() in ("null", "true", "false", "yes", "no", "on", "off"):
        title = json.dumps(title, ensure_ascii=False)
    return f"title: {title}\ntime_limit: {time_limit}\nmemory_limit: {memory_limit}\n"


def fill(folder: Path, settings: str) -> None:
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((settings * (name == "problem.yaml") + text).encode())


@contextmanager
def new_folder(directory: Path, problem_id: str) -> Iterator[Path]:
    """An empty folder to fill. It gets its place only if nothing is raised."""
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", problem_id):
        raise UserError(
            f"'{problem_id}' cannot be a problem's id: students name their files after it. Use letters, "
            "digits, '-' and '_'; choose the folder with --problems DIR."
        )
    directory.mkdir(parents=True, exist_ok=True)
    for path in directory.iterdir():
        if path.name.casefold() in (problem_id.casefold(), f"{problem_id.casefold()}.zip"):
            raise UserError(f"{path}: already exists. Choose another id.")
    with tempfile.TemporaryDirectory(prefix=".", dir=directory) as scratch:
        folder = Path(scratch, problem_id)
        folder.mkdir()
        yield folder
        folder.rename(directory / problem_id)
