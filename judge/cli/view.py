"""judge view: open a report in the browser."""

import argparse
import os
import sys
import webbrowser
from pathlib import Path

from judge import report
from judge.base.errors import UserError
from judge.base.text import one_line

_EXAMPLES = """\
examples:
  judge view               open the newest report
  judge view reports/lab3  open this report

If there is no browser, judge prints where the report is."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument(
        "directory",
        nargs="?",
        type=Path,
        default=Path("reports"),
        metavar="DIR",
        help="a report's folder, or a folder of reports to open the newest of (default: reports)",
    )


def _may_have_browser() -> bool:
    """Without a display, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


def run(args: argparse.Namespace) -> int:
    given: Path = args.directory
    folder = report.newest(given.parent if given.name == "index.html" and given.is_file() else given)
    page = folder.resolve() / "index.html"
    if not page.is_file():
        raise UserError(f"{folder}: has no index.html. `judge report {folder}` writes the pages again.")
    if _may_have_browser() and webbrowser.open(page.as_uri()):
        print(f"Opened {one_line(str(page))}")
    else:
        print(f"No browser was found. The report is {one_line(str(page))}")
    return 0
