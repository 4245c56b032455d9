"""judge run"""

import argparse
import fnmatch
import sys
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.authoring import given_programs, given_runs, new_inputs, saved_tests
from judge.authoring.answers import answer_for, answer_words
from judge.authoring.candidates import read_limited, read_typed, with_final_newline
from judge.authoring.describing import given_texts
from judge.authoring.phrases import points
from judge.authoring.run_keys import listed
from judge.base.encoding import normalise
from judge.base.errors import JudgeError, UserError, suggestion
from judge.base.progress import step
from judge.base.text import format_score, one_line, short_list
from judge.cli import loose
from judge.cli.options import add_course_option, add_engine_options, add_run_options, encoding_in, open_engine
from judge.cli.run_output import show_build, show_details, show_findings, show_output, show_rows, whole_output
from judge.cli.terminal import coloured, time_and_memory
from judge.formats import load_problem, resolve
from judge.grading import Engine, evaluate, prepare, prepare_in_utf8
from judge.grading.cache import JobResult
from judge.grading.debugging import Debugger, warnings_job
from judge.grading.legacy_text import forms
from judge.grading.text_notices import about_program, about_tests
from judge.languages.variants import C_LANGUAGES
from judge.model.job import Case, Comparison, Job, Outcome, Program
from judge.model.problem import Problem, Test
from judge.review.findings import compiler
from judge.review.findings.sources import Sources
from judge.tasks.kinds.table import kind_of

_DEBUG_SLOWDOWN = 5  # times the time limit

