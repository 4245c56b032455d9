"""The investigation of one low score: what small thing, if any, lost the points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from judge.base.encoding import is_utf8
from judge.base.text import excerpt, format_score
from judge.checkers.prompts import AS_IT_IS, CLEANUPS, PROMPTS_AND_LABELS, RESPACED, Cleanup, with_swaps
from judge.grading import Graded
from judge.grading.engine import Plan
from judge.model.job import Verdict
from judge.model.problem import Test
from judge.model.results import Flag
from judge.review import habits, named_files, python2, unoptimised
from judge.review.trial import ReviewedProblem, Trial
from judge.scoring import Score

_PROBES = 4  # small tests that a suspicion must survive before all the tests are run
_SHOWN = 200
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")  # but for ESC, which colours a prompt
# Cutting lines can hit a short answer by luck, so it must work on nearly every test that it is tried on.
_SURE = Fraction(4, 5)


@dataclass(frozen=True, slots=True)
class _Fix:
    trial: Trial
    cleanup: Cleanup
    test: Test  # one that it helps
    gain: Fraction


class Investigation:
    def __init__(self, graded: Graded, reviewed: ReviewedProblem) -> None:
        self._graded, self._reviewed = graded, reviewed
        self._program, self._score = graded.submission.program, graded.evaluation.score
        self._store = reviewed.engine.store
        self._ran = {
            name: one for name, one in self._score.outcomes.items() if one.verdict is not Verdict.SKIP
        }

    def find_cause(self, others: Sequence[ReviewedProblem]) -> Plan[list[Flag]]:
        """The likeliest cause only. Its flag names no author yet."""
        flag = yield from self._python2()
        if self._reviewed.is_plain and self._score.verdict is not Verdict.CE:
            flag = flag or (yield from self._extra_output())
            if self._fails_even_the_smallest():
                flag = flag or (yield from self._named_files())
                flag = flag or (yield from self._other_problem(others))
        flag = flag or (yield from unoptimised.flag(self._graded, self._reviewed))
        return [flag] if flag else []

    def _earned(self, test: Test) -> Fraction:
        return self._ran[test.name].fraction if test.name in self._ran else Fraction(0)

    def _fails_even_the_smallest(self) -> bool:
        """A constant output may pass a test or two, but a slow or partial solution passes most small ones."""
        ran = [test for test in self._reviewed.smallest_first if test.name in self._ran]
        small = ran[: 2 * _PROBES]
        return 2 * sum(map(self._earned, small)) < len(small) and 2 * sum(map(self._earned, ran)) < len(ran)

    def _failed(self) -> list[Test]:
        return [test for test in self._reviewed.smallest_first if self._earned(test) < 1]

    def _probe(self, trial: Trial, tests: Sequence[Test]) -> Plan[_Fix | None]:
        """The cleanup that gains the most on these tests. In a tie, the mildest."""
        best = None
        cleanups = with_swaps(CLEANUPS, trial.reviewed.vocabulary)
        for cleanup, outcomes in zip(cleanups, (yield from trial.judge(tests, cleanups)), strict=True):
            gains = {test: outcomes[test.name].fraction - self._earned(test) for test in tests}
            helped = [test for test in tests if gains[test] > 0]
            gain = sum(gains.values(), Fraction(0))
            if helped and (best is None or gain > best.gain):
                best = _Fix(trial, cleanup, helped[0], gain)
        return best

    def _measure(self, fix: _Fix | None) -> Plan[Score | None]:
        """The score with the fix, if that is higher."""
        if fix is None:
            return None
        score = yield from fix.trial.measure(fix.cleanup)
        if score.points is None or score.points <= (self._score.points or 0):
            return None
        if fix.cleanup.keep:
            tried = [name for name, run in fix.trial.runs.items() if fix.trial.has_output(run)]
            helped = sum(score.outcomes[name].fraction > fix.trial.runs[name].fraction for name in tried)
            if helped < _SURE * len(tried) or helped < min(2, len(score.outcomes)):
                return None
        return score

    def _flag(self, kind: str, message: str, evidence: str, test: str, score: Score | None = None) -> Flag:
        points = None if score is None or score.points is None else float(score.points)
        return Flag(kind, self._graded.problem.id, (), message, evidence, test, points)

    def _python2(self) -> Plan[Flag | None]:
        sign = python2.sign(self._graded)
        if sign is None:
            return None
        fix = score = None
        if not self._reviewed.problem.supplies_start(self._program.language):
            trial = Trial(self._reviewed, python2.emulated(self._program, self._store))
            fix = yield from self._probe(trial, self._failed()[:_PROBES])
            score = yield from self._measure(fix)
        message = "The program is written for Python 2, but was graded as Python 3."
        if fix and score:
            message += f" The suggested score comes from a rough translation to Python 3{_also(fix.cleanup)}."
        return self._flag("python-2", message, sign[1], sign[0], score)

    def _extra_output(self) -> Plan[Flag | None]:
        """Prompts, debug text or a bad exit status: stored outputs tell, with nothing run."""
        trial = Trial(self._reviewed, self._program, runs=dict(self._ran))
        printed = [
            test
            for test in self._failed()
            if test.name in trial.runs and trial.has_output(trial.runs[test.name])
        ]
        stored = [test for test in printed if self._store.has(trial.runs[test.name].output_digest or "")]
        fix = yield from self._probe(trial, stored[:_PROBES] or printed[:1])
        score = yield from self._measure(fix)
        if fix is None or score is None:
            return None
        run = trial.runs[fix.test.name]
        evidence = f"It printed: {excerpt(run.output.strip(), _SHOWN)}"
        if run.verdict is Verdict.RE:
            last_words = excerpt(run.stderr.strip().rpartition("\n")[2], _SHOWN)
            evidence += f"\nThen it ended: {run.message}\n{last_words}".rstrip()
        else:
            answer = self._store.read(fix.test.case.answer, 8 * _SHOWN).strip()
            evidence += f"\nThe answer file: {excerpt(answer, _SHOWN)}"
        if fix.cleanup is AS_IT_IS:
            message = (
                "The program prints an answer that earns points, but then ends with an error "
                "(its exit status is not 0)."
            )
            if habit := habits.find(self._store, self._graded):
                message += f" {habit.message}"
            return self._flag("exit-status", message, evidence, fix.test.name, score)
        kind, message = _describe(fix.cleanup, self._store.read(run.output_digest or ""))
        message += " Its exit status would have to be ignored too." * (run.verdict is Verdict.RE)
        return self._flag(kind, message, evidence, fix.test.name, score)

    def _named_files(self) -> Plan[Flag | None]:
        task = self._reviewed.problem.task
        for program, files, evidence in named_files.other_files(self._program, task, self._store):
            fix = yield from self._probe(
                Trial(self._reviewed, program, files), self._failed()[: _PROBES // 2]
            )
            if fix and (score := (yield from self._measure(fix))):
                fault = named_files.describe(files, task)
                message = (
                    f"The program {fault}. The suggested score is what it earns if that is "
                    f"allowed{_also(fix.cleanup)}."
                )
                shown = excerpt(evidence, 2 * _SHOWN) or "Its source names no file."
                return self._flag("named-file", message, shown, fix.test.name, score)
        return None

    def _other_problem(self, others: Sequence[ReviewedProblem]) -> Plan[Flag | None]:
        for reviewed in others:
            other, trial = reviewed.problem, Trial(reviewed, self._program)
            # Two tests with different answers: no constant output passes both.
            first = reviewed.smallest_first[0]
            unlike = [test for test in reviewed.smallest_first if test.case.answer != first.case.answer]
            for probe in [first, *unlike[:1]]:
                (outcome,) = yield from trial.glance([probe], self._graded)
                if not outcome.fraction:
                    break
            else:
                score = yield from trial.measure(None)
                if score.points and 2 * score.points >= other.max_score:
                    return self._misfiled(reviewed, score, score.points)
        return None

    def _misfiled(self, reviewed: ReviewedProblem, score: Score, points: Fraction) -> Flag:
        other = reviewed.problem
        shown = f"{format_score(points, other.max_score)} of {format_score(other.max_score)}"
        passed = sum(outcome.verdict is Verdict.AC for outcome in score.outcomes.values())
        message = (
            f"The program solves another problem, {other.id}, where it would score {shown}. To grade it as "
            f"{other.id}, put `PATH: {other.id}` under `files:` in course.yaml, with the file's path as PATH."
        )
        evidence = f"It passes {passed} of the {len(other.tests)} tests of {other.id}."
        return self._flag("other-problem", message, evidence, "")


def _describe(cleanup: Cleanup, output: bytes) -> tuple[str, str]:
    """The kind and the message of the flag for an output that the cleanup makes right."""
    if cleanup is RESPACED:
        return "spacing", (
            "The program prints the right words, but with other spaces or line ends. In problem.yaml, "
            "`checker: lines` forgives spaces at the ends of lines, and `checker: tokens` all spacing."
        )
    if _CONTROL.search(output) or not is_utf8(output):
        message = (
            "The program prints stray characters beside the answer, which may come from a real bug. "
            "It would earn more without them."
        )
    elif cleanup.swaps_prompt and replace(cleanup, swaps_prompt=False) in PROMPTS_AND_LABELS:
        message = (
            "The program does not print the exact prompt that your answers start with. To accept any "
            "prompt, give the checker `ignore_prompts` in problem.yaml, as in "
            "`checker: {type: tokens, ignore_prompts: true}`."
        )
    else:
        message = f"The program prints more than the answer. It would earn more without {cleanup.name}."
    return "extra-output", message


def _also(cleanup: Cleanup) -> str:
    return f", and without {cleanup.name}" if cleanup.name else ""
