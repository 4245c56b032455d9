"""Builds other readings of a submission until one works, the fault is the author's, or it is in doubt."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from judge.base.text import count
from judge.grading.engine import Engine, Plan
from judge.grading.evaluation import Evaluation, Graded, evaluate, evaluate_one
from judge.grading.rereading.errors import Errors, errors_of
from judge.grading.rereading.reading import InDoubt, Part, Reading
from judge.intake.choices import IGNORE, choice_line
from judge.languages import ProgramError
from judge.model.job import Program
from judge.model.problem import Problem
from judge.model.submission import BEATEN_BY_NAME, FILES_GUESSED, Notice, Submission

MAX_READINGS = 12
_MAX_LISTED = 5
_CHANGED = "files-changed"


def _listed(names: Sequence[str], link: str = ", ") -> str:
    more = f" and {count(len(names) - _MAX_LISTED, 'other')}" if len(names) > _MAX_LISTED else ""
    return link.join(names[:_MAX_LISTED]) + more


def _question(submission: Submission, doubt: InDoubt) -> Notice:
    value = submission.problem if doubt.are_programs else IGNORE
    lines = _listed([choice_line(path, value) for path in doubt.paths], " or ")
    aim = "choose the program" if doubt.are_programs else "leave a file out and grade the rest"
    message = f"Not graded: {doubt.reason}. To {aim}, put {lines} under `files:` in course.yaml."
    return Notice(
        submission.source, message, "unsettled", submission.author.id, submission.problem, "files-in-doubt"
    )


def _what_changed(submission: Submission, parts: list[Part], first: Errors) -> Notice:
    changes = {
        "with": [part.file.name for part in parts if part.built_as and not part.file.built_as],
        "without": [part.file.name for part in parts if part.file.built_as and not part.built_as],
        "after moving": [
            f"{part.file.built_as} to {part.built_as}"
            for part in parts
            if part.built_as and part.file.built_as not in ("", part.built_as)
        ],
    }
    how = ", and ".join(f"{word} {_listed(names)}" for word, names in changes.items() if names)
    message = (
        f"{'The first build' if first.is_build else 'An import'} failed, "
        f"so the program was built again {how}. "
        f"Its files are now {_listed([file.name for file in submission.program.files])}."
    )
    return Notice(submission.source, message, "guess", submission.author.id, submission.problem, _CHANGED)


def reread(
    engine: Engine,
    problem: Problem,
    submission: Submission,
    first: Errors,
    attempt: Callable[[Program], Plan[Errors | None]],
) -> Plan[tuple[Submission, list[Notice]]]:
    """The submission as it is to be graded, or InDoubt.

    `first` are its errors, and `attempt` gives those of another reading.
    """
    program = submission.program
    language = engine.languages[program.language]
    parts = [Part(file, language, engine.store, file.built_as) for file in submission.own_files]
    entry = next(part for part in parts if part.built_as == program.entry)
    reading = Reading(parts, entry, problem.id, problem.supplies_start(program.language))
    errors: Errors | None = first
    for tried in range(MAX_READINGS + 1):
        if not (errors and reading.change(errors)):
            break
        if tried == MAX_READINGS:
            others = [part for part in parts if part is not entry]
            raise InDoubt(
                f"judge tried {MAX_READINGS} combinations of the student's files, and none of them works",
                others,
            )
        files = {part.built_as: part.data for part in reading.built}
        try:
            program = engine.languages.program(
                files, engine.store, language=language.id, entry=entry.built_as
            )
        except ProgramError as error:
            raise InDoubt(str(error), [part for part in reading.built if part.was_asked_for]) from None
        errors = yield from attempt(program)
    if errors:
        reading.confirm_failure(errors)
    else:
        reading.confirm_success()
    if program == submission.program or (errors == first and first.is_build):
        return submission, []
    own_files = tuple(replace(part.file, built_as=part.built_as) for part in parts)
    submission = replace(submission, program=program, own_files=own_files)
    return submission, [_what_changed(submission, parts, first)]


def _errors(evaluation: Evaluation) -> Errors | None:
    return errors_of(evaluation.build, evaluation.score.outcomes.values())


def evaluate_submissions(
    engine: Engine, entries: Sequence[tuple[Problem, Submission]], on_done: Callable[[Graded], None]
) -> tuple[list[Graded], list[Notice]]:
    """Like `evaluate`. Only a submission that fails, and whose author has other sources, costs more."""
    graded: dict[int, Graded] = {}
    failed: dict[int, Errors] = {}

    def first_done(index: int, evaluation: Evaluation) -> None:
        problem, submission = entries[index]
        graded[index] = Graded(submission, problem, evaluation)
        if submission.own_files and (errors := _errors(evaluation)):
            failed[index] = errors
        else:
            on_done(graded[index])

    def again(index: int) -> Plan[list[Notice]]:
        problem, submission = entries[index]
        evaluations = {submission.program: graded[index].evaluation}

        def attempt(program: Program) -> Plan[Errors | None]:
            evaluations[program] = yield from evaluate_one(engine, problem, program)
            return _errors(evaluations[program])

        try:
            submission, notices = yield from reread(engine, problem, submission, failed[index], attempt)
        except InDoubt as doubt:
            notices = [_question(submission, doubt)]
        graded[index] = Graded(submission, problem, evaluations[submission.program])
        on_done(graded[index])
        return notices

    evaluate(engine, [(problem, submission.program) for problem, submission in entries], first_done)
    found = engine.run_plans([*map(again, sorted(failed))]) if failed else []
    return [graded[index] for index in range(len(entries))], [notice for some in found for notice in some]


def without_outdated(
    earlier: Iterable[Notice], graded: Sequence[Graded], new: Sequence[Notice]
) -> list[Notice]:
    """Intake's notices, but for those about which files are built where that has changed."""
    changed = {(notice.author_id, notice.problem) for notice in new if notice.code == _CHANGED}
    outdated = set()
    for submission in (one.submission for one in graded):
        if (submission.author.id, submission.problem) in changed:
            outdated.add((submission.source, FILES_GUESSED))
            built = [file for file in submission.own_files if file.built_as]
            codes = "not-used", BEATEN_BY_NAME, "which-problem"
            outdated |= {(file.path, code) for file in built for code in codes}
    return [notice for notice in earlier if (notice.path, notice.code) not in outdated]
