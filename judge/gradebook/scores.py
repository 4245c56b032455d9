"""scores.csv: one line an author."""

from judge.base.sheets import to_csv
from judge.base.text import format_score
from judge.model.results import Grade, Results


def shown(score: float | None, maximum: float | None = None) -> str:
    return "" if score is None else format_score(score, maximum)


def notes(grade: Grade) -> list[str]:
    """Every reason why a grade is not simply its raw scores."""
    lines = grade.problems if grade.handed_in else ()
    return [*(f"{line.problem}: {reason}" for line in lines for reason in line.reasons), *grade.reasons]


def scores_csv(results: Results) -> bytes:
    """The columns up to `notes` depend on the problems alone, so that formulas survive a new policy."""
    authors = {author.id: author for author in results.authors}
    maxima = {problem.id: problem.max_score for problem in results.problems}
    rows = [["author", "id", *maxima, "total", "out of", *(f"{problem} raw" for problem in maxima), "notes"]]
    groups = [(problem.id, group) for problem in results.problems for group in problem.scored_groups]
    rows[0] += [f"{problem}/{group.name}" for problem, group in groups]
    rows[0] += [mark.item for grade in results.grades[:1] for mark in grade.marks]
    for grade in results.grades:
        earned = {(line.problem, group.name): group.score for line in grade.problems for group in line.groups}
        rows.append(
            [
                authors[grade.author_id].name,
                grade.author_id,
                *(shown(line.final, maxima[line.problem]) for line in grade.problems),
                shown(grade.total, grade.max_total),
                shown(grade.max_total),
                *(shown(line.raw, maxima[line.problem]) for line in grade.problems),
                "; ".join(notes(grade)),
                *(shown(earned.get((problem, group.name)), group.points) for problem, group in groups),
                *(shown(mark.points, mark.max_points) for mark in grade.marks),
            ]
        )
    return to_csv(rows)
