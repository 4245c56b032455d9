"""judge grade: from a folder or a download to a report."""

import argparse
import re
import time
from dataclasses import replace
from pathlib import Path

from judge import formats, gradebook, report
from judge.base.errors import JudgeError, UserError
from judge.cli import cluster, options, summary
from judge.cli.progress import show_progress
from judge.grading import Engine
from judge.grading.results import grade
from judge.intake import collect
from judge.model.job import Verdict
from judge.model.problem import Problem
from judge.model.results import Results
from judge.review import review


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a folder, an archive, an LMS download or a file")
    add("--problem", metavar="ID", help="grade this problem alone; each file or subfolder may be one author")
    add("--out", type=Path, metavar="DIR", help="the report's folder (default: reports/NAME, after PATH)")
    add("--fresh", action="store_true", help="rebuild and rerun every submission")
    add("--roster", type=Path, metavar="FILE", help="the class list, to show who handed in nothing")
    add("--course", type=Path, metavar="FILE", help="weights, penalties and overrides (default: course.yaml)")
    add("--no-course", action="store_true", help="use no course file, even if the last grading did")
    add(
        "--no-shortcuts",
        action="store_true",
        help="no static linking, precompiled header or library, or quick Python start",
    )
    options.add_engine_options(parser)
    cluster.add_options(parser)


def _name_of(path: Path) -> str:
    name = path.name if path.name not in ("", "..") else path.resolve().name
    return (re.sub(r"(\.tar)?\.\w+$", "", name) if path.is_file() else name) or "report"


def _package_paths(args: argparse.Namespace) -> tuple[list[Path], list[str]]:
    """The problems to load, and the ids of all there are."""
    if not args.problem:
        found = formats.find_problems(args.problems)
        return list(found.values()), list(found)
    path = formats.resolve(args.problem, args.problems)
    try:
        return [path], list(formats.find_problems(args.problems))
    except UserError:
        return [path], []


def _grade(
    args: argparse.Namespace,
    engine: Engine,
    packages: list[Path],
    known: list[str],
    course: gradebook.Course,
    out: Path,
) -> Results:
    loaded = (formats.load_problem(path, engine.store, engine.languages) for path in packages)
    problems: dict[str, Problem] = {problem.id: problem for problem in loaded}
    course.check_problems({*known, *problems})
    only = next(iter(problems)) if args.problem else None
    others = [id for id in known if id not in problems]
    intake = collect(
        args.paths,
        problems,
        engine.store,
        engine.languages,
        only=only,
        choices=course.choices,
        others=others,
        ours=[*packages, *([args.problems] if known else []), *report.places(out)],
    )
    if course.roster:
        intake = gradebook.with_roster(intake, course.roster)

    counted = {only, *course.problems, *(submission.problem for submission in intake.submissions)}
    counted |= {notice.problem for notice in intake.notices if notice.kind == "unsettled"}
    with show_progress(intake.submissions, problems) as progress:
        prepared = {}
        for id in filter(counted.__contains__, problems):
            progress.say(f"Preparing the tests of {id}")
            prepared[id] = engine.prepare(problems[id])
        progress.say("Grading")
        results = grade(engine, intake, prepared, course.title or _name_of(args.paths[0]), progress.graded)
        progress.say("Checking the low scores")
        results = replace(results, flags=review(results, intake, prepared, engine))
    return gradebook.apply(results, course)


def run(args: argparse.Namespace) -> int:
    started = time.monotonic()
    for path in args.paths:
        if not path.exists():
            raise UserError(
                f"{path}: no such folder or file. Name the folder or archive that holds the submissions."
            )
    out = args.out or Path("reports", _name_of(args.paths[0]))
    report.check_destination(out)
    previous = report.previous(out)
    course = gradebook.open_course(args.course, args.roster, out, previous, forget=args.no_course)
    packages, known = _package_paths(args)
    with options.open_engine(args, [*args.paths, *packages, out]) as engine:
        remote = cluster.attach(args, engine, [*args.paths, *packages, out])
        try:
            results = cluster.account(_grade(args, engine, packages, known, course, out), engine, remote)
        except JudgeError as error:  # status 1 would promise a report
            raise UserError(str(error)) from None
    if previous:
        results = replace(results, changes=gradebook.changes(previous, results))
    del previous
    report.write(results, out, {"scores.csv": gradebook.scores_csv(results)})
    summary.show(results, engine.counts, time.monotonic() - started, out)
    return int(any(submission.verdict is Verdict.JE for submission in results.submissions))
