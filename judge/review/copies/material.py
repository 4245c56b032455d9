"""What a class is compared with besides itself: the code that it was given, and earlier classes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from judge.base.encoding import decode
from judge.base.errors import UserError
from judge.base.text import count, one_line, short_list
from judge.grading import Engine
from judge.intake import collect
from judge.intake.file_kinds import FileKind, is_clutter, kind_of
from judge.intake.tree import Node, Unreadable, open_path
from judge.languages import Languages
from judge.model.problem import Problem
from judge.model.submission import BEST, Notice, Submission


def _sources(node: Node, languages: Languages) -> Iterator[str]:
    for child in node.children:
        if not is_clutter(child.name, languages):
            yield from _sources(child, languages)
    if not node.is_folder and kind_of(node.name, languages) in (FileKind.SOURCE, FileKind.COMPANION):
        try:
            yield decode(node.read())
        except Unreadable as error:
            raise UserError(f"{node.path}: this starter code cannot be used: {error}.") from None


def starter_code(paths: Sequence[Path], languages: Languages) -> list[str]:
    """Each path is a source, a folder or an archive."""
    texts = []
    with ExitStack() as opened:
        for path in paths:
            if not (found := [*_sources(open_path(path, str(path), opened, ()), languages)]):
                raise UserError(
                    f"{path}: holds no source code. Fix 'starter' under 'similarity' in course.yaml."
                )
            texts += found
    return texts


def earlier_classes(
    engine: Engine,
    paths: Sequence[Path],
    problems: Mapping[str, Problem],
    only: str | None,
    others: Collection[str],
) -> tuple[list[Submission], list[Notice]]:
    """Each is read like a class to grade, with all its attempts. None of it is run."""
    submissions, notices = [], []
    for path in paths:
        try:
            found = collect(
                [path], problems, engine.store, engine.languages, only=only, others=others, attempts=BEST
            )
        except UserError as error:
            raise UserError(f"'earlier' under 'similarity': {error}") from None
        name = one_line(str(path))
        submissions += [
            replace(
                one, source=f"{name}/{one.source}", author=replace(one.author, id=f"{name}/{one.author.id}")
            )
            for one in found.submissions
        ]
        if unclear := [notice.path for notice in found.notices if notice.kind == "unsettled"]:
            message = f"{count(len(unclear), 'file')} could not be compared: {short_list(unclear)}"
            notices.append(Notice(name, message, code="not-compared"))
    return submissions, notices
