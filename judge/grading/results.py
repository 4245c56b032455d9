"""Scores and problems in the form that results.json stores. Exact fractions become floats only here."""

from collections.abc import Mapping

from judge.base.codec import key_of
from judge.base.encoding import decode
from judge.base.text import count, excerpt, visible
from judge.grading.descriptions import describe_shared_files, describe_tests
from judge.grading.evaluation import Evaluation, Graded
from judge.model import results as stored
from judge.model.job import MIB, File, Limits, Outcome, Verdict
from judge.model.problem import Group, Problem, Test
from judge.model.submission import Notice
from judge.store import Store

_SOURCE_CHARACTERS = 200_000
_OUTPUT_FILE_CHARACTERS = 2_000


def _limits(applied: Limits, given: Limits) -> stored.AppliedLimits:
    allowance = (applied.memory_bytes - given.memory_bytes) / MIB
    return stored.AppliedLimits(
        applied.time_s, applied.wall_s, applied.memory_bytes / MIB, applied.output_bytes / MIB, allowance
    )


def problem_info(store: Store, problem: Problem) -> stored.ProblemInfo:
    tests = describe_tests(store, problem)
    data_files = describe_shared_files(store, problem, tests)
    return stored.ProblemInfo(
        id=problem.id,
        title=problem.title,
        max_score=float(problem.max_score),
        limits=_limits(problem.limits, problem.limits),
        groups=tuple(
            stored.GroupInfo(g.name, float(g.points), g.scoring, g.requires, g.sample) for g in problem.groups
        ),
        tests=tests,
        kind=problem.task.kind,
        input_file=problem.task.input_file,
        output_file=problem.task.output_file,
        statements=problem.statements,
        images=tuple(stored.Image(image.name, store.read(image.digest)) for image in problem.images),
        credit=problem.credit,
        data_files=data_files,
        more_data_files=len(problem.data_files) - len(data_files),
        checker_digest=key_of(problem.checker),
    )


def _mebibytes(size: int) -> float:
    return round(size / MIB, 2)


def _test_result(group: Group, test: Test, outcome: Outcome, figure: str) -> stored.TestResult:
    return stored.TestResult(
        name=test.name,
        group=group.name,
        verdict=outcome.verdict,
        fraction=float(outcome.fraction),
        cpu_s=outcome.cpu_s,
        wall_s=outcome.wall_s,
        memory_mib=_mebibytes(outcome.memory_bytes),
        message=outcome.message,
        private_message=outcome.private_message,
        exit_code=outcome.exit_code,
        difference=outcome.difference,
        output=outcome.output,
        output_digest=outcome.output_digest,
        stderr=outcome.stderr,
        transcript=outcome.transcript,
        runs=tuple(
            stored.Run(a.verdict, a.cpu_s, a.wall_s, _mebibytes(a.memory_bytes), a.alone)
            for a in outcome.runs
        ),
        machine=outcome.machine,
        figure=figure,
    )


def source_file(store: Store, file: File, shown: int = _SOURCE_CHARACTERS) -> stored.SourceFile:
    start = store.read(file.digest, 4 * shown)
    text = decode(start, whole=len(start) < 4 * shown)
    return stored.SourceFile(visible(file.name), file.digest, excerpt(text, shown))


def _why(evaluation: Evaluation) -> str:
    faults = (
        f"test {name}: {o.message}"
        for name, o in evaluation.score.outcomes.items()
        if o.verdict is Verdict.JE
    )
    return evaluation.build.message or next(faults, "")


def submission_result(store: Store, graded: Graded, figures: Mapping[str, str]) -> stored.SubmissionResult:
    submission, problem, evaluation = graded.submission, graded.problem, graded.evaluation
    score, program = evaluation.score, submission.program
    shown = _SOURCE_CHARACTERS if program.language else _OUTPUT_FILE_CHARACTERS
    return stored.SubmissionResult(
        author=submission.author.name,
        problem=problem.id,
        source=submission.source,
        language=program.language,
        verdict=score.verdict,
        score=None if score.points is None else float(score.points),
        max_score=float(problem.max_score),
        tests=tuple(
            _test_result(group, test, score.outcomes[test.name], figures.get(test.name, ""))
            for group in problem.groups
            for test in group.tests
        ),
        author_id=submission.author.id,
        exact_score=None if score.points is None else str(score.points),
        message=_why(evaluation),
        compiler_output=evaluation.build.output,
        groups=tuple(
            stored.GroupResult(
                g.name, None if g.points is None else float(g.points), float(g.max_points), g.message
            )
            for g in score.groups
        ),
        limits=_limits(evaluation.limits, problem.limits_for(program.language)),
        files=tuple(source_file(store, file, shown) for file in program.files),
        late=submission.late,
        attempt=submission.attempt,
        uploaded=submission.uploaded,
        late_s=submission.late_s,
        late_doubt=submission.late_doubt,
    )


def problem_notices(problem: Problem) -> list[Notice]:
    notices = [
        Notice(str(problem.path), note, "guess", problem=problem.id, code="problem-note")
        for note in problem.notes
    ]
    if problem.format == "judge" and (
        unpinned := sum(bool(t.recipe and not t.recipe.input_pin) for t in problem.tests)
    ):
        message = (
            f"{count(unpinned, 'generated test')} without a pin (a recorded checksum): "
            "a change to the generator would go unnoticed. "
            f"Run `judge verify --pin {problem.id}`."
        )
        notices.append(Notice(str(problem.path), message, problem=problem.id, code="unpinned-tests"))
    return notices
