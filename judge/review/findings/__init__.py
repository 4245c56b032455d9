"""Why each submission lost points: the cause, the file and the line. Nothing here changes a grade."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from judge.base.errors import JudgeError
from judge.base.text import excerpt, one_line
from judge.grading import Engine, Graded
from judge.grading.debugging import SMALL_BYTES, Debugger, warnings_job
from judge.grading.engine import Plan
from judge.grading.legacy_text import forms
from judge.languages.variants import C_LANGUAGES, UNOPTIMISED, built_using
from judge.model.facts import Crash
from judge.model.job import Job, Outcome, Verdict
from judge.model.problem import Test
from judge.model.results import Finding
from judge.model.submission import Notice
from judge.review.findings import compiler, endings
from judge.review.findings.sources import Sources

__all__ = ["explain"]

MAX_FINDINGS = 5
_SLOWDOWN = 30  # under the sanitizers, of a run that did end
_LOOP_LINES = 8
_LONGEST_S = 20
_SMALL_INPUT_S = 0.3  # a loop that is still running by then, on a small input, is the one that fails
_LIMITS = (Verdict.MLE, Verdict.OLE, Verdict.TLE)
_ORDER = (Verdict.RE, *_LIMITS, Verdict.WA, Verdict.PA)


class Diagnosis:
    """Of one submission. Its jobs are cached like any others."""

    def __init__(self, engine: Engine, graded: Graded, debugger: Debugger | None) -> None:
        self._store, self._evaluation, self._debugger = engine.store, graded.evaluation, debugger
        tried = forms(engine.store, graded.problem, graded.submission.program)
        self._problem, self._program = tried[-1 if graded.evaluation.as_saved else 0]
        self._sources = Sources(engine.store, self._problem, self._program)
        self._is_c = self._program.language in C_LANGUAGES
        outcomes = graded.evaluation.score.outcomes
        failed = [(test, outcomes[test.name]) for test in self._problem.tests]
        samples = {test.name for group in self._problem.groups if group.sample for test in group.tests}

        def preference(pair: tuple[Test, Outcome]) -> tuple[int, bool, bool, int]:
            """A crash or a hang shows the most. A student can see a sample, and follow a small test."""
            test, outcome = pair
            size = self._store.size(test.case.input)
            is_only_slow = outcome.verdict in _LIMITS and size > SMALL_BYTES
            rank = len(_ORDER) if is_only_slow else _ORDER.index(outcome.verdict)
            # An empty input has faults of its own, which say nothing of the other failures.
            return rank, test.name not in samples, not size, size

        self._failed = sorted((pair for pair in failed if pair[1].verdict in _ORDER), key=preference)

    def findings(self) -> Plan[tuple[Finding, ...]]:
        if self._evaluation.build.failure:
            error = compiler.first_error(self._sources, self._evaluation.build.output)
            return (error,) if error else ()
        if not self._failed:
            return ()
        test, outcome = self._failed[0]
        job = self._problem.job_for(self._program, [test.case])
        debugged = (
            None if outcome.crash and test.case.memcheck else (yield from self._debug(job, test, outcome))
        )
        crashes = self._crashes([(test, debugged)] if debugged and debugged.crash else self._failed)
        warned = (yield from self._warnings(job, outcome, debugged)) if self._is_c else []

        def leads(warning: compiler.Warned) -> bool:
            explains = (self._sources.has_name(warning.name, (crash.file, crash.line)) for crash in crashes)
            return warning.leads and (not warning.doubtful or all(explains))

        found = [each.finding for each in warned if leads(each)] + crashes
        if not (crashes or test.case.exit) and (
            status := endings.exit_status(self._sources, test.name, outcome, self._is_c)
        ):
            found.append(status)
        found += [each.finding for each in warned if not leads(each)] + self._near_misses()
        # One fault often draws several complaints at its line.
        found = _first_by(lambda each: (each.file, each.line or each.code), found)
        return tuple(_first_by(lambda each: each.message, found)[:MAX_FINDINGS])

    def _debug(self, job: Job, test: Test, outcome: Outcome) -> Plan[Outcome | None]:
        if self._debugger is None:
            return None
        is_endless = outcome.verdict in (Verdict.TLE, Verdict.OLE)
        is_small = self._store.size(test.case.input) <= SMALL_BYTES
        if not is_endless:
            # In whole seconds, so that a second measurement seldom makes another job.
            seconds = float(min(1 + int(_SLOWDOWN * outcome.cpu_s), _LONGEST_S))
        else:
            seconds = _SMALL_INPUT_S if is_small else job.limits.time_s
        result = yield from self._debugger.run(job, seconds)
        debugged = next(iter(result.outcomes.values()), None)
        if debugged is None or debugged.verdict is Verdict.JE:
            return None
        # The sanitizers' own cost is no fault of the program.
        is_deep = outcome.verdict is Verdict.MLE or (is_small and outcome.verdict is not Verdict.WA)
        costs = {"never-ends": is_endless, "endless-recursion": is_deep, "stack-overflow": is_deep}
        return debugged if not debugged.crash or costs.get(debugged.crash.code, True) else None

    def _crashes(self, runs: Sequence[tuple[Test, Outcome]]) -> list[Finding]:
        first: dict[object, tuple[Crash, str]] = {}
        for test, outcome in runs:
            if crash := outcome.crash:
                first.setdefault((crash.code, crash.places), (crash, test.name))
        found = [self._sources.of_crash(*each) for each in list(first.values())[: 4 * MAX_FINDINGS]]
        if first and (then := (pair := next(iter(first.values())))[0].then):
            later = self._sources.of_crash(then, pair[1])
            # Reading past the end leads to a fault in the same loop. One that is far away has its own cause.
            is_near = later.file == found[0].file and abs(later.line - found[0].line) <= _LOOP_LINES
            if later.code != "never-ends":
                found.insert(int(is_near), later)
        return [each for each in found if each.line] or found[:1]

    def _warnings(self, job: Job, outcome: Outcome, debugged: Outcome | None) -> Plan[list[compiler.Warned]]:
        result = yield warnings_job(job)
        warned = list(compiler.warnings(self._sources, result.build.output))
        if debugged is None and outcome.crash:  # memcheck has named the fault
            return [each for each in warned if not each.doubtful]
        if debugged is None or _differ(outcome, debugged) or not any(each.doubtful for each in warned):
            return warned
        result = yield replace(built_using(job, UNOPTIMISED), keep_output=True)
        is_confirmed = any(_differ(outcome, other) for other in result.outcomes.values())
        return [each for each in warned if is_confirmed or not each.doubtful]

    def _near_misses(self) -> list[Finding]:
        """Only if every wrong output is one: otherwise mending it would not be enough."""
        found = []
        for test, outcome in self._failed:
            if outcome.verdict is Verdict.WA:
                if (miss := endings.near_miss(self._store, test.name, test.case, outcome)) is None:
                    return []
                found.append(miss)
        if len({miss.code == "no-output" for miss in found}) > 1:
            found = [miss for miss in found if miss.code != "no-output"]
        return [miss for miss in found if miss.code != "final-newline"] or found


def _first_by(key: Callable[[Finding], object], findings: Sequence[Finding]) -> list[Finding]:
    first: dict[object, Finding] = {}
    for finding in findings:
        first.setdefault(key(finding), finding)
    return list(first.values())


def _differ(one: Outcome, other: Outcome) -> bool:
    ends = ((each.verdict, each.exit_code, each.output_digest) for each in (one, other))
    return next(ends) != next(ends)


def _has_lost_points(graded: Graded) -> bool:
    points = graded.evaluation.score.points
    return (
        bool(graded.submission.program.language) and points is not None and points < graded.problem.max_score
    )


def explain(engine: Engine, graded: Sequence[Graded]) -> tuple[list[tuple[Finding, ...]], list[Notice]]:
    """The findings of each submission. A fault in finding them is only a notice."""
    notices: dict[str, Notice] = {}
    debuggers: dict[str, Debugger] = {}
    suspects = {(one.problem.id, one.submission.program): one for one in graded if _has_lost_points(one)}
    built = {one.submission.program.language for one in suspects.values() if not one.evaluation.build.failure}
    for language in sorted(filter(Debugger.knows, built)):
        try:
            debuggers[language] = Debugger(engine, language)
        except JudgeError as error:
            message = (
                "judge cannot show the line of a crash, because the compiler's run-time checks "
                "(sanitizers) do not work on this machine: "
                f"{excerpt(one_line(str(error).strip()), 300)}. No grade is affected."
            )
            notices[language] = Notice(engine.languages[language].name, message, "guess", code="no-sanitizer")

    def diagnose(one: Graded) -> Plan[tuple[Finding, ...]]:
        try:
            return (
                yield from Diagnosis(engine, one, debuggers.get(one.submission.program.language)).findings()
            )
        except Exception as error:
            message = (
                f"judge could not look for the cause of this program's failure: {excerpt(repr(error), 300)}."
            )
            source, author = one.submission.source, one.submission.author.id
            notices[source] = Notice(source, message, "guess", author, one.problem.id, "no-findings")
            return ()

    found = dict(zip(suspects, engine.run_plans([*map(diagnose, suspects.values())]), strict=True))
    return [found.get((one.problem.id, one.submission.program), ()) for one in graded], [*notices.values()]
