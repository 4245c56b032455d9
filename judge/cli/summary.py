"""What `judge grade` prints at the end: the scores, then all that the teacher should look at."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.base.text import count, format_score, natural_key, one_line, short_list
from judge.cli.grouping import Line, grouped
from judge.cli.sections import REVIEW_PAGE, moves, notice_lines, print_section
from judge.cli.table import print_table
from judge.gradebook.mark_sheets import next_step
from judge.gradebook.scores import shown
from judge.grading.cache import RunCounts
from judge.model.job import Verdict
from judge.model.results import Flag, Grade, ProblemGrade, Results, SubmissionResult
from judge.model.submission import MISSING_TOOLCHAIN
from judge.report.widgets import VERDICTS
from judge.scoring.questions import notices_to_show

_PAIRS = 5
_CLASS = 5  # submissions, at the least


def _cell(submission: SubmissionResult | None, grade: ProblemGrade | None) -> str:
    """The grade that counts comes first, so that a row adds up to its total."""
    if submission is None:
        if grade is None or grade.final == 0:
            return "-"
        return "pending" if grade.final is None else format_score(grade.final)
    score = "?" if submission.score is None else format_score(submission.score, submission.max_score)
    raw = f"{score} {submission.verdict:<3}"
    if grade and grade.raw is not None and grade.attempts[1:]:  # no one attempt has this score
        raw = f"{format_score(grade.raw, submission.max_score)} {'':<3}"
    if grade is None or submission.score is None or grade.final == grade.raw:
        return raw
    final = "pending" if grade.final is None else format_score(grade.final, submission.max_score)
    return f"{final}, raw {raw}"


def _total(grade: Grade) -> str:
    return "pending" if grade.total is None else format_score(grade.total, grade.max_total)


def _print_scores(results: Results) -> None:
    submissions = {key: own[0] for key, own in results.work().items()}
    items = [mark.item for grade in results.grades[:1] for mark in grade.marks]
    attempts = Counter((each.author_id, each.problem) for each in results.submissions)
    grades = {grade.author_id: grade for grade in results.grades}
    rows = [["author", *(problem.id for problem in results.problems), *items, "total", ""]]
    for author in sorted(results.authors, key=lambda author: natural_key(author.name)):
        grade = grades[author.id]
        by_problem = {each.problem: each for each in grade.problems}
        cells = [_cell(submissions.get((author.id, p.id)), by_problem.get(p.id)) for p in results.problems]
        adjusted = [each for each in grade.problems if each.final not in (None, each.raw or 0)]
        reasons = [*grade.reasons, *(reason for each in adjusted for reason in each.reasons)]
        reasons += [
            f"{each.problem}: {each.counted} of {attempts[author.id, each.problem]}"
            for each in grade.problems
            if each.attempts
        ]
        cells += [
            shown(mark.points, mark.max_points) or "?" if grade.handed_in else "-" for mark in grade.marks
        ]
        note = "; ".join(dict.fromkeys(reasons))
        rows.append([author.name, *cells, _total(grade), note if len(note) <= 70 else f"{note[:69]}…"])
    print()
    print_table(rows, right=range(1, len(rows[0]) - 1))
    if seen := {word for row in rows[1:] for cell in row[1:-1] for word in cell.split()} & set(VERDICTS):
        print(", ".join(f"{key}: {name.lower()}" for key, (name, _) in VERDICTS.items() if key in seen) + ".")
    if results.grades and len(results.problems) + len(items) > 1:
        grade = results.grades[0]
        worths = {each.problem: each.weight for each in grade.problems} | {
            m.item: m.max_points for m in grade.marks
        }
        parts = " + ".join(f"{name} {format_score(worth)}" for name, worth in worths.items() if worth)
        print(one_line(f"The total is out of {format_score(grade.max_total)}: {parts}."))


def _authors(flag: Flag, names: dict[str, str]) -> str:
    return ", ".join(names.get(id, id) for id in flag.author_ids[:4]) + ", …" * (len(flag.author_ids) > 4)


def _flag(flag: Flag, names: dict[str, str], has_override: bool, grade: float | None) -> Line:
    who, what, topic = _authors(flag, names), flag.message, flag.kind
    would = "" if flag.would_score is None else f" (would score {format_score(flag.would_score)})"
    if has_override:
        what, topic = f"dealt with by an override ({flag.kind})", "override"
        # An override that gives another score may date from before the tests changed.
        if grade is not None and round(grade, 2) == round(flag.would_score or 0, 2):
            would = ""
    return Line(f"{flag.problem}: {who}: {what}{would}", f"{who} ({flag.problem})", what, topic)


def _flags(results: Results, names: dict[str, str], out: Path) -> list[str]:
    """Those that have an override come last, in a few words."""
    overridden, page = results.overridden(), out / REVIEW_PAGE
    grades = {
        (each.problem, grade.author_id): each.final for grade in results.grades for each in grade.problems
    }
    lines = [
        _flag(
            flag, names, flag.is_settled(overridden), grades.get((flag.problem, "".join(flag.author_ids[:1])))
        )
        for flag in results.flags
        if flag.kind != "similar-sources"
    ]
    shown = grouped(sorted(lines, key=lambda line: line.topic == "override"), str(page))
    if results.suggestions and results.suggestions.overrides:
        shown.append(f"To change a grade, copy its lines from {page} into course.yaml.")
    return shown


def _copies(results: Results, out: Path) -> list[str]:
    pairs = [pair for pair in results.similar if pair.is_flagged]
    lines = []
    for pair in pairs[:_PAIRS]:
        who = " and ".join(each.author if each.author_id else each.source for each in pair.programs)
        lines.append(f"{pair.problem}: {who}: {pair.similarity:.0%} alike")
    lines += [f"{count(len(pairs), 'pair')}, side by side: {out / 'pages/copies.html'}"] if pairs else []
    if short := [
        each.problem for each in results.compared if each.is_mostly_short and each.programs >= _CLASS
    ]:
        lines.append(f"Most programs for {short_list(short)} are too short to tell a copy from chance.")
    return lines


def _faults(ungraded: Sequence[SubmissionResult], out: Path) -> list[str]:
    lines = []
    for each in ungraded:
        what = f"{each.problem}: {each.message[:300]}"
        lines.append(Line(f"{each.author}, {what}", each.author, what, f"{each.problem} {each.language}"))
    return grouped(lines, str(out / REVIEW_PAGE))


def _suggest_stress(results: Results, command: Callable[[str], str]) -> None:
    """Where most of a class has full marks, the tests may be too easy."""
    easy, work = [], results.work()
    for problem in results.problems:
        verdicts = [own[0].verdict for (_, id), own in work.items() if id == problem.id]
        is_plain = problem.kind == "batch" and any(not (t.sample or t.run_digest) for t in problem.tests)
        was_stressed = any(re.search(r"(^|/)(derived|stress)(-\d+)?$", test.name) for test in problem.tests)
        passed = verdicts.count(Verdict.AC)
        if is_plain and not was_stressed and len(verdicts) >= _CLASS and 2 * passed > len(verdicts):
            easy.append(problem.id)
    if easy:
        print(
            one_line(
                f"Most pass every test of {short_list(easy)}. To look for missed mistakes: {command(easy[0])}"
            )
        )


def show(
    results: Results, counts: RunCounts, seconds: float, out: Path, stress: Callable[[str], str] | None = None
) -> None:
    """`stress` gives the command that stresses this class on a problem."""
    names = {author.id: author.name for author in results.authors}
    notices = notices_to_show(results)
    routine = [notice for notice in notices if notice.kind in ("guess", "ignored")]
    print_section("Guesses, and files left out", notice_lines(routine, names, out))
    _print_scores(results)
    print_section("Grades that moved", moves(results.changes, out))
    print_section("Check these", _flags(results, names, out))
    print_section("Similar programs", _copies(results, out))
    ungraded = [each for each in results.submissions if each.verdict is Verdict.JE]
    said_below = {(MISSING_TOOLCHAIN, each.source) for each in ungraded}
    warnings = [n for n in notices if n.kind == "warning" and (n.code, n.path) not in said_below]
    print_section("Warnings", notice_lines(warnings, names, out))
    questions = [notice for notice in notices if notice.kind == "unsettled"]
    print_section("Needs your decision", notice_lines(questions, names, out))
    print_section("Not graded, through no fault of the student", _faults(ungraded, out))
    reruns = sum(bool(test.runs) for submission in results.submissions for test in submission.tests)
    print(
        f"\n{count(len(results.submissions), 'submission')} in {seconds:.1f} s: "
        f"{count(counts.ran, 'test')} run, {counts.reused:,} from the cache"
        + (f"; {reruns:,} near a limit and run again alone." if reruns else ".")
    )
    if step := next_step(results, out):
        print(step)
    if stress:
        _suggest_stress(results, stress)
    if results.sandbox == "none":
        print("NO SANDBOX: these programs ran with your own rights, and time and memory are less exact.")
    print(f"Grades: {one_line(str(out / 'scores.csv'))}")
    print(f"Report: {one_line(str(out / 'index.html'))}")
