"""Check the files that a test expects a program to write."""

from dataclasses import replace

from judge.checkers import compare, streams
from judge.model.job import Case, Comparison, Judgement, Verdict
from judge.store import Store
from judge.tasks.runner import Runner


def check(store: Store, runner: Runner, case: Case, so_far: Judgement) -> Judgement:
    """The first file that is missing or wrong fails the test. Otherwise the verdict `so_far` stands."""
    for expected in case.output_files:
        written = runner.open_result(expected.name)
        if written is None:
            return Judgement(Verdict.WA, message=f"the file {expected.name} was not written")
        with written, store.open(expected.answer) as answer:
            # In a picture or a sound, a byte that looks like white space matters as much as any.
            is_binary = any(b"\0" in chunk for chunk in streams.chunks(answer))
            judgement = compare(Comparison("exact") if is_binary else expected.comparison, written, answer)
        if judgement.verdict is not Verdict.AC:
            return replace(judgement, message=f"the file {expected.name}: {judgement.message}")
    return so_far
