"""The `files:` section of course.yaml, by which the teacher settles what intake will not guess."""

import json
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from judge.base.errors import UserError, suggestion
from judge.base.text import one_line
from judge.languages import Languages
from judge.model.submission import Notice

IGNORE = "ignore"


@dataclass(frozen=True, slots=True)
class Choice:
    problem: str  # or IGNORE
    extension: str = ""  # with its dot: the file is read as if its name ended so
    strength: int = 0  # a file outranks its folder, and a path a pattern


def line(path: str, value: str) -> str:
    """A line for `files:`, quoted so that any name survives YAML."""
    return f"`{json.dumps(path, ensure_ascii=False)}: {value}`"


def _parse(pattern: str, value: str, problems: Collection[str], languages: Languages) -> tuple[str, str]:
    if value in problems:
        return value, ""
    if value.lower() == IGNORE:
        return IGNORE, ""
    problem, dot, extension = value.rpartition(".")
    if problem in problems and languages.detect(value):
        return problem, dot + extension
    raise UserError(
        f"course.yaml, under files: '{one_line(pattern)}' is given to '{one_line(value)}', which is not a "
        f"problem, a problem with a source's extension, or {IGNORE}. {suggestion(value, [*problems, IGNORE])}"
    )


class Choices:
    def __init__(self, choices: Mapping[str, str], problems: Collection[str], languages: Languages) -> None:
        self._values = {
            unicodedata.normalize("NFC", pattern).removeprefix("./").rstrip("/"): _parse(
                pattern, value, problems, languages
            )
            for pattern, value in choices.items()
        }
        self._globs = [pattern for pattern in self._values if "*" in pattern or "?" in pattern]
        self._unused = dict.fromkeys(self._values)
        self.roots: list[str] = []  # with several PATHs, the names that their paths start with

    def find(self, path: str) -> Choice | None:
        """The choice made for this very path, if any."""
        # A line written for one PATH must still hold when a second is added.
        forms = [path, *(path[len(root) + 1 :] for root in self.roots if path.startswith(f"{root}/"))]
        exact = next((form for form in forms if form in self._values), None)
        is_exact = exact is not None
        # Brackets are common in names, so they stand for themselves.
        globs = (
            glob for glob in self._globs for form in forms if fnmatchcase(form, glob.replace("[", "[[]"))
        )
        pattern = exact if is_exact else next(globs, None)
        if pattern is None:
            return None
        self._unused.pop(pattern, None)
        return Choice(*self._values[pattern], strength=2 * path.count("/") + 1 + is_exact)

    def nearest(self, path: str) -> Choice | None:
        """The choice for the path, else for the innermost folder or archive around it that has one."""
        if not self._values:
            return None
        parts = path.split("/")
        found = [self.find("/".join(parts[:end])) for end in range(len(parts), 0, -1)]
        chosen = [choice for choice in found if choice]
        exact = [choice for choice in chosen if choice.strength % 2 == 0]
        # `*` crosses folders, so a wide pattern must not undo what was said of one author's folder.
        return next(iter(exact or chosen), None)

    def unused(self) -> list[Notice]:
        message = "This line under `files:` in course.yaml matches no file. Copy the path from its notice."
        return [Notice(one_line(pattern), message) for pattern in self._unused]
