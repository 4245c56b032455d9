"""judge add-test"""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path

from judge.authoring import candidates
from judge.authoring.adding import TestAdder, open_for_adding
from judge.authoring.candidates import Candidate, plain_name
from judge.authoring.new_inputs import run_generator
from judge.base.errors import UserError
from judge.base.text import one_line
from judge.cli.options import add_course_option, add_engine_options, encoding_in, open_engine
from judge.cli.terminal import indented
from judge.formats import resolve
from judge.formats.native.values import arguments
from judge.grading import Engine
from judge.grading.text_notices import read_as
from judge.model.problem import Problem
from judge.tasks.kinds.table import kind_of


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", metavar="PROBLEM", help="an id or a path")
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a file, or a folder or zip of tests (default: standard input)",
    )
    add("--generate", action="append", default=[], metavar="ARGS", help="a generator call; may be repeated")
    add("--answer", type=Path, metavar="FILE", help="the answer (default: the reference makes it)")
    add("--group", metavar="G", help="default: the first group whose constraints admit the input")
    add("--sample", action="store_true", help="a test that students see: the same as --group sample")
    add("--name", default="", metavar="N", help="default: the file's name, or the next number")
    add_course_option(parser)
    add_engine_options(parser)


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
            f"the generator prints something else each time for '{shlex.join(call)}'. "
            "Seed it from its arguments, as judge.kit.Random() does."
        )
    source = f"generator call '{shlex.join(call)}'"
    return Candidate(source, data, name=plain_name("-".join(call)), call=call, is_typed=False)


def _gather(args: argparse.Namespace, engine: Engine, problem: Problem) -> tuple[list[Candidate], list[str]]:
    paths = [Path(name) for name in args.inputs if name != "-"]
    files = [path for path in paths if not candidates.is_collection(path)]
    found = candidates.from_files(files, problem.id, find_answers=not args.answer)
    left_out = []
    for path in filter(candidates.is_collection, paths):
        inside, others = candidates.from_collection(path, problem.id)
        found += inside
        left_out += [f"{name}: not named like an input or an answer" for name in others]
    found += [_generated(engine, problem, line) for line in args.generate]
    if "-" in args.inputs or not (args.inputs or args.generate):
        found.append(candidates.Candidate("standard input", candidates.read_typed()))
    if (args.answer or args.name) and len(found) > 1:
        option = "--answer" if args.answer else "--name"
        raise UserError(f"{option} is for one test, but there are {len(found)}. Add them one at a time.")
    if args.answer:
        found = [
            replace(found[0], answer=candidates.read_limited(args.answer), answer_source=str(args.answer))
        ]
    return found, left_out


def run(args: argparse.Namespace) -> int:
    if args.sample and args.group not in (None, "sample"):
        raise UserError("--sample means --group sample. Give one of the two.")
    if args.answer and args.generate:
        raise UserError("a generated test's answer is made by the reference. Drop --answer.")
    path = resolve(args.problem, args.problems)
    with encoding_in(args.course), open_engine(args, private=[path]) as engine:
        problem = open_for_adding(engine, path, args.problems)
        adder = TestAdder(engine, problem)
        group = adder.group(args.group or "sample") if args.group or args.sample else None
        found, left_out = _gather(args, engine, problem)
        fresh, repeats = adder.without_duplicates(found)
        if not fresh:
            raise UserError("\n".join([*repeats[:10], "Nothing was added."]))
        tests = adder.plan(fresh, group, args.name)
        adder.write(tests)
        for reason in (*left_out, *repeats):
            print(f"left out {one_line(reason)}")
        for test in tests:
            given = test.candidate.answer is not None
            answer = f"the answer in {test.candidate.answer_source}" if given else "the reference's answer"
            is_made = not given and kind_of(problem.task).needs_answers
            how = f", with {answer}" if given or is_made else ""
            print(one_line(f"added {test.name} from {test.candidate.source}{how}"))
            if test.encoding:
                print(f"    Not UTF-8: {read_as(test.encoding)}")
            if len(tests) == 1 and is_made:
                print(indented(engine.store.read(test.case.answer), max_lines=5, width=100))
    if not problem.validators:
        print("There is no validator, so no input was checked.")
    if problem.reference is None:
        print("There is no reference solution, so no answer was checked.")
    return 0
