"""Findings in how a failing run ended: its exit status, or an output that is nearly right."""

import itertools
import re

from judge.model.job import Case, Outcome, Verdict
from judge.model.results import Finding
from judge.review.findings.sources import NOWHERE, Place, Sources
from judge.store import Store

_COMPARED_BYTES = 256 * 1024
_SPACE = re.compile(rb"\s+")


def _line_of_status(sources: Sources, status: int, has_main: bool) -> Place:
    """Where the source leaves no doubt."""
    value = rf"\W*(?:{status}|-\s*{256 - status}{'|EXIT_FAILURE' * (status == 1)})\b"
    exits = sources.search(rf"(?i)\b(?:exit|halt){value}")
    main = next(iter(sources.search(r"\bmain\s*\(")), NOWHERE) if has_main else NOWHERE
    if main == NOWHERE:
        return exits[0] if len(exits) == 1 else NOWHERE
    end = min((place for place in sources.search(r"^\}") if place > main), default=(main[0], 1 << 30))
    stated, computed = (
        [place for place in sources.search(rf"\breturn\b{pattern}") if main <= place <= end]
        for pattern in (value, r"(?![\s(]*(?:-?\d+|EXIT_\w+)[\s)]*;)")
    )
    if len(found := exits + stated or computed) == 1:
        return found[0]
    return NOWHERE if exits or stated else main


def exit_status(sources: Sources, test: str, outcome: Outcome, has_main: bool) -> Finding | None:
    """`has_main`: the status is what `main` returns. The message holds no status, as a test may decide it."""
    if outcome.verdict is not Verdict.RE or not outcome.exit_code:
        return None
    says = "It ends with an exit status other than 0, which reports a failure."
    says += " To report success, `main` must return 0." * has_main
    place = _line_of_status(sources, outcome.exit_code, has_main)
    return sources.finding("exit-status", says, "", place, test, outcome.message)


def _is_split_alike(output: bytes, answer: bytes) -> bool:
    """Spaces may be missing or added. In `1 23` for `12 3`, the numbers are wrong."""
    one, other = (set(itertools.accumulate(map(len, text.split()))) for text in (output, answer))
    return one <= other or other <= one


def near_miss(store: Store, test: str, case: Case, outcome: Outcome) -> Finding | None:
    digest = outcome.output_digest
    if outcome.verdict is not Verdict.WA or not (case.is_judged_by_output and digest and store.has(digest)):
        return None
    if max(store.size(digest), store.size(case.answer)) > _COMPARED_BYTES:
        return None
    output, answer = store.read(digest), store.read(case.answer)
    printed, expected = (_SPACE.sub(b"", text) for text in (output, answer))
    if output == answer:  # a checker may want more than the stored answer
        return None
    if output + b"\n" == answer:
        code, message = "final-newline", "Its output is right, but lacks the newline at its end."
    elif printed == expected and _is_split_alike(output, answer):
        code, message = "spacing", "Its output is right, except for its spaces and line ends."
    elif not printed:
        code, message = "no-output", "It prints nothing on the tests that it gets wrong."
    elif output.lower().split() == answer.lower().split():
        code, message = "letter-case", "Its output is right, except for capital and small letters."
    elif output.translate(None, b"\0\xff").split() == answer.split():
        code = "stray-character"
        message = "Its output is right, except for an invisible character. It may print `EOF` or `'\\0'`."
    else:
        return None
    return Finding(code, message, test=test)
