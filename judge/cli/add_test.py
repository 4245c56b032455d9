"""judge add-test"""

import argparse
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from judge.authoring import candidates, given_runs, imports, new_inputs
from judge.authoring.adding import TestAdder, open_for_adding
from judge.authoring.candidates import Candidate, Imported, plain_name
from judge.authoring.imports import subtasks
from judge.authoring.new_inputs import run_generator
from judge.authoring.run_keys import given_keys, listed
from judge.authoring.saving import NewTest
from judge.base.errors import UserError
from judge.base.progress import step
from judge.base.text import by_reason, count, one_line, short_list
from judge.cli.options import add_course_option, add_engine_options, add_run_options, encoding_in, open_engine
from judge.cli.terminal import coloured, indented
from judge.formats import resolve
from judge.formats.native.values import arguments
from judge.grading import Engine
from judge.grading.text_notices import read_as
from judge.model.job import Case
from judge.model.problem import Problem
from judge.tasks.kinds.table import kind_of

_LISTED = 10  # more new tests than this are summed up by group

_EPILOG = """\
examples:
  judge add-test totem edge.in             the reference makes the answer
  judge add-test totem more-tests.zip      every test in an archive
  judge add-test maths --call 'add(2, 3)' --returns 5

The validator checks each input, and the reference solution must pass each
test. If one test is refused, none is added. Duplicates are left out, and
nothing is overwritten.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("problem", metavar="PROBLEM", help="the problem's id, or the path of its folder")
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="an input file, a folder or archive of tests, or a test file of VPL or GitHub Classroom "
        "(default: standard input, which with --call is read only if you write -)",
    )
    add(
        "--generate",
        action="append",
        default=[],
        metavar="ARGS",
        help="run the generator with these arguments, and add the test as a line of tests/generated.txt; "
        "may be repeated",
    )
    add(
        "--answer",
        type=Path,
        metavar="FILE",
        help="the expected output of a single test (default: "
        "NAME.ans or NAME.out beside the input, or else the reference solution's output)",
    )
    add_run_options(parser)
    add(
        "--call",
        metavar="EXPR",
        help="test a Python function call, such as 'add(2, 3)', instead of the whole program",
    )
    ending = parser.add_mutually_exclusive_group().add_argument
    ending(
        "--returns",
        metavar="VALUE",
        help="the value that --call must return, written as in Python (default: "
        "what the reference solution returns)",
    )
    ending("--raises", metavar="NAME", help="the exception that --call must raise, such as ValueError")
    add(
        "--group",
        metavar="G",
        help="the group to add the tests to (default: the group that a test's name or folder points to, or "
        "else the first scored group whose constraints allow the input)",
    )
    add("--sample", action="store_true", help="add a test that students see; the same as --group sample")
    add(
        "--name",
        default="",
        metavar="N",
        help="the name of a single test (default: the input file's name, or the next number)",
    )
    add_course_option(parser)
    add_engine_options(parser)


@step("Running the generator")
def _generated(engine: Engine, problem: Problem, line: str) -> Candidate:
    try:
        call = arguments(line) if line.strip() else ()
    except ValueError as error:
        raise UserError(f"--generate {line}: {error}") from None
    if "\n" in "".join(call) or "\r" in "".join(call):
        raise UserError("--generate: an argument cannot hold a line break.")
    data = run_generator(engine.worker, problem, call)
    if run_generator(engine.worker, problem, call) != data:
        raise UserError(
            f"the generator prints a different input each time for '{shlex.join(call)}'. "
            "Take its random seed from its arguments, as judge.kit.Random() does."
        )
    source = f"generator call '{shlex.join(call)}'"
    return Candidate(source, data, name=plain_name("-".join(call)), call=call, is_typed=False)


def _unnamed(args: argparse.Namespace) -> Candidate:
    """The test when no file is named. One with arguments or a call needs no input."""
    is_asked = "-" in args.inputs
    if args.call is not None and not is_asked:
        return Candidate(args.call, b"")
    if is_asked or (args.args is None and not args.files):
        return Candidate("standard input", candidates.read_typed())
    data = b"" if sys.stdin.isatty() else candidates.read_typed(may_be_empty=True)
    return Candidate("standard input" if data else "the command line", data)


def _gather(args: argparse.Namespace, engine: Engine, problem: Problem) -> Imported:
    given = given_runs.given_case(engine.store, problem, args.args, args.files, args.call)
    paths = [Path(name) for name in args.inputs if name != "-"]
    files = [path for path in paths if not imports.is_collection(path)]
    parts = [imports.from_files(files, problem.id, find_answers=not args.answer)]
    with step("Reading the tests"):
        parts += [imports.from_collection(path, problem.id) for path in filter(imports.is_collection, paths)]
    found = [test for part in parts for test in part.tests]
    if required := next((test for test in found if test.is_required), None):
        raise UserError(
            f"{required.source}: a 'grade reduction' of the whole grade cannot be imported into a problem "
            "that has its own scoring. Delete that line, or make a new problem with `judge new ID --from "
            "FILE`."
        )
    if not (args.group or args.sample):
        parts.append(subtasks.placed(problem, found))
        found = parts[-1].tests
    found += [_generated(engine, problem, line) for line in args.generate]
    if "-" in args.inputs or not (args.inputs or args.generate):
        found.append(_unnamed(args))
    single = {"--answer": args.answer, "--name": args.name, "--args": args.args, "--file": args.files}
    if len(found) > 1 and (option := next(filter(single.get, single), args.call and "--call")):
        raise UserError(f"{option} is for one test, but there are {len(found)}. Add them one at a time.")
    if given_keys(given):
        found = [replace(found[0], given=given)]
    if given.call:
        value = None if args.returns is None else given_runs.returned_value(args.returns)
        raises = "" if args.raises is None else given_runs.exception_name(args.raises)
        found = [replace(found[0], answer=value, raises=raises)]
    if args.answer:
        found = [
            replace(found[0], answer=candidates.read_limited(args.answer), answer_source=str(args.answer))
        ]
    left_out = [reason for part in parts for reason in part.left_out]
    return Imported(found, left_out, [note for part in parts for note in part.notes])


def _has_made_answer(problem: Problem, candidate: Candidate) -> bool:
    return candidate.answer is None and not candidate.raises and kind_of(problem.task).needs_answers


def _show_many(problem: Problem, tests: list[NewTest]) -> None:
    added: dict[tuple[str, bool], list[str]] = {}
    encodings: dict[str, list[str]] = {}
    for test in tests:
        added.setdefault((test.group.name, _has_made_answer(problem, test.candidate)), []).append(test.name)
        if test.encoding:
            encodings.setdefault(test.encoding, []).append(test.name)
    for (_, is_made), names in added.items():
        how = ", with answers from the reference" if is_made else ""
        print(one_line(f"added {count(len(names), 'test')}{how}: {short_list(names)}"))
    for encoding, names in encodings.items():
        print(one_line(f"Not UTF-8: {short_list(names)}, {read_as(encoding)}"))


def _show(engine: Engine, problem: Problem, test: NewTest, *, with_answer: bool) -> None:
    candidate = test.candidate
    is_made = _has_made_answer(problem, candidate)
    how = ", with the reference's answer" if is_made else ""
    if candidate.answer is not None and not test.case.call and candidate.answer_source != candidate.source:
        how = f", with the answer in {candidate.answer_source}"
    print(one_line(f"added {test.name} from {candidate.source}{how}"))
    if test.encoding:
        print(f"    Not UTF-8: {read_as(test.encoding)}")
    if with_answer and is_made:
        print(indented(engine.store.read(test.case.answer), max_lines=5, width=100))


def _warn(problem: Problem, new: Case) -> None:
    if new.runs_whole_program and (keys := new_inputs.keys_lacking(problem, new)):
        print(
            f"{coloured('warning')}: every other scored test has {listed(keys)}, but the new test does not. "
            "Check that the new test is fair, or add what it lacks under 'tests:' in problem.yaml."
        )
    if new.call and problem.runs_whole_programs and not problem.languages:
        print(f"{coloured('warning')}: this problem now has a test with a call, so it accepts only Python.")
    if not problem.validators and new_inputs.is_validated(new):
        print("There is no validator, so no input was checked.")
    if problem.reference is None:
        print("There is no reference solution, so no answer was checked.")


def run(args: argparse.Namespace) -> int:
    if args.sample and args.group not in (None, "sample"):
        raise UserError("--sample means --group sample. Give one of the two.")
    if args.answer and args.generate:
        raise UserError("a generated test's answer is made by the reference. Remove --answer.")
    if args.call is None and (args.returns, args.raises) != (None, None):
        raise UserError("--returns and --raises need a --call, such as 'add(2, 3)'.")
    if args.call is not None and (args.answer or args.generate):
        raise UserError("a call is judged by --returns or --raises. Remove --answer and --generate.")
    path = resolve(args.problem, args.problems)
    with encoding_in(args.course), open_engine(args, private=[path]) as engine:
        problem = open_for_adding(engine, path, args.problems)
        adder = TestAdder(engine, problem)
        group = adder.group(args.group or "sample") if args.group or args.sample else None
        found = _gather(args, engine, problem)
        fresh, repeats = adder.without_duplicates(found.tests)
        if not fresh:
            raise UserError("\n".join([*repeats, "Nothing was added."]))
        tests = adder.plan(fresh, group, args.name)
        adder.write(tests)
        for reason in (*by_reason(each.rpartition(": ")[::2] for each in found.left_out), *repeats):
            print(f"left out {one_line(reason)}")
        if len(tests) > _LISTED:
            _show_many(problem, tests)
        else:
            for test in tests:
                _show(engine, problem, test, with_answer=len(tests) == 1)
    for note in found.notes:
        print(one_line(note))
    homes = new_inputs.groups_for(problem, tests[0].case)
    is_unplaced = not group and any(test.candidate.group is None for test in tests)
    if is_unplaced and homes[1:] and len({each.validator_args for each in homes}) == 1:
        print(
            f"{coloured('warning')}: the groups have the same constraints, so judge chose the first group, "
            f"{one_line(homes[0].name)}. Use --group to choose another."
        )
    _warn(problem, tests[0].case)
    return 0
