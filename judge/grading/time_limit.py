"""A time limit that follows from a package's own solutions, as Kattis has it."""

import math
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from fractions import Fraction

from judge.base.atomic import write_atomically
from judge.base.codec import DecodeError, from_json, key_of, to_json
from judge.base.errors import JudgeError, UserError
from judge.base.progress import step
from judge.grading.engine import Engine
from judge.languages.toolchain import MissingToolchain
from judge.model.job import Job, Outcome, Tool, Verdict
from judge.model.problem import Problem, Solution, TimeRule

# The fields of a Job and its parts in the first release. A later one counts only when it is set.
_FIRST_FIELDS = set(
    "program cases limits checker task stop_on_failure keep_output language files entry defines name digest "
    "input answer checker_args full_score output_names time_s memory_bytes output_bytes kind "
    "absolute_tolerance relative_tolerance ignore_case protocol args scale input_file output_file "
    "interactor passes".split()
)


@dataclass(frozen=True, slots=True)
class _Measurement:
    cpu_s: float
    solution: str
    unused: tuple[str, ...]  # solutions that did not build here, or did not finish
    failed: tuple[str, ...] = ()  # solutions that broke their labels, and so may have ended early
    under_load: bool = False


def derive(engine: Engine, problem: Problem) -> Problem:
    """Measured once and remembered: a second grading must not move the limit, and grades with it."""
    rule = problem.time_rule
    if rule is None:
        return problem
    programs = {solution.name: solution.program for solution in problem.solutions}
    cases = {test.name: test.case for test in problem.tests}
    jobs = {
        name: problem.job_for(programs[name], tuple(dict.fromkeys(cases[test] for test in tests)))
        for name, tests in rule.runs
    }
    record = engine.store.folder("time-limits") / record_name(jobs)
    measured = None
    with suppress(OSError, DecodeError):
        seal, _, data = record.read_bytes().partition(b"\n")
        if seal == key_of(data).encode():
            measured = from_json(data, _Measurement)
    if measured is None:
        with step(f"Timing the solutions of {problem.id}, to derive its time limit"):
            data = to_json(measured := _measure(engine, problem, jobs))
        write_atomically(record, key_of(data).encode() + b"\n" + data)
    seconds = limit_for(measured.cpu_s, rule)
    note = (
        f"The time limit is {seconds:g} s: {rule.multiplier:g} times the {measured.cpu_s:.2f} s that "
        f"{measured.solution} took here, rounded up. To use this limit on every machine, write "
        f"'time_limit: {seconds:g} s' in {_side_file(problem)}."
    )
    if measured.unused:
        note += (
            " These solutions were not counted, because they did not build or finish: "
            f"{', '.join(measured.unused)}."
        )
    if measured.failed:
        note += (
            " The limit may be too low, because these solutions failed on this machine: "
            f"{', '.join(measured.failed)}."
        )
    if measured.under_load:
        note += " The machine was busy while the solutions were timed, so the limit may be too high."
    limits = replace(problem.limits, time_s=seconds)
    return replace(problem, limits=limits, time_rule=None, notes=(*problem.notes, note))


def record_name(jobs: dict[str, Job]) -> str:
    """The same in every release, or an upgrade would measure each limit again and could move grades."""

    def as_first_released(value: object) -> object:
        if not is_dataclass(value):
            return [*map(as_first_released, value)] if isinstance(value, tuple) else value
        return {
            field.name.replace("checker_args", "args"): as_first_released(getattr(value, field.name))
            for field in fields(value)
            if field.compare
            and (field.name in _FIRST_FIELDS or getattr(value, field.name) != field.default)
            and (type(value), field.name) != (Tool, "limits")  # they change no solution's time
        }

    return key_of({name: as_first_released(job) for name, job in jobs.items()})


def limit_for(cpu_s: float, rule: TimeRule) -> float:
    step = Fraction(str(rule.resolution_s))
    return float(step * max(1, math.ceil(Fraction(str(cpu_s)) * Fraction(str(rule.multiplier)) / step)))


def _side_file(problem: Problem) -> str:
    path = problem.path
    return str(path.with_suffix(".judge.yaml") if path.is_file() else path / "judge.yaml")


def _breaks_label(problem: Problem, solution: Solution, verdicts: set[Verdict]) -> bool:
    whole = (rule.permitted for rule in solution.expectations if len(rule.tests) == len(problem.tests))
    return any(permitted and not verdicts <= set(permitted) for permitted in (solution.permitted, *whole))


def _is_installed(engine: Engine, language: str) -> bool:
    try:
        return bool(engine.machine.toolchain(language))
    except MissingToolchain:
        return False


def _measure(engine: Engine, problem: Problem, jobs: dict[str, Job]) -> _Measurement:
    times: dict[str, Outcome] = {}  # each solution's slowest run
    unused, failed = [], []
    solutions = {solution.name: solution for solution in problem.solutions}
    for name, result in zip(jobs, engine.run_jobs(list(jobs.values())), strict=True):
        outcomes = result.outcomes.values()
        faults = [outcome.message for outcome in outcomes if outcome.verdict is Verdict.JE]
        # The limit is remembered, so a passing fault must not leave the slowest solution out of it.
        if result.build.failure is Verdict.JE and _is_installed(engine, jobs[name].program.language):
            faults.append(result.build.message)
        if faults:
            raise JudgeError(f"{problem.path}: the time limit cannot be derived. {name}: {faults[0]}")
        if result.build.failure or not outcomes or any(each.verdict is Verdict.TLE for each in outcomes):
            unused.append(name)
        else:
            times[name] = max(outcomes, key=lambda outcome: outcome.cpu_s)
            if _breaks_label(problem, solutions[name], {outcome.verdict for outcome in outcomes}):
                failed.append(name)
    if len(times) == len(failed):
        raise UserError(
            f"{problem.path}: the time limit is worked out from the problem's solutions, "
            "but on this machine none of them builds and gets its expected verdict. "
            f"Write a line such as 'time_limit: 2 s' in {_side_file(problem)}."
        )
    slowest, run = max(times.items(), key=lambda item: item[1].cpu_s)
    under_load = run.wall_s > 2 * run.cpu_s + 1 and not problem.task.interactor
    return _Measurement(run.cpu_s, slowest, tuple(unused), tuple(failed), under_load)
