"""Tells the folders of several students from those of one student, by their names and by what they hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from os.path import commonprefix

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
}
SAMPLE = 12


def is_personal(name: str, context: Context) -> bool:
    """Whether it may be a person's name or number, unlike `src`, `part 2` or `totem-old`."""
    named = context.names.find(name)
    letters = {word for word in words(name) if not word.isdigit()}
    of_problems = {word for problem in named.problems for word in words(problem)}
    return not named.exact and (not letters or bool(letters - _WORK_WORDS - of_problems))


def solvers(nodes: Sequence[Node], context: Context) -> int:
    """How many of the first few hold a whole program of their own for one and the same problem."""
    author = Author("", "")
    person = AuthorWork(author, [Handin(author, node, node.name) for node in nodes[:SAMPLE]])
    with ExitStack() as opened:
        programs = whole_programs(Unpacker(context, person, opened), context)
    problems = {upload.problem for upload in programs}
    holders = (
        {one.handin.node for one in programs if one.problem in (None, problem)} for problem in problems
    )
    return max(map(len, holders), default=0)


def _branches(programs: list[Upload], context: Context) -> set[str]:
    """The folders in which the paths of these programs part."""
    depth = len(commonprefix([upload.folders for upload in programs]))  # noqa: RUF071 (tuples)
    names = {upload.folders[depth] for upload in programs if len(upload.folders) > depth}
    return {name for name in names if is_personal(name, context)}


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
            personal = [name for name in _branches(rivals, context) if folders[name] == 1]
            if len(personal) > 1 or sum(bool(one.problem) for one in rivals) > max(2, len(programs)):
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
