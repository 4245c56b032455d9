"""judge export: a report's grades in the form that a learning platform takes back."""

import argparse
import re
from fractions import Fraction
from pathlib import Path

from judge import report
from judge.base import sheets
from judge.base.encoding import stated_encoding
from judge.base.errors import UserError, suggestion
from judge.base.progress import step
from judge.base.text import one_line
from judge.gradebook.course import DEFAULT_FILE
from judge.gradebook.course_encoding import read_encoding
from judge.gradebook.course_file import stored_path
from judge.gradebook.exports import PLATFORMS, Export, Request, export
from judge.gradebook.exports.destination import Destination
from judge.gradebook.staleness import unapplied_course
from judge.report.pages import Renderer

_FLAGS = {
    "column": "--column",
    "maximum": "--max",
    "problem": "--problem",
    "author": "--author",
    "comments": "--comments",
    "absent_zero": "--absent-zero",
}
_EXAMPLES = """\
examples:
  judge export moodle worksheet.csv --comments   writes worksheet-graded.csv
  judge export canvas grades.csv --column "Lab 3"

A line that starts with MISSING names a grade that is not in the file, or
something that needs your decision. The exit status is then 1."""


def _only_for(field: str) -> str:
    return "for " + ", ".join(name for name, platform in PLATFORMS.items() if field in platform.options)


def _points(text: str) -> Fraction:
    if not re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,2})?", text) or not Fraction(text.replace(",", ".")):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0, such as 10 or 2.5")
    return Fraction(text.replace(",", "."))


def configure(parser: argparse.ArgumentParser) -> None:
    platforms = "".join(
        f"  {name + (' SHEET' if platform.sheet else ''):<18}{platform.summary}\n"
        for name, platform in PLATFORMS.items()
    )
    parser.epilog = f"platforms:\n{platforms}\n{_EXAMPLES}"
    add = parser.add_argument
    add("platform", metavar="PLATFORM", help="your learning platform; see the list below")
    add(
        "sheet",
        nargs="?",
        type=Path,
        metavar="SHEET",
        help="the grade sheet that you downloaded from the platform; judge fills in a copy",
    )
    add(
        "--report",
        type=Path,
        default=Path("reports"),
        metavar="DIR",
        help="the report to take the grades from (default: the newest under reports)",
    )
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="the file to write (default: SHEET's name with -graded added or, without a SHEET, "
        "a file in the current folder named after the report)",
    )
    add(
        "--column",
        metavar="NAME",
        help=f"the title or id of the column to fill in, if judge cannot tell; {_only_for('column')}",
    )
    add(
        "--max",
        dest="maximum",
        type=_points,
        metavar="POINTS",
        help="scale the grades to be out of this many points "
        f"(default: the sheet's maximum or, without a SHEET, the report's); {_only_for('maximum')}",
    )
    add(
        "--problem",
        metavar="ID",
        help=f"export this problem's grade (default: the total); {_only_for('problem')}",
    )
    add(
        "--author",
        metavar="ID",
        help="write only this student's results (default: everyone's, in a zip if there are several); "
        f"{_only_for('author')}",
    )
    add(
        "--comments",
        action=argparse.BooleanOptionalAction,
        help="also write each problem's score and your reasons, marks and comments "
        f"(default: on for eclass, otherwise off); {_only_for('comments')}",
    )
    add(
        "--absent-zero",
        action="store_true",
        help="give 0, or a feedback page, to students who handed in nothing (default: skip them); "
        f"{_only_for('absent_zero')}",
    )


def _check(args: argparse.Namespace, name: str) -> None:
    if name not in PLATFORMS:
        raise UserError(f"there is no platform '{args.platform}'. {suggestion(name, PLATFORMS)}")
    platform = PLATFORMS[name]
    if args.sheet and args.sheet.is_dir():
        raise UserError(f"{args.sheet}: is a folder. To choose a report, write --report {args.sheet}.")
    if platform.sheet and not args.sheet:
        raise UserError(
            f"name the sheet to fill in: `judge export {name} SHEET`. "
            f"You get the sheet from '{platform.sheet}' on the platform."
        )
    if args.sheet and not platform.sheet:
        raise UserError(f"`judge export {name}` fills in no sheet. To name the new file, write --out FILE.")
    for field, flag in _FLAGS.items():
        if getattr(args, field) and field not in platform.options:
            raise UserError(f"{flag} does not apply to {name}. Leave it out.")


def _destination(args: argparse.Namespace, folder: Path, output: Export) -> Destination:
    sheet: Path | None = args.sheet
    default = (
        sheet.with_stem(f"{sheet.stem}-graded") if sheet else Path(f"{folder.resolve().name}-{output.name}")
    )
    out: Path = args.out or default
    if out.is_dir():
        out /= default.name
    if sheet and out.exists() and out.samefile(sheet):
        raise UserError(f"{out}: is the original sheet, which is never overwritten. Give another --out.")
    if out.resolve().is_relative_to(folder.resolve()) and out.name in (
        "results.json",
        "scores.csv",
        "index.html",
    ):
        raise UserError(f"{out}: is part of the report. Give another --out.")
    if output.name.endswith(".zip") and out.suffix.lower() == ".json":
        raise UserError(f"{out}: the report has several students. Give --author ID, or name a .zip file.")
    return Destination(out, out.name == default.name)


def run(args: argparse.Namespace) -> int:
    name = args.platform.lower()
    _check(args, name)
    folder = args.report if (args.report / "results.json").is_file() else report.newest(args.report)
    results = report.load(folder)
    print(one_line(f"Report: {folder}"))
    course_file = stored_path(results.course_file, folder) if results.course_file else DEFAULT_FILE
    with stated_encoding(read_encoding(course_file, must_open=False)):
        sheet = sheets.load(args.sheet) if args.sheet else None
        if sheet and sheet.encoding_note:
            print(one_line(f"note: {sheet.path} {sheet.encoding_note}"))
    options = {field: getattr(args, field) for field in _FLAGS}
    renderer = Renderer(results)
    view = renderer.student_view
    request = Request(
        results, renderer.student_pages, view.reasons, view.comments, view.submission, sheet, **options
    )
    with step("Exporting"):
        output = export(name, request)
    if course := unapplied_course(results, folder):
        output.missing.append(
            f"{course} or its marks have changed since this report was written; "
            "run `judge grade` again to apply the changes"
        )
    destination = _destination(args, folder, output)
    out = destination.path
    if output.data and (kept := destination.write(output.data)):
        output.notes.append(f"{out} may have been edited since the last export, and is kept as {kept}")
    lines = [*(f"note: {note}" for note in output.notes), *(f"MISSING: {entry}" for entry in output.missing)]
    if not output.data:
        lines.append("Wrote nothing." + (f" {out} is from an earlier export." if out.exists() else ""))
    else:
        lines.append(f"Wrote {output.summary} to {out}")
        lines += [f"Upload it on the platform with: {output.upload}"] if output.upload else []
    print("\n".join(map(one_line, lines)))
    return 1 if output.missing else 0
