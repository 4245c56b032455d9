"""judge report: render a report again from its stored results, under a new course policy if one is given."""

import argparse
from dataclasses import replace
from pathlib import Path

from judge import gradebook, report
from judge.base.text import count, format_score, one_line
from judge.model.results import Results
from judge.model.submission import COURSE_POLICY


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help="a folder that `judge grade` wrote")
    parser.add_argument(
        "--course", type=Path, metavar="FILE", help="apply this policy to the stored scores; nothing is rerun"
    )


def _with_policy(stored: Results, path: Path, out: Path) -> Results:
    course = gradebook.open_course(path, None, out, None)
    # The last policy's notices would be out of date, or repeated.
    notices = tuple(notice for notice in stored.notices if notice.code != COURSE_POLICY)
    results = gradebook.apply(
        replace(stored, notices=notices), replace(course, roster_file=stored.roster_file)
    )
    for notice in results.notices[len(notices) :]:
        print(one_line(f"{notice.path}: {notice.message}"))
    graded = {problem.id for problem in stored.problems}
    for problem, where in course.mentions:
        if problem not in graded:
            print(one_line(f"{where}: this report has no problem '{problem}'"))
    if course.choices or course.roster or course.encoding:
        keys = "`encoding`, " * bool(course.encoding) + "`files` or `roster`"
        print(one_line(f"{path}: a change to {keys} takes effect at the next `judge grade`"))
    changes = gradebook.changes(stored, results)
    for change in changes:
        before, after = ("no grade" if x is None else format_score(x) for x in (change.before, change.after))
        causes = "; ".join(change.causes)
        print(one_line(f"{change.author}, {change.problem or 'total'}: {before} -> {after} ({causes})"))
    print(f"{count(len(changes), 'grade')} moved.")
    return replace(results, changes=changes or stored.changes)


def run(args: argparse.Namespace) -> int:
    results = report.load(args.directory)
    if args.course:
        results = _with_policy(results, args.course, args.directory)
    report.write(results, args.directory, {"scores.csv": gradebook.scores_csv(results)}, force=True)
    print(f"Report: {one_line(str(args.directory / 'index.html'))}")
    return 0
