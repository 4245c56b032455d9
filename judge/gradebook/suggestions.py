"""For each flag, the override that would act on it: its lines, where they go, and the command to run."""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from judge.base.text import format_score, one_line
from judge.gradebook.author_index import AuthorIndex
from judge.gradebook.course import DEFAULT_FILE, Course
from judge.gradebook.names import label
from judge.model.results import Flag, ProblemGrade, Results, SubmissionResult, SuggestedOverride, Suggestions
from judge.model.submission import Author

# These are mended in the problem, the languages or the machine, or are only evidence.
_NO_OVERRIDE = ("disputed-answer", "other-dialect", "review-failed", "under-load", "similar-sources")
# Students read a reason, so it cannot be the flag's message, which may quote a hidden test.
_REASONS = {
    "python-2": "graded as Python 2",
    "extra-output": "graded without the extra text that it prints",
    "spacing": "graded whatever its spacing",
    "exit-status": "graded on its output, whatever its exit status",
    "named-file": "graded with the files that it names",
    "encoding": "graded in the encoding that it was saved in",
    "unoptimised": "graded without compiler optimisation",
}
_PLAIN = re.compile(r"\w[\w.@,-]*( [\w.@,-]+)*")


@dataclass(frozen=True)
class _Place:
    """Where in the course file a new override goes, and how it must be written there."""

    where: str
    heading: str = ""
    indent: int = 2
    in_brackets: bool = False

    def lines(self, values: dict[str, str]) -> str:
        if self.in_brackets:
            return "{" + ", ".join(f"{key}: {_quoted(value)}" for key, value in values.items()) + "},\n"
        pairs = (f"{key}: {_scalar(value)}\n" for key, value in values.items())
        return " " * self.indent + "- " + (" " * (self.indent + 2)).join(pairs)


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in escaped) + '"'


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and text != "null" else _quoted(text)


def _place(path: Path, encoding: str) -> _Place:
    name = one_line(str(path))
    if not path.is_file():
        return _Place(f"into a new file, {name}", "overrides:\n")
    import yaml  # only a grading with a course file needs it

    from judge.base.encoding import decode, stated_encoding

    try:
        with stated_encoding(encoding):
            root = yaml.compose(decode(path.read_bytes()), Loader=yaml.BaseLoader)
    except (OSError, yaml.YAMLError, RecursionError):  # --no-course leaves the file unchecked
        root = None
    if not isinstance(root, yaml.MappingNode):
        return _Place(f"at the end of {name}", "overrides:\n")
    found = next((value for key, value in root.value if key.value == "overrides"), None)
    if isinstance(found, yaml.SequenceNode) and found.flow_style:
        return _Place(f"into {name}, right after the [ that follows overrides:", in_brackets=True)
    if root.flow_style:
        return _Place(f"into {name}, inside a new list, overrides: [ ]", in_brackets=True)
    margin = root.value[0][0].start_mark.column
    if found is None:
        return _Place(f"at the end of {name}", " " * margin + "overrides:\n", margin + 2)
    below = f"into {name}, right below the line overrides:"
    if isinstance(found, yaml.SequenceNode):
        return _Place(below, indent=found.start_mark.column)
    if found.value:  # ~ or null
        return _Place(
            f"into {name}, in place of the line overrides:", " " * margin + "overrides:\n", margin + 2
        )
    return _Place(below, indent=margin + 2)


def _name_for(author: Author, index: AuthorIndex) -> str | None:
    """What an override can call the author so that it finds nobody else."""
    names = (author.id, author.username, author.email, label(author))
    return next(
        (name for name in names if name.strip() and index.find_all(name.strip())[0] == [author]), None
    )


def _score_text(grade: float, maximum: float) -> str:
    text = format_score(grade, maximum)
    # A maximum such as 200/3 has no exact decimals, and a score above it is refused.
    return "100%" if grade >= maximum and Fraction(text) != Fraction(str(maximum)) else text


def _argument(path: Path | str) -> str:
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def suggest(
    results: Results, course: Course, grade_of: Callable[[SubmissionResult], ProblemGrade]
) -> Suggestions | None:
    """`grade_of` applies the course policy, so that a suggested score keeps its late penalty."""
    settled = results.overridden()
    wanted = [
        (flag, author_id)
        for flag in results.flags
        for author_id in flag.author_ids
        if flag.kind not in _NO_OVERRIDE and (author_id, flag.problem) not in settled
    ]
    if not wanted:
        return None
    path = course.path or DEFAULT_FILE
    place = _place(path, course.encoding)
    index = AuthorIndex(results.authors)
    authors = {author.id: author for author in results.authors}
    work = results.work()
    finals = {(each.author_id, line.problem): line.final for each in results.grades for line in each.problems}

    def override(flag: Flag, author_id: str) -> SuggestedOverride | None:
        own, grade = work.get((author_id, flag.problem), ()), finals.get((author_id, flag.problem))
        submission = next((each for each in own if flag.attempt in (0, each.attempt)), None)
        if submission is None or grade is None or not (name := _name_for(authors[author_id], index)):
            return None
        reason = "checked by the teacher"
        if flag.would_score is not None:
            mended = grade_of(replace(submission, score=flag.would_score, exact_score=None, attempt=0))
            if mended.final is None or (flag.attempt and mended.final <= grade):
                return None
            grade = mended.final
            reason = ", ".join(
                (_REASONS.get(flag.kind, "graded as if a small fault were fixed"), *mended.reasons)
            )
        score = _score_text(grade, submission.max_score)
        lines = place.lines({"author": name, "problem": flag.problem, "score": score, "reason": reason})
        return SuggestedOverride(flag.kind, flag.problem, author_id, lines, grade)

    overrides = tuple(filter(None, (override(*each) for each in wanted)))
    command = f"judge report {_argument(course.report_folder)} --course {_argument(path)}"
    return Suggestions(place.where, place.heading, command, overrides)
