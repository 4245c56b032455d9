"""A grading, from a folder of submissions to a report. Read `grade` from top to bottom."""

import datetime
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge import __version__, formats, gradebook, report
from judge.base.encoding import stated_encoding
from judge.base.errors import UserError
from judge.base.progress import step
from judge.formats.native.directory import folder_name
from judge.grading import Engine, Graded, environment, prepare_in_utf8
from judge.grading.cache import RunCounts
from judge.grading.figures import draw_figures
from judge.grading.graders import check_graders
from judge.grading.rereading import evaluate_submissions, without_outdated
from judge.grading.results import problem_info, problem_notices, submission_result
from judge.grading.text_notices import text_notices
from judge.intake import collect
from judge.model.problem import Problem
from judge.model.results import FORMAT, Counterexample, Flag, Results
from judge.model.submission import Intake, Notice
from judge.review import review
from judge.review.copies import Copies, find_copies, material
from judge.review.findings import explain

Problems = Mapping[str, Problem]  # by id
OnGraded = Callable[[int, int, Graded], None]  # how many are done, of how many, and the latest


@dataclass(frozen=True)
class Request:
    """What the teacher asked for: the options of `judge grade`."""

    paths: Sequence[Path]
    out: Path
    problems_folder: Path
    problem: str | None = None
    course: Path | None = None
    roster: Path | None = None
    no_course: bool = False
    author: str | None = None
    counterexample_s: float | None = None  # how long to search, if at all
    uploaded: str = ""  # when the one author's work came, if the platform says


def grade(
    request: Request, open_engine: Callable[[list[Path]], Engine], on_graded: OnGraded
) -> tuple[Results, RunCounts]:
    """`open_engine` gets the paths that the sandbox must hide from programs."""
    # 1. Read the request's own files first, so that a mistake in one costs no waiting.
    report.check_destination(request.out)
    previous = report.previous(request.out)
    course = gradebook.open_course(
        request.course, request.roster, request.out, previous, forget=request.no_course
    )
    packages, known_ids = _find_problems(request)

    private = [*request.paths, *packages, request.out, *course.similarity.earlier]
    with open_engine(private) as engine, stated_encoding(course.encoding):
        # 2. Load the problems, whatever their package format.
        loaded = (
            formats.load_problem(path, engine.store, engine.languages, request.problems_folder)
            for path in packages
        )
        with step("Reading the problems"):
            problems = {problem.id: problem for problem in loaded}
        course.check_problems({*known_ids, *problems})

        # 3. Collect: decide whose each file is, and for which problem.
        with step("Reading the submissions"):
            intake = _collect(request, engine, course, problems, known_ids, packages)
            starter = material.starter_code(course.similarity.starter, engine.languages)
            earlier, more = material.earlier_classes(
                engine, course.similarity.earlier, problems, _only(request, problems), known_ids
            )
        intake = replace(intake, notices=(*intake.notices, *more))

        # 4. Prepare the problems that count: make their generated inputs and missing answers.
        assigned = _assigned(request, course, problems, intake)
        problems = {problem.id: prepare_in_utf8(engine, problem) for problem in assigned}

        # 5. Build and run the programs: see grading/evaluation.py.
        # If a build or an import fails, grading/rereading tries the author's other files.
        graded, intake = _evaluate(engine, problems, intake, on_graded)
        # A zero becomes a JE if the setter's own code, built into the program, turns out to be broken.
        with step("Checking the problems' graders"):
            graded, grader_notices = check_graders(engine, graded)
        counts = replace(engine.counts)  # later runs only probe, and are no part of a grade

        # 6. Review: flag what the teacher should look at. No score changes.
        with step("Checking the low scores"):
            flags = review(engine, graded, problems, intake, course.attempts)
        built = [one.submission for one in graded]
        with step("Comparing the programs"):
            copies = find_copies(engine, built, earlier, starter) if course.similarity.is_on else Copies()

        title = course.title or name_of(request.paths[0])
        results = _results(engine, title, problems, intake, graded, copies.among(flags), grader_notices)
        results = replace(
            results, attempts=course.attempts, similar=tuple(copies.pairs), compared=tuple(copies.counts)
        )

        # 7. Explain each failure: the line and the cause and, if asked, a small input that shows it.
        results = _explained(engine, results, graded, request)
        del graded  # a large class's outcomes would stay in memory beside its pages

    # 8. Apply the course policy, which turns scores into grades, and note the grades that moved.
    results = gradebook.apply(results, course)
    if previous:
        results = replace(results, changes=gradebook.changes(previous, results))
    del previous

    # 9. Write the folder (report/folder.py): results.json, scores.csv and the pages (report/pages.py).
    report.write(results, request.out, gradebook.report_sheets(results))
    return results, counts


