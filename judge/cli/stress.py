"""judge stress"""

import argparse
import contextlib
import random
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from judge.authoring import given_programs, new_inputs
from judge.authoring.adding import TestAdder, open_for_adding
from judge.authoring.answers import answer_words
from judge.authoring.candidates import Candidate
from judge.authoring.new_inputs import why_unanswerable
from judge.authoring.phrases import message_of
from judge.authoring.run_keys import keys_of, listed
from judge.authoring.stress import fair_inputs
from judge.authoring.stress.calls import GeneratorCall
from judge.authoring.stress.derived import DerivedSearch
from judge.authoring.stress.scratch_store import ScratchStore
from judge.authoring.stress.search import BrokenProblem, Counterexample, StressSearch, build_tools
from judge.base.errors import JudgeError, UserError
from judge.base.progress import each_in_step, step
from judge.base.text import by_reason, count, one_line
from judge.cli import loose, stress_derived
from judge.cli.options import add_course_option, add_engine_options, encoding_in, open_engine, seconds
from judge.cli.terminal import coloured, indented
from judge.formats import find_problems, load_problem, resolve
from judge.formats.native.values import stress_call
from judge.grading import Engine, evaluate, prepare, prepare_in_utf8
from judge.model.job import Job, Program, Verdict
from judge.model.problem import Problem
from judge.tasks.case import try_build
from judge.tasks.kinds.table import kind_of

