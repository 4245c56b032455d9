"""The `judge` command.

Each command is a module here with `configure(parser)` and `run(args) -> exit status`.
Only the one asked for is imported, which keeps `judge --help` quick.
"""

import os
import sys

from judge import __version__

COMMANDS = {
    "grade": "grade your students' programs and write a report",
    "view": "open a report in the browser",
    "report": "apply new marks or rules to a report, without running any program",
    "export": "put a report's grades into a file for your learning platform",
    "run": "try one program on a problem's tests, or on input that you type",
    "add-test": "add tests to a problem",
    "new": "start a problem, from your tests or from a small example",
    "verify": "check a problem's tests, solutions and checker for mistakes",
    "stress": "search for an input on which a program fails",
    "convert": "convert a problem to or from another judge's format",
    "doctor": "check that this machine's sandbox and compilers work",
}


def _usage() -> str:
    rows = "".join(f"  {name:<10}{summary}\n" for name, summary in COMMANDS.items())
    return (
        "usage: judge COMMAND [options]\n\nGrade programming submissions in a sandbox.\n\n"
        f"commands:\n{rows}\nexample:\n  judge grade submissions\n\n"
        "`judge COMMAND --help` explains a command and its options. `judge --version` prints the version."
    )


def _restart_in_utf8() -> None:
    """In a Latin-1 or ASCII locale, Python cannot name a file in Greek, and only a new start changes that."""
    os.environ.setdefault("PYTHONIOENCODING", sys.getfilesystemencoding())  # the terminal stays as it is
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if not words:
        print(_usage(), file=sys.stderr)
        return 2
    if words[0] in ("-h", "--help", "help"):
        print(_usage())
        return 0
    if words[0] == "--version":
        print(f"judge {__version__}")
        return 0
    if argv is None and sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys.orig_argv[:3]:
        _restart_in_utf8()
    from judge.cli.dispatch import dispatch  # late: argparse alone would add half to the time of --help

    return dispatch(COMMANDS, words[0], words[1:])
