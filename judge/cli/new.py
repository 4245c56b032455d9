"""judge new"""

import argparse
import shlex
from pathlib import Path

from judge.authoring.scaffold import FILES, create
from judge.base.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the folder's name, and the name of students' files")
    parser.add_argument(
        "--problems", type=Path, default=Path("problems"), metavar="DIR", help="default: problems"
    )


def run(args: argparse.Namespace) -> int:
    path = create(args.problems, args.id)
    print(f"made {one_line(str(path))}:", *(f"  {name}" for name in FILES), sep="\n")
    name = args.id if args.problems == Path("problems") else shlex.quote(str(path))
    print(f"Edit these, then run: judge verify --pin {one_line(name)}")
    return 0
