"""The lists that both `judge grade` and `judge report` print: notices, and grades that moved."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.base.text import format_score, one_line
from judge.cli.grouping import Line, grouped
from judge.model.results import Change
from judge.model.submission import COURSE_POLICY, Notice

REVIEW_PAGE = "pages/review.html"
_BROAD_CODES = ("", COURSE_POLICY, "problem-note")


def print_section(heading: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"\n{heading}:", *(f"  {one_line(line)}" for line in lines), sep="\n")


def moves(changes: Sequence[Change], out: Path) -> list[str]:
    lines = []
    for change in changes:
        before, after = (
            "no grade" if each is None else format_score(each) for each in (change.before, change.after)
        )
        causes = "; ".join(change.causes[:3]) + ("; …" if len(change.causes) > 3 else "")
        what = f"{before} -> {after}" + (causes and f" ({causes})")
        problem = change.problem or "total"
        # By its main cause, so that a change to the whole class does not bury a grade that moved alone.
        topic = "".join(change.causes[:1])
        lines.append(Line(f"{change.author}, {problem}: {what}", change.author, f"{problem}: {what}", topic))
    return grouped(lines, str(out / REVIEW_PAGE))


def _topic(notice: Notice) -> str:
    """A code that covers many matters would bury a rare one, so there the plain words must agree too."""
    if notice.code in _BROAD_CODES:
        return " ".join(word for word in notice.message.split() if word.isalpha())
    return notice.code


def notice_lines(notices: Iterable[Notice], names: dict[str, str], out: Path) -> list[str]:
    lines = []
    for notice in notices:
        student, file = names.get(notice.author_id), notice.path.rpartition("/")[2]
        # A download's paths are long, so a path that the message quotes is not printed twice.
        is_quoted = student and f'"{notice.path}"' in notice.message
        place = f"{student}, {notice.path.split('/', 1)[-1]}" if is_quoted else notice.path
        who = f"{file} of {student}" if student else notice.path
        lines.append(Line(f"{place}: {notice.message}", who, notice.message, _topic(notice)))
    return grouped(lines, str(out / "pages/intake.html"))
