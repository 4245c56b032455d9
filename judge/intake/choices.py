"""The `files:` section of course.yaml, where the teacher gives a file a problem or has it ignored."""

import json
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from judge.base.errors import UserError, suggestion
from judge.base.text import one_line
from judge.languages import Languages
from judge.model.submission import IGNORED_BY_TEACHER, Notice

IGNORE = "ignore"


@dataclass(frozen=True, slots=True)
class Choice:
    problem: str  # or IGNORE
    extension: str = ""  # with its dot: the file is read as if its name ended so
    is_path: bool = False  # not a pattern
    is_own: bool = False  # for the file itself, not for a folder around it

    @property
    def strength(self) -> int:
        """Higher wins: a path beats a pattern, and a line for a file beats one for its folder."""
        return 1 + 2 * self.is_path + self.is_own


def ignored_by_teacher(path: str) -> Notice:
    return Notice(path, "Left out, as course.yaml says.", "ignored", code=IGNORED_BY_TEACHER)


def choice_line(path: str, value: str) -> str:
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
        f"course.yaml, under files: the value of '{one_line(pattern)}' is '{one_line(value)}', but must be a "
        f"problem's id, an id with an extension (such as sum.py), or {IGNORE}. "
        f"{suggestion(value, [*problems, IGNORE])}"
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
        self._matched: dict[str, set[str]] = {pattern: set() for pattern in self._values}
        self._around_wanted = {
            str(folder)
            for path, (problem, _) in self._values.items()
            if problem != IGNORE
            for folder in PurePosixPath(path).parents
        }
        self.roots: list[str] = []  # with several PATHs, the names that their paths start with

    def _forms(self, path: str) -> list[str]:
        """With and without the PATH's name in front, so that a line still matches when a PATH is added."""
        return [path, *(path[len(root) + 1 :] for root in self.roots if path.startswith(f"{root}/"))]

    def find(self, path: str) -> Choice | None:
        """The choice made for this very path, if any."""
        forms = self._forms(path)
        exact = next((form for form in forms if form in self._values), None)
        # Brackets are common in names, so they stand for themselves.
        globs = (
            glob for glob in self._globs for form in forms if fnmatchcase(form, glob.replace("[", "[[]"))
        )
        pattern = next(globs, None) if exact is None else exact
        if pattern is None:
            return None
        self._matched[pattern].add(path)
        return Choice(*self._values[pattern], is_path=exact is not None)

    def nearest(self, path: str) -> Choice | None:
        """The choice for the path, else for the innermost folder or archive around it that has one."""
        if not self._values:
            return None
        parts = path.split("/")
        own, *around = (self.find("/".join(parts[:end])) for end in range(len(parts), 0, -1))
        chosen = filter(None, [own and replace(own, is_own=True), *around])
        # `*` crosses folders, so a folder's path must beat a pattern that matches the file itself.
        return max(chosen, key=lambda choice: choice.is_path, default=None)

    def asks_for_file_in(self, path: str) -> bool:
        """Whether a line asks by its path for something inside this folder or archive."""
        return not self._around_wanted.isdisjoint(self._forms(path))

    def warnings(self) -> Iterator[Notice]:
        for pattern, paths in self._matched.items():
            if not paths:
                message = "matches no file. Copy the file's path from the report's Uploads page."
            elif len(paths) > 1 and pattern not in self._globs:
                message = (
                    f"matches {' and '.join(sorted(paths))}. "
                    "If you mean only one of them, write its full path."
                )
            else:
                continue
            yield Notice(
                one_line(pattern),
                f"This line under `files:` in course.yaml {message}",
                code="doubtful-choice",
            )
