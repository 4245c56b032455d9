"""judge run"""

import argparse
import fnmatch
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from judge.authoring import given_programs, given_runs, new_inputs
from judge.authoring.answers import answer_for, answer_words
from judge.authoring.candidates import read_limited, read_typed, with_final_newline
from judge.authoring.describing import Texts, expected_texts, given_texts
from judge.authoring.phrases import message_of, points
from judge.authoring.run_keys import listed, pattern_kind
from judge.base.encoding import normalise
from judge.base.errors import JudgeError, UserError, suggestion
from judge.base.text import format_score, one_line
from judge.cli.options import add_course_option, add_engine_options, add_run_options, encoding_in, open_engine
from judge.cli.terminal import coloured, difference_lines, indented, time_and_memory
from judge.formats import load_problem, resolve
from judge.grading import Engine, evaluate, prepare, prepare_in_utf8
from judge.grading.cache import JobResult
from judge.grading.legacy_text import forms
from judge.grading.text_notices import about_program, about_tests
from judge.model.job import Build, Case, Comparison, Outcome, Program
from judge.model.problem import Problem, Test
from judge.tasks.kinds.table import kind_of


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a source file, or a folder that holds one program")
    add("--problem", metavar="ID", help="an id or a path (default: by the file's name or place)")
    add("--language", metavar="ID", help="default: by the file's extension")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--test", action="append", metavar="NAME", help="a test, a group or a pattern; may be repeated"
    )
    which.add_argument("--input", metavar="FILE", help="run on this input; - reads standard input")
    add_run_options(parser)
    add_course_option(parser)
    add_engine_options(parser)


