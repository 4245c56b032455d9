"""judge verify"""

import argparse
from collections import Counter

from judge.authoring.verify import CHECKS, verify
from judge.base.errors import UserError
from judge.base.text import count, one_line
from judge.cli.options import add_course_option, add_engine_options, encoding_in, open_engine
from judge.cli.table import print_table
from judge.cli.terminal import coloured, indented
from judge.formats import find_problems, load_problem, resolve

_EPILOG = """\
checks:
  inputs       the validator accepts every input
  duplicates   no test is repeated
  solutions    the reference agrees with the answers, and each solution gets
               the result that is declared for it
  timing       correct solutions are well inside the limits
  checker      the checker neither crashes on junk nor accepts it
  generator    generated tests come out the same every time

examples:
  judge verify totem          run all the checks
  judge verify --pin totem    after you change the generator or the reference

The exit status is 1 if a check finds a fault. Warnings do not change it.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add(
        "problem",
        nargs="*",
        metavar="PROBLEM",
        help="the problem's id, or the path of its folder (default: every problem)",
    )
    add(
        "--pin",
        action="store_true",
        help="save a checksum (a pin) of each new or changed generated test in tests/generated.txt, so that "
        "judge notices if the test changes later",
    )
    add(
        "--only",
        action="append",
        choices=CHECKS,
        metavar="CHECK",
        help="run only this check; may be repeated (default: all checks)",
    )
    add(
        "--quick",
        action="store_true",
        help="stop a wrong or slow solution once its declared result is certain; "
        "run without --quick before a contest",
    )
    add(
        "--fresh",
        action="store_true",
        help="compile and run the solutions again instead of using saved results",
    )
    add_course_option(parser)
    add_engine_options(parser)


def run(args: argparse.Namespace) -> int:
    paths = [resolve(name, args.problems) for name in args.problem] or [
        *find_problems(args.problems).values()
    ]
    checks = {*(args.only or CHECKS), *(["generator"] if args.pin else [])}
    faults = 0
    with encoding_in(args.course), open_engine(args, private=paths) as engine:
        problems = [load_problem(path, engine.store, engine.languages, args.problems) for path in paths]
        if args.pin and (
            other := next((p for p in problems if p.format != "judge" or p.path.is_file()), None)
        ):
            raise UserError(
                f"{other.path}: --pin works only on a problem folder in judge's own format. Use `judge "
                "convert` first."
            )
        for problem in problems:
            print(one_line(f"{problem.id}: {problem.title}"), flush=True)
            levels: Counter[str] = Counter()
            agreement: Counter[bool | None] = Counter()
            for check, finding in verify(engine, problem, checks, pin=args.pin, quick=args.quick):
                print(f"  {coloured(finding.level, 8)}{check:<11}{one_line(finding.text)}", flush=True)
                if finding.detail:
                    print(indented(finding.detail, indent=21, max_lines=12))
                if finding.table:
                    print_table(finding.table, right=[len(finding.table[0]) - 1], indent=21)
                levels[finding.level] += 1
                agreement[finding.agrees] += 1
            verdict = count(levels["fault"], "fault") if levels["fault"] else "verified"
            summary = [verdict, count(levels["warning"], "warning")] if levels["warning"] else [verdict]
            if labelled := agreement[True] + agreement[False]:
                summary.append(f"{agreement[True]} of {labelled} solutions get their declared result")
            print(f"{one_line(problem.id)}: {', '.join(summary)}")
            faults += levels["fault"]
    return 1 if faults else 0
