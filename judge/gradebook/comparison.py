"""Whose grade moved between two gradings, and what moved it: the real cause first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from judge.base.text import count, format_score
from judge.gradebook.scores import shown
from judge.model.job import Verdict
from judge.model.results import (
    REWEIGHTED,
    SET,
    WAITING,
    AppliedLimits,
    Change,
    Grade,
    ProblemGrade,
    ProblemInfo,
    Results,
    SubmissionResult,
    TestResult,
    ToolchainInfo,
)

MAX_TESTS_NAMED = 8
_CHECKED = {Verdict.AC, Verdict.PA, Verdict.WA}

_Difference = tuple[bool, str]  # whether it can have moved this score, and what it is


class _Grading:
    def __init__(self, results: Results) -> None:
        self.names = {author.id: author.name for author in results.authors}
        self.grades = {grade.author_id: grade for grade in results.grades}
        self.problems = {problem.id: problem for problem in results.problems}
        self.work = results.work()
        self.toolchains = {
            (each.language, each.problem): replace(each, problem="") for each in results.toolchains
        }

    def toolchain(self, work: SubmissionResult) -> ToolchainInfo | None:
        return self.toolchains.get((work.language, work.problem)) or self.toolchains.get((work.language, ""))


def _outcome(test: TestResult) -> str:
    return (
        f"PA {format_score(test.fraction * 100, 100)}%" if test.verdict == Verdict.PA else test.verdict.value
    )


def _limits(old: AppliedLimits | None, new: AppliedLimits | None) -> Iterator[tuple[Verdict, str]]:
    """Each limit that changed, with the verdict for passing it."""
    if old and new:
        for verdict, name, was, now, unit in (
            (Verdict.TLE, "time", old.time_s, new.time_s, "s"),
            (Verdict.MLE, "memory", old.memory_mib, new.memory_mib, "MB"),
            (Verdict.OLE, "output", old.output_mib, new.output_mib, "MB"),
        ):
            if was != now:
                yield verdict, f"{name} limit: {was:g} {unit} -> {now:g} {unit}"


def _points(old: ProblemInfo, new: ProblemInfo) -> Iterator[tuple[str, str]]:
    """Each change to a group's scoring, with the group's name."""
    was, now = ({group.name: group for group in problem.groups} for problem in (old, new))
    for name in was | now:
        what = f"group {name}" if name else "the problem"
        points = [groups[name].points if name in groups else 0 for groups in (was, now)]
        if points[0] != points[1]:
            yield name, f"points of {what}: {format_score(points[0])} -> {format_score(points[1])}"
        if name in was and name in now:
            if was[name].scoring != now[name].scoring:
                yield name, f"scoring of {what}: {was[name].scoring} -> {now[name].scoring}"
            if was[name].requires != now[name].requires:
                yield name, f"{what} now requires {', '.join(now[name].requires) or 'no other group'}"


def _steady_groups(old: SubmissionResult, new: SubmissionResult) -> set[str]:
    """Those in which the submission earns what it did."""
    was, now = ({group.name: group.score for group in each.groups} for each in (old, new))
    return {name for name in was | now if was.get(name, 0) == now.get(name, 0)}


def _policy(was: tuple[str, ...], now: tuple[str, ...]) -> list[str]:
    dropped = [f"no longer {reason}" for reason in was if reason not in now]
    return [*(reason for reason in now if reason not in was), *dropped]


@dataclass
class _Comparison:
    before: _Grading
    after: _Grading

    def edited_tests(self, problem: str) -> set[str]:
        """Those that are new, gone or changed."""
        was, now = (
            {t.name: (t.input_digest, t.answer_digest, t.run_digest) for t in side.problems[problem].tests}
            for side in (self.before, self.after)
        )
        return {name for name in was | now if was.get(name) != now.get(name)}

    def tests(self, old: SubmissionResult, new: SubmissionResult) -> list[str]:
        edited, steady = self.edited_tests(new.problem), _steady_groups(old, new)
        groups = {test.name: test.group for test in (*old.tests, *new.tests)}
        was, now = ({test.name: _outcome(test) for test in each.tests} for each in (old, new))
        causes = {}
        for name in now | was:
            if name not in was:
                causes[name] = f"new test {name}: {now[name]}"
            elif name not in now:
                causes[name] = f"removed test {name}: was {was[name]}"
            elif was[name] != now[name]:
                causes[name] = f"{'changed ' * (name in edited)}test {name}: {was[name]} -> {now[name]}"

        def remoteness(name: str) -> tuple[bool, ...]:
            # A skip follows from another test's failure, and a new test that passes only shifts the shares.
            outcomes = was.get(name), now.get(name)
            return "SKIP" in outcomes, outcomes == (None, "AC"), groups[name] in steady, name not in edited

        named = [causes[name] for name in sorted(causes, key=remoteness)]
        more = len(named) - MAX_TESTS_NAMED
        return [*named[:MAX_TESTS_NAMED], f"and {count(more, 'more test')}"] if more > 0 else named

    def flips(self, old: SubmissionResult, new: SubmissionResult) -> list[set[Verdict]]:
        """The verdicts before and after, for each test that ends otherwise although it is the same test."""
        if any(each.is_refused or not each.tests for each in (old, new)):
            return [{old.verdict, new.verdict}] if old.verdict != new.verdict else []
        was, edited = {test.name: test for test in old.tests}, self.edited_tests(new.problem)
        pairs = ((was[test.name], test) for test in new.tests if test.name in was and test.name not in edited)
        found = ({a.verdict, b.verdict} for a, b in pairs if _outcome(a) != _outcome(b))
        return [verdicts for verdicts in found if Verdict.SKIP not in verdicts]

    def conditions(self, old: SubmissionResult, new: SubmissionResult) -> Iterator[_Difference]:
        """All that differs between the two gradings of a submission, but for its tests."""
        flips = self.flips(old, new)
        problems = self.before.problems[old.problem], self.after.problems[new.problem]
        if [(f.name, f.digest) for f in old.files] != [(f.name, f.digest) for f in new.files]:
            yield bool(flips), "the source changed"
        if old.language != new.language:
            yield bool(flips), f"language: {old.language} -> {new.language}"
        else:
            for verdict, text in _limits(old.limits, new.limits):
                yield any(verdict in flip for flip in flips), text
                flips = [flip for flip in flips if verdict not in flip]
        checkers = {problem.checker_digest for problem in problems}
        if len(checkers) > 1 and "" not in checkers and any(flip <= _CHECKED for flip in flips):
            yield True, "the checker changed"
            flips = [flip for flip in flips if not flip <= _CHECKED]
        was, now = self.before.toolchain(old), self.after.toolchain(new)
        if old.language == new.language and was and now and was != now:
            versions = f"{was.version} -> {now.version}" if was.version != now.version else "different flags"
            yield bool(flips), f"{now.name}: {versions}"
        steady = _steady_groups(old, new)
        for group, text in _points(*problems):
            yield group not in steady, text

    def judging(self, old: SubmissionResult, new: SubmissionResult) -> list[str]:
        """What can have moved the score, then the tests that show it, then whatever else changed."""
        conditions = list(self.conditions(old, new))
        causes = [text for matters, text in conditions if matters]
        if any(each.is_refused or not each.tests for each in (old, new)):
            if old.verdict != new.verdict:
                causes.append(f"verdict: {old.verdict.value} -> {new.verdict.value}")
        else:
            causes += self.tests(old, new)
        others = [text for matters, text in conditions if not matters]
        return [*(causes or ["the tests' weights or groups changed"]), *others]

    def attempts(
        self,
        old: list[SubmissionResult],
        new: list[SubmissionResult],
        was: ProblemGrade | None,
        now: ProblemGrade,
    ) -> list[str]:
        """An attempt is known by where it was found, since a late arrival can renumber the others."""
        before, after = (
            {each.source: each for each in sorted(side, key=lambda each: each.attempt)} for side in (old, new)
        )
        causes = [f"a new attempt: {source}" for source in after if source not in before]
        causes += [f"an attempt is gone: {source}" for source in before if source not in after]
        for source, each in after.items():
            if source in before and before[source].score != each.score:
                causes += [
                    f"attempt {each.attempt or 1}: {cause}" for cause in self.judging(before[source], each)
                ]
        if now.counted and now.counted != (was and was.counted):
            causes.append(f"now from {now.counted}")
        return causes

    def problem(self, author_id: str, was: ProblemGrade | None, now: ProblemGrade | None) -> list[str]:
        if now is None:
            return ["the problem is no longer graded"]
        old = self.before.work.get((author_id, now.problem))
        new = self.after.work.get((author_id, now.problem))
        # "Nothing handed in" is a cause only if it is new, and no submission came or went to explain it.
        is_said = old or new or (was and was.code == now.code)
        causes = _policy(was.other_reasons if was else (), now.other_reasons if is_said else now.reasons)
        work = []
        if old and new and (old[1:] or new[1:]):
            work = self.attempts(old, new, was, now)
        elif old and new and old[0].score != new[0].score:
            work = self.judging(old[0], new[0])
        elif bool(old) != bool(new):
            work = ["a new submission" if new else "the submission is gone"]
        return causes + work if _is_set(was, now) else work + causes

    def author(self, author_id: str) -> Iterator[Change]:
        name = self.after.names.get(author_id) or self.before.names[author_id]
        was, now = self.before.grades.get(author_id), self.after.grades.get(author_id)
        if was is None or now is None:
            if was and was.handed_in:
                yield Change(author_id, name, "", was.total, None, ("no longer among the submissions",))
            if now and now.handed_in:
                yield Change(author_id, name, "", None, now.total, ("new among the submissions",))
            return
        old, new = ({line.problem: line for line in grade.problems} for grade in (was, now))
        for problem in new | old:
            lines = old.get(problem), new.get(problem)
            before, after = (line.final if line else None for line in lines)
            moved = before != after and (all(lines) or any(line and line.raw is not None for line in lines))
            if not any(line and line.raw is not None for line in lines) and not (before or after):
                moved = moved and bool(lines[1] and lines[1].weight)  # no work, and no part in the total
            masked = [] if moved else _hidden_by_policy(*lines)
            if moved or masked:
                yield Change(
                    author_id, name, problem, before, after, (*masked, *self.problem(author_id, *lines))
                )
        rescaled = bool(now.total) and was.max_total != now.max_total  # 0 and pending have no scale
        if (was.total != now.total or rescaled) and (was.handed_in or now.handed_in):
            own = _policy(_reasons_for_total(was), _reasons_for_total(now))
            own += _marks(was, now)
            weights = _weights(was, now)
            if causes := tuple(own + weights if _is_set(was, now) else weights + own):
                yield Change(author_id, name, "", was.total, now.total, causes, "" if own else REWEIGHTED)


def _is_set(*grades: Grade | ProblemGrade | None) -> bool:
    """An override that sets a grade, or did until now, outweighs whatever happened to the score."""
    return any(grade and grade.override == SET for grade in grades)


def _hidden_by_policy(was: ProblemGrade | None, now: ProblemGrade | None) -> list[str]:
    """Says so if the score moved but an override keeps the grade: it may no longer be wanted."""
    if was and now and now.final is not None and was.raw != now.raw and was.reasons == now.reasons:
        raw = " -> ".join(shown(line.raw) or "none" for line in (was, now))
        return [f"raw score {raw}, but your rules in course.yaml keep the grade the same"]
    return []


def _weights(was: Grade, now: Grade) -> list[str]:
    old, new = ({line.problem: line.weight for line in grade.problems} for grade in (was, now))
    return [
        f"weight of {problem}: {format_score(old.get(problem, 0))} -> {format_score(new.get(problem, 0))}"
        for problem in new | old
        if old.get(problem, 0) != new.get(problem, 0)
    ]


def _marks(was: Grade, now: Grade) -> list[str]:
    old, new = ({mark.item: shown(mark.points) or "no mark" for mark in grade.marks} for grade in (was, now))
    return [
        f"{item}: {old.get(item, 'no such item')} -> {new.get(item, 'no such item')}"
        for item in new | old
        if old.get(item) != new.get(item)
    ]


def _reasons_for_total(grade: Grade) -> tuple[str, ...]:
    """Without those that only repeat what the problems' grades say."""
    return grade.reasons if grade.handed_in and grade.code != WAITING else ()


def changes(before: Results, after: Results) -> tuple[Change, ...]:
    comparison = _Comparison(_Grading(before), _Grading(after))
    everyone = comparison.after.grades | comparison.before.grades
    return tuple(change for author_id in everyone for change in comparison.author(author_id))
