"""Causes that an error message or the source gives away. No score is measured for them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from posixpath import basename

from judge.base.encoding import decode
from judge.base.text import excerpt
from judge.grading import Graded
from judge.intake.choices import choice_line
from judge.languages.outline import is_test
from judge.model.job import Verdict
from judge.model.results import Flag
from judge.model.submission import BEATEN_BY_NAME, Notice
from judge.review import habits
from judge.store import Store


def _import_names(file: str) -> tuple[str, str]:
    """Windows and macOS find `Util.h` for `util.h`."""
    return file.lower(), file.lower().removesuffix(".py")


def _other_program(graded: Graded, unused: Sequence[Notice]) -> str:
    """A file that lost to the graded one by its name alone, as to an editor's untouched `main.py`."""
    score = graded.evaluation.score
    # What is named like a test may still be the program, if the graded file only defines functions.
    is_mute = score.verdict is Verdict.WA and not any(run.output for run in score.outcomes.values())
    beaten = (one.path for one in unused if (one.code, one.problem) == (BEATEN_BY_NAME, graded.problem.id))
    return "" if score.points else next((one for one in beaten if is_mute or not is_test(basename(one))), "")


def _flag(store: Store, graded: Graded, unused: Sequence[Notice]) -> Flag | None:
    submission = graded.submission
    left_out = {basename(notice.path) for notice in unused}

    def flag(kind: str, message: str, line: str, test: str) -> Flag:
        return Flag(kind, submission.problem, (submission.author.id,), message, excerpt(line, 300), test)

    if habit := habits.find(store, graded):
        handed_in = sorted(left_out.union(file.name for file in submission.program.files))
        namesakes = (file for file in handed_in if habit.name.lower() in _import_names(file))
        if habit.kind == "missing-library" and (file := next(namesakes, None)):
            text = (
                f"The program needs {habit.name}. The student handed in {file}, "
                "but under a different name or in a different folder than the program expects."
            )
            return flag(habit.kind, text, habit.evidence, habit.test)
        return flag(habit.kind, habit.message, habit.evidence, habit.test)
    if 2 * (graded.evaluation.score.points or 0) >= graded.problem.max_score:
        return None
    sources = [decode(store.read(file.digest)) for file in submission.program.files] if left_out else []
    for name in sorted(left_out):
        quoted = re.compile(rf"""["'/]{re.escape(name)}["']""")
        for source in sources:
            # A file that is opened only off the judge, or in a comment, cost nothing.
            if "ONLINE_JUDGE" in source:
                continue
            for line in map(str.strip, source.splitlines()):
                if quoted.search(line) and not line.startswith(("#", "//")):
                    message = (
                        f"The program uses {name}. The student handed that file in, "
                        "but programs run without the student's data files."
                    )
                    return flag("data-file", message, line, "")
    if path := _other_program(graded, unused):
        message = (
            f"The student also handed in {path}. If that file is the solution, put "
            f"{choice_line(path, submission.problem)} under `files:` in course.yaml."
        )
        return flag("other-program", message, f"Graded: {submission.source}", "")
    return None


def symptoms(
    store: Store, graded: Sequence[Graded], notices: Sequence[Notice], explained: list[Flag]
) -> list[Flag]:
    """For the scores below full marks that have no flag yet."""
    done = {(author, flag.problem) for flag in explained for author in flag.author_ids}
    unused: dict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        if notice.kind in ("ignored", "unsettled"):
            unused[notice.author_id].append(notice)
    flags = []
    for one in graded:
        author, points = one.submission.author.id, one.evaluation.score.points
        is_low = one.submission.program.language and points is not None and points < one.problem.max_score
        if is_low and (author, one.problem.id) not in done and (flag := _flag(store, one, unused[author])):
            flags.append(flag)
    return flags
