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


def _points(text: str) -> Fraction:
    if not re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,2})?", text) or not Fraction(text.replace(",", ".")):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0, such as 10 or 2.5")
    return Fraction(text.replace(",", "."))


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "platforms:\n" + "".join(
        f"  {name + (' SHEET' if platform.sheet else ''):<18}{platform.summary}\n"
        for name, platform in PLATFORMS.items()
    )
    add = parser.add_argument
    add("platform", metavar="PLATFORM", help="one of those below")
    add("sheet", nargs="?", type=Path, metavar="SHEET", help="the platform's own sheet; it is never changed")
    add(
        "--report",
        type=Path,
        default=Path("reports"),
        metavar="DIR",
        help="default: the newest under reports",
    )
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: SHEET with -graded added, or named after the report",
    )
    add("--column", metavar="NAME", help="the title or id of the column to fill in")
    add("--max", dest="maximum", type=_points, metavar="POINTS", help="scale to this (default: the sheet's)")
    add("--problem", metavar="ID", help="send this problem's grade instead of the total")
    add("--author", metavar="ID", help="gradescope: whose results to write")
    add("--comments", action=argparse.BooleanOptionalAction, help="write comments (default: only for eclass)")
    add("--absent-zero", action="store_true", help="give 0 to those who handed in nothing")


def _check(args: argparse.Namespace, name: str) -> None:
    if name not in PLATFORMS:
        raise UserError(f"there is no platform '{args.platform}'. {suggestion(name, PLATFORMS)}")
    platform = PLATFORMS[name]
    if args.sheet and args.sheet.is_dir():
        raise UserError(f"{args.sheet}: is a folder. To choose a report, write --report {args.sheet}.")
    if platform.sheet and not args.sheet:
        raise UserError(
            f"name the sheet to fill in: `judge export {name} SHEET`. It comes from '{platform.sheet}'."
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
        raise UserError(f"{out}: the report has several authors. Give --author ID, or name a .zip file.")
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
            f"the changes to {course} or its marks since this report; run `judge grade` again to apply them"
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
        lines += [f"It goes to: {output.upload}"] if output.upload else []
    print("\n".join(map(one_line, lines)))
    return 1 if output.missing else 0
