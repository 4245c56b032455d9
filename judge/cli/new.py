"""judge new"""

import argparse
import shlex
from collections import Counter
from fractions import Fraction
from pathlib import Path

from judge.authoring import from_tests, imports, scaffold
from judge.base.errors import UserError
from judge.base.progress import step
from judge.base.text import count, format_score, one_line, short_list
from judge.cli.limit_options import add_limit_options
from judge.cli.options import DEFAULT_MEMORY, DEFAULT_TIME, add_course_option, checked, encoding_in
from judge.cli.table import print_table
from judge.cli.terminal import coloured
from judge.formats.detect import FOREIGN_FORMATS, format_of
from judge.formats.native import values
from judge.formats.native.groups import SAMPLE
from judge.grading import Engine
from judge.languages import Languages
from judge.store import Store
from judge.tasks import Machine

_LEFT_OUT_SHOWN = 10

_EPILOG = """\
examples:
  judge new sums                      start from a small working example
  judge new totem --from tests.zip --time 2 --points 7,42,51

Nothing is overwritten.
"""


def _points(text: str) -> list[Fraction]:
    points = [values.number(part) for part in text.split(",")]
    if not any(points):
        raise ValueError("a problem must be worth some points.")
    return points


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add(
        "id",
        metavar="ID",
        help="the problem's id: the name of its folder, and of the files that students hand in",
    )
    add(
        "--from",
        dest="data",
        type=Path,
        metavar="DATA",
        help="make the problem from your tests: a folder or archive of inputs with their answers, or a test "
        "file of VPL or GitHub Classroom (default: write an example problem)",
    )
    add_limit_options(add, "--time", "--memory")
    add(
        "--points",
        type=checked(_points),
        metavar="P",
        help="with --from: the total points, or each subtask's points, such as 7,42,51 (default: 100, or "
        "GitHub Classroom's own total)",
    )
    add(
        "--problems",
        type=Path,
        default=Path("problems"),
        metavar="DIR",
        help="the folder to make the problem in (default: problems)",
    )
    add_course_option(parser)


def _show(scoring: from_tests.Scoring) -> None:
    sizes = Counter(test.group for test in scoring.tests)
    rules = {
        "sum": "each test earns its share",
        "min": "all or nothing",
        "all": "failing one costs the whole grade",
    }
    rows = [["group", "tests", "points", ""]]
    rows += [[SAMPLE, str(sizes[SAMPLE]), "0", "students see these"]] * bool(sizes[SAMPLE])
    rows += [
        [name or "scored", str(sizes[name]), format_score(group.points), rules[group.scoring]]
        for name, group in scoring.groups.items()
    ]
    print_table(rows, right=(1, 2), indent=2)


def _from_data(args: argparse.Namespace, settings: str, name: str) -> None:
    if args.data.is_dir() and (kind := format_of(args.data, allow_unfinished=False)) in FOREIGN_FORMATS:
        raise UserError(
            f"{args.data}: is a whole {kind} package, with its own limits and checker. "
            f"Copy it into {args.problems}, or use `judge convert`."
        )
    points = args.points or []
    with (
        step("Importing the tests"),
        encoding_in(args.course),
        scaffold.new_folder(args.problems, args.id) as folder,
    ):
        imported = imports.from_collection(args.data, args.id, sum(points, Fraction(0)) or imports.FULL_GRADE)
        if bare := next((test for test in imported.tests if test.answer is None), None):
            raise UserError(
                f"{bare.source}: has no answer. Put an answer file beside it. Or run `judge new {args.id}`, "
                "write the reference solution, and add the inputs with `judge add-test`."
            )
        scoring = from_tests.scoring_of(imported, points)
        # No program runs, so no sandbox is needed.
        with Engine(Machine(Store(), Languages.load(None), sandboxed=False)) as engine:
            from_tests.fill(engine, folder, settings, scoring)
    limits = ", ".join(line.replace("_", " ").replace(":", "") for line in settings.splitlines()[1:])
    print(one_line(f"made {args.problems / args.id} from {count(len(scoring.tests), 'test')}: {limits}"))
    _show(scoring)
    if len(scoring.groups) > 1 and not points[1:] and any(test.subtask for test in scoring.tests):
        print("The subtasks share the points equally. Change that in problem.yaml.")
    by_reason: dict[str, list[str]] = {}
    for what, _, reason in (
        each.removeprefix(f"{args.data}/").rpartition(": ") for each in imported.left_out
    ):
        by_reason.setdefault(reason, []).append(what)
    for reason, files in by_reason.items():
        print(one_line(f"left out {short_list(files, _LEFT_OUT_SHOWN)}: {reason}"))
    for note in imported.notes:
        print(one_line(note))
    for doubt in from_tests.doubts(imported):
        print(f"{coloured('warning')}: {one_line(doubt)}")
    if all(test.is_sample for test in scoring.tests):
        print(
            "The problem has only samples, so it cannot be graded yet. Add tests with: "
            f"judge add-test {name} FILE"
        )
    else:
        print(f"Next, try a correct solution: judge run FILE --problem {name}")


def run(args: argparse.Namespace) -> int:
    if args.points and not args.data:
        raise UserError("--points works only with --from. Otherwise, write the points in problem.yaml.")
    path = args.problems / args.id
    name = one_line(args.id if args.problems == Path("problems") else shlex.quote(str(path)))
    time_s, memory = args.time or DEFAULT_TIME, args.memory or DEFAULT_MEMORY
    settings = scaffold.settings(args.id, f"{time_s:g} s", f"{memory / (1 << 20):g} MB")
    if args.data:
        _from_data(args, settings, name)
        return 0
    with scaffold.new_folder(args.problems, args.id) as folder:
        scaffold.fill(folder, settings)
    print(f"made {one_line(str(path))}:", *(f"  {name}" for name in scaffold.FILES), sep="\n")
    print(f"Edit these files, then run: judge verify --pin {name}")
    return 0