def name_of(path: Path) -> str:
    """A report's default name, from the folder or archive that is graded."""
    name = folder_name(path)
    return (re.sub(r"(\.tar)?\.\w+$", "", name) if path.is_file() else name) or "report"


def _find_problems(request: Request) -> tuple[list[Path], list[str]]:
    """The problems to load, and the ids of all that are in the problems folder."""
    if not request.problem:
        found = formats.find_problems(request.problems_folder)
        return list(found.values()), list(found)
    path = formats.resolve(request.problem, request.problems_folder)
    try:
        return [path], list(formats.find_problems(request.problems_folder))
    except UserError:  # a problem that is given by its path needs no such folder
        return [path], []


def _only(request: Request, problems: Problems) -> str | None:
    return next(iter(problems)) if request.problem else None


def _collect(
    request: Request,
    engine: Engine,
    course: gradebook.Course,
    problems: Problems,
    known_ids: list[str],
    packages: list[Path],
) -> Intake:
    intake = collect(
        request.paths,
        problems,
        engine.store,
        engine.languages,
        only=_only(request, problems),
        author=request.author,
        choices=course.choices,
        others=[id for id in known_ids if id not in problems],
        ours=[
            *packages,
            *([request.problems_folder] if known_ids else []),
            *report.places(request.out),
            *course.similarity.starter,
            *course.similarity.earlier,
        ],
        attempts=course.attempts,
    )
    if request.uploaded:
        dated = (replace(each, uploaded=request.uploaded) for each in intake.submissions)
        intake = replace(intake, submissions=tuple(dated))
    return (
        gradebook.with_roster(intake, course.roster, bool(course.late_penalty)) if course.roster else intake
    )


def _assigned(
    request: Request, course: gradebook.Course, problems: Problems, intake: Intake
) -> list[Problem]:
    """The problems of this assignment: those that the teacher named, or that someone may have worked on."""
    ids = {*course.problems, *(submission.problem for submission in intake.submissions)}
    ids |= {notice.problem for notice in intake.notices if notice.kind == "unsettled"}
    is_any = request.problem or not ids & problems.keys()  # with --author, there may be nothing to grade
    return [problem for id, problem in problems.items() if is_any or id in ids]


def _evaluate(
    engine: Engine, problems: Problems, intake: Intake, on_graded: OnGraded
) -> tuple[list[Graded], Intake]:
    entries = [(problems[submission.problem], submission) for submission in intake.submissions]

    def count(one: Graded) -> None:
        grading.done += 1
        on_graded(grading.done, len(entries), one)

    with step("Grading", len(entries)) as grading:
        graded, notices = evaluate_submissions(engine, entries, count)
    return graded, replace(intake, notices=(*without_outdated(intake.notices, graded, notices), *notices))


def _explained(engine: Engine, results: Results, graded: Sequence[Graded], request: Request) -> Results:
    with step("Looking for the cause of each failure"):
        findings, notices = explain(engine, graded)
    examples: Sequence[Counterexample | None] = [None] * len(graded)
    if request.counterexample_s is not None:
        from judge.authoring.stress import counterexamples  # late: it would slow every other grading's start

        with step(f"Looking for counterexamples, for up to {request.counterexample_s:g} s"):
            examples, more = counterexamples.find(engine, graded, request.counterexample_s)
        notices += more
    submissions = (
        replace(submission, findings=found, counterexample=example)
        for submission, found, example in zip(results.submissions, findings, examples, strict=True)
    )
    return replace(results, submissions=tuple(submissions), notices=(*results.notices, *notices))


def _results(
    engine: Engine,
    title: str,
    problems: Problems,
    intake: Intake,
    graded: Sequence[Graded],
    flags: Sequence[Flag],
    grader_notices: Sequence[Notice],
) -> Results:
    """All that the report will hold, but for the grades."""
    with step("Drawing the figures"):
        figures, figure_notices = draw_figures(engine, graded)
    toolchains, toolchain_notices = environment.toolchains_used(engine, graded)
    machines, machine_notices = environment.machines_used(engine, graded)
    return Results(
        format=FORMAT,
        submissions=tuple(
            submission_result(engine.store, *each) for each in zip(graded, figures, strict=True)
        ),
        notices=(
            *intake.notices,
            *toolchain_notices,
            *grader_notices,
            *(notice for problem in problems.values() for notice in problem_notices(problem)),
            *text_notices(engine.store, problems.values(), graded),
            *figure_notices,
            *machine_notices,
        ),
        title=title,
        created=datetime.datetime.now().astimezone().isoformat(timespec="seconds"),
        judge_version=__version__,
        sandbox=environment.weakest_sandbox(engine, machines),
        authors=intake.authors,
        problems=tuple(problem_info(engine.store, problem) for problem in problems.values()),
        toolchains=tuple(toolchains),
        machines=tuple(machines),
        flags=tuple(flags),
    )
