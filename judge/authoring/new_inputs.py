"""Running a problem's validators and generator, and judging inputs that are not tests yet."""

import hashlib
import shlex
from dataclasses import replace

from judge.authoring.candidates import PLAIN
from judge.authoring.run_keys import given_keys, keys_of, lacking
from judge.base.encoding import normalise
from judge.base.errors import UserError
from judge.base.text import excerpt
from judge.formats.native.directory import Directory
from judge.formats.native.groups import SAMPLE, default_case, validator_args
from judge.formats.native.runs import described
from judge.formats.native.schema import GroupKeys, ProblemKeys, TestKeys
from judge.grading import Engine, evaluate, prepare_in_utf8
from judge.grading.legacy_text import keeps_bytes, utf8_files, with_utf8_tools
from judge.grading.preparation import answering_limits
from judge.languages.legacy import in_utf8
from judge.model.job import Case, Digest, Program, Task
from judge.model.problem import Group, Problem
from judge.tasks import Worker
from judge.tasks.kinds.table import kind_of
from judge.tasks.tools.programs import run_tool

_KATTIS_ACCEPTS = 42
_EMPTY = hashlib.sha256().hexdigest()


def why_invalid(worker: Worker, problem: Problem, data: Digest, args: tuple[str, ...]) -> str:
    """Why a validator refuses an input; empty if they all accept it."""
    for validator in problem.validators:
        run = run_tool(worker, validator.program, validator.args + args, data, validator.limits)
        if validator.protocol != "kattis":
            is_accepted = not run.failure
        else:
            is_accepted = run.facts.exit_code == _KATTIS_ACCEPTS
        if not is_accepted:
            said = (run.stderr.strip() or run.stdout[-2000:].decode(errors="replace").strip()).splitlines()
            silent = (
                run.failure
                or f"it exited with status 0, but a Kattis validator must exit with {_KATTIS_ACCEPTS} to "
                "accept an input"
            )
            return excerpt(said[-1], 300) if said else f"{validator.program.entry}: {silent}"
    return ""


def scored_groups(problem: Problem) -> list[Group]:
    hidden = [group for group in problem.groups if not group.sample]
    return [group for group in hidden if group.points] or hidden or list(problem.groups)


def groups_for(problem: Problem, given: Case = PLAIN) -> list[Group]:
    """The scored groups in which a new test would be among its like, or else all of them."""
    groups, keys = scored_groups(problem), given_keys(given)
    alike = [g for g in groups if not g.tests or any(given_keys(test.case) == keys for test in g.tests)]
    return alike or groups


def scored_cases(problem: Problem) -> list[Case]:
    return [test.case for group in scored_groups(problem) for test in group.tests]


def keys_lacking(problem: Problem, given: Case = PLAIN) -> list[str]:
    """If every scored test has some key that a new one lacks: those keys."""
    return lacking(given, scored_cases(problem))


def runs_no_program(problem: Problem) -> bool:
    """Whether all its tests are calls or unit tests, so that a submission need not read any input."""
    return bool(problem.tests) and not any(test.case.runs_whole_program for test in problem.tests)


def is_validated(case: Case) -> bool:
    """A validator knows only the input, and one that must end in an error may be invalid by design."""
    has_input = case.input != _EMPTY or not keys_of(case)
    return case.runs_whole_program and has_input and case.exit in (0, "any")


def home_of(worker: Worker, problem: Problem, case: Case, groups: list[Group]) -> Group | str:
    """The first of the groups that admits a new test, or else the reasons."""
    return first_valid_group(worker, problem, case.input, groups) if is_validated(case) else groups[0]


def first_valid_group(worker: Worker, problem: Problem, data: Digest, groups: list[Group]) -> Group | str:
    """The first group whose constraints admit an input, or else the reasons."""
    reasons: dict[tuple[str, ...], str] = {}
    for group in groups:
        if group.validator_args not in reasons:
            reasons[group.validator_args] = why_invalid(worker, problem, data, group.validator_args)
        if not reasons[group.validator_args]:
            return group
    if len(set(reasons.values())) == 1:
        return reasons[groups[0].validator_args]
    return "; ".join(f"{group.name}: {reasons[group.validator_args]}" for group in groups)


def run_generator(worker: Worker, problem: Problem, args: tuple[str, ...]) -> bytes:
    if problem.generator is None:
        raise UserError(f"{problem.path}: there is no generator. Add generator.py.")
    run = run_tool(worker, problem.generator, args)
    if run.failure:
        said = "".join(f": {excerpt(line, 300)}" for line in run.stderr.strip().splitlines()[-1:])
        raise UserError(f"the generator fails on '{shlex.join(args)}' ({run.failure}){said}")
    return run.stdout


