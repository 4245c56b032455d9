"""What `judge grade` prints at the end: the scores, then all that the teacher should look at."""

from collections.abc import Sequence
from pathlib import Path

from judge.base.text import count, format_score, natural_key, one_line
from judge.cli.table import print_table
from judge.grading.jobs import Tally
from judge.model.job import Verdict
from judge.model.results import Flag, Grade, ProblemGrade, Results, SubmissionResult


def _cell(submission: SubmissionResult | None, grade: ProblemGrade | None) -> str:
    if submission is None:
        return "pending" if grade and grade.final is None else "-"
    score = "?" if submission.score is None else format_score(submission.score, submission.max_score)
    return f"{score} {submission.verdict:<3}"


def _total(grade: Grade) -> str:
    return "pending" if grade.total is None else format_score(grade.total, grade.max_total)


def _print_scores(results: Results) -> None:
    submissions = {(each.author_id, each.problem): each for each in results.submissions}
    grades = {grade.author_id: grade for grade in results.grades}
    rows = [["author", *(problem.id for problem in results.problems), "total", ""]]
    for author in sorted(results.authors, key=lambda author: natural_key(author.name)):
        grade = grades[author.id]
        by_problem = {each.problem: each for each in grade.problems}
        cells = [_cell(submissions.get((author.id, p.id)), by_problem.get(p.id)) for p in results.problems]
        adjusted = [each for each in grade.problems if each.final not in (None, each.raw or 0)]
        reasons = [*grade.reasons, *(reason for each in adjusted for reason in each.reasons)]
        note = "; ".join(dict.fromkeys(reasons))
        rows.append([author.name, *cells, _total(grade), note if len(note) <= 70 else f"{note[:69]}…"])
    print()
    print_table(rows, right=range(1, len(rows[0]) - 1))


def _print_section(heading: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"\n{heading}:", *(f"  {one_line(line)}" for line in lines), sep="\n")


def _describe_flag(flag: Flag, names: dict[str, str]) -> str:
    who = ", ".join(names.get(id, id) for id in flag.author_ids[:4]) + (
        ", …" if len(flag.author_ids) > 4 else ""
    )
    would = "" if flag.would_score is None else f" (would score {format_score(flag.would_score)})"
    return f"{flag.problem}: {who}: {flag.message}{would}"


def _moves(results: Results) -> list[str]:
    lines = []
    for change in results.changes:
        before, after = (
            "no grade" if each is None else format_score(each) for each in (change.before, change.after)
        )
        causes = "; ".join(change.causes[:3]) + ("; …" if len(change.causes) > 3 else "")
        lines.append(
            f"{change.author}, {change.problem or 'total'}: {before} -> {after}" + (causes and f" ({causes})")
        )
    return lines


def show(results: Results, tally: Tally, seconds: float, out: Path) -> None:
    notices = [(notice.kind == "unsettled", f"{notice.path}: {notice.message}") for notice in results.notices]
    _print_section("Notices", [line for unsettled, line in notices if not unsettled])
    _print_scores(results)
    names = {author.id: author.name for author in results.authors}
    _print_section("Grades that moved", _moves(results))
    _print_section("Check these", [_describe_flag(flag, names) for flag in results.flags])
    _print_section("For you to settle", [line for unsettled, line in notices if unsettled])
    faults = [
        f"{s.author}, {s.problem}: {s.message[:300]}" for s in results.submissions if s.verdict is Verdict.JE
    ]
    _print_section("Not graded, through no fault of the author", faults)
    reruns = sum(bool(test.runs) for submission in results.submissions for test in submission.tests)
    print(
        f"\n{count(len(results.submissions), 'submission')} in {seconds:.1f} s: {count(tally.ran, 'test')} run, "
        f"{tally.reused:,} from the cache"
        + (f"; {reruns:,} near a limit and run again alone." if reruns else ".")
    )
    if results.sandbox == "none":
        print("NO SANDBOX: these programs ran with your own rights, and time and memory are less exact.")
    print(f"Report: {one_line(str(out / 'index.html'))}")
