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
    """The columns depend on the problems alone, so that a teacher's formulas survive a change of policy."""
    authors = {author.id: author for author in results.authors}
    maxima = {problem.id: problem.max_score for problem in results.problems}
    rows = [["author", "id", *maxima, "total", "out of", *(f"{problem} raw" for problem in maxima), "notes"]]
    for grade in results.grades:
        rows.append(
            [
                authors[grade.author_id].name,
                grade.author_id,
                *(shown(line.final, maxima[line.problem]) for line in grade.problems),
                shown(grade.total, grade.max_total),
                shown(grade.max_total),
                *(shown(line.raw, maxima[line.problem]) for line in grade.problems),
                "; ".join(notes(grade)),
            ]
        )
    return to_csv(rows)
