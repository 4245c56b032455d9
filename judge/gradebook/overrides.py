"""Finding whom each override is for."""

from collections import defaultdict
from dataclasses import dataclass, field

from judge.base.errors import UserError
from judge.base.text import one_line
from judge.gradebook.author_index import AuthorIndex
from judge.gradebook.course import Course, Override
from judge.gradebook.names import label
from judge.gradebook.policy_warnings import not_graded
from judge.model.results import ADDED, SET, Results
from judge.model.submission import COURSE_POLICY, Author, Notice


@dataclass
class OverridesByAuthor:
    overrides: dict[str, list[Override]] = field(default_factory=lambda: defaultdict(list))  # by Author.id
    in_doubt: set[str] = field(default_factory=set)  # namesakes, one of whom an override is for
    notices: list[Notice] = field(default_factory=list)


def strongest(overrides: list[Override]) -> str:
    """What the overrides of one grade do to it, as results.json stores that."""
    if any(override.score for override in overrides):
        return SET
    return ADDED if any(override.add for override in overrides) else ""


def _check_no_clash(new: Override, earlier: list[Override], author: Author) -> None:
    for old in earlier:
        both_set = (old.score and new.score) or (old.late is not None and new.late is not None)
        if both_set and old.problem == new.problem:
            raise UserError(f"{new.where}: {old.where} already sets this for {label(author)}. Keep one.")


def assign(course: Course, results: Results) -> OverridesByAuthor:
    overrides = course.overrides
    assigned = OverridesByAuthor()
    author_index = AuthorIndex(results.authors if overrides else ())
    graded = {problem.id for problem in results.problems}
    part_of_total = bool(not_graded(results, course))
    for override in overrides:
        name, where = one_line(override.author), one_line(override.where)
        found, are_team = author_index.find_all(override.author)
        if override.problem and override.problem not in graded:
            message = f"the override for '{name}' was not applied: {override.problem} is not in this grading"
            assigned.notices.append(Notice(where, message, code=COURSE_POLICY))
        elif part_of_total and not override.problem and override.late is None:
            message = (
                f"the override for '{name}' was not applied: "
                "it is for the total, and this grading covers only some of the problems"
            )
            assigned.notices.append(Notice(where, message, code=COURSE_POLICY))
        elif not found:
            message = (
                f"the override for '{name}' matches no student and was not applied. {author_index.hint(name)}"
            )
            assigned.notices.append(Notice(where, message, "unsettled", code=COURSE_POLICY))
        elif len(found) > 1 and not are_team:
            assigned.in_doubt.update(author.id for author in found)
            message = f"the override for '{name}' could be for {author_index.choices(override.author)}."
            assigned.notices.append(Notice(where, message, "unsettled", code=COURSE_POLICY))
        else:
            for author in found:
                _check_no_clash(override, assigned.overrides[author.id], author)
                assigned.overrides[author.id].append(override)
    return assigned
