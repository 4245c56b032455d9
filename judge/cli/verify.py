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


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", nargs="*", metavar="PROBLEM", help="an id or a path (default: every problem)")
    add("--pin", action="store_true", help="write the checksums of generated tests into tests/generated.txt")
    add("--only", action="append", choices=CHECKS, help="run this check alone; may be repeated")
    add(
        "--quick",
        action="store_true",
        help="stop a wrong or slow solution once its declared result is certain",
    )
    add("--fresh", action="store_true", help="build and run the solutions again, whatever the cache holds")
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
            raise UserError(f"{other.path}: only a folder in our format has pins. Use `judge convert` first.")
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
                summary.append(f"{agreement[True]} of {labelled} labelled solutions agree")
            print(f"{one_line(problem.id)}: {', '.join(summary)}")
            faults += levels["fault"]
    return 1 if faults else 0