_EPILOG = """\
examples:
  judge stress totem attempt.cpp         find an input that breaks a program
  judge stress totem class.zip --add     add the tests that a class needs
  judge stress a.cpp --reference slow.py --generator gen.py

The exit status is 1 if an input breaks a program, or on a judge error.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add(
        "problem",
        metavar="PROBLEM",
        help="the problem's id, or the path of its folder; with --reference or --tests, the program to try "
        "instead",
    )
    add(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a program, or a folder or archive of submissions, of which those that pass every test are "
        "tried (default: the problem's own solutions that pass every test)",
    )
    add(
        "--time",
        type=seconds,
        default=10,
        metavar="SECONDS",
        help="how long to search; the search ends sooner once every program has failed (default: 10)",
    )
    add(
        "--shrink-time",
        type=seconds,
        default=10,
        metavar="SECONDS",
        help="the most time to spend on making a failing input smaller, for each program (default: 10)",
    )
    add(
        "--generate",
        action="append",
        metavar="ARGS",
        help="arguments for the generator, such as 'random {1..8} {seed}': {1..8} becomes a random number in "
        "that range, and {seed} a new number each time; may be repeated (default: the lines under "
        "'stress:' in problem.yaml)",
    )
    add(
        "--derive",
        action="store_true",
        help="make inputs by varying the existing tests, even if there is a generator (the default when "
        "there is no generator or no 'stress:')",
    )
    add(
        "--seed",
        type=int,
        metavar="N",
        help="try the same inputs as the earlier search that printed this seed (default: a random seed)",
    )
    add(
        "--add",
        action="store_true",
        help="add the inputs found as tests, choosing the fewest that catch every failing program",
    )
    loose.add_options(parser, generator=True)
    add_course_option(parser)
    add_engine_options(parser)


def _refuse_unsuitable(problem: Problem) -> None:
    if not kind_of(problem.task).runs_program:
        raise UserError(f"{problem.path}: an output-only problem has no programs to stress.")
    if why := why_unanswerable(problem):
        raise UserError(
            f"{problem.path}: new inputs cannot be judged: {why}. "
            "Move the contents of each answer file into its input, and delete the answer files."
        )
    if keys := new_inputs.keys_lacking(problem):
        raise UserError(
            f"{problem.path}: cannot be stress-tested: every scored test has {listed(keys)}, but `judge "
            "stress` makes only tests with a plain input and answer."
        )
    if "output_files" in _keys_of_tests(problem):
        raise UserError(
            f"{problem.path}: cannot be stress-tested: a generated test cannot check 'output_files'."
        )


def _keys_of_tests(problem: Problem) -> list[str]:
    return list(dict.fromkeys(key for case in new_inputs.scored_cases(problem) for key in keys_of(case)))


def _calls(args: argparse.Namespace, problem: Problem) -> list[GeneratorCall]:
    """Empty if inputs are to be derived from the tests."""
    try:
        lines = [stress_call(line) for line in args.generate or ()]
    except ValueError as error:
        raise UserError(f"--generate: {error}") from None
    if lines and args.derive:
        raise UserError("--derive uses no generator. Give either --derive or --generate.")
    if lines and problem.generator is None:
        raise UserError(f"{problem.path}: there is no generator for --generate. Add generator.py.")
    if args.derive or problem.generator is None:
        return []
    return [GeneratorCall.parse(line) for line in lines or problem.stress_args]


@dataclass(frozen=True)
class _Programs:
    names: dict[Program, list[str]]  # who handed each in
    accepted: set[Program]  # known to pass every test
    has_unjudged: bool  # a judge error left one out


def _show_left_out(reasons: Iterable[tuple[str, str]]) -> None:
    for line in by_reason(reasons):
        print(one_line(f"left out {line}"))


def _programs(args: argparse.Namespace, engine: Engine, problem: Problem) -> _Programs:
    """Programs named alone are always tried; of a class, only those that pass every test."""
    alone = [path for path in args.paths if not given_programs.holds_submissions(path)]
    chosen = [(str(path), given_programs.program_at(engine, problem, path)) for path in alone]
    candidates = (
        []
        if args.paths
        else [(s.name, s.program) for s in problem.solutions if s.program != problem.reference]
    )
    if folders := [path for path in args.paths if given_programs.holds_submissions(path)]:
        others: list[str] = []
        with contextlib.suppress(UserError):
            others = [name for name in find_problems(args.problems) if name != problem.id]
        candidates, unsettled = given_programs.class_programs(engine, problem, folders, others)
        _show_left_out((notice.path, notice.message) for notice in unsettled)
    verdicts = []
    if candidates:
        ready = prepare(engine, problem)
        with step("Grading"):
            evaluations = evaluate(engine, [(ready, program) for _, program in candidates])
        verdicts = [evaluation.score.verdict for evaluation in evaluations]
        chosen += [
            entry for entry, verdict in zip(candidates, verdicts, strict=True) if verdict == Verdict.AC
        ]
        print(f"{verdicts.count(Verdict.AC)} of {count(len(candidates), 'program')} pass every test")
        _show_left_out(
            (name, "could not be judged; `judge grade` says why")
            for (name, _), verdict in zip(candidates, verdicts, strict=True)
            if verdict == Verdict.JE
        )
    elif not args.paths:
        raise UserError(
            f"{problem.path}: has no solution to try, apart from the reference. "
            "Name a program, or a folder of submissions."
        )
    names: dict[Program, list[str]] = {}
    for name, program in chosen:
        names.setdefault(program, []).append(name)
    passing = (entry[1] for entry, verdict in zip(candidates, verdicts, strict=True) if verdict == Verdict.AC)
    return _Programs(names, set(passing), Verdict.JE in verdicts)


def _build(engine: Engine, jobs: list[Job], names: list[str]) -> None:
    with step("Compiling"):
        builds = engine.map(lambda worker, job: try_build(worker, job.program), jobs)
    for name, build in zip(names, builds, strict=True):
        if build.failure:
            kind = JudgeError if build.failure == "JE" else UserError
            raise kind(f"{name}: {build.message}\n{build.output}".strip())


def _show(engine: Engine, names: list[str], example: Counterexample) -> None:
    outcome = example.outcome
    print(f"\n{coloured(outcome.verdict)} {one_line(', '.join(names))}: {message_of(outcome)}")
    print(f"  input (found with the generator call: {one_line(shlex.join(example.arguments))})")
    print(indented(example.input, max_lines=100))
    if example.is_unfinished:
        print("  (shrinking ran out of time; a longer --shrink-time may make it smaller)")
    answer = engine.store.read(example.case.answer)
    texts = (
        ("answer", answer),
        ("output", outcome.output),
        ("conversation", outcome.transcript),
        ("stderr", outcome.stderr),
    )
    for label, text in texts:
        if text:
            print(f"  {label}\n{indented(text, max_lines=10)}")


def _add(engine: Engine, problem: Problem, needed: list[Candidate]) -> None:
    adder = TestAdder(engine, problem)
    fresh, repeats = adder.without_duplicates(needed)
    tests = adder.plan(fresh)
    adder.write(tests)
    for line in (*(f"left out {reason}" for reason in repeats), *(f"added {test.name}" for test in tests)):
        print(one_line(line))


def _generated(
    args: argparse.Namespace, stress: StressSearch, jobs: list[Job], names: list[list[str]]
) -> list[Candidate]:
    """Returns the inputs found; for --add, the fewest that catch all that was broken."""
    problem = stress.problem
    if any(test.case.memcheck for test in problem.tests) and not all(stress.memchecks):
        print("Memory is checked only on inputs that would join a group with 'memcheck'.")
    with step("Searching"):
        found = stress.search(dict(enumerate(jobs)), args.time)
    shrunk = []
    for index, example in each_in_step("Shrinking", stress.shrink_all(jobs, found, args.shrink_time)):
        _show(stress.engine, names[index], example)
        shrunk.append(example)
    broken = sum(len(names[index]) for index in found)
    print(
        f"\n{broken} of {count(sum(map(len, names)), 'program')} broken; "
        f"{count(len(stress.distinct), 'input')} tried"
    )
    if found and not problem.validators:
        print("There is no validator, so inputs were shrunk only through the generator's arguments.")
    if found and args.add:
        with step("Choosing the inputs to add"):
            shrunk = stress.fewest([jobs[index] for index in found], [*shrunk, *found.values()])
    return [Candidate("a counterexample", each.input, name="stress", is_typed=False) for each in shrunk]


def _stress(args: argparse.Namespace, engine: Engine, store: ScratchStore, problem: Problem) -> int:
    _refuse_unsuitable(problem)
    calls = _calls(args, problem)
    if calls:
        new_inputs.reference_of(problem, "stress testing with a generator")
    reference = problem.reference if fair_inputs.has_reference(problem) else None
    programs = _programs(args, engine, problem)
    if not programs.names:
        return int(programs.has_unjudged)
    names = list(programs.names.values())
    forms = [new_inputs.as_graded(engine, problem, program) for program in programs.names]
    ready = (
        replace(problem, answer_words=answer_words(engine, problem))
        if calls
        else prepare_in_utf8(engine, problem)
    )
    jobs = [*map(ready.job_for, forms)]
    _build(engine, jobs, [each[0] for each in names])
    if reference:
        _build(engine, [problem.job_for(reference)], ["the reference"])
        ready = replace(ready, reference=new_inputs.as_graded(engine, problem, reference))
    seed = random.randrange(10**6) if args.seed is None else args.seed
    accepted = {at: forms[at] for at, program in enumerate(programs.names) if program in programs.accepted}
    with step("Preparing the search"):
        search = (
            StressSearch(engine, store, ready, calls, seed)
            if calls
            else DerivedSearch(engine, ready, jobs, accepted, seed)
        )
    how = "" if calls else ", with variations of the tests as inputs"
    print(
        f"stressing {count(len(jobs), 'distinct program')} for up to {args.time:g} s{how}, seed {seed}",
        flush=True,
    )
    if keys := _keys_of_tests(problem):
        print(f"The search varies only the input. It makes no tests with {listed(keys)}.")
    try:
        if isinstance(search, StressSearch):
            needed = _generated(args, search, jobs, names)
        else:
            build_tools(engine, ready)
            store.switch_to_scratch()
            needed = stress_derived.run(args, engine, ready, search, names)
    except BrokenProblem as error:
        print(
            f"The problem itself is at fault on this input:\n{indented(error.input, max_lines=100)}",
            flush=True,
        )
        raise
    if needed and args.add:
        _add(engine, replace(problem, answer_words=ready.answer_words), needed)
    elif needed and not calls and problem.format == "judge":
        print(
            "Check that the statement allows these inputs. "
            f"To add them as tests, run the same command with --add --seed {seed}."
        )
    return int(bool(needed) or programs.has_unjudged)


def run(args: argparse.Namespace) -> int:
    if parts := loose.paths_in(args):
        if args.add:
            raise UserError("--add needs a problem folder. Make one with `judge new ID --from DIR`.")
        if not (args.tests or args.generator):
            raise UserError(
                "judge has nothing to make new inputs from. Give --generator FILE, or --tests DIR."
            )
        if args.generator and not args.reference:
            raise UserError("--generator needs --reference FILE, a right program to make the answers.")
        args.paths.insert(0, Path(args.problem))
    else:
        parts = [resolve(args.problem, args.problems)]
    with (
        encoding_in(args.course),
        contextlib.closing(ScratchStore()) as store,
        open_engine(args, [*parts, *args.paths], store) as engine,
    ):
        if loose.paths_in(args):
            problem = loose.problem_in(args, engine, args.paths[0])
        elif args.add:
            problem = open_for_adding(engine, parts[0], args.problems)
        else:
            problem = load_problem(parts[0], engine.store, engine.languages, args.problems)
        return _stress(args, engine, store, problem)
