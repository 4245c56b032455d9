"""judge report: render a report again from its stored results, under a new course policy or new marks."""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from judge import gradebook, report
from judge.base.encoding import decode
from judge.base.text import count, one_line
from judge.cli.sections import moves, notice_lines, print_section
from judge.gradebook.mark_sheets import next_step
from judge.gradebook.staleness import next_course_file
from judge.model.results import Results
from judge.model.submission import COURSE_POLICY

_EXAMPLES = """\
examples:
  judge report reports/lab3                       apply your new marks
  judge report reports/lab3 --course course.yaml  apply your changed rules

This writes the pages and scores.csv again from DIR/results.json. A change to
files, roster, attempts, similarity or encoding needs `judge grade` instead."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument(
        "directory", type=Path, metavar="DIR", help="the report's folder, which `judge grade` wrote"
    )
    parser.add_argument(
        "--course",
        type=Path,
        metavar="FILE",
        help="apply the rules in this course file to the stored scores, and print the grades that moved "
        "(default: keep the grades, but if the report's course file has marks, read that file again)",
    )


def _with_policy(stored: Results, path: Path, out: Path, was_asked: bool) -> Results:
    course = gradebook.open_course(path, None, out, None)
    results = gradebook.apply(stored, replace(course, roster_file=stored.roster_file))
    for notice in results.notices:
        if notice.code == COURSE_POLICY and notice.kind != "unsettled":
            print(one_line(f"{notice.path}: {notice.message}"))
    graded = {problem.id for problem in stored.problems}
    for problem, where in course.mentions:
        if problem not in graded:
            print(one_line(f"{where}: this report has no problem '{problem}'"))
    if was_asked and (course.choices or course.roster or course.encoding):
        keys = "`encoding`, " * bool(course.encoding) + "`files` or `roster`"
        print(one_line(f"{path}: a change to {keys} takes effect at the next `judge grade`"))
    changes = gradebook.changes(stored, results)
    print_section("Grades that moved", moves(changes, out))
    print(f"{count(len(changes), 'grade')} moved.")
    asked = [n for n in results.notices if n.code == COURSE_POLICY and n.kind == "unsettled"]
    print_section("Needs your decision", notice_lines(asked, {}, out))
    if step := next_step(results, out):
        print(step)
    return replace(results, changes=changes or stored.changes)


def _course_with_marks(results: Results, out: Path) -> Path | None:
    """Marks arrive after the grading, so their course file is read again without being named."""
    path = next_course_file(results, out)
    if path is None or any(grade.marks or grade.comments for grade in results.grades):
        return path
    # A mistake in a file with no marks must not keep the pages from being made again.
    return path if re.search(r"\b(marks|manual)['\"]?\s*:", decode(path.read_bytes())) else None


def run(args: argparse.Namespace) -> int:
    results = report.load(args.directory)
    if course := args.course or _course_with_marks(results, args.directory):
        results = _with_policy(results, course, args.directory, bool(args.course))
    report.write(results, args.directory, gradebook.report_sheets(results), force=True)
    print(f"Report: {one_line(str(args.directory / 'index.html'))}")
    return 0