_EPILOG = """\
examples:
  judge run totem.py                  run every test, and show the score
  judge run totem.py --input -        type an input yourself
  judge run a.cpp --tests my-tests    with no problem folder

The exit status is 0 even if the program fails tests; 1 means a judge error.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a source file, or a folder that holds one program")
    add(
        "--problem",
        metavar="ID",
        help="the problem's id, or the path of its folder (default: the problem that FILE is named after or "
        "lies in, or the only problem)",
    )
    add(
        "--language",
        metavar="ID",
        help="the program's language, such as cpp or python (default: by the file's extension)",
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--test",
        action="append",
        metavar="NAME",
        help="run only this test, group, pattern (such as 'large/*') or unit test (Class::method); "
        "may be repeated (default: every test)",
    )
    which.add_argument(
        "--input",
        metavar="FILE",
        help="run on this input instead of the tests, and compare with the reference solution's output; - "
        "reads standard input",
    )
    add_run_options(parser)
    add(
        "--debug",
        action="store_true",
        help="build C, C++ or Pascal with run-time checks, to find the line of a crash or memory error; "
        "the time limit is five times as long, no score is shown, and a test that passed may fail",
    )
    add(
        "--save",
        type=Path,
        metavar="DIR",
        help="write the first failing test (or the only one that you ran) to this folder as NAME.in and "
        "NAME.ans, with the program's output as NAME.out; nothing is overwritten",
    )
    add("--fresh", action="store_true", help="compile and run again instead of using saved results")
    loose.add_options(parser)
    add_course_option(parser)
    add_engine_options(parser)


def _problem(args: argparse.Namespace, engine: Engine, choices: list[Path]) -> Problem:
    problems = [load_problem(path, engine.store, engine.languages, args.problems) for path in choices]
    aliased = [each for each in problems if args.file.stem.casefold() in map(str.casefold, each.aliases)]
    if len(aliased or problems) > 1:
        known = ", ".join(problem.id for problem in problems)
        raise UserError(
            f"{args.file}: judge cannot tell from the name which problem it is for. "
            f"Add --problem ID (one of: {known})."
        )
    return (aliased or problems)[0]


def _selected(problem: Problem, patterns: list[str]) -> list[Test]:
    names = [test.name for test in problem.tests]
    chosen: set[str] = set()
    for pattern in patterns:
        ways = (
            [name for name in names if name == pattern],
            [name for name in names if fnmatch.fnmatchcase(name, pattern) or name.startswith(f"{pattern}/")],
            [name for name in names if name.rpartition("/")[2] == pattern],
            [test.name for test in problem.tests if (unit := test.case.unit_test) and unit.method == pattern],
        )
        if not any(ways):
            raise UserError(f"{problem.id} has no test '{pattern}'. {suggestion(pattern, names[:100])}")
        chosen.update(next(filter(None, ways)))
    return [test for test in problem.tests if test.name in chosen]


def _earned(result: JobResult) -> Fraction:
    fractions = (outcome.fraction for outcome in result.outcomes.values())
    return Fraction(-1) if result.build.failure else sum(fractions, Fraction(0))


class _Run:
    """One program on one problem. Each `on_` method says whether the judge did its work."""

    def __init__(self, engine: Engine, problem: Problem, program: Program, args: argparse.Namespace) -> None:
        self._engine, self._store, self._problem, self._program = engine, engine.store, problem, program
        self._save: Path | None = args.save
        self._sources = Sources(engine.store, problem, program)
        self.debugger = None
        if args.debug and Debugger.knows(program.language):
            try:
                self.debugger = Debugger(engine, program.language)
            except JudgeError as error:
                raise UserError(
                    "--debug: the compiler's run-time checks (sanitizers) do not work here: "
                    f"{str(error).strip():.400}"
                ) from None
        elif args.debug:
            print("--debug changes only how C, C++ and Pascal are built.", file=sys.stderr)

    def _run(self, job: Job) -> JobResult:
        if self.debugger:
            return self._engine.run_plans([self.debugger.run(job, _DEBUG_SLOWDOWN * job.limits.time_s)])[0]
        return self._engine.run_jobs([job])[0]

    def show_warnings(self) -> None:
        if self.debugger and self._program.language in C_LANGUAGES:
            (result,) = self._engine.run_jobs([warnings_job(self._problem.job_for(self._program))])
            warned = compiler.warnings(self._sources, result.build.output)
            show_findings(
                dict.fromkeys(replace(each.finding, detail="") for each in warned), self._sources.texts
            )

    def _conclude(self, name: str, job: Job, case: Case, outcome: Outcome) -> None:
        if outcome.crash:
            crashes = filter(None, (outcome.crash, outcome.crash.then))
            show_findings((self._sources.of_crash(crash, name) for crash in crashes), self._sources.texts)
        if self._save:
            whole = whole_output(self._store, outcome)
            output = outcome.output.encode() if whole is None else whole
            paths = saved_tests.save(self._store, self._save, name, job, case, output)
            cut = "; only the start of the output was kept" * (whole is None)
            print(one_line(f"Saved {short_list(map(str, paths), 6)}{cut}"))

    def _show_test(self, job: Job, test: Test, outcome: Outcome) -> None:
        if whole_output(self._store, outcome) is None and outcome.verdict != "OLE":
            again = self._run(replace(job, cases=(test.case,), keep_output=True)).outcomes.get(test.case)
            outcome = again if again and again.verdict == outcome.verdict else outcome
        show_details(self._store, given_texts(self._store, self._problem, test), test.case, outcome)
        self._conclude(test.name, job, test.case, outcome)

    def _show_first_failure(self, job: Job, tests: Sequence[Test], outcomes: dict[str, Outcome]) -> None:
        if test := next((test for test in tests if outcomes[test.name].verdict not in ("AC", "SKIP")), None):
            print(f"\nThe first failing test is {one_line(test.name)}.")
            self._show_test(job, test, outcomes[test.name])
        elif self._save:
            print("No test fails, so nothing was saved.")

    def on_all_tests(self) -> bool:
        (evaluation,) = evaluate(self._engine, [(self._problem, self._program)])
        problem, program = forms(self._store, self._problem, self._program)[-1 if evaluation.as_saved else 0]
        score = evaluation.score
        show_build(evaluation.build)
        if not evaluation.build.failure:
            show_rows(score.outcomes)
            self._show_first_failure(problem.job_for(program), problem.tests, score.outcomes)
        groups = [
            f"{one_line(group.name)} {format_score(group.points, group.max_points)}"
            f"/{format_score(group.max_points)}"
            for group in score.groups
            if group.name and group.max_points and group.points is not None
        ]
        parts = f" ({', '.join(groups)})" if groups else ""
        print(f"\n{one_line(problem.id)}: {coloured(score.verdict)} {points(problem, score)}{parts}")
        return score.verdict != "JE"

    def on_some_tests(self, tests: list[Test]) -> bool:
        names, runs = {test.name for test in tests}, []
        for form, built in forms(self._store, self._problem, self._program):
            chosen = [test for test in form.tests if test.name in names]
            job = form.job_for(built, dict.fromkeys(test.case for test in chosen))
            result = self._run(replace(job, keep_output=len(tests) == 1))
            runs.append((chosen, job, result))
            if _earned(result) == len(job.cases):
                break
        tests, job, result = max(runs, key=lambda run: _earned(run[2]))
        show_build(result.build)
        if result.build.failure:
            return result.build.failure != "JE"
        outcomes = {test.name: result.outcomes[test.case] for test in tests}
        show_rows(outcomes)
        if len(tests) == 1:
            self._show_test(job, tests[0], outcomes[tests[0].name])
        else:
            self._show_first_failure(job, tests, outcomes)
        return all(outcome.verdict != "JE" for outcome in outcomes.values())

    def on_input(self, given: Case) -> bool:
        engine = self._engine
        problem = replace(self._problem, answer_words=answer_words(engine, self._problem))
        runs = []
        for form, built, input in new_inputs.forms_with_input(engine, problem, self._program, given.input):
            job, why_unjudged = _job_on(engine, form, built, replace(given, input=input))
            runs.append((job, self._run(job), why_unjudged))
            if _earned(runs[-1][1]) == 1:
                break
        job, result, why_unjudged = max(runs, key=lambda run: (not run[2], _earned(run[1])))
        show_build(result.build)
        if result.build.failure:
            return result.build.failure != "JE"
        ((case, outcome),) = result.outcomes.items()
        if why_unjudged:
            print(f"The output is not judged: {one_line(why_unjudged)}", file=sys.stderr)
            outcome = replace(outcome, difference=None)
        if why_unjudged and outcome.verdict in ("AC", "WA") and not outcome.transcript:
            print(f"input  {time_and_memory(outcome)}")
            show_output(self._store, outcome)
        else:
            show_rows({"input": outcome})
            show_details(self._store, {}, case, outcome, is_judged=not why_unjudged)
        self._conclude("input", job, case, outcome)
        return outcome.verdict != "JE"


@step("Running the reference")
def _job_on(engine: Engine, problem: Problem, program: Program, given: Case) -> tuple[Job, str]:
    """With why the output cannot be judged, if it cannot."""
    groups = new_inputs.groups_for(problem, given)
    group = new_inputs.home_of(engine.worker, problem, given, groups)
    why_unjudged = f"the validator refuses this input: {group}" if isinstance(group, str) else ""
    if keys := new_inputs.keys_lacking(problem, given):
        why_unjudged = f"every scored test has {listed(keys)}, but this run does not"
    home = groups[-1] if isinstance(group, str) else group
    case = new_inputs.NewCases(engine, problem).case_in(home, given.input, engine.store.put(b""), given)
    if not why_unjudged:
        try:
            case = replace(case, answer=answer_for(engine.worker, problem, case))
        except JudgeError as error:
            why_unjudged = str(error)
    job = replace(problem.job_for(program, (case,)), keep_output=True)
    if why_unjudged and kind_of(problem.task).needs_answers:
        case = replace(case, checker=None)
        job = replace(job, cases=(case,), checker=Comparison())
    return job, why_unjudged


def _given(args: argparse.Namespace, engine: Engine, problem: Problem) -> Case:
    if not kind_of(problem.task).runs_program:
        raise UserError(f"{problem.id} is output-only, so there is no program to give an input to.")
    if why := new_inputs.why_unanswerable(problem):
        raise UserError(f"{problem.path}: this input cannot be judged: {why}. Add it with `judge add-test`.")
    if new_inputs.runs_no_program(problem):
        raise UserError(
            f"{problem.id} has only calls or unit tests, so no program is run on an input. "
            "Choose a test with --test."
        )
    given = given_runs.given_case(engine.store, problem, args.args, args.files)
    data = read_typed() if args.input == "-" else read_limited(Path(args.input)) if args.input else b""
    return replace(
        given, input=engine.store.put(data if problem.binary else with_final_newline(normalise(data)))
    )


def run(args: argparse.Namespace) -> int:
    if not args.file.exists():
        raise UserError(f"{args.file}: no such file or folder. Check the name.")
    is_new_run = bool(args.input or args.files) or args.args is not None
    if args.save and args.save.exists() and not args.save.is_dir():
        raise UserError(f"{args.save}: is a file. Name a folder for --save.")
    if args.test and is_new_run:
        raise UserError("a test has its own arguments and files. Give either --test, or --args and --file.")
    parts = loose.paths_in(args)
    if parts and args.problem:
        raise UserError(
            "--tests and --reference replace a problem folder. Give either those options or --problem."
        )
    if parts and not (args.tests or is_new_run):
        raise UserError("there is no input to run the program on. Give --tests DIR, or --input FILE.")
    named = [resolve(args.problem, args.problems)] if args.problem else []
    choices = parts or named or given_programs.problems_for(args.file, args.problems)
    with encoding_in(args.course), open_engine(args, private=choices) as engine:
        problem = loose.problem_in(args, engine, args.file) if parts else _problem(args, engine, choices)
        if args.save and args.save.resolve().is_relative_to(problem.path.resolve()):
            raise UserError(
                f"{args.save}: is inside the problem's folder, where saved files could be taken for tests. "
                "Name another folder for --save."
            )
        program = given_programs.program_at(engine, problem, args.file, args.language)
        for message in about_program(engine.store, problem, program):
            print(one_line(f"{args.file}: {message}"), file=sys.stderr)
        given = _given(args, engine, problem) if is_new_run else None
        if given:
            problem = prepare(engine, problem) if problem.time_rule else problem
            tests = [test for test in problem.tests if test.case.input and not test.case.lacks_answers][:1]
        else:
            problem = new_inputs.problem_for(prepare_in_utf8(engine, problem), program)
            for notice in about_tests(engine.store, problem):
                print(one_line(f"{notice.path}: {notice.message}"), file=sys.stderr)
            tests = _selected(problem, args.test) if args.test else list(problem.tests)
        program, notices = given_programs.as_it_builds(engine, problem, args.file, program, tests)
        for notice in notices:
            print(one_line(notice.message))
        attempt = _Run(engine, problem, program, args)
        attempt.show_warnings()
        if given:
            return 0 if attempt.on_input(given) else 1
        if args.test or attempt.debugger:  # a score under the sanitizers would mean nothing
            return 0 if attempt.on_some_tests(tests) else 1
        return 0 if attempt.on_all_tests() else 1
