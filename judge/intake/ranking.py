"""Which of an author's programs for one problem is the likeliest solution."""

from typing import NamedTuple

from judge.intake.problem_names import words
from judge.intake.programs import Candidate
from judge.model.problem import Problem
from judge.model.submission import BEATEN_BY_NAME

# Words that mark a student's own tool, such as `totem_test.py`, rather than a solution.
_TOOLS = {"test", "tests", "tester", "spec", "gen", "generator", "checker", "stress", "grader", "validator"}
_TOOLS |= {"config"}  # jest.config.js


class Rank(NamedTuple):
    """Of several candidates for one problem, the highest is graded."""

    precedence: tuple[int, tuple[str, int]]
    is_solution: bool
    naming: int


def is_solution(candidate: Candidate) -> bool:
    return _TOOLS.isdisjoint(set(words(candidate.entry.stem)) - set(words(candidate.named_by.problem or "")))


def _rank(candidate: Candidate, labelled_places: set[tuple[str, ...]], problem: Problem) -> Rank:
    upload, entry = candidate.named_by, candidate.entry
    solves = is_solution(candidate)
    if entry.is_tested(problem) and not problem.starts_programs:
        return Rank(entry.upload.precedence, True, 3)
    if upload.basis in ("default", "assignment"):
        # `main.py` ranks no higher here: it is often an editor's untouched template.
        return Rank(entry.upload.precedence, solves, 0)
    is_overshadowed = entry.place in labelled_places or (entry.is_module and bool(labelled_places))
    is_scratch = upload.basis != "file" and not entry.is_main and is_overshadowed
    return Rank(entry.upload.precedence, solves, 1 if is_scratch else 2)


def ranked(candidates: list[Candidate], problem: Problem) -> dict[Candidate, Rank]:
    # In a problem's own folder, `main` or the problem's name marks the program among its scratch files.
    labelled = {one.entry.place for one in candidates if one.entry.is_main or one.entry.stem == problem.id}
    return {candidate: _rank(candidate, labelled, problem) for candidate in candidates}


def only_adds_to(earlier: Candidate, later: Candidate, ranks: dict[Candidate, Rank]) -> bool:
    """Whether a later attempt holds only a test or a corrected module, and so may not replace the first."""
    old, new = ranks[earlier], ranks[later]
    if old.precedence[0] != new.precedence[0] or old.precedence == new.precedence or not old.is_solution:
        return False
    return not new.is_solution or later.entry.upload.name in (one.upload.name for one in earlier.members[1:])


def why_beaten(rank: Rank, top: Rank) -> tuple[str, str]:
    """The words before the winner's path, and the notice's code."""
    if rank == top:
        return "it is the same as", "not-used"
    if rank.precedence[0] < top.precedence[0]:
        return "your line in course.yaml chooses", "not-used"
    if rank.precedence < top.precedence:
        return "a later attempt replaces it with", "not-used"
    return "judging by the file names, the solution is", BEATEN_BY_NAME
