"""What shows only when submissions are laid side by side."""

from collections import defaultdict
from collections.abc import Mapping

from judge.base.codec import key_of
from judge.base.text import count, excerpt
from judge.model.job import Program, Verdict
from judge.model.results import Flag, Results, SubmissionResult, TestInfo, TestResult
from judge.store import Store

Programs = Mapping[tuple[str, str], Program]  # by author id and problem

_SHOWN = 200
_MAX_SOURCES_SHOWN = 10


def identical_sources(results: Results, programs: Programs, store: Store) -> list[Flag]:
    twins: dict[tuple[str, ...], list[SubmissionResult]] = defaultdict(list)
    for submission in results.submissions:
        program = programs.get((submission.author_id, submission.problem))
        if program and program.language:  # right outputs are identical by nature
            twins[submission.problem, *sorted(file.digest for file in program.files)].append(submission)
    flags = []
    for (problem, *digests), group in twins.items():
        if len(group) < 2:
            continue
        if lines := sum(bool(line.strip()) for digest in digests for line in store.read(digest).splitlines()):
            message = f"{len(group)} authors handed in the same source, of {count(lines, 'line')}."
            evidence = "\n".join(one.source for one in group[:_MAX_SOURCES_SHOWN])
            flags.append(Flag("identical-sources", problem, _authors(group), message, evidence))
    return flags


def _authors(submissions: list[SubmissionResult]) -> tuple[str, ...]:
    return tuple(submission.author_id for submission in submissions)


def _is_nearly_correct(submission: SubmissionResult) -> bool:
    """It may fail a few tests, since more than one answer file may be wrong."""
    ran = sum(test.verdict is not Verdict.SKIP for test in submission.tests)
    passed = sum(test.verdict is Verdict.AC for test in submission.tests)
    return passed >= (2 if len(submission.tests) > 2 else 1) and ran - passed <= max(1, ran // 4)


def disputed_answers(results: Results, programs: Programs, store: Store) -> list[Flag]:
    # By problem and test. Copies of one program have one vote.
    votes: dict[tuple[str, str], list[tuple[TestResult, list[SubmissionResult]]]] = defaultdict(list)
    copies: dict[tuple[str, Program], list[SubmissionResult]] = defaultdict(list)
    for submission in results.submissions:
        if program := programs.get((submission.author_id, submission.problem)):
            copies[submission.problem, program].append(submission)
    for (problem, _), group in copies.items():
        for test in group[0].tests if _is_nearly_correct(group[0]) else ():
            if test.verdict is not Verdict.SKIP:
                votes[problem, test.name].append((test, group))
    flags = (
        _dispute(problem.id, test, votes[problem.id, test.name], store)
        for problem in results.problems
        for test in problem.tests
    )
    return [flag for flag in flags if flag]


def _dispute(
    problem: str, info: TestInfo, votes: list[tuple[TestResult, list[SubmissionResult]]], store: Store
) -> Flag | None:
    wrong = [vote for vote in votes if vote[0].verdict in (Verdict.WA, Verdict.PA) and vote[0].output.strip()]
    if 2 * len(wrong) <= len(votes):
        return None
    camps: dict[str, list[tuple[TestResult, list[SubmissionResult]]]] = defaultdict(list)
    tokens: dict[str, str] = {}
    for test, group in wrong:
        if digest := test.output_digest:
            if digest not in tokens:
                tokens[digest] = (
                    key_of(b" ".join(store.read(digest).split())) if store.has(digest) else digest
                )
            camps[tokens[digest]].append((test, group))
    camp = max(camps.values(), key=len, default=[])
    accepted = sum(test.verdict is Verdict.AC for test, _ in votes)
    if 2 * len(camp) <= len(votes) or len(camp) < (3 if accepted else 2):
        return None
    example = camp[0][0]
    message = (
        f"{len(camp)} of the {len(votes)} different programs that are otherwise correct print the same "
        f"output here, and it is not accepted; {accepted or 'none'} of them passed. Check the answer file "
        "and the statement. If both are right, this is a common mistake."
    )
    evidence = (
        f"They print: {excerpt(example.output.strip(), _SHOWN)}\n"
        f"The answer file: {excerpt(info.answer.strip(), _SHOWN)}\nThe checker: {example.message}"
    )
    authors = _authors([submission for _, group in camp for submission in group])
    return Flag("disputed-answer", problem, authors, message, evidence, info.name)