def generate(worker: Worker, problem: Problem, args: tuple[str, ...]) -> bytes:
    """The input as a grading would store it."""
    data = run_generator(worker, problem, args)
    return data if problem.binary else normalise(data)


def reference_of(problem: Problem, purpose: str) -> Program:
    if problem.reference is None or not problem.reference.language:
        raise UserError(f"{problem.path}: {purpose} needs a reference solution. Add solutions/reference.*")
    return problem.reference


def problem_for(problem: Problem, program: Program) -> Problem:
    """The problem as this program is graded: for an output-only task, it is run to make the outputs."""
    if kind_of(problem.task).runs_program or not program.language:
        return problem
    limits = answering_limits(problem.limits)
    if (conversion := problem.conversion) and conversion.as_saved:
        conversion = replace(conversion, as_saved=problem_for(conversion.as_saved, program))
    return replace(
        problem, task=Task(), limits=limits, language_limits={}, languages=(), conversion=conversion
    )


def with_utf8_programs(engine: Engine, problem: Problem) -> Problem:
    """The problem that answers and judges a new input in UTF-8."""
    reference = problem.reference and in_utf8(engine.store, problem.reference)
    return problem if keeps_bytes(problem) else replace(with_utf8_tools(engine, problem), reference=reference)


def forms_with_input(
    engine: Engine, problem: Problem, program: Program, data: Digest
) -> list[tuple[Problem, Program, Digest]]:
    """All three in UTF-8 and then, if that is not how they are saved, as they are."""
    converted = utf8_files(engine, problem, [data])
    text = (
        with_utf8_programs(engine, problem),
        in_utf8(engine.store, program),
        converted.get(data, (data,))[0],
    )
    return [text] if text == (problem, program, data) else [text, (problem, program, data)]


def as_graded(engine: Engine, problem: Problem, program: Program) -> Program:
    """The form of a legacy source that does better on the problem's tests."""
    if (text := in_utf8(engine.store, program)) == program:
        return program
    (evaluation,) = evaluate(engine, [(prepare_in_utf8(engine, problem), program)])
    return program if evaluation.as_saved else text


def why_unanswerable(problem: Problem) -> str:
    """Why a new input cannot be judged, if the interactor or checker reads answers written by hand."""
    if kind_of(problem.task).needs_answers:
        return ""
    tests = (test for group in scored_groups(problem) for test in group.tests)
    if answered := next((test for test in tests if test.case.answer not in ("", _EMPTY)), None):
        reader = "interactor" if problem.task.interactor else "checker"
        return (
            f"test {answered.name} has an answer file for the {reader}, and judge cannot make such a file "
            "for a new input"
        )
    return ""


class NewCases:
    """Gives a new input the checker and arguments that it would have as a test of a group."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._checker = problem.checker
        # Where problem.yaml cannot be read, a group's last test with a whole answer stands for the group.
        self._defaults = {
            group.name: replace(test.case, exit=0, output_files=())
            for group in problem.groups
            for test in group.tests
            if test.case.has_whole_answer
        }
        self.validator_args: tuple[str, ...] = ()  # for a group that is not declared
        if problem.format != "judge" or not problem.path.is_dir():
            return
        # Read from problem.yaml: a group may have no tests yet, or only ones with settings of their own.
        directory = Directory(problem.path, engine.store, engine.languages, problem.problems_folder)
        keys = directory.document.validate(ProblemKeys)
        self._directory, self._keys = directory, keys
        self._defaults[SAMPLE] = default_case(directory, keys, SAMPLE)
        self.validator_args = validator_args(keys, GroupKeys())
        for group in problem.groups:
            default = default_case(directory, keys, group.name)
            alike = (test.case for test in reversed(group.tests) if test.case.checker == default.checker)
            self._defaults[group.name] = replace(default, full_score=next(alike, default).full_score)

    def case_in(self, group: Group, data: Digest, answer: Digest, given: Case = PLAIN) -> Case:
        usual = self._defaults.get(group.name, PLAIN)
        return replace(
            usual, input=data, answer=answer, arguments=given.arguments, data_files=given.data_files
        )

    def as_call(self, case: Case, call: str, raises: str) -> Case:
        """Judged as its entry would be. It has no answer yet, unless it must raise."""
        own = TestKeys.model_validate({"call": call} | ({"raises": raises} if raises else {}))
        keys = self._keys.model_copy(update={"tests": {"new": own}})
        loaded = described(self._directory, keys, "new", "new", PLAIN, case.checker or self._checker, False)
        return replace(case, call=loaded.call, checker=loaded.checker, answer=loaded.answer)
