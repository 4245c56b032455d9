"""judge convert"""

import argparse
from pathlib import Path

from judge.authoring.convert import convert
from judge.base.progress import step
from judge.base.text import count, format_score, one_line
from judge.cli.options import add_course_option, add_engine_options, encoding_in, open_engine
from judge.formats import load_problem, resolve

_EPILOG = """\
examples:
  judge convert oddecho mine                  into judge's own format
  judge convert totem out/totem --to kattis   into a Kattis package

The original is not changed. A note names whatever could not be copied.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add(
        "problem",
        metavar="PROBLEM",
        help="the problem's id or path, in judge's own format or as a Kattis, Polygon, DMOJ or CMS package",
    )
    add("destination", type=Path, metavar="DEST", help="a new or empty folder for the converted problem")
    add(
        "--to",
        choices=("judge", "kattis"),
        default="judge",
        help="the format to write: judge's own, or a legacy Kattis package (default: judge)",
    )
    add_course_option(parser)
    add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    path = resolve(args.problem, args.problems)
    with encoding_in(args.course), open_engine(args, private=[path]) as engine:
        problem = load_problem(path, engine.store, engine.languages, args.problems)
        with step("Converting"):
            notes = convert(engine, problem, args.destination, args.to)
    for note in notes:
        print(f"note: {one_line(note)}")
    size = f"{count(len(problem.tests), 'test')}, {format_score(problem.max_score)} points"
    print(one_line(f"Wrote {args.destination} in the {args.to} format: {size}."))
    return 0
