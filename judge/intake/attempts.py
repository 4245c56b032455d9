"""Under an `attempts` rule: which of an author's programs for one problem are attempts, and in what order."""

import difflib
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

from judge.intake.context import Context
from judge.intake.problem_names import without_copy_mark, words
from judge.intake.programs import Candidate
from judge.intake.ranking import Rank
from judge.intake.uploads import UNNUMBERED, Upload

Attempts = dict[tuple[str, int, int], list[Candidate]]  # by date, the folder's number and the file's


def look_numbered(rivals: list[Upload], context: Context) -> bool:
    """Whether a rule would tell them apart."""
    numbers = {tuple(map(context.names.attempt_in, (*one.folders, one.stem))) for one in rivals}
    return len({tuple(n for n in each if n is not None) for each in numbers}) == len(rivals)


def is_misspelt(stem: str, problem: str) -> bool:
    return bool(difflib.get_close_matches(stem.lower().rstrip("0123456789_-() "), [problem.lower()]))


def _number(upload: Upload, context: Context) -> int | None:
    """`smu_2.c` has its number once course.yaml says that it is for `sum`."""
    problem = upload.problem or ""
    if upload.choice and problem not in upload.stem.lower() and is_misspelt(upload.stem, problem):
        return context.names.attempt_in(f"try {words(upload.stem)[-1]}")
    return context.names.attempt_in(upload.stem)


def _by_file(
    rivals: list[Candidate], ranks: Mapping[Candidate, Rank], context: Context
) -> dict[int, list[Candidate]]:
    """Tools and scratch files are no attempts. They go with the last one, to which they lose."""
    # A choice in course.yaml admits a file, and does not displace the other attempts.
    merit = {one: (ranks[one].is_solution, ranks[one].naming) for one in rivals}
    top = max(merit.values())
    merit |= {one: top for one in rivals if one.entry.upload.choice}
    numbered: dict[int, list[Candidate]] = defaultdict(list)
    others: list[Candidate] = []
    for one in rivals:
        (solves, naming), number = merit[one], _number(one.entry.upload, context)
        is_in_the_running = (solves, bool(naming)) == (top[0], bool(top[1]))
        (numbered[number] if number is not None and is_in_the_running else others).append(one)
    best = max((merit[one] for group in numbered.values() for one in group), default=top)
    if others:
        is_attempt = max(merit[one] for one in others) >= best
        numbered[UNNUMBERED if is_attempt else max(numbered)] += others
    return numbered


def split(candidates: list[Candidate], ranks: Mapping[Candidate, Rank], context: Context) -> Attempts:
    """The earliest first."""
    attempts: Attempts = {}
    in_order = sorted(candidates, key=lambda one: one.entry.upload.attempt)
    for (date, folder), rivals in groupby(in_order, lambda one: one.entry.upload.attempt):
        by_file = _by_file(list(rivals), ranks, context)
        attempts |= {(date, folder, number): by_file[number] for number in sorted(by_file)}
    return attempts


def without_place(attempts: Attempts, ranks: Mapping[Candidate, Rank], context: Context) -> list[Upload]:
    """The unnumbered program and the last numbered one, if either could be the last.

    `sum.c` comes before `sum_2.c` and `sum (1).c`. Beside `sum_1.c` it may be the final version.
    """
    date, *numbers = max(attempts)
    for level in (1, 0):
        prefix = (date, *numbers[:level])
        peers = {
            key[1:][level]: max(group, key=ranks.__getitem__).entry.upload
            for key, group in attempts.items()
            if key[: level + 1] == prefix
        }
        if UNNUMBERED not in peers or len(peers) == 1:
            continue
        plain = peers.pop(UNNUMBERED)
        first, final = peers[min(peers)], peers[max(peers)]
        is_copy = level and without_copy_mark(first.stem) == plain.stem and "(" in first.stem
        is_plain = context.names.find(plain.stem).exact or first.stem.startswith(plain.stem)
        if not (is_copy or (is_plain and min(peers) > 1)):
            return [plain, final]
    return []
