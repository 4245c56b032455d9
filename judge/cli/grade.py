"""judge grade: its options, its summary and its exit status. The work is in pipeline.py."""

import argparse
import json
import shlex
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from judge import pipeline
from judge.authoring.stress.scratch_store import ScratchStore
from judge.base.errors import JudgeError, UserError
from judge.base.text import format_score, one_line
from judge.cli import cluster, options, summary
from judge.cli.progress import is_live
from judge.grading import Engine, Graded
from judge.model.job import Verdict

_COUNTEREXAMPLE_S = 60
_EXAMPLES = """\
examples:
  judge grade submissions                  files named <student>/<problem>.py
  judge grade lab3.zip --roster class.csv  a learning platform's download
  judge grade week1 --problem sum          one file for each student

Grading again runs only what changed, and tells you whose grade moved."""


def _name(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the name is empty")
    return one_line(text.strip())


def _is_on_gradescope(paths: list[Path]) -> bool:
    """Gradescope gives an autograder one student's upload, in this folder and beside this file."""
    folder = paths[0].absolute()
    return (
        len(paths) == 1
        and folder.name == "submission"
        and (folder.parent / "submission_metadata.json").is_file()
    )


def _gradescope_date(folder: Path) -> str:
    """Never empty: a date that is missing must be a question, if there is a deadline."""
    try:
        return str(
            json.loads((folder.absolute().parent / "submission_metadata.json").read_bytes())["created_at"]
        )
    except (OSError, ValueError, KeyError, TypeError):
        return "none in submission_metadata.json"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="the students' work: a folder, an archive, a download from your learning platform, or one file",
    )
    add(
        "--problem",
        metavar="ID",
        help="grade only this problem, whatever the files are called; each file or subfolder can then be "
        "one student's work (default: find the problems from the file names)",
    )
    add(
        "--author",
        type=_name,
        metavar="NAME",
        help="treat everything in the PATHs as the work of this one student",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="the folder to write the report to (default: reports/NAME, named after the first PATH)",
    )
    add(
        "--fresh",
        action="store_true",
        help="build and run every submission again (default: reuse earlier results where nothing changed)",
    )
    add(
        "--counterexamples",
        action="store_true",
        help="for each wrong program, also look for a small input on which it fails",
    )
    add(
        "--counterexample-time",
        type=options.seconds,
        metavar="SECONDS",
        help="how long the search for counterexamples may take for the whole class; "
        f"also turns the search on (default: {_COUNTEREXAMPLE_S})",
    )
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="your class list, so that the report has full names and shows who handed in nothing "
        "(default: the roster in the course file, or the last grading's)",
    )
    add(
        "--course",
        type=Path,
        metavar="FILE",
        help="your rules, such as weights, late penalties and overrides "
        "(default: the last grading's course file, or course.yaml)",
    )
    add("--no-course", action="store_true", help="use no course file, even if the last grading did")
    add(
        "--no-shortcuts",
        action="store_true",
        help="turn off judge's speed-ups for building and starting programs, such as precompiled headers",
    )
    options.add_engine_options(parser)
    cluster.add_options(parser)


def _stress_command(args: argparse.Namespace, problem: str) -> str:
    words = ["judge", "stress", args.problem or problem, *args.paths]
    options = {
        "--problems": args.problems != Path("problems") and args.problems,
        "--languages": args.languages,
    }
    words += [word for option, value in options.items() if value for word in (option, value)]
    return shlex.join([*map(str, words), *["--no-sandbox"] * args.no_sandbox])


def _print_graded(done: int, total: int, graded: Graded) -> None:
    """A log gets one line for each submission. On a terminal, the count is enough."""
    score, most = graded.evaluation.score, graded.problem.max_score
    shown = (
        "not graded" if score.points is None else f"{format_score(score.points, most)}/{format_score(most)}"
    )
    line = f"{graded.submission.author.name}  {graded.problem.id}  {score.verdict}  {shown}"
    if not is_live():
        print(f"[{done}/{total}] {one_line(line)}", flush=True)


def run(args: argparse.Namespace) -> int:
    started = time.monotonic()
    for path in args.paths:
        if not path.exists():
            raise UserError(
                f"{path}: no such folder or file. Name the folder or archive that holds the submissions."
            )
    out = args.out or Path("reports", pipeline.name_of(args.paths[0]))
    author = args.author or ("submission" if _is_on_gradescope(args.paths) else None)
    search_s = args.counterexample_time
    if search_s is None and args.counterexamples:
        search_s = _COUNTEREXAMPLE_S
    request = pipeline.Request(
        args.paths,
        out,
        args.problems,
        args.problem,
        args.course,
        args.roster,
        args.no_course,
        author,
        search_s,
        _gradescope_date(args.paths[0]) if _is_on_gradescope(args.paths) else "",
    )
    store = ScratchStore()

    def open_engine(private: list[Path]) -> Engine:
        engine = options.open_engine(args, private, store)
        cluster.attach(args, engine, private)
        return engine

    try:
        with closing(store):
            results, counts = pipeline.grade(request, open_engine, _print_graded)
    except JudgeError as error:  # status 1 would promise a report
        raise UserError(str(error)) from None
    summary.show(results, counts, time.monotonic() - started, out, partial(_stress_command, args))
    return int(any(submission.verdict is Verdict.JE for submission in results.submissions))
