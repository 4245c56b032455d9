"""What shows only when submissions are laid side by side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from judge.base.codec import key_of
from judge.base.text import count, excerpt
from judge.grading import Graded
from judge.model.job import Outcome, Program, Verdict
from judge.model.problem import Problem, Test
from judge.model.results import Flag
from judge.store import Store

_Vote = tuple[Outcome, list[Graded]]  # one program's outcome on a test, and all who handed that program in

_SHOWN = 200
_MAX_SOURCES_SHOWN = 10


def identical_sources(store: Store, graded: Sequence[Graded]) -> list[Flag]:
    copies: dict[tuple[str, ...], list[Graded]] = defaultdict(list)
    for one in graded:
        program = one.submission.program
        if program.language:  # right outputs are identical by nature
            copies[one.problem.id, *sorted(file.digest for file in program.files)].append(one)
    flags = []
    for (problem, *digests), group in copies.items():
        # One author's attempts are no copies, and nor is the work of a team's members.
        group[:] = {one.submission.author.unit: one for one in group}.values()
        if len(group) < 2:
            continue
        if lines := sum(bool(line.strip()) for digest in digests for line in store.read(digest).splitlines()):
            message = f"{len(group)} students handed in the same source code ({count(lines, 'line')})."
            evidence = "\n".join(one.submission.source for one in group[:_MAX_SOURCES_SHOWN])
            flags.append(Flag("identical-sources", problem, _authors(group), message, evidence))
    return flags


def _authors(graded: Iterable[Graded]) -> tuple[str, ...]:
    return tuple(one.submission.author.id for one in graded)


def _is_nearly_correct(outcomes: dict[str, Outcome]) -> bool:
    """It may fail a few tests, since more than one answer file may be wrong."""
    ran = sum(outcome.verdict is not Verdict.SKIP for outcome in outcomes.values())
    passed = sum(outcome.verdict is Verdict.AC for outcome in outcomes.values())
    return passed >= (2 if len(outcomes) > 2 else 1) and ran - passed <= max(1, ran // 4)


def disputed_answers(store: Store, graded: Sequence[Graded], problems: Iterable[Problem]) -> list[Flag]:
    copies: dict[tuple[str, Program], list[Graded]] = defaultdict(list)
    for one in graded:
        copies[one.problem.id, one.submission.program].append(one)
    votes: dict[tuple[str, str], list[_Vote]] = defaultdict(list)  # by problem and test
    for (id, _), group in copies.items():
        outcomes = group[0].evaluation.score.outcomes
        for name, outcome in outcomes.items() if _is_nearly_correct(outcomes) else ():
            if outcome.verdict is not Verdict.SKIP:
                votes[id, name].append((outcome, group))
    flags = (
        _dispute(store, problem.id, test, votes[problem.id, test.name])
        for problem in problems
        for test in problem.tests
    )
    return [flag for flag in flags if flag]


def _dispute(store: Store, problem: str, test: Test, votes: list[_Vote]) -> Flag | None:
    wrong = [vote for vote in votes if vote[0].verdict in (Verdict.WA, Verdict.PA) and vote[0].output.strip()]
    if 2 * len(wrong) <= len(votes):
        return None
    by_output: dict[str, list[_Vote]] = defaultdict(list)
    tokens: dict[str, str] = {}
    for outcome, group in wrong:
        if digest := outcome.output_digest:
            if digest not in tokens:
                tokens[digest] = (
                    key_of(b" ".join(store.read(digest).split())) if store.has(digest) else digest
                )
            by_output[tokens[digest]].append((outcome, group))
    agreeing = max(by_output.values(), key=len, default=[])
    accepted = sum(outcome.verdict is Verdict.AC for outcome, _ in votes)
    if 2 * len(agreeing) <= len(votes) or len(agreeing) < (3 if accepted else 2):
        return None
    example, answer = agreeing[0][0], store.read(test.case.answer, 8 * _SHOWN)
    message = (
        f"{len(agreeing)} of the {len(votes)} different programs that are otherwise correct print the "
        f"same rejected output on this test; {accepted or 'none'} of the {len(votes)} passed. "
        "Check the answer file and the statement. If both are right, this is a common mistake."
    )
    evidence = (
        f"They print: {excerpt(example.output.strip(), _SHOWN)}\n"
        f"The answer file: {excerpt(answer.strip(), _SHOWN)}\nThe checker: {example.message}"
    )
    authors = _authors(one for _, group in agreeing for one in group)
    return Flag("disputed-answer", problem, authors, message, evidence, test.name)