def _problem(args: argparse.Namespace, engine: Engine, choices: list[Path]) -> Problem:
    problems = [load_problem(path, engine.store, engine.languages, args.problems) for path in choices]
    aliased = [each for each in problems if args.file.stem.casefold() in map(str.casefold, each.aliases)]
    if len(aliased or problems) > 1:
        known = ", ".join(problem.id for problem in problems)
        raise UserError(
            f"{args.file}: its name does not tell the problem. Add --problem ID (one of: {known})."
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


def _show_build(build: Build) -> None:
    if build.failure:
        print(f"{coloured(build.failure)} {one_line(build.message)}")
    if build.output.strip():
        print(indented(build.output, max_lines=60 if build.failure else 15))


def _show_rows(outcomes: dict[str, Outcome]) -> None:
    width = max(len(one_line(name)) for name in outcomes)
    for name, outcome in outcomes.items():
        cost = "" if outcome.verdict == "SKIP" else f"{time_and_memory(outcome)}  "
        print(
            f"{one_line(name):<{width}}  {coloured(outcome.verdict, 5)}{cost}{message_of(outcome)}".rstrip()
        )


def _whole_output(engine: Engine, outcome: Outcome) -> bytes | str:
    kept = outcome.output_digest
    return engine.store.read(kept) if kept and engine.store.has(kept) else outcome.output


def _show_details(
    engine: Engine, given: Texts, case: Case, outcome: Outcome, *, is_judged: bool = True
) -> None:
    texts = dict(given)
    if outcome.transcript:
        texts["conversation (> to the program, < from it)"] = outcome.transcript
    else:
        output = _whole_output(engine, outcome)
        if output or case.has_whole_answer or pattern_kind(case.checker):
            texts["output"] = output
        texts |= expected_texts(engine.store, case) if is_judged and outcome.verdict != "AC" else {}
    if outcome.stderr:
        texts["details" if case.unit_test else "standard error"] = outcome.stderr
    for label, text in texts.items():
        print(f"{one_line(label)}\n{indented(text, max_lines=40 if case.unit_test else 12, width=100)}")
    if outcome.difference:
        where = "" if case.output_files else " of the output"  # the test's row names the file
        print(f"first difference, on line {outcome.difference.line}{where}")
        print(indented("\n".join(difference_lines(outcome.difference))))


def _show_test(engine: Engine, problem: Problem, test: Test, outcome: Outcome) -> None:
    _show_details(engine, given_texts(engine.store, problem, test), test.case, outcome)


def _show_first_failure(engine: Engine, problem: Problem, outcomes: dict[str, Outcome]) -> None:
    failed = (
        t for t in problem.tests if t.name in outcomes and outcomes[t.name].verdict not in ("AC", "SKIP")
    )
    if test := next(failed, None):
        print(f"\nThe first failing test is {one_line(test.name)}.")
        _show_test(engine, problem, test, outcomes[test.name])


def _on_all_tests(engine: Engine, problem: Problem, program: Program) -> bool:
    (evaluation,) = evaluate(engine, [(problem, program)])
    score = evaluation.score
    _show_build(evaluation.build)
    if not evaluation.build.failure:
        _show_rows(score.outcomes)
        _show_first_failure(engine, problem, score.outcomes)
    groups = [
        f"{one_line(group.name)} {format_score(group.points, group.max_points)}"
        f"/{format_score(group.max_points)}"
        for group in score.groups
        if group.name and group.max_points and group.points is not None
    ]
    parts = f" ({', '.join(groups)})" if groups else ""
    print(f"\n{one_line(problem.id)}: {coloured(score.verdict)} {points(problem, score)}{parts}")
    return score.verdict != "JE"


def _earned(result: JobResult) -> Fraction:
    fractions = (outcome.fraction for outcome in result.outcomes.values())
    return Fraction(-1) if result.build.failure else sum(fractions, Fraction(0))


def _on_some_tests(engine: Engine, problem: Problem, program: Program, tests: list[Test]) -> bool:
    names, runs = {test.name for test in tests}, []
    for form, built in forms(engine.store, problem, program):
        chosen = [test for test in form.tests if test.name in names]
        job = form.job_for(built, dict.fromkeys(test.case for test in chosen))
        (result,) = engine.run_jobs([replace(job, keep_output=len(tests) == 1)])
        runs.append((chosen, result))
        if _earned(result) == len(job.cases):
            break
    tests, result = max(runs, key=lambda run: _earned(run[1]))
    _show_build(result.build)
    if result.build.failure:
        return result.build.failure != "JE"
    outcomes = {test.name: result.outcomes[test.case] for test in tests}
    _show_rows(outcomes)
    if len(tests) == 1:
        _show_test(engine, problem, tests[0], outcomes[tests[0].name])
    else:
        _show_first_failure(engine, problem, outcomes)
    return all(outcome.verdict != "JE" for outcome in outcomes.values())


def _run_on(engine: Engine, problem: Problem, program: Program, given: Case) -> tuple[Case, JobResult, str]:
    """The last is why the output cannot be judged, if it cannot."""
    groups = new_inputs.groups_for(problem, given)
    group = new_inputs.home_of(engine.worker, problem, given, groups)
    why_unjudged = f"the validator refuses this input: {group}" if isinstance(group, str) else ""
    if keys := new_inputs.keys_lacking(problem, given):
        why_unjudged = f"every scored test has {listed(keys)}, and this run has not"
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
    (result,) = engine.run_jobs([job])
    return case, result, why_unjudged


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


def _on_input(engine: Engine, problem: Problem, program: Program, given: Case) -> bool:
    problem = replace(problem, answer_words=answer_words(engine, problem))
    runs = []
    for form, built, input in new_inputs.forms_with_input(engine, problem, program, given.input):
        runs.append(_run_on(engine, form, built, replace(given, input=input)))
        if _earned(runs[-1][1]) == 1:
            break
    case, result, why_unjudged = max(runs, key=lambda run: (not run[2], _earned(run[1])))
    _show_build(result.build)
    if result.build.failure:
        return result.build.failure != "JE"
    outcome = result.outcomes[case]
    if why_unjudged:
        print(f"The output is not judged: {one_line(why_unjudged)}", file=sys.stderr)
        outcome = replace(outcome, difference=None)
    if why_unjudged and outcome.verdict in ("AC", "WA") and not outcome.transcript:
        print(f"input  {time_and_memory(outcome)}\noutput\n{indented(_whole_output(engine, outcome))}")
    else:
        _show_rows({"input": outcome})
        _show_details(engine, {}, case, outcome, is_judged=not why_unjudged)
    return outcome.verdict != "JE"


def run(args: argparse.Namespace) -> int:
    if not args.file.exists():
        raise UserError(f"{args.file}: no such file or folder. Check the name.")
    is_new_run = bool(args.input or args.files) or args.args is not None
    if args.test and is_new_run:
        raise UserError("a test has its own arguments and files. Drop --test, or --args and --file.")
    choices = (
        [resolve(args.problem, args.problems)]
        if args.problem
        else given_programs.problems_for(args.file, args.problems)
    )
    with encoding_in(args.course), open_engine(args, private=choices) as engine:
        problem = _problem(args, engine, choices)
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
        if given:
            return 0 if _on_input(engine, problem, program, given) else 1
        if args.test:
            return 0 if _on_some_tests(engine, problem, program, tests) else 1
        return 0 if _on_all_tests(engine, problem, program) else 1
