"""The investigation of one low score: what small thing, if any, lost the points."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from judge.base.text import excerpt, format_score
from judge.model.job import Outcome, Program, Verdict
from judge.model.problem import Test
from judge.model.results import Flag, SubmissionResult
from judge.review import named_files, python2
from judge.review.lab import Steps
from judge.review.tidying import AS_IT_IS, RULES, Rule
from judge.review.trial import Bench, Trial
from judge.scoring import Score

_PROBES = 4  # small tests that a suspicion must survive before all the tests are run
_SHOWN = 200
# Cutting lines can hit a short answer by luck, so it must work on nearly every test that it is tried on.
_SURE = Fraction(4, 5)


@dataclass(frozen=True, slots=True)
class _Remedy:
    trial: Trial
    rule: Rule
    test: Test  # one that it mends
    gain: Fraction


class Investigation:
    def __init__(self, submission: SubmissionResult, program: Program, bench: Bench) -> None:
        self._submission, self._program, self._bench = submission, program, bench
        self._store = bench.engine.store
        self._graded = {
            test.name: Outcome(
                test.verdict,
                Fraction(test.fraction).limit_denominator(10**9),
                test.message,
                exit_code=test.exit_code,
                output=test.output,
                output_digest=test.output_digest,
                stderr=test.stderr,
            )
            for test in submission.tests
            if test.verdict is not Verdict.SKIP
        }

    def steps(self, others: Sequence[Bench]) -> Steps[list[Flag]]:
        """The likeliest cause only. Its flag names no author yet."""
        flag = yield from self._python2()
        if self._bench.is_plain and self._submission.verdict is not Verdict.CE:
            flag = flag or (yield from self._spoilt_output())
            if self._fails_even_the_smallest():
                flag = flag or (yield from self._named_files())
                flag = flag or (yield from self._other_problem(others))
        return [flag] if flag else []

    def _earned(self, test: Test) -> Fraction:
        return self._graded[test.name].fraction if test.name in self._graded else Fraction(0)

    def _fails_even_the_smallest(self) -> bool:
        """A constant output may pass a test or two, but a slow or partial solution passes most small ones."""
        ran = [test for test in self._bench.smallest_first if test.name in self._graded]
        small = ran[: 2 * _PROBES]
        return 2 * sum(map(self._earned, small)) < len(small) and 2 * sum(map(self._earned, ran)) < len(ran)

    def _failed(self) -> list[Test]:
        return [test for test in self._bench.smallest_first if self._earned(test) < 1]

    def _probe(self, trial: Trial, tests: Sequence[Test]) -> Steps[_Remedy | None]:
        """The mildest way to tidy the trial's outputs that gains the most on these tests."""
        best = None
        for rule, outcomes in zip(RULES, (yield from trial.judge(tests, RULES)), strict=True):
            gains = {test: outcomes[test.name].fraction - self._earned(test) for test in tests}
            mended = [test for test in tests if gains[test] > 0]
            gain = sum(gains.values(), Fraction(0))
            if mended and (best is None or gain > best.gain):
                best = _Remedy(trial, rule, mended[0], gain)
        return best

    def _measure(self, remedy: _Remedy | None) -> Steps[Score | None]:
        """The score with the remedy, if that is higher."""
        if remedy is None:
            return None
        score = yield from remedy.trial.measure(remedy.rule)
        if score.points is None or float(score.points) <= (self._submission.score or 0):
            return None
        if remedy.rule.keep:
            tried = [name for name, run in remedy.trial.runs.items() if remedy.trial.has_output(run)]
            mended = sum(score.outcomes[name].fraction > remedy.trial.runs[name].fraction for name in tried)
            if mended < _SURE * len(tried) or mended < min(2, len(score.outcomes)):
                return None
        return score

    def _flag(self, kind: str, message: str, evidence: str, test: str, score: Score | None = None) -> Flag:
        points = None if score is None or score.points is None else float(score.points)
        return Flag(kind, self._submission.problem, (), message, evidence, test, points)

    def _python2(self) -> Steps[Flag | None]:
        sign = python2.sign(self._submission)
        if sign is None:
            return None
        remedy = score = None
        if self._program.language not in self._bench.problem.graders:
            trial = Trial(self._bench, python2.emulated(self._program, self._store))
            remedy = yield from self._probe(trial, self._failed()[:_PROBES])
            score = yield from self._measure(remedy)
        message = "It is written for Python 2, and was graded as Python 3."
        if remedy and score:
            message += f" The score is that of a rough translation{_also(remedy.rule)}."
        return self._flag("python-2", message, sign[1], sign[0], score)

    def _spoilt_output(self) -> Steps[Flag | None]:
        """Prompts, debug text or a bad exit status: stored outputs tell, with nothing run."""
        trial = Trial(self._bench, self._program, runs=dict(self._graded))
        printed = [
            test
            for test in self._failed()
            if test.name in trial.runs and trial.has_output(trial.runs[test.name])
        ]
        stored = [test for test in printed if self._store.has(trial.runs[test.name].output_digest or "")]
        remedy = yield from self._probe(trial, stored[:_PROBES] or printed[:1])
        score = yield from self._measure(remedy)
        if remedy is None or score is None:
            return None
        run = trial.runs[remedy.test.name]
        evidence = f"It printed: {excerpt(run.output.strip(), _SHOWN)}"
        if run.verdict is Verdict.RE:
            last_words = excerpt(run.stderr.strip().rpartition("\n")[2], _SHOWN)
            evidence += f"\nThen it ended: {run.message}\n{last_words}".rstrip()
        else:
            answer = self._store.read(remedy.test.case.answer, 8 * _SHOWN).strip()
            evidence += f"\nThe answer file: {excerpt(answer, _SHOWN)}"
        if remedy.rule is AS_IT_IS:
            message = "It prints an answer that earns points, and then does not exit with status 0."
            return self._flag("exit-status", message, evidence, remedy.test.name, score)
        ending = ", and if its exit status is overlooked" if run.verdict is Verdict.RE else ""
        message = f"It prints more than the answer: it earns more without {remedy.rule.name}{ending}."
        return self._flag("extra-output", message, evidence, remedy.test.name, score)

    def _named_files(self) -> Steps[Flag | None]:
        task = self._bench.problem.task
        for program, files, evidence in named_files.other_files(self._program, task, self._store):
            remedy = yield from self._probe(
                Trial(self._bench, program, files), self._failed()[: _PROBES // 2]
            )
            if remedy and (score := (yield from self._measure(remedy))):
                fault = named_files.describe(files, task)
                message = f"It {fault}. The score is with that allowed{_also(remedy.rule)}."
                shown = excerpt(evidence, 2 * _SHOWN) or "Its source names no file."
                return self._flag("named-file", message, shown, remedy.test.name, score)
        return None

    def _other_problem(self, others: Sequence[Bench]) -> Steps[Flag | None]:
        for bench in others:
            other, trial = bench.problem, Trial(bench, self._program)
            # Two tests with different answers: no constant output passes both.
            first = bench.smallest_first[0]
            unlike = [test for test in bench.smallest_first if test.case.answer != first.case.answer]
            for probe in [first, *unlike[:1]]:
                (outcome,) = yield from trial.run([probe])
                if not outcome.fraction:
                    break
            else:
                score = yield from trial.measure(None)
                if score.points and 2 * score.points >= other.max_score:
                    return self._misfiled(bench, score, score.points)
        return None

    def _misfiled(self, bench: Bench, score: Score, points: Fraction) -> Flag:
        other = bench.problem
        shown = f"{format_score(points, other.max_score)} of {format_score(other.max_score)}"
        passed = sum(outcome.verdict is Verdict.AC for outcome in score.outcomes.values())
        message = (
            f"It solves {other.id}, where it would score {shown}. To grade it so, give its path the value "
            f"{other.id} under `files:` in course.yaml."
        )
        evidence = f"It passes {passed} of the {len(other.tests)} tests of {other.id}."
        return self._flag("other-problem", message, evidence, "")


def _also(rule: Rule) -> str:
    return f", and without {rule.name}" if rule.name else ""
