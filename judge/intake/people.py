"""Tells the folders of several students from those of one student, by their names and by what they hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack

from judge.base.text import count
from judge.intake.authors import AuthorWork
from judge.intake.context import Context
from judge.intake.handin import Handin
from judge.intake.problem_names import words
from judge.intake.selection import whole_programs
from judge.intake.tree import Node
from judge.intake.uploads import Unpacker, Upload
from judge.model.submission import Author, Notice

# Folders of a project, which are nobody's name.
PROJECT_FOLDERS = {
    *("src", "source", "sources", "code", "lib", "include", "bin", "obj", "build", "out", "target"),
    *("test", "tests", "old", "backup", "docs"),
}
# With a number or alone, these name a piece of work or a version of it.
_WORK_WORDS = {
    *PROJECT_FOLDERS,
    *("part", "week", "lab", "ex", "exercise", "task", "problem", "question", "hw", "homework", "assignment"),
    *("project", "main", "version", "v", "new", "final", "draft", "copy", "try", "attempt"),
    *("app", "proj", "untitled", "tools", "util", "utils", "scripts", "example", "examples", "demo", "data"),
}
_ILIAS_STUDENT = re.compile(r"\D[^_]*_\D[^_]*_.+_[1-9]\d\d+")  # <last>_<first>_<login>_<id>
_ILIAS_TEAM = re.compile(r"Team[ _]\d+")
_SAMPLE = 12


def is_personal(name: str, context: Context) -> bool:
    """Whether it may be a person's name or number, unlike `src`, `part 2` or `totem-old`."""
    named = context.names.find(name)
    letters = {word for word in words(name) if not word.isdigit()}
    of_problems = {word for problem in named.problems for word in words(problem)}
    return not named.exact and (not letters or bool(letters - _WORK_WORDS - of_problems))


def _is_ilias_student(node: Node) -> bool:
    return node.is_folder and bool(_ILIAS_STUDENT.fullmatch(node.name))


def is_ilias_team(node: Node) -> bool:
    """It has a folder for each member who uploaded something."""
    return bool(_ILIAS_TEAM.fullmatch(node.name)) and any(map(_is_ilias_student, node.children))


def are_from_ilias(nodes: Sequence[Node]) -> bool:
    ids = {node.name.rpartition("_")[2] for node in nodes if _is_ilias_student(node) or is_ilias_team(node)}
    return len(ids) > max(1, len(nodes) / 2)


def solvers(nodes: Sequence[Node], context: Context) -> int:
    """How many of the first few hold a whole program of their own for one and the same problem."""
    author = Author("", "")
    person = AuthorWork(author, [Handin(author, node, node.name) for node in nodes[:_SAMPLE]])
    with ExitStack() as opened:
        programs = whole_programs(Unpacker(context, person, opened), context)
    problems = {upload.problem for upload in programs}
    holders = (
        {one.handin.node for one in programs if one.problem in (None, problem)} for problem in problems
    )
    return max(map(len, holders), default=0)


def _branches(programs: list[Upload], context: Context) -> Iterable[set[str]]:
    """For each folder on the way to these programs, its subfolders that may be named after people."""
    inside = defaultdict(set)
    for upload in programs:
        for depth, name in enumerate(upload.folders):
            if is_personal(name, context):
                inside[upload.folders[:depth]].add(name)
    return inside.values()


def merge_warnings(programs: dict[AuthorWork, list[Upload]], context: Context) -> Iterator[Notice]:
    """For each author who may be several students. `programs` has the first files of everybody's programs."""
    folders = Counter(name for own in programs.values() for name in {n for one in own for n in one.folders})
    for person, own in programs.items():
        if person.author.platform or len(own) < 2:
            continue
        for problem in context.wanted:
            rivals = [upload for upload in own if upload.problem in (None, problem)]
            if not any(upload.problem for upload in rivals) or any(upload.choice for upload in rivals):
                continue
            # A name that other authors use too is that of an exercise.
            personal = (sum(folders[name] == 1 for name in names) for names in _branches(rivals, context))
            if max(personal, default=0) > 1 or sum(bool(one.problem) for one in rivals) > max(
                2, len(programs)
            ):
                message = (
                    f"Read as the work of one author, '{person.author.name}', but it holds "
                    f"{count(len(rivals), 'program')} that could be for {problem}. If they are several "
                    "students', give the folder that holds those students as a PATH."
                )
                node = person.handins[0].node
                yield Notice(
                    node.path or node.name, message, "warning", person.author.id, code="several-students"
                )
                break
